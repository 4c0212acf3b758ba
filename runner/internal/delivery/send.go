package delivery

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/internal/vars"
)

const (
	// Timeout is how long a receiver has to take a message.
	Timeout = 10 * time.Second
	// grace lets a message that is under way finish, since cutting it off could mean sending it twice.
	grace = 2 * time.Second
)

// Send is one try at sending. Its error has none of the values that secrets has expanded.
func Send(ctx context.Context, timeout time.Duration, secrets *vars.Resolver, send func(context.Context) error) error {
	sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	err := send(sending)
	if _, answered := errors.AsType[Refusal](err); err == nil || answered {
		return err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the receiver did not answer within %v", timeout)
	}
	return redacted{secrets.Hide(err.Error()), err}
}

// redacted reads without its cause's secrets, and is still the same kind of failure.
type redacted struct {
	text  string
	cause error
}

func (r redacted) Error() string { return r.text }
func (r redacted) Unwrap() error { return r.cause }
