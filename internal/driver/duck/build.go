package duck

import (
	"context"
	"errors"
	"slices"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/sqltree"
)

// Builder fills an engine before it is restricted. Its errors are DuckDB's own, and may quote data.
type Builder struct {
	// Dir is a folder that is removed when the engine is closed.
	Dir string

	conn     *duckdb.Conn
	readable []string
}

// Build makes an engine whose tables are in memory, and spill to a temporary
// folder when they outgrow it.
func Build(ctx context.Context, limits driver.Limits, fill func(*Builder) error) (_ *Engine, err error) {
	e, err := start(limits)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, e.Close())
		}
	}()
	e.database = "memory"
	if err := e.exec(ctx, universalTime); err != nil {
		return nil, err
	}
	b := &Builder{Dir: e.tempDir.Path}
	if b.conn, err = e.connect(ctx); err != nil {
		return nil, err
	}
	if err := errors.Join(fill(b), b.conn.Close()); err != nil {
		return nil, err
	}
	limits.AllowPaths = slices.Concat(limits.AllowPaths, b.readable)
	if err := e.restrict(ctx, limits); err != nil {
		return nil, err
	}
	return e, e.readCatalog(ctx, driver.Settings{})
}

// Allow keeps files readable once the engine is restricted.
func (b *Builder) Allow(paths ...string) { b.readable = append(b.readable, paths...) }

// Run runs statements, and gives the rows of the last.
func (b *Builder) Run(ctx context.Context, statements string) ([][]sqltree.Value, error) {
	rows, err := b.conn.QueryContext(ctx, statements, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	reply, err := read(rows, driver.Request{})
	return reply.Values(), err
}

// Explain rewords an error from reading data so that it quotes none.
func Explain(ctx context.Context, err error) error { return explain(ctx, err, true) }
