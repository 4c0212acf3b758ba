package retry

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

type busy struct{ error }

func (busy) RetryAfter() time.Duration { return time.Minute }

func TestWaitsGrowAndHonourRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		down := errors.New("down")
		failures, began := []error{down, down, down, fmt.Errorf("sending: %w", busy{down}), down}, time.Now()
		var seconds []float64
		err := Policy{First: time.Second, Longest: 3 * time.Second}.Do(t.Context(), func() error {
			seconds = append(seconds, time.Since(began).Seconds())
			return failures[len(seconds)-1]
		}, func(f Failure) bool { return f.Tries < len(failures) })
		if !errors.Is(err, down) || !slices.Equal(seconds, []float64{0, 1, 3, 6, 66}) {
			t.Errorf("tried at %v, and got %v", seconds, err)
		}
	})
}

func TestTheEndOfTheContextEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	tries := 0
	err := Policy{First: time.Hour, Longest: time.Hour}.Do(ctx, func() error { tries++; return errors.ErrUnsupported }, func(Failure) bool { cancel(); return true })
	if tries != 1 || !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("%d tries, and %v", tries, err)
	}
}
