// Package delivery is what the pipeline's sinks share: a worker that empties a
// queue and retries, one try at sending, and posting JSON.
package delivery

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/assay/assay/internal/retry"
)

// lookAgain is how often a worker looks for what other processes left undelivered.
const lookAgain = time.Minute

var retries = retry.Policy{First: time.Second, Longest: time.Minute}

// Worker empties the queue of one receiver.
type Worker struct {
	// What names an item of the queue in warnings, such as "an alert to slack-1".
	What    string
	Deliver func(context.Context) error
	Wake    Signal
	// Unusable is set if the receiver's settings keep every try from succeeding.
	Unusable bool
	Warn     func(error)
}

// Signal tells a worker that its queue has grown.
type Signal chan struct{}

// NewSignal makes a Signal that keeps one notice for a worker that is busy.
func NewSignal() Signal { return make(Signal, 1) }

// Send never waits.
func (s Signal) Send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Start delivers items as they are queued, and no worker waits for another. With
// unattended it also warns of each retry. Stop delivers what is left, starts no
// retry later than patience from then, and warns of what stays queued.
func Start(ctx context.Context, unattended bool, workers []Worker) (stop func(patience time.Duration)) {
	serving, stopServing := context.WithCancel(ctx)
	var running sync.WaitGroup
	var deadline atomic.Pointer[time.Time]
	for _, w := range workers {
		running.Go(func() {
			failure := w.serve(ctx, serving, unattended)
			w.flush(ctx, failure, *cmp.Or(deadline.Load(), &time.Time{}))
		})
	}
	return func(patience time.Duration) {
		deadline.Store(new(time.Now().Add(patience)))
		stopServing()
		running.Wait()
	}
}

// serve returns the failure of its last try. The end of serving does not cut a try short.
func (w Worker) serve(ctx, serving context.Context, unattended bool) (err error) {
	// A command leaves what earlier ones queued until it has asked the store, which may show that it was sent.
	for live := unattended || retry.Sleep(serving, lookAgain, w.Wake); live; live = retry.Sleep(serving, lookAgain, w.Wake) {
		err = retries.Do(serving, func() error { return w.Deliver(ctx) }, func(f retry.Failure) bool {
			if unattended && serving.Err() == nil {
				w.Warn(fmt.Errorf("%s was not delivered: %w; trying again in %v", w.What, f.Err, f.Wait))
			}
			return true
		})
	}
	return err
}

// flush counts an earlier failure as its first try, so that the wait after it is kept.
func (w Worker) flush(ctx context.Context, earlier error, deadline time.Time) {
	err := retries.Do(ctx, func() (err error) {
		if err, earlier = earlier, nil; err == nil {
			err = w.Deliver(ctx)
		}
		return err
	}, func(f retry.Failure) bool { return !w.Unusable && f.Wait <= time.Until(deadline) })
	if err != nil {
		w.Warn(fmt.Errorf("%s was not delivered: %w; it stays queued for the next run", w.What, err))
	}
}

// TakeTurn waits until no other process is sending from a queue, by a lock file.
func TakeTurn(ctx context.Context, lockPath string) (release func(), err error) {
	turn := flock.New(lockPath)
	locking, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	// Where the lock cannot be made at all, sending twice is the lesser risk.
	if _, err := turn.TryLockContext(locking, 50*time.Millisecond); err != nil && locking.Err() != nil {
		return nil, fmt.Errorf("waiting for another Assay command that is sending: %w", err)
	}
	return func() { _ = turn.Close() }, nil
}
