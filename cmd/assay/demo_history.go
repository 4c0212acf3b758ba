package main

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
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
func (a *app) demoHistory(ctx context.Context, dir string, now time.Time) ([]store.Run, error) {
	r := runner.New(a.config)
	defer func() { _ = r.Close() }()
	today := now.UTC().Truncate(24 * time.Hour)
	runs := make([][]store.Run, len(demoContracts))
	group, ctx := errgroup.WithContext(ctx)
	for i, name := range demoContracts {
		group.Go(func() error {
			contract, err := contracts.Load(filepath.Join(dir, name))
			switch {
			case err != nil:
			case name == demoShop:
				runs[i], err = demoShopHistory(ctx, r, contract, today)
			default:
				runs[i], err = demoPlainHistory(ctx, r, contract, today)
			}
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(runs...), err
}

// demoBackfill checks the nights from demoNights ago up to some nights ago. Each covers the day before it.
func demoBackfill(ctx context.Context, r *runner.Runner, contract *contracts.Contract, today time.Time, lastNight int) ([]store.Run, error) {
	runs, _, err := r.Commands().Backfill(ctx, contract, today.AddDate(0, 0, -demoNights-1), today.AddDate(0, 0, -lastNight-1), runner.Options{})
	return runs, err
}

func demoPlainHistory(ctx context.Context, r *runner.Runner, contract *contracts.Contract, today time.Time) ([]store.Run, error) {
	runs, err := demoBackfill(ctx, r, contract, today, 1)
	if err != nil {
		return nil, err
	}
	tonight, err := r.Run(ctx, contract, runner.Options{})
	return append(runs, tonight), err
}

func demoShopHistory(ctx context.Context, r *runner.Runner, contract *contracts.Contract, today time.Time) ([]store.Run, error) {
	earlier, err := contracts.Parse(contract.Path, []byte(demoEarlierVersion.Replace(contract.Text)))
	if err != nil {
		return nil, err
	}
	runs, err := demoBackfill(ctx, r, earlier, today, demoRunNights+1)
	for night := demoRunNights; night > 0 && err == nil; night-- {
		asOf := today.AddDate(0, 0, -night).Add(2 * time.Hour)
		var run store.Run
		run, err = r.Run(ctx, contract, runner.Options{RunID: "demo-" + asOf.Format(time.DateOnly), AsOf: asOf, History: historyOf(runs)})
		runs = append(runs, run)
	}
	return runs, err
}

// historyOf is what the store would recall of these runs, without opening it for each night.
func historyOf(runs []store.Run) *history.History {
	recalled := &history.History{Values: map[history.Series][]history.Point{}}
	for _, run := range runs {
		for _, r := range run.Results {
			if series := (history.Series{CheckID: r.CheckID, Window: r.Window}); r.Value != nil {
				recalled.Values[series] = append(recalled.Values[series], history.Point{AsOf: run.AsOf, Value: *r.Value})
			}
		}
	}
	return recalled
}
