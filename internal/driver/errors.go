package driver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/internal/retry"
)

// Class says how far a failure reaches.
type Class int

// The classes of failure.
const (
	Outage    Class = iota // Nothing more will run.
	Refused                // This statement or table is refused, whatever its size, as by a cost cap or a missing grant.
	Statement              // The fault lies in the SQL, or in a value that it met. A smaller statement may succeed.
)

// Error is a failure in words that are safe to store and to send.
type Error struct {
	Class   Class
	Message string
	// NotFound is set when an object is absent, or is hidden from the login.
	NotFound bool
	// Retryable is set when the same statement may succeed later, and no sooner than Wait.
	Retryable bool
	Wait      time.Duration
}

func (e *Error) Error() string { return e.Message }

// RetryAfter is the least wait before another try.
func (e *Error) RetryAfter() time.Duration { return e.Wait }

// Errorf makes an Error of the given class.
func Errorf(class Class, format string, args ...any) *Error {
	return &Error{Class: class, Message: fmt.Sprintf(format, args...)}
}

// ClassOf is the class of err. Anything unexplained counts as an outage.
func ClassOf(err error) Class {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Class
	}
	return Outage
}

// IsNotFound reports whether err says that an object is absent.
func IsNotFound(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.NotFound
}

func isRetryable(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Retryable
}

var transientErrors = retry.Policy{First: 500 * time.Millisecond, Longest: 30 * time.Second, Jitter: 0.5}

// Retry calls attempt until it returns anything but a retryable Error, at most 1+retries times.
func Retry[T any](ctx context.Context, retries int, attempt func() (T, error)) (result T, err error) {
	err = transientErrors.Do(ctx, func() error {
		result, err = attempt()
		return err
	}, func(f retry.Failure) bool { return isRetryable(f.Err) && f.Tries <= retries })
	if isRetryable(err) && ctx.Err() != nil {
		return result, ctx.Err()
	}
	return result, err
}
