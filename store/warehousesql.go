package store

import (
	"context"
	sqldriver "database/sql/driver"
	"errors"
	"io"
	"math/big"
	"strings"

	"github.com/assay/assay/internal/driver"
)

// connector lets database/sql run queries on a connection, which it never closes.
// Columns are named in lower case, and decimals are read as floats.
type connector struct{ conn driver.Conn }

func (c connector) Connect(context.Context) (sqldriver.Conn, error) { return c, nil }
func (c connector) Open(string) (sqldriver.Conn, error)             { return c, nil }
func (c connector) Driver() sqldriver.Driver                        { return c }
func (connector) Prepare(string) (sqldriver.Stmt, error)            { return nil, errors.ErrUnsupported }
func (connector) Begin() (sqldriver.Tx, error)                      { return nil, errors.ErrUnsupported }
func (connector) Close() error                                      { return nil }

func (c connector) QueryContext(ctx context.Context, sql string, args []sqldriver.NamedValue) (sqldriver.Rows, error) {
	request := driver.Request{SQL: sql}
	for _, arg := range args {
		request.Args = append(request.Args, arg.Value)
	}
	answer, err := c.conn.Query(ctx, request)
	for i, name := range answer.Columns {
		answer.Columns[i] = strings.ToLower(name)
	}
	return &replyRows{answer}, err
}

type replyRows struct{ left driver.Reply }

func (r *replyRows) Columns() []string { return r.left.Columns }
func (r *replyRows) Close() error      { return nil }

func (r *replyRows) Next(into []sqldriver.Value) error {
	if len(r.left.Rows) == 0 {
		return io.EOF
	}
	for i, cell := range r.left.Rows[0] {
		if decimal, ok := cell.(*big.Rat); ok {
			cell, _ = decimal.Float64()
		}
		into[i] = cell
	}
	r.left.Rows = r.left.Rows[1:]
	return nil
}
