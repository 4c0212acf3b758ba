package runner

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/calendar"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/retry"
	"github.com/assay/assay/runner/internal/schedule"
	"github.com/assay/assay/store"
)

// ScheduleOptions say what to run on a schedule. The settings give the rest.
type ScheduleOptions struct {
	// Paths are contracts, folders or globs. They are watched for changes.
	Paths []string
	// Cron is the schedule of terms that name none, in place of the settings' own.
	Cron string
	// Options apply to each run, whose id, time and terms come from its slot. Timeout defaults to an hour.
	Options Options
	// Listen, if set, gives the listener on which to serve /healthz and /metrics.
	Listen func() (net.Listener, error)
}

const (
	defaultTimeout = time.Hour
	// warehouseDeliveries keeps within BigQuery's 1,500 loads a day, and lets a Snowflake warehouse suspend.
	warehouseDeliveries = 2 * time.Minute
	// Once the runs have ended, the alerts get this long to go out, and then the outbox to empty.
	lastAlerts, lastDelivery = time.Second, 3 * time.Second
)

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
	unlock, err := scheduler.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if options.Listen != nil {
		listener, err := options.Listen()
		if err != nil {
			return err
		}
		server := &http.Server{Handler: scheduler.Handler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
		defer func() { _ = server.Close() }()
		go func() { _ = server.Serve(listener) }()
		log.Info("listening", "address", listener.Addr().String())
	}
	return scheduler.Run(ctx)
}

// slotPipeline is the pipeline as the scheduler uses it.
type slotPipeline struct {
	p       *Pipeline
	options ScheduleOptions
	// storeFailure is why the store could not be written at the last try.
	storeFailure atomic.Pointer[error]
}

func (s *slotPipeline) Server(contract *contracts.Contract) (name, key string, err error) {
	return s.p.options.Runner.server(contract, s.options.Options)
}

// Check gives each slot connections and a budget of its own, so that nothing is held between runs.
func (s *slotPipeline) Check(ctx context.Context, contract *contracts.Contract, slot schedule.Slot) (store.Run, error) {
	request := Request{Contract: contract, Options: s.options.Options}
	request.RunID, request.Trigger, request.AsOf, request.Select = slot.RunID, store.Schedule, slot.AsOf, slot.Select
	server, _, _ := s.Server(contract)
	for _, sink := range s.p.sinks {
		sink.Prepare(ctx, slot.AsOf, history.Contract{ID: contract.ID, Server: server})
	}
	r := s.p.options.Runner.fork()
	defer func() { _ = r.Close() }()
	outcome := r.check(ctx, request, &recall{p: s.p, cron: s.options.Cron, failure: *cmp.Or(s.storeFailure.Load(), new(error))})
	if outcome.Err != nil {
		return store.Run{}, outcome.Err
	}
	return outcome.Runs[0], nil
}

func (s *slotPipeline) Record(ctx context.Context, contract *contracts.Contract, runs ...store.Run) error {
	return s.p.recordNow(ctx, entriesOf(contract, runs))
}

func (s *slotPipeline) LastSlots(ctx context.Context) ([]history.LastSlot, error) {
	return s.p.history.LastSlots(ctx)
}

func (s *slotPipeline) PendingRuns() int { return s.p.results.Pending() }

func (s *slotPipeline) PendingAlerts() (pending int) {
	for _, sink := range s.p.sinks {
		pending += sink.Pending()
	}
	return pending
}

// StartDeliveries outlasts the end of ctx, so that the last runs are delivered too.
func (s *slotPipeline) StartDeliveries(ctx context.Context) (stop func()) {
	ctx = context.WithoutCancel(ctx)
	sending, stopSending := context.WithCancel(ctx)
	writing, stopWriting := context.WithCancel(ctx)
	repeating, stopRepeating := context.WithCancel(ctx)
	stopSinks := s.p.startSinks(sending, true)
	every := time.Second
	if s.p.inWarehouse {
		every = warehouseDeliveries
	}
	var delivering sync.WaitGroup
	delivering.Go(func() {
		deliver, retries := func() error { return s.deliver(writing) }, retry.Policy{First: every, Longest: 10 * every}
		for live := true; live; live = retry.Sleep(repeating, every, nil) {
			_ = retries.Do(repeating, deliver, func(retry.Failure) bool { return true })
		}
		_ = deliver()
	})
	return func() {
		defer time.AfterFunc(lastAlerts, stopSending).Stop()
		stopSinks(lastAlerts)
		stopRepeating()
		defer time.AfterFunc(lastDelivery, stopWriting).Stop()
		delivering.Wait()
	}
}

// deliver logs only a change in the store's state.
func (s *slotPipeline) deliver(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	err, log := s.p.results.Deliver(ctx), s.p.options.Log
	if err == nil {
		if s.storeFailure.Swap(nil) != nil {
			log.Info("the results store can be written again")
		}
	} else if earlier := s.storeFailure.Swap(&err); earlier == nil || (*earlier).Error() != err.Error() {
		log.Warn("results wait in the outbox", "error", err, "runs", s.PendingRuns())
	}
	return err
}
