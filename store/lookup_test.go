package store

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

// silentBackend accepts a connection and never answers.
type silentBackend struct{ duckFile }

func (b silentBackend) withShortWaits() backend { return b }

func (silentBackend) use(ctx context.Context, _ access, _ func(session) error) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestALookUpGivesUpOnASilentStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		_, err := (&Store{backend: silentBackend{}}).Books().OpenNotices(t.Context())
		if !errors.Is(err, errNoAnswer) || time.Since(began) != firstAnswer {
			t.Errorf("got %v after %v", err, time.Since(began))
		}
	})
}
