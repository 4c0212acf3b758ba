package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/dialects"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/runner/internal/duck"
	"github.com/assay/assay/runner/internal/engine"
)

// target is where a contract's data is, and how to reach it.
type target struct {
	label       string // The server's name in the results.
	key         string // Equal for targets that can share a connection.
	once        bool   // The connection is closed after one use.
	dialect     dialects.Dialect
	concurrency int // Statements at once, unless the deployment says otherwise.
	open        func(context.Context) (engine.Engine, error)
	// unusable says why there is nothing to open. It is an outage, and is stored as one.
	unusable error
}

// target fails only if the options name a server that there is not.
func (r *Runner) target(contract *contracts.Contract, options Options, variables *vars.Resolver) (target, error) {
	if options.DB == "" {
		if t, found := r.connectionTarget(contract, options.Server, variables); found {
			return t, nil
		}
	}
	server, err := chooseServer(contract, options.Server)
	if err != nil {
		return target{}, err
	}
	if options.DB != "" {
		schema, _ := variables.Expand(server.Schema)
		t := r.duckDB(duck.Options{Path: options.DB, Schema: schema, SchemaIsHint: true})
		t.label = "db:" + nearby(options.DB)
		return t, nil
	}
	t, err := r.serverTarget(contract, server, variables)
	t.label, t.unusable = cmp.Or(server.Name, server.Type, "none"), err
	if t.dialect == nil {
		t.dialect = dialects.DuckDB()
	}
	return t, nil
}

// chooseServer gives the named server or else the first, which is empty if there is none.
func chooseServer(contract *contracts.Contract, name string) (contracts.Server, error) {
	var names []string
	for _, server := range contract.Servers {
		if name == "" || server.Name == name {
			return server, nil
		}
		names = append(names, server.Name)
	}
	if name == "" {
		return contracts.Server{}, nil
	}
	return contracts.Server{}, fmt.Errorf("%s has no server %q; it has %s", contract.Path, name, cmp.Or(strings.Join(names, ", "), "none"))
}

func (r *Runner) serverTarget(contract *contracts.Contract, server contracts.Server, variables *vars.Resolver) (target, error) {
	if len(contract.Servers) == 0 {
		return target{}, errors.New("the contract names no server; add one, or check a DuckDB file with --db")
	}
	server, err := expandServer(server, variables)
	if err != nil {
		return target{}, err
	}
	switch strings.ToLower(server.Type) {
	case "duckdb":
		path := cmp.Or(server.Database, server.Path)
		if path == "" {
			return target{}, errors.New("the server names no database; give it the path of a DuckDB file, or use --db")
		}
		return r.duckDB(duck.Options{Path: locate(contract, path), Schema: server.Schema}), nil
	case "local", "s3":
		return r.fileTarget(contract, server, variables)
	}
	return target{}, fmt.Errorf("a server of type %q cannot be checked; the supported types are %s. "+
		"Choose another of the contract's servers with --server, or check a DuckDB copy of the data with --db", server.Type, supportedServers)
}

const supportedServers = "duckdb, snowflake, bigquery, local and s3"

func expandServer(server contracts.Server, variables *vars.Resolver) (_ contracts.Server, err error) {
	fields := []*string{
		&server.Type, &server.Database, &server.Schema, &server.Account, &server.Warehouse, &server.Host,
		&server.Project, &server.Dataset, &server.Path, &server.Location, &server.EndpointURL,
		&server.Format, &server.Delimiter, &server.Encoding, &server.Quote,
	}
	if server.NullValues != nil {
		markers := slices.Clone(*server.NullValues)
		server.NullValues = &markers
		for i := range markers {
			fields = append(fields, &markers[i])
		}
	}
	for _, field := range fields {
		if *field, err = variables.Expand(*field); err != nil {
			return server, err
		}
	}
	return server, nil
}

// duckConcurrency keeps the cores busy while a statement is planned or finishes.
// Under a limit, one statement at a time has all of the memory or threads.
func (r *Runner) duckConcurrency() int {
	if limits := r.config.Limits; limits.Memory > 0 || limits.Threads > 0 {
		return 1
	}
	return 4
}

func (r *Runner) duckDB(options duck.Options) target {
	options.Limits = r.duckLimits()
	return target{
		key: fmt.Sprintf("duckdb %q %q %t", options.Path, options.Schema, options.SchemaIsHint), dialect: dialects.DuckDB(), concurrency: r.duckConcurrency(),
		open: func(ctx context.Context) (engine.Engine, error) { return duck.Open(ctx, options) },
	}
}

func (r *Runner) duckLimits() duck.Limits {
	limits := duck.Limits{Memory: uint64(r.config.Limits.Memory), Threads: r.config.Limits.Threads}
	for _, path := range r.config.AllowPaths {
		limits.AllowPaths = append(limits.AllowPaths, r.config.Path(config.ExpandHome(path)))
	}
	return limits
}

// locate looks for a path beside the contract, and then in the working directory.
func locate(contract *contracts.Contract, path string) string {
	if path = config.ExpandHome(path); filepath.IsAbs(path) {
		return path
	}
	beside := filepath.Join(filepath.Dir(contract.Path), path)
	if _, err := os.Stat(beside); err != nil {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return beside
}

// nearby spells one file in one way: from the working directory if it is inside it.
func nearby(path string) string {
	full, _ := filepath.Abs(path)
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, full); err == nil && filepath.IsLocal(relative) {
		full = relative
	}
	return filepath.ToSlash(full)
}
