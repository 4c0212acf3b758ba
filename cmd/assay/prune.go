package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/store"
)

func (a *app) pruneCommand() *cobra.Command {
	var where storeFlags
	var olderThan string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "prune --older-than AGE",
		Short: "Delete old results",
		Long: `Delete the runs whose as_of is older than AGE, with their results and queries.
Nothing else ever deletes history.`,
		Example: `  assay prune --older-than 2y --dry-run
  assay prune --older-than 90d`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if olderThan == "" {
				return errors.New("say how much history to keep, as in --older-than 90d")
			}
			// As in a contract's retention, m is months: the reading that deletes less.
			age, err := rule.Period{Value: olderThan}.RetentionSpan()
			if err != nil {
				return fmt.Errorf("--older-than: %w", err)
			}
			cutoff := age.Before(time.Now().UTC())
			results, err := a.storeToRead(cmd.Context(), where)
			if err != nil {
				return err
			}
			amount, err := results.CountBefore(cmd.Context(), cutoff)
			if err != nil {
				return withFirstStep(err)
			}
			a.warnOfVanishing(cmd.Context(), results, cutoff)
			verb := "Would delete"
			if !dryRun {
				if verb, err = "Deleted", results.Prune(cmd.Context(), cutoff); err != nil {
					return err
				}
			}
			fmt.Fprintf(a.stdout, "%s %s with %s from before %s UTC.\n", verb, english.Plural(int(amount.Runs), "run", ""), english.Plural(int(amount.Results), "result", ""), cutoff.Format(minuteLayout))
			return nil
		},
	}
	where.register(cmd)
	cmd.Flags().StringVar(&olderThan, "older-than", "", "delete what is older than `AGE`, such as 90d, 6mo or 2y")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only say how much would be deleted")
	return cmd
}

// warnOfVanishing keeps a contract whose runs have stopped from leaving the status unnoticed.
func (a *app) warnOfVanishing(ctx context.Context, results *store.Store, cutoff time.Time) {
	statuses, _ := results.Status(ctx)
	for _, c := range statuses {
		if c.State != store.StateRetired && c.LastRun.Before(cutoff) {
			a.warnf("%s on %s is %s and has no later run, so pruning takes it out of the status", c.ContractID, c.Server, c.State)
		}
	}
}
