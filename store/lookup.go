package store

import (
	"context"
	"fmt"
	"time"
)

const (
	// waitToLookUp outlasts no more than another program's single statement.
	waitToLookUp = 200 * time.Millisecond
	// firstAnswer allows for a login, and for a warehouse to wake.
	firstAnswer = 8 * time.Second
)

var errSilent = fmt.Errorf("it gave no answer within %v", firstAnswer)

// lookUp is a read that a run or an alert waits for. It soon gives up on a store
// that is locked, down or silent, and lets one that answers take its time.
func (s *Store) lookUp(ctx context.Context, use func(session) error) error {
	hurried := *s
	hurried.backend = s.backend.hurried()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(firstAnswer, func() { cancel(errSilent) })
	defer silence.Stop()
	err := hurried.read(ctx, func(db session) error {
		silence.Stop()
		return use(db)
	})
	if err != nil && ctx.Err() != nil {
		return s.named(context.Cause(ctx))
	}
	return err
}
