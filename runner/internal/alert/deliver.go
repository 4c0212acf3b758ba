package alert

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/runner/internal/delivery"
)

// insistOnDetails lets the first retries outlast a receiver's transient error.
const insistOnDetails = 5 * time.Second

// Start delivers alerts as delivery.Start says. With unattended it also watches the clock.
func (n *Notifier) Start(ctx context.Context, unattended bool) (stop func(patience time.Duration)) {
	n.sweep()
	var workers []delivery.Worker
	for _, r := range n.routes {
		workers = append(workers, delivery.Worker{
			What: "an alert to " + r.name, Wake: r.wake, Unusable: r.unusable != nil, Warn: n.warn,
			Deliver: func(ctx context.Context) error { return n.deliver(ctx, r) },
		})
	}
	stopWorkers := delivery.Start(ctx, unattended, workers)
	watching, stopWatching := context.WithCancel(ctx)
	var clock sync.WaitGroup
	if unattended {
		clock.Go(func() { n.watchClock(watching) })
	}
	return func(patience time.Duration) {
		stopWatching()
		stopWorkers(patience)
		clock.Wait()
	}
}

// deliver sends what waits for a route, each contract's alerts in their order.
func (n *Notifier) deliver(ctx context.Context, r *route) error {
	waiting, set := n.sendable(r)
	if len(waiting) == 0 {
		return nil
	}
	release, err := delivery.TakeTurn(ctx, filepath.Join(n.dir, r.key+".lock"))
	if err != nil {
		return err
	}
	defer release()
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
