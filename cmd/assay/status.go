package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

type statusFlags struct {
	store                  storeFlags
	server, format, failOn string
	notify                 bool
}

func (a *app) statusCommand() *cobra.Command {
	var f statusFlags
	cmd := &cobra.Command{
		Use:   "status [CONTRACT_GLOB]",
		Short: "Show what is true now of each contract",
		Long: `Show the state of each contract on each server, from the results store alone:
passing, warning, failing, error, overdue or retired.

Exit codes: 0 none is worse than warning, 1 one is failing, 2 one is in error or
overdue, or the store cannot say.`,
		Example: `  assay status
  assay status 'orders*' --server prod --format json
  assay status --notify`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.status(cmd.Context(), append(args, "*")[0], f) },
	}
	f.store.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.server, "server", "", "only on the server with this `NAME`")
	flags.StringVar(&f.format, "format", "table", "print as table or json")
	flags.StringVar(&f.failOn, "fail-on", "fail", "exit 1 from this `STATUS` up: fail or warn")
	flags.BoolVar(&f.notify, "notify", false, "alert the routes, once, to contracts that are overdue")
	completeWith(cmd, "format", "table", "json")
	completeWith(cmd, "fail-on", "fail", "warn")
	return cmd
}

func (a *app) status(ctx context.Context, pattern string, f statusFlags) error {
	if err := errors.Join(oneOf("format", f.format, "table", "json"), oneOf("fail-on", f.failOn, "fail", "warn")); err != nil {
		return err
	}
	pipeline, err := a.openPipeline(f.store, runner.PipelineOptions{NoAlerts: !f.notify})
	if err != nil {
		return err
	}
	results := pipeline.Store()
	var incomplete error
	if err := results.Deliver(ctx); err != nil && results.Pending() > 0 {
		incomplete = fmt.Errorf("%w; the runs that wait in the outbox (%d) are not shown", err, results.Pending())
	}
	statuses, err := results.Status(ctx)
	if err != nil {
		return errors.Join(withFirstStep(err), incomplete)
	}
	selects := func(contractID, server string) bool {
		return glob.Match(pattern, contractID) && (f.server == "" || server == f.server)
	}
	statuses = slices.DeleteFunc(statuses, func(c store.ContractStatus) bool { return !selects(c.ContractID, c.Server) })
	mutes, err := history.StoreOf(results).Mutes(ctx)
	if err != nil {
		a.warnf("%v; mutes from other machines are not shown", err)
	}
	if f.format == "json" {
		_, err = a.stdout.Write(indentedJSON(statusJSON(statuses, mutes, time.Now())))
	} else {
		_, err = fmt.Fprint(a.stdout, statusTable(statuses, mutes, time.Now(), paletteFor(a.stdout)))
	}
	a.warnOfStateless(ctx, results, statuses, selects)
	if len(statuses) == 0 {
		err = errors.Join(err, errors.New("no contract that matches has a state; the argument is a glob on ids, not a path"))
	} else if f.notify && incomplete == nil {
		err = errors.Join(err, a.tolerateOutbox(pipeline.Notify(ctx, statuses), false))
	}
	if err := errors.Join(err, incomplete); err != nil {
		return err
	}
	return verdictOfStates(statuses, f.failOn)
}

// warnOfStateless keeps a contract that is missing from the list from looking healthy.
func (a *app) warnOfStateless(ctx context.Context, results *store.Store, listed []store.ContractStatus, selects func(contractID, server string) bool) {
	starts, _ := history.StoreOf(results).LastStarts(ctx)
	var stateless []string
	for contract := range starts {
		covers := func(c store.ContractStatus) bool {
			return c.ContractID == contract.ID && (c.Server == contract.Server || strings.HasPrefix(contract.Server, "db:"))
		}
		if selects(contract.ID, contract.Server) && !slices.ContainsFunc(listed, covers) {
			stateless = append(stateless, contract.ID+" on "+contract.Server)
		}
	}
	slices.Sort(stateless)
	for _, id := range stateless {
		a.warnf("%s has no state: it has had only backfills, or runs with --select, --tag, --window or --db", id)
	}
}

func verdictOfStates(statuses []store.ContractStatus, failOn string) error {
	var verdict exitCode
	for _, status := range statuses {
		switch {
		case status.State == store.StateError, status.State == store.StateOverdue:
			verdict = exitUnchecked
		case status.State == store.StateFailing, status.State == store.StateWarning && failOn == "warn":
			verdict = max(verdict, exitBroken)
		}
	}
	if verdict == 0 {
		return nil
	}
	return verdict
}
