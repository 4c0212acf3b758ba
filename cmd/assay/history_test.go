package main

import (
	"strings"
	"testing"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/store"
)

func TestHistoryDrawsOnlyValuesInTheNewestUnit(t *testing.T) {
	point := func(value float64, unit string) store.Point {
		return store.Point{Result: compiler.Result{Status: compiler.Pass, Value: &value, Unit: unit}}
	}
	table := historyTable(historyEntries([]store.Series{{Points: []store.Point{point(40, "rows"), point(2, "percent"), point(4.5, "percent")}}}), false)
	for _, want := range []string{" ▁█", "4.5% (2% to 4.5%)", "40 rows"} {
		if !strings.Contains(table, want) {
			t.Errorf("%q is missing from\n%s", want, table)
		}
	}
}
