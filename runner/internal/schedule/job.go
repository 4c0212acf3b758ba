package schedule

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/calendar"
	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/retry"
	"github.com/assay/assay/store"
)

// mostStarts keeps a slot that kills the process from doing so for ever.
const mostStarts = 5

var (
	outageRetries = retry.Policy{First: 5 * time.Second, Longest: time.Hour, Factor: 4}
	recordRetries = retry.Policy{First: time.Second, Longest: 30 * time.Second}
)

type jobKey struct{ contractID, server string }

// job is the one goroutine that runs a contract, so it never overlaps itself.
// When the contract is removed it idles, in case it comes back.
type job struct {
	jobKey
	s         *Scheduler
	log       *slog.Logger
	assigned  atomic.Pointer[assignment]
	wake      chan struct{}
	relatives atomic.Pointer[relatives]
	// nextSlot is the first that is yet to be recorded. It is zero if there is none, and nil until that is known.
	nextSlot atomic.Pointer[time.Time]
	// advanced is closed and replaced each time that nextSlot is set.
	advanced atomic.Pointer[chan struct{}]

	progress progress
	gaveUpOn map[*job]*time.Time // The nextSlot of each job upstream that took too long.
}

// assignment is a plan, and when it was given.
type assignment struct {
	plan *calendar.Plan
	at   time.Time
}

func newJob(s *Scheduler, key jobKey) *job {
	j := &job{jobKey: key, s: s, log: s.Log.With("contract", key.contractID, "server", key.server), wake: make(chan struct{}, 1), gaveUpOn: map[*job]*time.Time{}}
	j.assigned.Store(&assignment{at: time.Now()})
	j.advanced.Store(new(make(chan struct{})))
	return j
}

func (j *job) setNextSlot(slot time.Time) {
	j.nextSlot.Store(&slot)
	close(*j.advanced.Swap(new(make(chan struct{}))))
}

func (j *job) plan() *calendar.Plan { return j.assigned.Load().plan }

func (j *job) follow(plan *calendar.Plan, at time.Time) {
	j.assigned.Store(&assignment{plan, at})
	select {
	case j.wake <- struct{}{}:
	default:
	}
}

// work begins slots until ctx ends. The one that is under way may go on until runs ends.
func (j *job) work(ctx, runs context.Context) {
	var current *assignment
	for ctx.Err() == nil {
		if latest := j.assigned.Load(); latest != current {
			current = latest
			j.adopt(current)
		}
		// No sleep is long, because timers stand still while a machine is suspended.
		pause := 30 * j.s.Poll
		if plan := current.plan; plan != nil && len(plan.Rounds) > 0 {
			j.setNextSlot(j.progress.after(plan, time.Time{}))
			if slot := j.progress.next(plan, time.Now()); !slot.IsZero() {
				j.runSlot(ctx, runs, plan, slot)
				continue
			}
			pause = min(pause, time.Until(j.progress.after(plan, time.Time{})))
		} else {
			j.setNextSlot(time.Time{})
		}
		if current.plan == nil && j.progress.Path != "" && time.Since(current.at) >= retireAfter {
			j.retire(runs)
		}
		retry.Sleep(ctx, pause, j.wake)
	}
}

func (j *job) adopt(o *assignment) {
	if o.plan == nil {
		return
	}
	from := o.at
	if j.progress.Format == 0 {
		var err error
		if j.progress, err = readProgress(progressPath(j.s.dir, j.contractID, j.server)); err != nil {
			j.log.Error("the scheduler's state cannot be read; going by the results store", "error", err)
		}
	}
	if j.progress.Format == 0 {
		j.progress = progress{ContractID: j.contractID, Server: j.server}
		for _, last := range j.s.lastSlots() {
			if last.ContractID == j.contractID && last.Server == j.server {
				from, j.progress.Done = last.AsOf, last.AsOf.UTC()
			}
		}
	}
	if time.Until(j.progress.Done) > time.Minute {
		j.log.Warn("the clock is behind the last slot; nothing runs until it has caught up", "slot", j.progress.Done)
	}
	j.progress.adopt(o.plan, from)
	j.save()
	j.s.counters.track(j.jobKey, j.progress.Succeeded)
}

// save only logs a failure: a run that is repeated after a restart is still stored once.
func (j *job) save() {
	if err := j.progress.write(j.s.dir); err != nil {
		j.log.Error("the scheduler's state cannot be saved", "error", err)
	}
}

