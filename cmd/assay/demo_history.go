package main

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

const (
	demoNights = 30
	// demoRunNights are the newest nights. They are runs, which judge every term and
	// open incidents, and come late enough for the anomaly rule to have its history.
	demoRunNights = 14
	// demoEditNight is how many nights ago the shop's contract was edited.
	demoEditNight = 12
)

// demoEarlierVersion undoes that edit.
var demoEarlierVersion = strings.NewReplacer("version: 1.1.0", "version: 1.0.0", "mustBeLessThan: 5}", "mustBeLessThan: 10}")

// demoPlan is what the demo checks besides tonight's shop, which it shows.
type demoPlan struct {
	backfills, nights []runner.Request
	// downstream comes after the shop, which may then be its cause.
	downstream []runner.Request
}

// planDemo gives the past runs ids that follow from their days, so that a second demo doubles nothing.
func planDemo(dir string, now time.Time) (plan demoPlan, err error) {
	today := now.UTC().Truncate(24 * time.Hour)
	for _, name := range demoContracts {
		contract, err := contracts.Load(filepath.Join(dir, name))
		if err != nil {
			return plan, err
		}
		earlier, err := contracts.Parse(contract.Path, []byte(demoEarlierVersion.Replace(contract.Text)))
		if err != nil {
			return plan, err
		}
		// Each night covers the day before it.
		plan.backfills = append(plan.backfills, runner.Request{
			Contract: earlier, Options: runner.Options{Trigger: store.Backfill},
			FirstDay: today.AddDate(0, 0, -demoNights-1), LastDay: today.AddDate(0, 0, -demoRunNights-2),
		})
		for night := demoRunNights; night > 0; night-- {
			asOf := today.AddDate(0, 0, -night).Add(2 * time.Hour)
			request := runner.Request{Contract: contract, Options: runner.Options{RunID: contract.ID + "-" + asOf.Format(time.DateOnly), AsOf: asOf}}
			if night > demoEditNight {
				request.Contract = earlier
			}
			plan.nights = append(plan.nights, request)
		}
		if name != demoShop {
			plan.downstream = append(plan.downstream, runner.Request{Contract: contract})
		}
	}
	return plan, nil
}

// checkQuietly really checks and stores each batch in turn, since a run is judged by those before it.
func (a *app) checkQuietly(ctx context.Context, where storeFlags, batches ...[]runner.Request) error {
	pipeline, err := a.openPipeline(where, runner.PipelineOptions{})
	if err != nil {
		return err
	}
	for _, batch := range batches {
		outcomes, err := pipeline.Run(ctx, batch...)
		for _, outcome := range outcomes {
			err = cmp.Or(outcome.Err, err)
		}
		if err = a.tolerateOutbox(err, false); err != nil {
			return err
		}
	}
	return nil
}
