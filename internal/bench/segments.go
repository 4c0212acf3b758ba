package main

import (
	"cmp"
	"fmt"
	"strings"
)

// segments spreads the events over three years and 200 shops.
func (b bench) segments() error {
	setup := strings.NewReplacer("'2026-01-01' + to_seconds(i * 1.5)", "'2023-01-01' + to_seconds(i * 18.94)", "AS quantity,", "AS quantity, 'shop-' || h // 43 % 200 AS shop,").Replace(workload("events.setup.sql"))
	split := func(contract, checks string) string {
		return strings.Replace(contract, "- name: events\n", "- name: events\n  customProperties: [{property: assay, value: {segments: [{by: shop, checks: "+checks+"}]}}]\n", 1)
	}
	usual, all := workload("shops.odcs.yaml"), strings.Replace(workload("events.odcs.yaml"), "events.duckdb", "shops.duckdb", 1)
	watched := usual + "  - {id: volume, type: custom, engine: assay, implementation: {anomaly: events.rowCount, holidays: US}}\n"
	err := cmp.Or(b.database("shops", setup), b.write("usual.yaml", usual), b.write("usual-split.yaml", split(usual, "'*'")),
		b.write("all.yaml", all), b.write("all-split.yaml", split(all, "'*'")),
		b.write("watched.yaml", watched), b.write("watched-split.yaml", split(watched, "[rowCount, volume]")))
	if err != nil {
		return err
	}
	const asOf = "--as-of=2026-01-01T00:00:00Z"
	backfill := func(label, contract string) program {
		// A backfill that was stored before adds nothing, so each needs an empty store.
		p := b.checking(label, "backfill", contract, "--from", "2023-01-01", "--to", "2025-12-30", asOf, "--format", "table")
		p.emptyStore = true
		return p
	}
	t, err := b.race(
		b.checking("7 checks", "run", "usual.yaml", asOf), b.checking("7 checks, 200 segments", "run", "usual-split.yaml", asOf),
		b.checking("all checks", "run", "all.yaml", asOf), b.checking("all checks, 200 segments", "run", "all-split.yaml", asOf),
	)
	if err != nil {
		return err
	}
	fmt.Printf("  200 segments against none: time %.2f with 7 checks, %.2f with all\n", t[1].wall/t[0].wall, t[3].wall/t[2].wall)
	if _, err = b.race(backfill("3 years with anomalies", "watched.yaml"), backfill("the same for 200 segments", "watched-split.yaml")); err != nil {
		return err
	}
	night := b.checking("the next night, 200 segments", "run", "watched-split.yaml", "--window", "1d", asOf)
	_, err = b.raceOnStore(night)
	return err
}
