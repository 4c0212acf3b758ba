// Package runner checks contracts against the servers that hold their data. A
// Runner only checks. A Pipeline also stores the results, alerts and schedules.
package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/badrows"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/past"
	"github.com/assay/assay/internal/planning"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/runner/internal/registry"
	"github.com/assay/assay/store"
)

// Runner runs contracts. It keeps the connection that it last used until it is
// closed, and is safe for concurrent use.
type Runner struct {
	config *config.Config
	pool   *pool
	budget budget
	// limited is held by the one session that may use an in-process engine while that has limits.
	limited chan struct{}
	// abandoned holds, by history.Contract, the *driver.AbandonedError of a call that ignored its time-out.
	abandoned *sync.Map
	registry  *registry.Registry
}

// Open makes a Runner with the connections and limits of an assay.yaml. An empty
// path stands for the one in the working directory, if there is one.
func Open(configPath string) (*Runner, error) {
	settings, err := config.Load(configPath)
	if err != nil {
		return nil, err
	}
	return New(settings), nil
}

// New makes a Runner for settings that Assay's own commands have read. Nil stands for the defaults.
func New(settings *config.Config) *Runner {
	settings = cmp.Or(settings, &config.Config{})
	return (&Runner{config: settings, limited: make(chan struct{}, 1), abandoned: &sync.Map{}, registry: registry.New(settings.SchemaRegistry)}).fork()
}

// fork gives a Runner with connections and a budget of its own. It shares a limit on memory, which is for the whole process.
func (r *Runner) fork() *Runner {
	forked := &Runner{config: r.config, pool: &pool{}, budget: budget{round: make(chan struct{}, 1)}, limited: r.limited, abandoned: r.abandoned, registry: r.registry}
	if r.config.Limits.Memory == 0 {
		forked.limited = make(chan struct{}, 1)
	}
	return forked
}

// Close ends the Runner's connections.
func (r *Runner) Close() error { return r.pool.close() }

// Options say how to run a contract. Their zero value checks every term, now,
// on the contract's first server.
type Options struct {
	RunID   string        // Made up if empty.
	Trigger store.Trigger // Manual if empty.
	// AsOf fixes the window, and Now is what ages are measured from. Now defaults
	// to AsOf, except in a scheduled run, and both to the present.
	AsOf, Now time.Time

	Server string // A server of the contract, or a connection of the deployment.
	DB     string // A DuckDB file to check in place of the server.
	Window string // Such as "1d"; it overrides the contract's.
	Select func(*contracts.Term) bool

	Timeout time.Duration
	// MaxBytes caps what all of the Runner's runs may be billed for together.
	MaxBytes int64
	// History is what some terms are judged by. A Pipeline reads it from the store.
	History *past.History

	// Progress, if set, receives how many statements have ended, and how many are known.
	Progress func(done, total int)
	// Warn, if set, receives problems that change no result.
	Warn func(error)
}

// Run checks a contract. If the data cannot be reached, the run says so in
// Outage and its checks are errors. Run itself fails only on bad options, or
// when ctx ends.
func (r *Runner) Run(ctx context.Context, contract *contracts.Contract, options Options) (store.Run, error) {
	found, err := r.runAndList(ctx, contract, options, badrows.Want{})
	return found.run, err
}

// findings is a run, and what its statements have found besides.
type findings struct {
	run       store.Run
	offenders []badrows.Table
	// earlier holds the results of the windows within the lookback.
	earlier []compiler.Result
}

// runAndList is Run, and then fetches rows that broke checks.
func (r *Runner) runAndList(ctx context.Context, contract *contracts.Contract, options Options, want badrows.Want) (found findings, err error) {
	subjects := r.compareSubjects(ctx, contract, options)
	defer subjects.stop()
	s, err := r.begin(ctx, contract, options)
	if err != nil {
		return found, err
	}
	defer s.end()
	if err := s.compile(planning.Inputs{Tuned: true, Subjects: subjects.result}); err != nil {
		return found, err
	}
	s.load(want)
	s.execute()
	kept := s.keptMeasures()
	if subjects.interrupted(ctx) || ctx.Err() != nil && s.outage != nil {
		return found, context.Cause(ctx)
	}
	found.run, found.earlier = s.runOf(s.plan.Results()), s.plan.EarlierWindows()
	found.run.Measures, found.run.Saved = kept, s.saved(found.run.Results)
	found.offenders = s.list(&found.run, want)
	return found, nil
}

// server gives the name that a run with these options is stored under, and a
// key that is equal for contracts whose data is in one place. It connects to nothing.
func (r *Runner) server(contract *contracts.Contract, options Options) (name, key string, err error) {
	t, err := r.target(contract, options, vars.New(os.LookupEnv, r.config.Variables))
	return cmp.Or(t.label, options.Server), t.key, err
}

func newRunID() string { return uuid.Must(uuid.NewV7()).String() }

func (o Options) withDefaults(now time.Time) Options {
	o.RunID = cmp.Or(o.RunID, newRunID())
	o.Trigger = cmp.Or(o.Trigger, store.Manual)
	if o.Trigger == store.Schedule {
		o.Now = cmp.Or(o.Now, now)
	}
	o.AsOf = cmp.Or(o.AsOf, now).UTC().Truncate(time.Microsecond)
	o.Now = cmp.Or(o.Now, o.AsOf).UTC().Truncate(time.Microsecond)
	return o
}

func (s *session) runOf(results []compiler.Result) store.Run {
	c, o := s.contract, s.options
	run := store.Run{
		ID: o.RunID, Server: s.target.label, AsOf: o.AsOf, Trigger: o.Trigger,
		StartedAt: s.started.UTC().Truncate(time.Microsecond), DurationMS: time.Since(s.started).Milliseconds(),
		Status: compiler.Worst(results), Results: results, Queries: append([]store.Query{}, s.queries...),
		Partial: o.Select != nil && slices.ContainsFunc(c.Terms, func(t *contracts.Term) bool { return !o.Select(t) }),
	}
	run.Describe(c)
	run.OneOff = o.Trigger == store.Manual && (run.Partial || o.DB != "" || s.overridesWindow())
	if s.outage != nil {
		run.Outage = s.variables.Hide(s.outage.Error())
	}
	return run
}

// overridesWindow reports whether the run gives an object another window than the contract does.
func (s *session) overridesWindow() bool {
	return s.options.Window != "" && slices.ContainsFunc(s.contract.Objects, func(object *contracts.Object) bool {
		own, _ := s.variables.Expand(object.Settings.Window)
		return rule.WindowLabel(own) != rule.WindowLabel(s.options.Window)
	})
}

// timeoutError is why a run's context ends when its time is up.
type timeoutError time.Duration

func (limit timeoutError) Error() string {
	return fmt.Sprintf("the run timed out after %v", time.Duration(limit))
}
