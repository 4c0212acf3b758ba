package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver/engines"
	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/store"
)

// storeFlags say where results are kept.
type storeFlags struct{ results, stateDir string }

func (f *storeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.results, "results", "", "keep results in `TARGET`, a DuckDB file or a connection in assay.yaml (default results.duckdb in the state folder)")
	cmd.Flags().StringVar(&f.stateDir, "state-dir", "", "keep the outbox and other state in `DIR` (default "+store.DefaultStateDir+")")
}

func (a *app) stateDir(flags storeFlags) string {
	if flags.stateDir != "" {
		return flags.stateDir
	}
	return a.config.Path(store.DefaultStateDir)
}

// storeOptions finds the store that the flags, or else assay.yaml, name.
func (a *app) storeOptions(flags storeFlags) (store.Options, error) {
	options := store.Options{StateDir: a.stateDir(flags), Path: flags.results, Warn: func(err error) { a.warnf("%v", err) }}
	target, err := vars.New(os.LookupEnv, nil).Expand(a.config.Results)
	if err != nil && flags.results == "" {
		return options, fmt.Errorf("results in %s: %w", config.FileName, err)
	}
	connection, err := engines.Connection(a.config, cmp.Or(flags.results, target))
	switch {
	case err != nil:
		return options, err
	case connection != nil && !engines.ByName(connection.Type).Traits().InProcess:
		options.Warehouse = connection
	case connection != nil:
		options.Path = connection.Database
	case options.Path == "" && target != "":
		options.Path = a.config.Path(config.ExpandHome(target))
	}
	return options, nil
}

func (a *app) openStore(flags storeFlags) (*store.Store, error) {
	options, err := a.storeOptions(flags)
	return store.New(options), err
}

func (a *app) save(ctx context.Context, flags storeFlags, runs []store.Run) (stored bool, err error) {
	results, err := a.openStore(flags)
	if err != nil {
		return false, err
	}
	return a.reached(results.Save(context.WithoutCancel(ctx), runs...))
}

// reached reads the outcome of a save. If the runs only reached the outbox it
// warns, and it fails only if they reached neither that nor the store.
func (a *app) reached(err error) (stored bool, _ error) {
	if _, pending := errors.AsType[*store.PendingError](err); pending {
		a.warnf("%v; the results are safe in the outbox, and the next command that can write will store them", err)
		return false, nil
	}
	return err == nil, err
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
