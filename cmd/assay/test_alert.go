package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/runner"
)

func (a *app) testAlertCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "test-alert [ROUTE...]",
		Short: "Send a test alert to the routes in assay.yaml",
		Long: `Send one test message to each route under notify in assay.yaml, or to those that
are named, whatever they select. PagerDuty gets a trigger and then its resolve.`,
		Example: `  assay test-alert
  assay test-alert on-call`,
		RunE: func(cmd *cobra.Command, names []string) error { return a.sendTestAlerts(cmd.Context(), names) },
	}
}

func (a *app) sendTestAlerts(ctx context.Context, wanted []string) error {
	var outcome error
	err := runner.New(a.config).TestAlerts(ctx, wanted, func(route string, err error) {
		if err != nil {
			a.printError(fmt.Errorf("%s: %w", route, err))
			outcome = exitUnchecked
		} else {
			fmt.Fprintf(a.stdout, "Sent a test alert to %s.\n", printable(route))
		}
	})
	return cmp.Or(err, outcome)
}
