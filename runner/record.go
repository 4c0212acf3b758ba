package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/runner/internal/publish"
	"github.com/assay/assay/store"
)

// entry is a run on its way to the store and the sinks.
type entry struct {
	contract *contracts.Contract // Nil for a retirement.
	run      store.Run
	report   *publish.Report // Nil if the catalogs are not told.
}

// forSinks leaves out backfills and missed slots, which say nothing new about the present.
func (e entry) forSinks() bool { return e.run.Trigger != store.Backfill && e.run.Missed == 0 }

// entriesOf takes the requests that gave the runs, which for a retirement are none.
func (p *Pipeline) entriesOf(requests []Request, runs ...store.Run) []entry {
	entries := make([]entry, len(runs))
	for i, run := range runs {
		e := &entries[i]
		if e.run = run; len(requests) > 0 {
			e.contract = requests[0].Contract
		}
		// A catalog shows a table's state, which a one-off run or a run on a copy does not decide.
		if p.publisher == nil || !e.forSinks() || run.OneOff || len(requests) > 0 && requests[0].DB != "" {
			continue
		}
		var subjects []publish.Subject
		for _, request := range requests {
			subjects = append(subjects, p.options.Runner.subjectOf(request))
		}
		e.report = publish.NewReport(run, subjects...)
	}
	return entries
}

// storable leaves out the results that say nothing about their time: a backfill's errors,
// and those of a window that had not ended. It also leaves out runs with no result.
func (p *Pipeline) storable(runs []store.Run) (kept []store.Run) {
	warned := p.options.NoStore
	for _, run := range runs {
		unfinished := slices.ContainsFunc(run.Results, func(r compiler.Result) bool {
			return r.WindowEnd != nil && history.IsAhead(*r.WindowEnd, run.StartedAt)
		})
		if unfinished && !warned {
			warned = true // A backfill may have hundreds of such days.
			p.options.Warn(fmt.Errorf("%s: the window up to %s has not ended, so its results are not stored", run.ContractID, run.AsOf.Format(time.RFC3339)))
		}
		run.Results = slices.DeleteFunc(slices.Clone(run.Results), func(r compiler.Result) bool {
			return unfinished && r.Window != "" || run.Trigger == store.Backfill && r.Status == compiler.Error
		})
		run.Partial, run.OneOff = run.Partial || unfinished, run.OneOff || unfinished
		if run.Status = compiler.Worst(run.Results); len(run.Results) > 0 {
			kept = append(kept, run)
		}
	}
	return kept
}

// record is the pipeline's second step. Once the caller has made the runs durable, it passes
// each entry to toSinks. The journal lets a later process finish both after a crash,
// so the sinks get the same runs as the store.
func (p *Pipeline) record(entries []entry) (runs []store.Run, toSinks func(context.Context, ...entry)) {
	for _, e := range entries {
		runs = append(append(runs, e.run), correctingRuns(e.run)...)
	}
	release := p.journal.add(onlyForSinks(entries))
	return runs, func(ctx context.Context, entries ...entry) {
		for _, e := range onlyForSinks(entries) {
			var failures error
			for _, s := range p.sinks {
				failures = errors.Join(failures, s.enqueue(ctx, e))
			}
			if failures != nil {
				p.options.Warn(failures)
			} else {
				release()
			}
		}
	}
}

func onlyForSinks(entries []entry) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !e.forSinks() })
}

// save makes runs durable, and waits for the store if the outbox cannot be written.
func (p *Pipeline) save(ctx context.Context, runs []store.Run) error {
	err := p.results.Enqueue(runs...)
	if err != nil {
		err = p.results.Save(ctx, runs...)
	}
	if _, inOutbox := errors.AsType[*store.PendingError](err); inOutbox {
		return nil
	}
	return err
}

// recordNow is record for a caller that can wait.
func (p *Pipeline) recordNow(ctx context.Context, entries []entry) error {
	runs, toSinks := p.record(entries)
	err := p.save(ctx, runs)
	if err == nil {
		toSinks(ctx, entries...)
	}
	return err
}

// startSinks also finishes recording what a process that died left in the journal.
func (p *Pipeline) startSinks(ctx context.Context, unattended bool) (stop func(patience time.Duration)) {
	for _, entries := range p.journal.left(p.options.Warn) {
		if err := p.recordNow(ctx, entries); err != nil {
			p.options.Warn(err)
			break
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
