// Package files is the engine for CSV, JSON and Parquet files, on disk or in
// object storage. DuckDB reads them: text once, into a table, and Parquet in place.
package files

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/dialects"
	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/driver/duck"
	"github.com/assay/assay/internal/sqltree"
)

// Source is the files that make one table.
type Source struct {
	Name  string // The table's name.
	Alias string // Its logical name, which authors' SQL may use too.
	Store Store
	// Pattern is a file, a folder or a glob, which may have {object} in it.
	Pattern string
	// Shared is set if Pattern serves other tables too. Referred is set if the
	// table is not the contract's own, so that only its name can pick its files.
	Shared, Referred            bool
	Format, Delimiter, Encoding string
	Quote                       string
	NullValues                  []string
	Readings                    []sqltree.Reading
}

// Engine is DuckDB with a table for each source.
type Engine struct {
	*duck.Engine
	tables []loaded
}

// loaded is what became of a source that has files.
type loaded struct {
	name  string
	table *sqltree.Table
	err   error
}

var dialect = dialects.DuckDB()

func text(s string) string { return dialect.Literal(sqltree.Type{Kind: sqltree.Text}, s) }

// Open reads the sources. A fault in one's files is an error of that table
// alone, but to find no file at all is an outage.
func Open(ctx context.Context, limits driver.Limits, sources []Source) (*Engine, error) {
	e := &Engine{}
	var err error
	e.Engine, err = duck.Build(ctx, limits, func(db *duck.Builder) error { return e.fill(ctx, db, sources) })
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Engine) fill(ctx context.Context, db *duck.Builder, sources []Source) error {
	if _, err := db.Run(ctx, "CREATE SCHEMA "+storageSchema); err != nil {
		return err
	}
	var absent []string
	for _, source := range sources {
		if slices.ContainsFunc(e.tables, func(t loaded) bool { return strings.EqualFold(t.name, source.Name) }) {
			continue
		}
		found, err := source.find(ctx)
		if err == nil {
			err = source.Store.fetch(ctx, found, db.Dir)
		}
		if err != nil {
			return err
		}
		if len(found) == 0 {
			absent = append(absent, withName(source.Pattern, source.Name))
			continue
		}
		table, err := (&loader{ctx: ctx, db: db, Source: source}).load(found)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			err = driver.Errorf(driver.Refused, "%v", err)
		}
		e.tables = append(e.tables, loaded{source.Name, table, err})
	}
	if len(e.tables) == 0 && len(absent) > 0 {
		return fmt.Errorf("no file matches %s", strings.Join(slices.Compact(absent), " or "))
	}
	return e.addAliases(ctx, db, sources)
}

func (e *Engine) addAliases(ctx context.Context, db *duck.Builder, sources []Source) (err error) {
	for _, source := range sources {
		taken := slices.ContainsFunc(sources, func(other Source) bool { return strings.EqualFold(other.Name, source.Alias) })
		if table, _ := e.Inspect(ctx, source.Name); table != nil && source.Alias != "" && !taken {
			_, failure := db.Run(ctx, "CREATE VIEW IF NOT EXISTS "+dialect.Quote(source.Alias)+" AS FROM "+dialect.Table(table.View))
			err = errors.Join(err, failure)
		}
	}
	return err
}

// Inspect describes a source's table, or gives nil if it has no files.
func (e *Engine) Inspect(_ context.Context, name string) (*sqltree.Table, error) {
	for _, t := range e.tables {
		if strings.EqualFold(t.name, name) {
			return t.table, t.err
		}
	}
	return nil, nil
}
