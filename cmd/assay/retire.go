package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/assay/assay/runner"
)

func (a *app) retireCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "retire CONTRACT_ID",
		Short: "Mark a contract as no longer checked",
		Long: `Mark a contract as retired, so that it does not become overdue. Its open incidents
close, and the routes that knew of them are notified. Its history stays, and a later
run brings it back.`,
		Example: `  assay retire orders
  assay retire orders --server staging`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.retire(cmd.Context(), args[0], f) },
	}
	f.store.register(cmd)
	cmd.Flags().StringVar(&f.server, "server", "", "only on the server with this `NAME` (default all)")
	cmd.Flags().BoolVar(&f.noNotify, "no-notify", false, "send no alerts")
	return cmd
}

func (a *app) retire(ctx context.Context, contractID string, f runFlags) error {
	pipeline, err := a.openPipeline(f.store, runner.PipelineOptions{NoAlerts: f.noNotify})
	if err != nil {
		return err
	}
	closed, err := pipeline.Retire(ctx, contractID, f.server)
	if err = a.tolerateOutbox(err, false); err != nil {
		return withFirstStep(err)
	}
	if closed > 0 {
		fmt.Fprintf(a.stdout, "Closed %s of %s.\n", english.Plural(closed, "incident", ""), printable(contractID))
	}
	fmt.Fprintf(a.stdout, "Retired %s on %s.\n", printable(contractID), printable(cmp.Or(f.server, "every server")))
	return nil
}
