package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

// storeFlags say where results are kept.
type storeFlags struct{ results, stateDir string }

func (f *storeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.results, "results", "", "keep results in `TARGET`, a DuckDB file or a connection in assay.yaml (default results.duckdb in the state folder)")
	cmd.Flags().StringVar(&f.stateDir, "state-dir", "", "keep the outbox and other state in `DIR` (default "+store.DefaultStateDir+")")
}

// openPipeline completes the options from the flags and assay.yaml.
func (a *app) openPipeline(flags storeFlags, options runner.PipelineOptions) (*runner.Pipeline, error) {
	options.Runner, options.StateDir, options.Results = runner.New(a.config), flags.stateDir, flags.results
	if options.Warn == nil {
		options.Warn = func(err error) { a.warnf("%v", err) }
	}
	return runner.OpenPipeline(options)
}

func (a *app) openStore(flags storeFlags) (*store.Store, error) {
	pipeline, err := a.openPipeline(flags, runner.PipelineOptions{NoAlerts: true})
	if err != nil {
		return nil, err
	}
	return pipeline.Store(), nil
}

// tolerateOutbox turns the error of runs that only reached the outbox into a warning, unless --require-store was given.
func (a *app) tolerateOutbox(err error, requireStore bool) error {
	if _, pending := errors.AsType[*store.PendingError](err); !pending {
		return err
	}
	a.warnf("%v; the results are safe in the outbox, and the next command that can write will store them", err)
	if requireStore {
		return errors.New("the results did not reach the store, and --require-store was given")
	}
	return nil
}

// runPipeline checks each contract as the template says, with progress on a terminal.
// It calls show before it waits for the store and the alerts.
func (a *app) runPipeline(ctx context.Context, f runFlags, loaded []*contracts.Contract, template runner.Request, show func([]runner.Outcome) error) error {
	var progress *progress
	var showErr error
	pipeline, err := a.openPipeline(f.store, runner.PipelineOptions{
		NoStore: f.noStore, NoAlerts: f.noNotify || f.db != "" || f.asOf != "" || template.Trigger == store.Backfill,
		Checked: func(outcomes []runner.Outcome) {
			progress.stop()
			showErr = show(outcomes)
		},
	})
	if err != nil {
		return err
	}
	progress = a.startProgress(len(loaded))
	requests := make([]runner.Request, len(loaded))
	for i, contract := range loaded {
		template.Contract, template.Select, template.Progress, template.Done = contract, f.selection(contract), progress.of(contract.ID), progress.contractDone
		requests[i] = template
	}
	_, err = pipeline.Run(ctx, requests...)
	if err = a.tolerateOutbox(err, f.requireStore); err == nil {
		return showErr
	} else if _, isVerdict := errors.AsType[exitCode](showErr); isVerdict {
		return err
	}
	return errors.Join(showErr, err)
}

// storeToRead is the store, after a try at delivering what waits in its outbox.
func (a *app) storeToRead(ctx context.Context, flags storeFlags) (*store.Store, error) {
	results, err := a.openStore(flags)
	if err != nil {
		return nil, err
	}
	if err := results.Deliver(ctx); err != nil {
		a.warnf("%v; the runs that wait in the outbox (%d) are not shown", err, results.Pending())
	}
	return results, nil
}
