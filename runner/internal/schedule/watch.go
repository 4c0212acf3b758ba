package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/calendar"
	"github.com/assay/assay/internal/retry"
)

// settleTime is how long a changed file must stay as it is before it is read. Half
// of a contract is often a valid one.
const settleTime = 200 * time.Millisecond

// file is a contract's file or a dbt manifest, and the last good plans that came of it.
type file struct {
	// stamps holds the file and those that it refers to, as they were when it was read.
	stamps  map[string]fs.FileInfo
	plans   []*calendar.Plan
	problem error
}

func stamp(path string) fs.FileInfo {
	info, _ := os.Stat(path)
	return info
}

func sameStamp(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode()
}

func (f *file) changed() bool {
	for path, was := range f.stamps {
		if !sameStamp(was, stamp(path)) {
			return true
		}
	}
	return f.stamps == nil
}

// refresh reads the files that are new or changed, and reports whether any was.
func (s *Scheduler) refresh(ctx context.Context) (changed bool) {
	for _, path := range s.find() {
		if s.files[path] == nil {
			s.files[path] = &file{}
		}
	}
	// A known file stays known while it exists, even if it no longer looks like a contract.
	touched := map[string]fs.FileInfo{}
	for path, f := range s.files {
		if f.changed() {
			touched[path] = stamp(path)
		}
	}
	if len(touched) == 0 || len(s.jobs) > 0 && !retry.Sleep(ctx, settleTime, nil) {
		return false
	}
	for _, path := range slices.Sorted(maps.Keys(touched)) {
		info := stamp(path)
		if !sameStamp(touched[path], info) {
			continue
		}
		changed = true
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			delete(s.files, path)
		} else {
			s.reload(path, info)
		}
	}
	return changed
}

// find lets a path that yields nothing hold up no other.
func (s *Scheduler) find() []string {
	paths, err := contracts.Find(s.Paths...)
	note := ""
	if err != nil {
		note = err.Error()
	}
	if note != "" && note != s.pathsNote {
		s.Log.Warn("a path yields no contracts; it is still watched", "error", note)
	}
	s.pathsNote = note
	return paths
}

func (s *Scheduler) reload(path string, info fs.FileInfo) {
	f := s.files[path]
	f.stamps = map[string]fs.FileInfo{path: info}
	loaded, err := calendar.Load(path, s.Defaults)
	if err == nil { // A file's contracts have the same servers.
		_, _, err = s.Pipeline.Server(loaded[0].Contract)
	}
	switch f.problem = err; {
	case err != nil && f.plans != nil:
		s.Log.Error(badEdit, "contract", f.plans[0].Contract.ID, "error", err)
		return
	case err != nil:
		s.Log.Error("a contract cannot be used, and does not run", "error", err)
		return
	}
	running := map[string]*calendar.Plan{}
	for _, plan := range f.plans {
		running[plan.Contract.ID] = plan
	}
	if len(f.plans) == 1 && len(loaded) == 1 { // The edit may be to its id.
		running[loaded[0].Contract.ID] = f.plans[0]
	}
	f.plans = nil
	for _, edited := range loaded {
		for _, object := range edited.Contract.Foreign {
			if object.File != path {
				f.stamps[object.File] = stamp(object.File)
			}
		}
		plan := running[edited.Contract.ID]
		// dbt rewrites a whole manifest, of which most contracts stay the same.
		if len(loaded) == 1 || plan == nil || plan.Contract.Hash != edited.Contract.Hash || edited.Invalid != nil {
			plan, err = s.adopt(plan, edited)
			f.problem = cmp.Or(f.problem, err)
		}
		f.plans = append(f.plans, plan)
	}
}

const badEdit = "a bad edit is ignored; the last good version keeps running"

