// Package schedule runs contracts on their schedules, so that each slot is
// either run, once, or recorded as missed.
package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/calendar"
	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/retry"
	"github.com/assay/assay/store"
)

// Slot is one run to make.
type Slot struct {
	RunID  string // The same each time that the slot is begun.
	AsOf   time.Time
	Select func(*contracts.Term) bool // Nil for all terms.
}

// Pipeline is what a Scheduler drives.
type Pipeline interface {
	// Server gives the name under which a contract's runs are stored, and a key
	// that is the same for all contracts on that machine or account.
	Server(*contracts.Contract) (name, key string, err error)
	// Check returns soon after its time-out, or the end of the context.
	Check(context.Context, *contracts.Contract, Slot) (store.Run, error)
	// Record makes runs durable and queues their alerts. It ignores an id that it has had.
	Record(context.Context, *contracts.Contract, ...store.Run) error
	// HoldAlerts keeps back the alerts that Record queues for a contract, until release.
	HoldAlerts(contractID string) (release func())
	// StartDeliveries moves what is recorded to the store and the alert routes, until stop.
	StartDeliveries(context.Context) (stop func())

	LastSlots(context.Context) ([]history.LastSlot, error)
	PendingRuns() int
	PendingAlerts() int
}

// Options are a Scheduler's parts and limits. A limit that is 0 takes its default.
type Options struct {
	Paths    []string
	Defaults calendar.Defaults
	StateDir string

	Concurrency, PerServer int
	Retries                int           // Further tries after an outage.
	Timeout                time.Duration // For one try.
	Poll                   time.Duration // How often the paths are looked at.

	Pipeline Pipeline
	Log      *slog.Logger
}

// stopGrace is how long runs get to finish when the scheduler stops.
const stopGrace = 5 * time.Second

// Scheduler runs contracts on their schedules.
type Scheduler struct {
	Options
	dir      string
	limiter  *limiter
	counters counters
	working  sync.WaitGroup
	started  sync.Map // The same as jobs, for other goroutines.

	// These belong to the goroutine of Run.
	files     map[string]*file
	jobs      map[jobKey]*job
	pathsNote string

	lastSlots func() []history.LastSlot
}

// New makes a Scheduler, which does nothing until Run.
func New(options Options) *Scheduler {
	options.Concurrency = cmp.Or(options.Concurrency, 8)
	options.PerServer = cmp.Or(options.PerServer, 4)
	options.Poll = cmp.Or(options.Poll, time.Second)
	s := &Scheduler{
		Options: options, dir: filepath.Join(options.StateDir, "scheduler"), limiter: newLimiter(options.Concurrency, options.PerServer),
		files: map[string]*file{}, jobs: map[jobKey]*job{},
	}
	s.counters.contracts, s.counters.totals.LastPoll = map[jobKey]*ContractStats{}, time.Now()
	return s
}

// Lock claims the state folder, which one scheduler may use at a time.
func (s *Scheduler) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(s.dir, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.dir, "lock"))
	if locked, err := lock.TryLock(); !locked {
		return nil, cmp.Or(err, fmt.Errorf("another scheduler is already running on %s; stop it, or give this one its own --state-dir", s.StateDir))
	}
	durable.Sweep(s.dir)
	for _, path := range durable.List(s.dir, ".json") {
		if _, err := readProgress(path); errors.As(err, new(newerError)) {
			return nil, errors.Join(err, lock.Close())
		}
	}
	return func() { _ = lock.Close() }, nil
}

// Run works until ctx ends, and then stops cleanly. The caller holds the Lock.
func (s *Scheduler) Run(ctx context.Context) error {
	// Runs outlast ctx by a little, and deliveries outlast the runs.
	runs, cancelRuns := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelRuns()
	s.lastSlots = sync.OnceValue(func() []history.LastSlot { return s.askLastSlots(ctx) })

	s.refresh(ctx)
	if err := s.requireWork(); err != nil {
		return err
	}
	stopDeliveries := s.Pipeline.StartDeliveries(ctx)
	s.assign(ctx, runs)
	s.Log.Info("scheduler started", "contracts", len(s.jobs), "state", s.StateDir)
	s.watchDeleted(ctx, runs)
	for pause := s.Poll; retry.Sleep(ctx, pause, nil); {
		began := time.Now()
		if s.refresh(ctx) {
			s.assign(ctx, runs)
		}
		s.counters.set(func(stats *Stats) { stats.LastPoll = time.Now() })
		pause = min(max(s.Poll, 20*(time.Since(began)-settleTime)), 30*s.Poll) // A large folder is looked at less often.
	}

	s.Log.Info("stopping")
	defer time.AfterFunc(stopGrace, cancelRuns).Stop()
	s.working.Wait()
	stopDeliveries()
	s.Log.Info("scheduler stopped", "runs_in_outbox", s.Pipeline.PendingRuns(), "alerts_in_queue", s.Pipeline.PendingAlerts())
	return nil
}

func (s *Scheduler) askLastSlots(ctx context.Context) []history.LastSlot {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	slots, err := s.Pipeline.LastSlots(ctx)
	if err != nil && !errors.Is(err, store.ErrEmpty) {
		s.Log.Warn("the store cannot say where an earlier scheduler stopped; new contracts start from now", "error", err)
	}
	return slots
}
