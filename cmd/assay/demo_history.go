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
	// demoRunNights are the shop's newest nights. They are runs, because a backfill
	// judges no anomalies, and come late enough for the anomaly rule to have its history.
	demoRunNights = 14
)

// demoEarlierVersion undoes the edit that the shop's contract had halfway through the month.
var demoEarlierVersion = strings.NewReplacer("version: 1.1.0", "version: 1.0.0", "mustBeLessThan: 5,", "mustBeLessThan: 10,")

// demoHistory really checks each past night's data, and tonight's for all but the shop.
// The runs' ids follow from their days, so that a second demo doubles nothing.
func (a *app) demoHistory(ctx context.Context, dir string, where storeFlags, now time.Time) error {
	pipeline, err := a.openPipeline(where, runner.PipelineOptions{})
	if err != nil {
		return err
	}
	today := now.UTC().Truncate(24 * time.Hour)
	// backfill checks the nights from demoNights ago up to some nights ago. Each covers the day before it.
	backfill := func(contract *contracts.Contract, lastNight int) runner.Request {
		return runner.Request{
			Contract: contract, Options: runner.Options{Trigger: store.Backfill},
			FirstDay: today.AddDate(0, 0, -demoNights-1), LastDay: today.AddDate(0, 0, -lastNight-1),
		}
	}
	// The shop's runs are judged by its backfill, so they come in a second batch.
	var batches [2][]runner.Request
	for _, name := range demoContracts {
		contract, err := contracts.Load(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		if name != demoShop {
			batches[0] = append(batches[0], backfill(contract, 1), runner.Request{Contract: contract})
			continue
		}
		earlier, err := contracts.Parse(contract.Path, []byte(demoEarlierVersion.Replace(contract.Text)))
		if err != nil {
			return err
		}
		batches[0] = append(batches[0], backfill(earlier, demoRunNights+1))
		for night := demoRunNights; night > 0; night-- {
			asOf := today.AddDate(0, 0, -night).Add(2 * time.Hour)
			batches[1] = append(batches[1], runner.Request{Contract: contract, Options: runner.Options{RunID: "demo-" + asOf.Format(time.DateOnly), AsOf: asOf}})
		}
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
