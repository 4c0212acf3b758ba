package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/planning"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

type backfillFlags struct {
	runFlags
	from, to string
}

func (a *app) backfillCommand() *cobra.Command {
	var f backfillFlags
	cmd := &cobra.Command{
		Use:   "backfill [PATH...] --from DATE --to DATE",
		Short: "Fill the history for past days, with one scan per table",
		Long: `Check each past day as a run with --window 1d would have, and store one run per
day. Terms that see the whole table, such as keys and service levels, are left
out. Repeating a backfill adds nothing, and no alerts are sent.

Exit codes: 0 the history was filled, whatever it shows; 2 something could not
be checked.`,
		Example:           `  assay backfill orders.odcs.yaml --from 2026-01-01 --to 2026-03-31`,
		ValidArgsFunction: completeContracts,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.backfill(cmd.Context(), args, f) },
	}
	f.registerTarget(cmd)
	f.store.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.from, "from", "", "the first `DATE`, such as 2026-01-01")
	flags.StringVar(&f.to, "to", "", "the last `DATE` (default the last day that has ended)")
	flags.StringVar(&f.asOf, "as-of", "", "take this `TIME` (RFC 3339) for the present")
	flags.StringVar(&f.format, "format", "table", "print as table or json")
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE` instead of standard output")
	flags.BoolVar(&f.noStore, "no-store", false, "show the days without adding them to the history")
	flags.BoolVar(&f.requireStore, "require-store", false, "exit 2 unless the results reached the store")
	cmd.MarkFlagsMutuallyExclusive("no-store", "require-store")
	_ = cmd.MarkFlagRequired("from")
	completeWith(cmd, "format", "table", "json")
	return cmd
}

func parseDate(flag, text string) (time.Time, error) {
	date, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return date, fmt.Errorf("--%s: %q is not a date such as 2026-01-31", flag, text)
	}
	return date, nil
}

func (a *app) backfill(ctx context.Context, args []string, f backfillFlags) error {
	options, optionsErr := a.runOptions(f.checkFlags)
	first, firstErr := parseDate("from", f.from)
	last, lastErr := parseDate("to", f.to)
	if f.to == "" {
		last, lastErr = options.AsOf, nil
		if last.IsZero() {
			last = time.Now()
		}
	}
	if err := errors.Join(optionsErr, firstErr, lastErr, oneOf("format", f.format, "table", "json")); err != nil {
		return err
	}
	loaded, complete := a.loadContracts(args, f.checkFlags)
	if err := refuseOverwrite(f.output, loaded); err != nil {
		return err
	}
	options.Trigger = store.Backfill
	return a.runPipeline(ctx, f.runFlags, loaded, runner.Request{Options: options, FirstDay: first, LastDay: last}, func(outcomes []runner.Outcome) error {
		return a.showBackfill(outcomes, complete, f.runFlags)
	})
}

func (a *app) showBackfill(outcomes []runner.Outcome, complete bool, f runFlags) error {
	var all []store.Run
	var summaries []func(palette) string
	for _, outcome := range outcomes {
		runs, leftOut, err := outcome.Runs, outcome.LeftOut, outcome.Err
		if errors.Is(err, planning.ErrNoDailyTerm) && len(outcomes) > 1 {
			a.warnf("%v", err)
			continue
		}
		if err != nil {
			a.printError(err)
		}
		complete = complete && err == nil && !slices.ContainsFunc(runs, func(run store.Run) bool { return run.Status == compiler.Error })
		if len(runs) > 0 {
			all = append(all, runs...)
			summaries = append(summaries, func(colors palette) string { return summariseDays(runs, leftOut, colors) })
			if f.format == "json" && len(leftOut) > 0 {
				fmt.Fprint(a.stderr, wrap(leftOutNote(leftOut), ""))
			}
		}
	}
	if complete && len(all) == 0 {
		a.printError(errors.New("nothing to backfill in any of the contracts"))
		complete = false
	}
	err := a.emit(f.output, func(colors palette) []byte {
		if f.format == "json" {
			return renderRuns(all, nil, f, colors)
		}
		texts := make([]string, len(summaries))
		for i, summary := range summaries {
			texts[i] = summary(colors)
		}
		return []byte(strings.Join(texts, "\n"))
	})
	if err == nil && !complete {
		return exitUnchecked
	}
	return err
}

// summariseDays shows, for each check that did not always pass, how often and over what range.
func summariseDays(runs []store.Run, leftOut []string, colors palette) string {
	var out bytes.Buffer
	first := runs[0]
	title := fmt.Sprintf("%s on %s: %s", strings.TrimSpace(first.ContractID+" "+first.ContractVersion), first.Server, quantity(len(runs), "day"))
	out.WriteString(colors.bold(strings.TrimSuffix(wrap(title, ""), "\n")) + "\n")
	steady := 0
	for i := range first.Results {
		series := make([]compiler.Result, len(runs))
		for day, run := range runs {
			series[day] = run.Results[i]
		}
		worst := compiler.Worst(series)
		if worst == compiler.Pass {
			steady++
			continue
		}
		label := statusLabels[worst]
		fmt.Fprintf(&out, "\n%s%s", colors.status(worst, label), wrap(series[0].CheckID, resultIndent)[len(label):])
		out.WriteString(wrap(describeSeries(series, worst), resultIndent))
	}
	fmt.Fprintf(&out, "\n%s passed on every day that could be measured%s\n", quantity(steady, "check"), colors.faint(cost(first)))
	if len(leftOut) > 0 {
		out.WriteString(wrap(leftOutNote(leftOut), ""))
	}
	return out.String()
}

func describeSeries(series []compiler.Result, worst compiler.Status) string {
	if worst == compiler.Error || worst == compiler.Skipped {
		return series[0].Message
	}
	var values []float64
	for _, r := range series {
		if r.Value != nil {
			values = append(values, *r.Value)
		}
	}
	description := "days: " + tally(countStatuses(series), false)
	if len(values) > 0 {
		ends := figure.Range(series[0], slices.Min(values), slices.Max(values))
		description += fmt.Sprintf("; values from %s, expected %s", ends, expectation(series[0]))
	}
	return description
}

func leftOutNote(leftOut []string) string {
	group := make([]compiler.Result, len(leftOut))
	for i, id := range leftOut {
		group[i].CheckID = id
	}
	return fmt.Sprintf("Left out, because they see the whole table or do not depend on the day: %s.", namesOf(group, false))
}