func (j *job) runSlot(ctx, runs context.Context, plan *calendar.Plan, slot time.Time) {
	if j.awaitUpstream(ctx, plan, slot); ctx.Err() != nil {
		return
	}
	if !j.progress.Running.Equal(slot) {
		j.progress.Running, j.progress.Starts = slot, 0
	}
	j.progress.Starts++
	j.save()
	run, err := j.check(ctx, runs, plan, slot)
	if err != nil {
		j.progress.Starts--
		j.save()
		j.log.Info("run cancelled; its slot is run again at the next start", "slot", slot)
		return
	}
	j.holdAlerts(ctx, run)
	// A slot that is run again after a crash from here on has the same id, and so is ignored.
	records, missed := j.missedRuns(plan, j.progress.missedSlots(plan, slot), run)
	err = recordRetries.Do(ctx, func() error { return j.s.Pipeline.Record(runs, plan.Contract, append(records, run)...) }, func(f retry.Failure) bool {
		j.log.Error("a run cannot be recorded; trying again", "slot", slot, "status", run.Status, "error", f.Err)
		return true
	})
	if err != nil {
		return
	}
	j.progress.Done, j.progress.Running, j.progress.Starts = slot, time.Time{}, 0
	if run.Status != compiler.Error {
		j.progress.Succeeded = time.Now().UTC()
	}
	j.save()
	j.report(run, missed)
}

func (j *job) report(run store.Run, missed int64) {
	j.s.counters.count(j.jobKey, run, missed, j.progress.Succeeded)
	if missed > 0 {
		j.log.Warn("slots were missed", "slots", missed, "before", run.AsOf)
	}
	facts := []any{"slot", run.AsOf, "run_id", run.ID, "status", run.Status, "checks", len(run.Results), "duration_ms", run.DurationMS}
	if run.Outage != "" {
		j.log.Error("run finished", append(facts, "outage", run.Outage)...)
	} else {
		j.log.Info("run finished", facts...)
	}
}

// check tries again after an outage, unless the next slot comes first. It fails
// only when the scheduler stops.
func (j *job) check(ctx, runs context.Context, plan *calendar.Plan, slot time.Time) (store.Run, error) {
	terms := plan.Due(slot)
	if j.progress.Starts > mostStarts {
		return j.failedRun(plan, slot, terms, fmt.Sprintf("the scheduler died %d times during this run", mostStarts)), nil
	}
	var run store.Run
	var began time.Time
	interrupted := false
	err := outageRetries.Do(ctx, func() (err error) {
		began, interrupted = time.Now(), false
		if run, err = j.try(ctx, runs, plan.Contract, slot, terms); err == nil && run.Outage != "" {
			return errOutage
		}
		return err
	}, func(f retry.Failure) bool {
		if !errors.Is(f.Err, errOutage) || f.Tries > j.s.Retries || time.Since(began) >= j.s.Timeout || time.Until(j.progress.after(plan, slot)) <= f.Wait {
			return false
		}
		j.log.Warn("outage; trying again", "slot", slot, "in", f.Wait.String(), "outage", run.Outage)
		interrupted = true // Unless another try follows.
		return true
	})
	switch {
	case interrupted, errors.Is(err, errStopping):
		return run, errStopping
	case err != nil && !errors.Is(err, errOutage):
		return j.failedRun(plan, slot, terms, err.Error()), nil
	}
	return run, nil
}

var errStopping, errOutage = errors.New("the scheduler is stopping"), errors.New("the data could not be read")

// cancelGrace is a moment in which a warehouse's query can be cancelled when the scheduler stops.
const cancelGrace = 2 * time.Second

// try keeps a run that panics from ending the scheduler.
func (j *job) try(ctx, runs context.Context, contract *contracts.Contract, slot time.Time, terms []*contracts.Term) (run store.Run, err error) {
	_, serverKey, _ := j.s.Pipeline.Server(contract)
	leave, err := j.s.limiter.enter(ctx, serverKey)
	if err != nil {
		return run, errStopping
	}
	defer leave()
	defer func() {
		if cause := recover(); cause != nil {
			j.log.Error("a run panicked", "slot", slot, "stack", cause.(*driver.Panic).Stack)
			err = errors.New("the run met a fault in Assay; the scheduler's log has the stack")
		}
	}()
	request := Slot{RunID: j.runID(slot), AsOf: slot}
	if len(terms) < len(contract.Terms) {
		request.Select = func(term *contracts.Term) bool { return slices.Contains(terms, term) }
	}
	run, err = driver.WithGrace(runs, cancelGrace, func() (store.Run, error) { return j.s.Pipeline.Check(runs, contract, request) })
	if runs.Err() != nil {
		return run, errStopping
	}
	return run, err
}
