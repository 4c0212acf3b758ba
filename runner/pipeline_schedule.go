package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/calendar"
	"github.com/assay/assay/runner/internal/schedule"
)

// ScheduleOptions say what to run on a schedule. The settings give the rest.
type ScheduleOptions struct {
	// Paths are contracts, folders or globs. They are watched for changes.
	Paths []string
	// Cron is the schedule of terms that name none, in place of the settings' own.
	Cron string
	// Options apply to each run, whose id, time and terms come from its slot. Timeout defaults to an hour.
	Options Options
	// Locked, if set, is called once the state folder is claimed and before any run, with
	// a way to watch the scheduler. If it fails, so does Schedule.
	Locked func(stats func() ScheduleStats) error
}

// ScheduleStats is what a scheduler has done since it started.
type ScheduleStats struct {
	Contracts []ContractStats
	// Loaded counts the contracts, and BadFiles the files whose present text is not what runs.
	Loaded, BadFiles int
	// PendingRuns wait for the store, PendingAlerts for their receivers, and PendingReports for catalogs.
	PendingRuns, PendingAlerts, PendingReports int
	// LastPoll is when it last looked at the contracts' files, which it does at least every 30 seconds.
	LastPoll time.Time
}

// ContractStats counts the slots of one contract on one server.
type ContractStats struct {
	ContractID, Server string
	Runs               map[compiler.Status]int64
	MissedSlots        int64
	// LastRun is when a run last ended, and LastSuccess when one did without an error. Either may be zero.
	LastRun, LastSuccess time.Time
	LastDuration         time.Duration
}

const defaultTimeout = time.Hour

// Schedule runs contracts on their schedules until ctx ends, and then stops cleanly.
// Each slot is either run, once, or recorded as missed.
func (p *Pipeline) Schedule(ctx context.Context, options ScheduleOptions) error {
	settings, log := p.options.Runner.config, p.options.Log
	defaults := calendar.DefaultsOf(settings, options.Cron)
	if p.options.NoStore {
		return errors.New("a pipeline that stores nothing cannot keep a schedule")
	} else if err := cmp.Or(defaults.Validate(), p.unusable); err != nil {
		return err
	}
	options.Options.Timeout = cmp.Or(options.Options.Timeout, defaultTimeout)
	slots := &slotPipeline{p: p, options: options}
	scheduler := schedule.New(schedule.Options{
		Paths: options.Paths, Defaults: defaults, StateDir: p.options.StateDir, Timeout: options.Options.Timeout, Pipeline: slots, Log: log,
		Concurrency: settings.Schedule.Concurrency, PerServer: settings.Schedule.PerServer, Retries: *cmp.Or(settings.Schedule.Retries, new(3)),
	})
	slots.isDue = scheduler.IsDue
	unlock, err := scheduler.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if options.Locked != nil {
		if err := options.Locked(func() ScheduleStats { return slots.stats(scheduler.Stats()) }); err != nil {
			return err
		}
	}
	return scheduler.Run(ctx)
}
