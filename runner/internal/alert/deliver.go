package alert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/retry"
)

const (
	// lookAgain finds the alerts that other processes left undelivered.
	lookAgain = time.Minute
	// insistOnDetails lets the first retries outlast a receiver's transient error.
	insistOnDetails = 5 * time.Second
)

var deliveryRetries = retry.Policy{First: time.Second, Longest: time.Minute}

// Start delivers alerts as they are queued, and no route waits for another. With
// unattended it also logs each retry, and watches the clock. Stop delivers what
// is left, starts no retry later than patience from then, and warns of what stays queued.
func (n *Notifier) Start(ctx context.Context, unattended bool) (stop func(patience time.Duration)) {
	n.sweep()
	serving, stopServing := context.WithCancel(ctx)
	var workers sync.WaitGroup
	var deadline atomic.Pointer[time.Time]
	for _, r := range n.routes {
		workers.Go(func() {
			failure := n.serve(ctx, serving, r, unattended)
			n.flush(ctx, r, failure, *cmp.Or(deadline.Load(), &time.Time{}))
		})
	}
	if unattended {
		workers.Go(func() { n.watchClock(serving) })
	}
	return func(patience time.Duration) {
		deadline.Store(new(time.Now().Add(patience)))
		stopServing()
		workers.Wait()
	}
}

// serve returns the failure of its last try. The end of serving does not cut a try short.
func (n *Notifier) serve(ctx, serving context.Context, r *route, unattended bool) (err error) {
	// A command leaves what earlier ones queued until it has asked the store, which may show that it was sent.
	for live := unattended || retry.Sleep(serving, lookAgain, r.wake); live; live = retry.Sleep(serving, lookAgain, r.wake) {
		err = deliveryRetries.Do(serving, func() error { return n.deliver(ctx, r) }, func(f retry.Failure) bool {
			if unattended && serving.Err() == nil {
				n.warn(fmt.Errorf("an alert to %s was not delivered: %w; trying again in %v", r.name, f.Err, f.Wait))
			}
			return true
		})
	}
	return err
}

// flush counts an earlier failure as its first try, so that the wait after it is kept.
func (n *Notifier) flush(ctx context.Context, r *route, earlier error, deadline time.Time) {
	err := deliveryRetries.Do(ctx, func() (err error) {
		if err, earlier = earlier, nil; err == nil {
			err = n.deliver(ctx, r)
		}
		return err
	}, func(f retry.Failure) bool { return r.unusable == nil && f.Wait <= time.Until(deadline) })
	if err != nil {
		n.warn(fmt.Errorf("an alert to %s was not delivered: %w; it stays queued for the next run", r.name, err))
	}
}

// deliver sends what waits for a route, each contract's alerts in their order.
func (n *Notifier) deliver(ctx context.Context, r *route) error {
	waiting, set := n.sendable(r)
	if len(waiting) == 0 {
		return nil
	}
	turn := flock.New(filepath.Join(n.dir, r.key+".lock"))
	defer func() { _ = turn.Close() }()
	locking, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	// Where the lock cannot be made at all, sending twice is the lesser risk.
	if _, err := turn.TryLockContext(locking, 50*time.Millisecond); err != nil && locking.Err() != nil {
		return fmt.Errorf("waiting for another Assay command that is sending: %w", err)
	}
	var refused error
	for _, queue := range waiting {
		if err := n.deliverQueue(ctx, r, queue, set); errors.As(err, new(badContent)) {
			refused = err // The other contracts' alerts may fare better.
		} else if err != nil {
			return err
		}
	}
	return refused
}

func (n *Notifier) deliverQueue(ctx context.Context, r *route, queue []queued, set ledgerSet) error {
	contract := queue[0].Alert.contract()
	l, err := n.read(n.ledgerPath(contract))
	if err != nil {
		return err
	}
	for at, q := range queue {
		if !slices.ContainsFunc(l.Queue, func(other queued) bool { return other.Alert.ID == q.Alert.ID }) {
			continue // Another process has sent it.
		}
		var folded []history.Notice
		if q.breaks() && !slices.ContainsFunc(queue[at+1:], queued.breaks) { // Earlier ones are from before what is open now.
			folded = set.foldedInto(contract, r)
		}
		q.Alert.addAffected(folded)
		q.Alert.Link = n.link(contract)
		sentBefore := !n.sentAt(q).IsZero()
		if !sentBefore {
			if err := n.sendQueued(ctx, r, q); err != nil {
				return err
			}
		}
		if err := n.dequeue(ctx, q, folded); err != nil && !sentBefore {
			n.warn(fmt.Errorf("an alert to %s was sent, but that cannot be recorded yet: %w", r.name, err))
		}
	}
	return nil
}

func (n *Notifier) sendQueued(ctx context.Context, r *route, q queued) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := n.sendOrAbridge(ctx, r, q); errors.As(err, new(partial)) {
		n.warn(fmt.Errorf("an alert to %s did not reach every address: %w", r.name, err))
	} else if err != nil {
		return err
	}
	n.markSent(q)
	n.log.Info("alert sent", "route", r.name, "contract", q.Alert.ContractID, "event", q.Alert.Event, "alert_id", q.Alert.ID)
	return nil
}

// dequeue records an alert that was sent. Each step can be repeated.
func (n *Notifier) dequeue(ctx context.Context, q queued, folded []history.Notice) error {
	if err := n.store.SaveNotices(ctx, q.notices(n.sentAt(q), folded)); err != nil {
		return err
	}
	err := n.update(q.Alert.contract(), func(l *ledger) {
		l.Queue = slices.DeleteFunc(l.Queue, func(other queued) bool { return other.Alert.ID == q.Alert.ID })
		l.LastSentAt = time.Now().UTC()
	})
	if err == nil {
		n.unmarkSent(q)
	}
	return err
}

// badContent is a refusal of this message, where the receiver may take another.
type badContent struct{ error }

func (b badContent) Unwrap() error { return b.error }

// sendOrAbridge keeps details that a receiver will never take from holding back
// the alert itself, and all of the contract's later alerts.
func (n *Notifier) sendOrAbridge(ctx context.Context, r *route, q queued) error {
	refused := r.send(ctx, q.Alert)
	if !errors.As(refused, new(badContent)) || time.Since(q.QueuedAt) < insistOnDetails {
		return refused
	}
	err := r.send(ctx, q.Alert.abridged())
	if err == nil {
		n.warn(fmt.Errorf("an alert to %s was sent without its details: %w", r.name, refused))
	}
	return err
}
