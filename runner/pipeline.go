package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver/engines"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/runner/internal/alert"
	"github.com/assay/assay/runner/internal/schedule"
	"github.com/assay/assay/store"
)

// PipelineOptions say where results and alerts go. Their zero value follows the
// assay.yaml in the working directory, if there is one.
type PipelineOptions struct {
	// Runner supplies the settings: connections, limits, the store and the alert routes.
	Runner *Runner
	// StateDir holds the outbox and other state. It defaults to .assay beside the settings.
	StateDir string
	// Results is a DuckDB file or the name of a connection, in place of the settings' own.
	Results string
	// NoStore records nothing, and so also sends no alert. NoAlerts only sends none.
	NoStore, NoAlerts bool

	// Warn, if set, receives problems that change no result.
	Warn func(error)
	// Log, if set, receives each alert that is sent, and what Schedule does.
	Log *slog.Logger
	// Checked, if set, receives the outcomes of Run before it waits for the store and the alerts.
	Checked func([]Outcome)
}

// Pipeline checks contracts, stores the results and sends alerts. It holds no file
// or connection between calls, and is safe for concurrent use.
type Pipeline struct {
	options PipelineOptions
	results *store.Store
	history history.Store
	// noHistory says why a pipeline with NoStore cannot read the store either.
	noHistory error
	// inWarehouse is set where each delivery to the store costs money.
	inWarehouse bool

	sinks   []sink
	journal journal
	// unusable names the alert routes that cannot send.
	unusable error
}

// sink receives each run that was recorded.
type sink interface {
	// Prepare starts what the sink can do while the contracts are checked.
	Prepare(ctx context.Context, dueAt time.Time, contracts ...history.Contract) (wait func())
	// Enqueue is durable, and ignores a run whose id it has had. The contract is nil for a retirement.
	Enqueue(ctx context.Context, contract *contracts.Contract, run store.Run) error
	// Start delivers until stop, which goes on retrying for a time.
	Start(ctx context.Context, unattended bool) (stop func(patience time.Duration))
	Pending() int
}

// OpenPipeline checks the settings of the store and the routes. It connects to nothing.
func OpenPipeline(options PipelineOptions) (_ *Pipeline, err error) {
	if options.Runner == nil {
		if options.Runner, err = Open(""); err != nil {
			return nil, err
		}
	}
	if options.Warn == nil {
		options.Warn = func(error) {}
	}
	settings := options.Runner.config
	options.StateDir = cmp.Or(options.StateDir, settings.Path(store.DefaultStateDir))
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	where, err := locateStore(settings, options)
	if err != nil && !options.NoStore {
		return nil, err
	}
	p := &Pipeline{options: options, results: store.New(where), noHistory: err, inWarehouse: where.Warehouse != nil}
	p.history = history.StoreOf(p.results)
	if options.NoStore || len(settings.Notify) == 0 {
		return p, nil
	}
	key := storeKey(where, p.results)
	if options.NoAlerts {
		settings = &config.Config{}
	} else {
		p.journal = journal{filepath.Join(options.StateDir, "journal", key)}
	}
	notifier, err := alert.New(settings, alert.Options{StateDir: options.StateDir, Store: p.history, StoreKey: key, Warn: options.Warn, Log: options.Log})
	if err != nil {
		return nil, err
	}
	p.sinks, p.unusable = []sink{notifier}, notifier.Unusable()
	return p, nil
}

func locateStore(settings *config.Config, options PipelineOptions) (store.Options, error) {
	where := store.Options{StateDir: options.StateDir, Path: options.Results, Warn: options.Warn}
	configured, err := vars.New(os.LookupEnv, nil).Expand(settings.Results)
	if err != nil && options.Results == "" {
		return where, fmt.Errorf("results in %s: %w", config.FileName, err)
	}
	connection, err := engines.Connection(settings, cmp.Or(options.Results, configured))
	switch {
	case err != nil:
		return where, err
	case connection != nil && !engines.ByName(connection.Type).Traits().InProcess:
		where.Warehouse = connection
	case connection != nil:
		where.Path = connection.Database
	case where.Path == "" && configured != "":
		where.Path = settings.Path(config.ExpandHome(configured))
	}
	return where, nil
}

// storeKey keeps apart the state of stores that share a state folder.
func storeKey(where store.Options, results *store.Store) string {
	name := results.String()
	if where.Warehouse == nil {
		name, _ = filepath.Abs(name)
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(name)))
}

// Store is where the pipeline keeps results.
func (p *Pipeline) Store() *store.Store { return p.results }

// Retire closes the open incidents of a contract on a server or, if that is empty,
// on all, and notifies the routes that knew of them. Its error is as that of Run.
func (p *Pipeline) Retire(ctx context.Context, contractID, server string) (closed int, err error) {
	if p.options.NoStore {
		return 0, errors.New("a pipeline that stores nothing cannot retire a contract")
	}
	b := p.begin(ctx)
	if err := p.results.Deliver(ctx); err != nil {
		p.options.Warn(fmt.Errorf("%w; the runs that wait in the outbox (%d) are not counted", err, p.results.Pending()))
	}
	open, err := p.results.OpenIncidents(ctx)
	retired := map[string]bool{}
	for _, incident := range open {
		if incident.ContractID == contractID && (server == "" || incident.Server == server) {
			if closed++; !retired[incident.Server] {
				retired[incident.Server] = true
				b.record(nil, schedule.Retirement(contractID, incident.Server))
			}
		}
	}
	return closed, cmp.Or(err, b.finish())
}

// TestAlerts sends a test message to the alert routes with those names, or else to
// all, whatever they select. It reports on each as it goes.
func (r *Runner) TestAlerts(ctx context.Context, routes []string, report func(route string, err error)) error {
	notifier, err := alert.New(r.config, alert.Options{})
	if err != nil {
		return err
	}
	return notifier.Test(ctx, routes, report)
}
