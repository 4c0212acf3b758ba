package publish

import (
	"fmt"
	"testing"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/store"
)

func TestChecksGoOnStoredColumns(t *testing.T) {
	contract, err := contracts.Parse("shop.yaml", []byte(`{apiVersion: v3.1.0, kind: DataContract, id: shop, version: 1.0.0, status: active, schema: [
  {name: orders, properties: [{name: lines, physicalName: LINE_ITEMS, logicalType: array, items: {logicalType: object, properties: [{name: sku, required: true}]}}]},
  {name: again}, {name: people}, {name: lost}]}`))
	if err != nil {
		t.Fatal(err)
	}
	run := store.Run{Results: []compiler.Result{
		{CheckID: "orders.lines[].sku.required", Object: "orders"}, {CheckID: "again.exists", Object: "again"},
		{CheckID: "people.exists", Object: "people"}, {CheckID: "lost.exists", Object: "lost"}, {CheckID: "whole"},
	}}
	var got []string
	for _, c := range NewReport(run, Subject{Contract: contract, Datasets: map[string]driver.Dataset{"orders": orders, "again": orders, "people": {Name: "people"}}}).Checks {
		got = append(got, fmt.Sprint(c.Datasets, c.Column))
	}
	wantLines(t, got, "[0]LINE_ITEMS.sku", "[0]", "[1]", "[]", "[0 1]")
}

func TestTheSegmentsOfACheckAreOneCheck(t *testing.T) {
	const warn, failed, skipped = compiler.Warn, compiler.Error, compiler.Skipped
	for want, statuses := range map[string][]compiler.Status{
		`fail 4 of 5 segments broke: {n="2"}, {n="3"}, {n="4"}, and 1 more`: {good, warn, bad, bad, bad},
		`warn 1 of 2 segments broke: {n="1"}`:                               {failed, warn},
		"pass none of 2 segments broke":                                     {skipped, good},
		"error why":                                                         {good, failed},
		"skipped why":                                                       {skipped},
	} {
		run := store.Run{Results: []compiler.Result{{CheckID: "c", Status: good}}}
		for i, status := range statuses {
			run.Results = append(run.Results, compiler.Result{CheckID: fmt.Sprintf(`c{n="%d"}`, i), Status: status, Message: "why"})
		}
		run.Results = append(run.Results, compiler.Result{CheckID: `c{n="gone"}`, Status: skipped, Ended: true})
		var got []string
		for _, c := range NewReport(run).Checks {
			got = append(got, fmt.Sprint(c.ID, " ", c.Status, " ", c.Message))
		}
		wantLines(t, got, "c pass ", "c{n} "+want)
	}
}