// adopt gives the plan to follow after an edit, and what is wrong with the edit. running is nil for a new contract.
func (s *Scheduler) adopt(running *calendar.Plan, edited calendar.Loaded) (*calendar.Plan, error) {
	plan, err := edited.Plan, edited.Invalid
	if err == nil && running != nil {
		err = regression(running, plan)
	}
	if err != nil && running != nil {
		s.Log.Error(badEdit, "contract", running.Contract.ID, "error", err)
		return running, err
	} else if err != nil {
		s.Log.Error("a schedule is not valid; its terms take the next one there is", "contract", plan.Contract.ID, "error", err)
	}
	for _, problem := range plan.Contract.Problems {
		s.Log.Warn("a contract has a problem", "contract", plan.Contract.ID, "error", problem)
	}
	if len(plan.Unscheduled) > 0 {
		s.Log.Warn("terms have no schedule, and do not run; give the contract one, or pass --cron",
			"contract", plan.Contract.ID, "checks", calendar.CheckIDs(plan.Unscheduled))
	}
	return plan, err
}

// regression finds what makes an edit worse than the version that is running.
func regression(running, edited *calendar.Plan) error {
	for _, problem := range edited.Contract.Problems {
		known := func(old contracts.Problem) bool { return old.Message == problem.Message }
		if !problem.Warning && !slices.ContainsFunc(running.Contract.Problems, known) {
			return problem
		}
	}
	return nil
}

// requireWork refuses to start on contracts of which none can ever run.
func (s *Scheduler) requireWork() error {
	problem := errors.New("no term has a schedule; pass --cron '0 2 * * *', or set one in the contract or in assay.yaml")
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		f := s.files[path]
		if slices.ContainsFunc(f.plans, func(plan *calendar.Plan) bool { return len(plan.Rounds) > 0 }) {
			return nil
		}
		problem = cmp.Or(f.problem, problem)
	}
	if len(s.files) > 0 {
		return fmt.Errorf("nothing to schedule: %w", problem)
	}
	// An empty folder may be filled later, but a name that is not there is more likely mistyped.
	if !slices.ContainsFunc(s.Paths, func(path string) bool { return stamp(path) != nil }) {
		return errors.New(s.pathsNote)
	}
	return nil
}

// assign hands each job the plan that it should now follow, or none.
func (s *Scheduler) assign(ctx, runs context.Context) {
	plans, badFiles := map[jobKey]*calendar.Plan{}, 0
	now := time.Now() // The same for all, so that related contracts have the same first slot.
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		f := s.files[path]
		if f.problem != nil {
			badFiles++
		}
		for _, plan := range f.plans {
			server, _, _ := s.Pipeline.Server(plan.Contract)
			key := jobKey{plan.Contract.ID, server}
			if other := plans[key]; other != nil {
				// The file that is running keeps its place.
				if j := s.jobs[key]; j == nil || j.plan() == nil || j.plan().Contract.Path != path {
					plan, other = other, plan
				}
				if plan.Contract.Hash != other.Contract.Hash {
					badFiles++
					s.Log.Error("two files have the same contract id; only one runs", "contract", key.contractID, "runs", plan.Contract.Path, "ignored", other.Contract.Path)
				}
			}
			plans[key] = plan
		}
	}
	for key, j := range s.jobs {
		if plans[key] == nil && j.plan() != nil {
			j.follow(nil, now)
			s.counters.forget(key)
			s.Log.Info("contract removed", "contract", key.contractID, "server", key.server)
		}
	}
	var added []*job
	for key := range plans {
		if s.jobs[key] == nil {
			s.jobs[key] = newJob(s, key)
			added = append(added, s.jobs[key])
		}
	}
	s.linkJobs(plans)
	for key, plan := range plans {
		if j := s.jobs[key]; j.plan() != plan {
			j.follow(plan, now)
			j.log.Info("contract loaded", "version", plan.Contract.Version, "path", plan.Contract.Path)
		}
	}
	for _, j := range added {
		s.start(ctx, runs, j)
	}
	s.counters.set(func(stats *Stats) { stats.Loaded, stats.BadFiles = len(plans), badFiles })
}
