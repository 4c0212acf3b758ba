package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

type runFlags struct {
	checkFlags
	store                  storeFlags
	format, output, failOn string
	samples                int
	all, dryRun            bool
	noStore, requireStore  bool
	noNotify               bool
}

var (
	runFormats   = []string{"table", "json", "junit", "markdown"}
	failOnLevels = []string{"fail", "warn", "skipped"}
)

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Check contracts now and store the results",
		Long: `Check contracts against their data, show what is broken, and add the results to
the history. A PATH is a file, a folder or a glob.

Exit codes: 0 every term held or only warned, 1 a term is broken, 2 something
could not be checked.`,
		Example: `  assay run orders.odcs.yaml
  assay run contracts/ --window 1d --format junit --output results.xml
  assay run orders.odcs.yaml --db dev.duckdb --select 'orders.status.*'`,
		ValidArgsFunction: completeContracts,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), args, f) },
	}
	f.register(cmd)
	f.store.register(cmd)
	a.registerSkipUnchanged(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "table", "print as table, json, junit or markdown")
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE` instead of standard output")
	flags.BoolVarP(&f.all, "all", "a", false, "list the checks that passed too, and every segment")
	flags.StringVar(&f.failOn, "fail-on", "fail", "exit 1 from this `STATUS` up: fail, warn or skipped")
	flags.IntVar(&f.samples, "samples", 0, "show up to `N` offending rows of each broken check, with classified values masked")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the statements and their cost, and run nothing")
	flags.BoolVar(&f.noStore, "no-store", false, "do not add the results to the history")
	flags.BoolVar(&f.requireStore, "require-store", false, "exit 2 unless the results reached the store")
	flags.BoolVar(&f.noNotify, "no-notify", false, "send no alerts, and publish to no catalog")
	cmd.MarkFlagsMutuallyExclusive("no-store", "require-store")
	completeWith(cmd, "format", runFormats...)
	completeWith(cmd, "fail-on", failOnLevels...)
	return cmd
}

func (a *app) run(ctx context.Context, args []string, f runFlags) error {
	options, err := a.runOptions(f.checkFlags)
	if err := errors.Join(err, oneOf("format", f.format, runFormats...), oneOf("fail-on", f.failOn, failOnLevels...)); err != nil {
		return err
	}
	if f.samples < 0 || f.samples > mostSamples {
		return fmt.Errorf("--samples must be from 0 to %d; 'assay export' writes all offending rows", mostSamples)
	}
	if f.dryRun {
		return a.compile(ctx, args, compileFlags{checkFlags: f.checkFlags, output: f.output, json: f.format == "json", dryRun: true})
	}
	loaded, complete := a.loadContracts(args, f.checkFlags)
	if err := refuseOverwrite(f.output, loaded); err != nil {
		return err
	}
	return a.runPipeline(ctx, f, loaded, runner.Request{Options: options, Samples: f.samples}, func(outcomes []runner.Outcome) error {
		runs, sampled := a.collect(ctx, outcomes)
		if err := a.emit(f.output, func(colors palette) []byte { return renderRuns(runs, sampled, f, colors) }); err != nil {
			return err
		}
		if !complete || len(runs) < len(loaded) {
			return exitUnchecked
		}
		return a.verdictOf(runs, f.failOn)
	})
}

// collect gathers the runs and their samples, and reports the contracts that gave none.
func (a *app) collect(ctx context.Context, outcomes []runner.Outcome) (runs []store.Run, sampled samples) {
	var failures error
	sampled = samples{}
	for _, outcome := range outcomes {
		runs, failures = append(runs, outcome.Runs...), errors.Join(failures, outcome.Err)
		for _, sample := range outcome.Samples {
			if sampled[sampleKeyOf(outcome.Runs[0], sample.CheckID)] = sample; sample.Err != nil {
				a.warnf("no samples of %s: %v", sample.CheckID, sample.Err)
			}
		}
	}
	if ctx.Err() != nil && len(runs) < len(outcomes) {
		a.printError(fmt.Errorf("interrupted: %d of %d contracts were not checked", len(outcomes)-len(runs), len(outcomes)))
	} else if failures != nil {
		a.printError(failures)
	}
	return runs, sampled
}

// verdictOf is the exit code that the runs call for.
func (a *app) verdictOf(runs []store.Run, failOn string) error {
	var verdict exitCode
	measured := map[string]bool{} // By file, since a dbt manifest holds many contracts.
	for _, run := range runs {
		measured[run.ContractPath] = measured[run.ContractPath] || run.Status != compiler.Skipped
	}
	for _, run := range runs {
		counts := countStatuses(run.Results)
		switch {
		case counts[compiler.Error] > 0:
			verdict = exitUnchecked
		case !measured[run.ContractPath]:
			a.printError(fmt.Errorf("nothing to check: no term of %s could be measured", run.ContractPath))
			verdict = exitUnchecked
		case counts[compiler.Fail] > 0,
			counts[compiler.Warn] > 0 && failOn != "fail",
			counts[compiler.Skipped] > 0 && failOn == "skipped":
			verdict = max(verdict, exitBroken)
		}
	}
	if verdict == 0 {
		return nil
	}
	return verdict
}
