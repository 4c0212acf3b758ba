package driver

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// AbandonedError says that a call went on after its context ended, and was left running.
type AbandonedError struct {
	Cause error           // Why the context ended.
	Done  <-chan struct{} // Closed when the call returns.
}

func (e *AbandonedError) Error() string { return e.Cause.Error() }
func (e *AbandonedError) Unwrap() error { return e.Cause }

// Panic is the value with which WithGrace passes on a panic, in its caller's goroutine.
type Panic struct {
	Cause any // It may quote data.
	Stack string
}

func (p *Panic) Error() string { return fmt.Sprintf("%v\n%s", p.Cause, p.Stack) }

// WithGrace returns what call does, unless that ignores the end of ctx for longer than grace.
func WithGrace[T any](ctx context.Context, grace time.Duration, call func() (T, error)) (none T, _ error) {
	var result T
	var err error
	var panicked *Panic
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			cause := recover()
			if panicked, _ = cause.(*Panic); panicked == nil && cause != nil {
				panicked = &Panic{cause, string(debug.Stack())}
			}
		}()
		result, err = call()
	}()
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(grace):
			return none, &AbandonedError{context.Cause(ctx), done}
		}
	}
	if panicked != nil {
		panic(panicked)
	}
	return result, err
}
