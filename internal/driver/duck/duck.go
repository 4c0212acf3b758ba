// Package duck is the driver for DuckDB.
package duck

import (
	"cmp"
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/dialects"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/retry"
	"github.com/assay/assay/internal/scratch"
	"github.com/assay/assay/internal/sqltree"
)

// Driver is the driver for DuckDB files.
type Driver struct{}

// Dialect is DuckDB's SQL.
func (Driver) Dialect() dialects.Dialect { return dialect }

// Traits are DuckDB's. Four statements keep the cores busy while one is planned or finishes.
func (Driver) Traits() driver.Traits {
	return driver.Traits{Keys: []string{"database", "schema"}, InProcess: true, Concurrency: 4}
}

// Resolve takes the file and the schema from the connection, or else from the contract.
func (Driver) Resolve(c config.Connection, server contracts.Server, _ func(string) string) (config.Connection, error) {
	c.Database, c.Schema = cmp.Or(c.Database, server.Database), cmp.Or(c.Schema, server.Schema)
	if c.Database == "" {
		return c, errors.New("the server names no database; give it the path of a DuckDB file, or use --db")
	}
	return c, nil
}

// Engine is a DuckDB instance of its own, which can neither write to a file nor
// read one that it was not given.
type Engine struct {
	connector *duckdb.Connector
	tempDir   *scratch.Dir
	idle      idleConnections

	// file is empty for an engine in memory. version is the file's from before it was attached, if that was asked for.
	file, version string

	database, schema string
	use              string // The statement that puts a connection in the schema.
	relations        []relation
	described        sync.Map // The driver.Reply to DESCRIBE, by *relation.
}

var dialect = dialects.DuckDB()

const (
	defaultSchema = "main"
	// lockPatience outlasts a short write, and does not hang on an open shell.
	lockPatience = 5 * time.Second
)

var lockRetries = retry.Policy{First: 100 * time.Millisecond, Longest: 100 * time.Millisecond}

// Open attaches a file, read-only.
func (Driver) Open(ctx context.Context, settings driver.Settings) (driver.Conn, error) {
	switch info, err := os.Stat(settings.Database); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the database %s does not exist", settings.Database)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a DuckDB file", settings.Database)
	}
	e, err := start(settings.Limits)
	if err != nil {
		return nil, err
	}
	if e.file = settings.Database; settings.Versions {
		e.version = e.fileVersion()
	}
	if err = e.attach(ctx, settings.Database); err == nil {
		err = e.restrict(ctx, settings.Limits)
	}
	if err == nil {
		err = e.readCatalog(ctx, settings)
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func start(limits driver.Limits) (*Engine, error) {
	tempDir, err := scratch.New()
	if err != nil {
		return nil, fmt.Errorf("DuckDB needs a temporary folder, under TMPDIR: %w", err)
	}
	settings := url.Values{
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		"temp_directory":               {tempDir.Path},
	}
	if limits.Memory > 0 {
		settings.Set("memory_limit", strconv.FormatUint(limits.Memory, 10)+"B")
	}
	if limits.Threads > 0 {
		// DuckDB starts every thread at once, however few cores there are.
		settings.Set("threads", strconv.Itoa(min(limits.Threads, runtime.NumCPU())))
	}
	connector, err := duckdb.NewConnector("?"+settings.Encode(), nil)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("DuckDB did not start; check the limits on memory and threads: %w", err), tempDir.Remove())
	}
	e := &Engine{connector: connector, tempDir: tempDir}
	e.addMisfit()
	return e, nil
}

// databaseName is the name that a file's database has in a shell, which its views may use.
func databaseName(path string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")
	if slices.Contains([]string{"", "memory", "main", "temp", "system"}, strings.ToLower(name)) {
		return name + "_db"
	}
	return name
}

func (e *Engine) attach(ctx context.Context, path string) error {
	full, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	e.database = databaseName(path)
	statement := "ATTACH " + text(full) + " AS " + dialect.Quote(e.database) + " (TYPE duckdb, READ_ONLY)"
	err = lockRetries.Do(ctx, func() error { return e.exec(ctx, statement) }, func(f retry.Failure) bool {
		return IsLocked(f.Err) && f.Elapsed < lockPatience
	})
	switch {
	case err == nil:
		return nil
	case !IsLocked(err):
		return fmt.Errorf("%s cannot be opened: %s", path, strings.ReplaceAll(headline(err.Error()), full, path))
	case ctx.Err() != nil:
		return fmt.Errorf("%s is locked by another program: %w", path, context.Cause(ctx))
	}
	return fmt.Errorf("%s is locked by another program that has it open for writing; waited %v", path, lockPatience)
}

// IsLocked reports whether DuckDB could not attach a file because another program has it open.
func IsLocked(err error) bool {
	return strings.Contains(err.Error(), "lock on file") || strings.Contains(err.Error(), "another process")
}

const universalTime = "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian';"

// restrict ends all access to other files, for good.
func (e *Engine) restrict(ctx context.Context, limits driver.Limits) error {
	var files, folders []string
	for _, path := range limits.AllowPaths {
		full, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		if info, err := os.Stat(full); err == nil && info.IsDir() {
			folders = append(folders, text(full))
		} else {
			files = append(files, text(full))
		}
	}
	statement := universalTime
	if len(limits.AllowPaths) > 0 {
		statement += "SET allowed_paths = [" + strings.Join(files, ", ") + "]; SET allowed_directories = [" + strings.Join(folders, ", ") + "];"
	}
	return e.exec(ctx, statement+"SET enable_external_access = false; SET lock_configuration = true")
}

func text(s string) string { return dialect.Literal(sqltree.Type{Kind: sqltree.Text}, s) }

func (e *Engine) connect(ctx context.Context) (*duckdb.Conn, error) {
	opened, err := e.connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn := opened.(*duckdb.Conn)
	if e.use != "" {
		if _, err := conn.ExecContext(ctx, e.use, nil); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
	}
	return conn, nil
}

func (e *Engine) exec(ctx context.Context, statements string) error {
	conn, err := e.connect(ctx)
	if err != nil {
		return err
	}
	_, err = conn.ExecContext(ctx, statements, []sqldriver.NamedValue{})
	return cmp.Or(err, conn.Close())
}

func (e *Engine) addFunction(name string, function duckdb.ScalarFunc) error {
	// The wrapper hides the instance's Close, which the pool's would call.
	db := sql.OpenDB(struct{ sqldriver.Connector }{e.connector})
	defer func() { _ = db.Close() }()
	conn, err := db.Conn(context.Background())
	if err != nil {
		return err
	}
	return errors.Join(duckdb.RegisterScalarUDF(conn, name, function), conn.Close())
}

// Scope is the database and schema in which bare table names resolve.
func (e *Engine) Scope() (database, schema string) { return e.database, e.schema }

// Close lets go of the file.
func (e *Engine) Close() error {
	e.idle.close()
	return errors.Join(e.connector.Close(), e.tempDir.Remove())
}
