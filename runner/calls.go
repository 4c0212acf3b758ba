package runner

import (
	"context"
	"errors"
	"time"

	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/sqltree"
)

// How long a call may outlast its context. A remote engine needs time to cancel the statement.
const graceInProcess, graceRemote = time.Second, 15 * time.Second

func (s *session) key() history.Contract {
	return history.Contract{ID: s.contract.ID, Server: s.target.label}
}

// stillRunning refuses a run while an abandoned call of its contract goes on, so that they cannot pile up in a scheduler.
func (s *session) stillRunning() error {
	if earlier, found := s.runner.abandoned.Load(s.key()); found {
		select {
		case <-earlier.(*driver.AbandonedError).Done:
		default:
			return errors.New("a statement of an earlier run outlasted its time-out and cannot be interrupted; restart Assay if this lasts")
		}
	}
	return nil
}

// bounded returns soon after ctx ends, although an engine cannot interrupt all of its work, such as one slow function.
func bounded[T any](ctx context.Context, s *session, call func() (T, error)) (T, error) {
	grace := graceRemote
	if s.target.traits.InProcess {
		grace = graceInProcess
	}
	result, err := driver.WithGrace(ctx, grace, call)
	if abandoned, ok := errors.AsType[*driver.AbandonedError](err); ok {
		s.runner.abandoned.Store(s.key(), abandoned)
	}
	return result, err
}

func (s *session) open() (driver.Conn, error) {
	ctx, open := s.ctx, s.target.open
	return bounded(ctx, s, func() (driver.Conn, error) {
		conn, err := open(ctx)
		if err == nil && ctx.Err() != nil {
			return nil, errors.Join(context.Cause(ctx), conn.Close()) // It may be too late for anyone else to close it.
		}
		return conn, err
	})
}

func (s *session) inspect(ctx context.Context, name string) (*sqltree.Table, error) {
	return bounded(ctx, s, func() (*sqltree.Table, error) { return s.conn.Inspect(ctx, name) })
}

// query also streams the rows that an engine has kept in its reply.
func (s *session) query(ctx context.Context, request driver.Request) (driver.Reply, error) {
	reply, err := bounded(ctx, s, func() (driver.Reply, error) { return s.conn.Query(ctx, request) })
	for ; err == nil && request.Stream != nil && len(reply.Rows) > 0; reply.Rows = reply.Rows[1:] {
		err = request.Stream(reply.Columns, reply.Rows[0])
	}
	return reply, err
}
