package schedule

import (
	"context"
	"slices"
	"time"

	"github.com/assay/assay/internal/calendar"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/lineage"
	"github.com/assay/assay/internal/retry"
	"github.com/assay/assay/store"
)

// A job waits for those upstream until its own next slot, within these bounds, so that one which is slow stops no other.
const shortestWait, longestWait = 10 * time.Second, 10 * time.Minute

// relatives is a job's place among the others that have a plan.
type relatives struct{ upstream, downstream []*job }

// linkJobs is called before the jobs are given their plans, which may be due at once.
func (s *Scheduler) linkJobs(plans map[jobKey]*calendar.Plan) {
	graph, byID, linked := lineage.Graph{}, map[string][]*job{}, map[jobKey]*relatives{}
	for key, plan := range plans {
		graph[key.contractID], byID[key.contractID], linked[key] = plan.Contract.Upstream(), append(byID[key.contractID], s.jobs[key]), &relatives{}
	}
	graph = graph.Acyclic()
	for key := range plans {
		for _, id := range graph.Ancestors(key.contractID) {
			for _, upstream := range byID[id] {
				linked[key].upstream = append(linked[key].upstream, upstream)
				linked[upstream.jobKey].downstream = append(linked[upstream.jobKey].downstream, s.jobs[key])
			}
		}
	}
	for key, own := range linked {
		s.jobs[key].relatives.Store(own)
	}
}

// isDue reports whether the job has yet to record a slot up to that time, or to find out if it has.
func (j *job) isDue(by time.Time) bool {
	next := j.nextSlot.Load()
	return next == nil || !next.IsZero() && !next.After(by)
}

// IsDue reports whether a contract is being checked, or is about to be. It is safe to call at any time.
func (s *Scheduler) IsDue(contractID, server string) bool {
	j, found := s.started.Load(jobKey{contractID, server})
	return found && j.(*job).isDue(time.Now())
}

// awaitJobs returns those that are still due when the time is up.
func awaitJobs(ctx context.Context, others []*job, slot time.Time, patience time.Duration) []*job {
	deadline := time.Now().Add(patience)
	for _, other := range slices.Backward(others) { // The nearest upstream come last, and end last.
		for advanced := *other.advanced.Load(); other.isDue(slot) && time.Now().Before(deadline); advanced = *other.advanced.Load() {
			if !retry.Sleep(ctx, time.Until(deadline), advanced) {
				break
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(others), func(other *job) bool { return !other.isDue(slot) })
}

// awaitUpstream gives up on each of another job's slots only once.
func (j *job) awaitUpstream(ctx context.Context, plan *calendar.Plan, slot time.Time) {
	upstream := slices.DeleteFunc(slices.Clone(j.relatives.Load().upstream), func(other *job) bool {
		pending, gaveUp := j.gaveUpOn[other]
		return gaveUp && pending == other.nextSlot.Load()
	})
	patience := min(max(j.progress.after(plan, slot).Sub(slot), shortestWait), longestWait)
	for _, other := range awaitJobs(ctx, upstream, slot, patience) {
		j.gaveUpOn[other] = other.nextSlot.Load()
	}
}

// holdAlerts lets the alert on a broken run wait for the contracts downstream that are due too.
func (j *job) holdAlerts(ctx context.Context, run store.Run) {
	if downstream := j.relatives.Load().downstream; len(downstream) > 0 && history.Worse(string(run.Status), history.Warn) {
		release := j.s.Pipeline.HoldAlerts(j.contractID)
		j.s.working.Go(func() {
			defer release()
			awaitJobs(ctx, downstream, run.AsOf, longestWait)
		})
	}
}
