// Package retry repeats an attempt that failed, with growing waits.
package retry

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Policy gives the waits between tries.
type Policy struct {
	First, Longest time.Duration
	Factor         float64 // By which each wait grows; 2 if 0.
	Jitter         float64 // The share by which a wait may be longer or shorter.
}

// Failure is a try that failed.
type Failure struct {
	Err     error
	Tries   int           // So far, this one included.
	Elapsed time.Duration // Since the first began.
	Wait    time.Duration // Before the next one.
}

// delayed is an error that names the least time to wait, as HTTP's Retry-After does.
type delayed interface {
	error
	RetryAfter() time.Duration
}

// Do calls attempt until it succeeds, again declines, or ctx ends. It returns the last attempt's error.
func (p Policy) Do(ctx context.Context, attempt func() error, again func(Failure) bool) error {
	waits := backoff.ExponentialBackOff{
		InitialInterval: p.First, MaxInterval: p.Longest, Multiplier: cmp.Or(p.Factor, 2), RandomizationFactor: p.Jitter,
	}
	for tries, began := 1, time.Now(); ; tries++ {
		err := attempt()
		if err == nil {
			return nil
		}
		wait := waits.NextBackOff()
		if asked, ok := errors.AsType[delayed](err); ok {
			wait = max(wait, asked.RetryAfter())
		}
		if !again(Failure{err, tries, time.Since(began), wait}) || !Sleep(ctx, wait, nil) {
			return err
		}
	}
}

// Sleep waits for a time, or until wake is ready. It reports false if ctx has ended.
func Sleep(ctx context.Context, wait time.Duration, wake <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(wait):
	}
	return ctx.Err() == nil
}
