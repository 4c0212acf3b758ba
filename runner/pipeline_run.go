package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/badrows"
	"github.com/assay/assay/internal/calendar"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/past"
	"github.com/assay/assay/store"
)

// Request is one contract to check.
type Request struct {
	Contract *contracts.Contract
	Options
	// FirstDay and LastDay are the dates to check when Trigger is store.Backfill.
	FirstDay, LastDay time.Time
	// Samples is how many offending rows to fetch for each broken check.
	Samples int
	// Done, if set, is called when the check has ended.
	Done func()
}

// Outcome is what became of a Request.
type Outcome struct {
	// Runs has one run, or one for each day of a backfill.
	Runs []store.Run
	// LeftOut names the checks that a backfill left out, because they do not depend on the day.
	LeftOut []string
	// Repeated is how many of a backfill's days are not stored, because the history has them with the same results.
	Repeated int
	Samples  []Sample
	// Err says why there is no run. Data that cannot be reached gives a run with an Outage instead.
	Err error
}

// Sample is some rows that broke a check, with classified values masked. It is never stored or sent.
type Sample struct {
	CheckID string
	Columns []string
	Rows    [][]*string // A cell is nil for NULL.
	Err     error       // Why the rows could not be fetched.
}

// contractsAtOnce shortens the wait on a warehouse without crowding it.
const contractsAtOnce = 4

// Run checks contracts side by side, each after those that it depends on, and gives their outcomes in the same order.
// Each run is recorded and alerted on as soon as it ends. If the runs only reached
// the outbox, the error is a *store.PendingError. An alert or a report to a catalog that could not be
// delivered stays queued, with a warning. Options.MaxBytes caps the call as a whole.
func (p *Pipeline) Run(ctx context.Context, requests ...Request) ([]Outcome, error) {
	b, r := p.begin(ctx), p.options.Runner.fork()
	requests = slices.Clone(requests)
	groups, alerting := r.groupByHistory(requests)
	b.prepare(sortUpstreamFirst(groups, requests), alerting)
	releases := make([]func(), len(groups))
	for n, g := range groups {
		releases[n] = p.holdAlerts(g.upstreamIDs()...)
	}

	outcomes := make([]Outcome, len(requests))
	earlier := &recall{p: p, deliver: !p.options.NoStore, failure: p.noHistory}
	for _, g := range groups {
		earlier.contractIDs = append(earlier.contractIDs, g.contractID)
	}
	var checks errgroup.Group
	checks.SetLimit(contractsAtOnce)
	for n, g := range groups {
		checks.Go(func() error {
			defer close(g.checked)
			for _, upstream := range g.upstream {
				<-upstream.checked
			}
			var runs []store.Run
			var checked []Request
			complete := true
			for _, i := range g.requests {
				outcomes[i], checked = r.check(ctx, requests[i], earlier), append(checked, requests[i])
				added := outcomes[i].Runs
				if requests[i].Trigger == store.Backfill {
					added = earlier.compareDays(ctx, requests[i].Contract, added)
					outcomes[i].Repeated = len(outcomes[i].Runs) - len(added)
				}
				runs, complete = append(runs, added...), complete && (outcomes[i].Err == nil || requests[i].Trigger == store.Backfill)
				if requests[i].Done != nil {
					requests[i].Done()
				}
			}
			if !complete { // The checks of the file that gave no run would count as removed.
				runs = nil
			}
			b.record(p.entriesOf(checked, merge(p.storable(runs))...), g.upstream, func() { close(g.published); releases[n]() })
			return nil
		})
	}
	_ = checks.Wait()
	_ = r.Close()
	b.endRecording()
	if p.options.Checked != nil {
		p.options.Checked(outcomes)
	}
	return outcomes, b.finish()
}

// groupByHistory puts together the requests that would write the same series for
// the same moment, as two files with one id do, and gives each group one run id.
// It also lists the contracts that may alert.
func (r *Runner) groupByHistory(requests []Request) (groups []*group, alerting []history.Contract) {
	type key struct {
		history.Contract
		runID   string
		trigger store.Trigger
		asOf    int64
	}
	groupOf := map[key]*group{}
	for i := range requests {
		request := &requests[i]
		server, _, _ := r.server(request.Contract, request.Options)
		k := key{history.Contract{ID: request.Contract.ID, Server: server}, request.RunID, request.Trigger, request.AsOf.UnixMicro()}
		if g, found := groupOf[k]; found {
			g.requests, request.RunID = append(g.requests, i), requests[g.requests[0]].RunID
			continue
		}
		groupOf[k] = &group{contractID: k.ID, requests: []int{i}, checked: make(chan struct{}), published: make(chan struct{})}
		groups, request.RunID = append(groups, groupOf[k]), cmp.Or(request.RunID, newRunID())
		if request.Trigger != store.Backfill {
			alerting = append(alerting, k.Contract)
		}
	}
	return groups, alerting
}

// check is the pipeline's first step. It reads the store and writes nothing.
func (r *Runner) check(ctx context.Context, request Request, earlier *recall) (outcome Outcome) {
	if outcome.Err = context.Cause(ctx); outcome.Err != nil {
		return outcome
	}
	if request.History == nil {
		request.History = (*past.History)(earlier.historyOf(ctx, request))
	}
	if request.Trigger == store.Backfill {
		outcome.Runs, outcome.LeftOut, outcome.Err = r.backfill(ctx, request.Contract, request.FirstDay, request.LastDay, request.Options)
		return outcome
	}
	found, err := r.runAndList(ctx, request.Contract, request.Options, badrows.Want{Samples: request.Samples})
	if err != nil {
		return Outcome{Err: err}
	}
	run := found.run
	run.Corrections = earlier.corrections(ctx, request.Contract, run, found.earlier)
	for _, table := range found.offenders {
		outcome.Samples = append(outcome.Samples, sampleOf(table))
	}
	plan, _ := calendar.NewPlan(request.Contract, calendar.DefaultsOf(r.config, earlier.cron))
	run.NextDueAt = plan.NextDue(history.PositionOf(run.AsOf, run.StartedAt, run.ID).Time)
	outcome.Runs = []store.Run{run}
	return outcome
}

func sampleOf(table badrows.Table) Sample {
	rows, err := table.Collect()
	sample := Sample{CheckID: table.Name, Err: err}
	for _, column := range table.Columns {
		sample.Columns = append(sample.Columns, column.Name)
	}
	for _, row := range rows {
		sample.Rows = append(sample.Rows, row.Cells)
	}
	return sample
}
