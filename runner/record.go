package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

// entry is a run on its way to the store and the sinks.
type entry struct {
	contract *contracts.Contract // Nil for a retirement.
	run      store.Run
}

// forSinks leaves out backfills and missed slots, which say nothing new about the present.
func (e entry) forSinks() bool { return e.run.Trigger != store.Backfill && e.run.Missed == 0 }

func entriesOf(contract *contracts.Contract, runs []store.Run) []entry {
	entries := make([]entry, len(runs))
	for i, run := range runs {
		entries[i] = entry{contract, run}
	}
	return entries
}

// record is the pipeline's second step. Once save has made the runs durable, publish
// hands them to the sinks. The journal lets a later process finish both after a crash,
// so the sinks get the same runs as the store.
func (p *Pipeline) record(entries []entry, save func(...store.Run) error) (publish func(context.Context), err error) {
	runs := make([]store.Run, len(entries))
	for i, e := range entries {
		if runs[i] = e.run; e.forSinks() {
			p.journal.add(e.run)
		}
	}
	return func(ctx context.Context) {
		for _, e := range entries {
			if e.forSinks() {
				p.publish(ctx, e)
			}
		}
	}, save(runs...)
}

func (p *Pipeline) publish(ctx context.Context, e entry) {
	var failures error
	for _, s := range p.sinks {
		failures = errors.Join(failures, s.Enqueue(ctx, e.contract, e.run))
	}
	if failures != nil {
		p.options.Warn(failures)
	} else {
		p.journal.remove(e.run)
	}
}

// recordNow is record for a caller that can wait: for the sinks, and for the store if the outbox cannot be written.
func (p *Pipeline) recordNow(ctx context.Context, entries []entry) error {
	publish, err := p.record(entries, func(runs ...store.Run) error {
		if p.results.Enqueue(runs...) == nil {
			return nil
		}
		return p.results.Save(ctx, runs...)
	})
	if _, inOutbox := errors.AsType[*store.PendingError](err); err != nil && !inOutbox {
		return err
	}
	publish(ctx)
	return nil
}

// startSinks also finishes recording what a process that died left in the journal.
func (p *Pipeline) startSinks(ctx context.Context, unattended bool) (stop func(patience time.Duration)) {
	if left := p.journal.entries(p.options.Warn); len(left) > 0 {
		if err := p.recordNow(ctx, left); err != nil {
			p.options.Warn(err)
		}
	}
	var stops []func(time.Duration)
	for _, s := range p.sinks {
		stops = append(stops, s.Start(ctx, unattended))
	}
	return func(patience time.Duration) {
		var stopping sync.WaitGroup
		for _, stop := range stops {
			stopping.Go(func() { stop(patience) })
		}
		stopping.Wait()
	}
}

// alertPatience is how long a batch goes on retrying its alerts.
const alertPatience = 8 * time.Second

// batch is the recording of one call of Run or Retire.
type batch struct {
	p          *Pipeline
	ctx        context.Context
	stopSinks  func(patience time.Duration)
	prepared   []func()
	publishing sync.WaitGroup

	mu      sync.Mutex
	unsaved []entry // Those that the outbox could not take.
}

func (p *Pipeline) begin(ctx context.Context) *batch {
	if p.unusable != nil {
		p.options.Warn(p.unusable)
	}
	return &batch{p: p, ctx: ctx, stopSinks: p.startSinks(ctx, false)}
}

func (b *batch) prepare(contracts []history.Contract) {
	for _, s := range b.p.sinks {
		b.prepared = append(b.prepared, s.Prepare(b.ctx, time.Now(), contracts...))
	}
}

// record waits only for the outbox, so that neither the store nor a sink holds up the next check.
func (b *batch) record(contract *contracts.Contract, runs ...store.Run) {
	if b.p.options.NoStore {
		return
	}
	entries := entriesOf(contract, runs)
	publish, err := b.p.record(entries, b.p.results.Enqueue)
	if err == nil {
		b.publishing.Go(func() { publish(b.ctx) })
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unsaved = append(b.unsaved, entries...)
}

// finish delivers to the store and to the sinks' receivers side by side.
func (b *batch) finish() error {
	if b.p.options.NoStore {
		return nil
	}
	// Runs that ended before an interruption are part of the history too.
	ctx, results := context.WithoutCancel(b.ctx), b.p.results
	err := b.p.recordNow(ctx, b.unsaved)
	b.publishing.Wait()
	var sending sync.WaitGroup
	sending.Go(func() { b.stopSinks(alertPatience) })
	// With nothing left in the outbox, another process has delivered it.
	if cause := results.Deliver(ctx); err == nil && cause != nil && results.Pending() > 0 {
		err = &store.PendingError{Cause: cause}
	}
	for _, wait := range append(b.prepared, sending.Wait) {
		wait()
	}
	if err == nil {
		if cause := results.Deliver(ctx); cause != nil {
			b.p.options.Warn(fmt.Errorf("%w; the record of the alerts that were sent waits in the outbox", cause))
		}
	}
	return err
}
