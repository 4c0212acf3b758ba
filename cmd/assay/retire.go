package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/assay/assay/runner"
)

func (a *app) retireCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "retire CONTRACT_ID",
		Short: "Close the incidents of a contract that is no longer checked",
		Long: `Close every open incident of a contract, and notify the routes that knew of them.
Its history stays, and a later run opens incidents as usual.`,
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
	if closed == 0 {
		return errors.New("no open incident matches; the view incidents has the contracts' ids and servers")
	}
	fmt.Fprintf(a.stdout, "Closed %s of %s.\n", english.Plural(closed, "incident", ""), printable(contractID))
	return nil
}
