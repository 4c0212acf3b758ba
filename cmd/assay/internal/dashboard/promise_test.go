package dashboard

import (
	"strings"
	"testing"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/store"
)

var manyValues = strings.Repeat("placed, ", 20) + "shipped"

var wordyContract = `apiVersion: v3.1.0
kind: DataContract
id: shop
version: 1.0.0
status: active
description: {purpose: What was sold., usage: For reports., limitations: No refunds.}
support:
  - {channel: Help desk, url: 'https://ann:hunter2@help.example/shop', description: Weekdays.}
  - {channel: mail, url: 'mailto:shop@example.com'}
  - {channel: files, url: 'ftp://ann:hunter2@files.example'}
  - {channel: chat, invitationUrl: 'https://chat.example/join'}
  - {channel: trap, url: 'javascript:alert(1)'}
customProperties:
  - {property: password, value: hunter2}
  - {property: assay, value: {exceptions: [{check: orders.id.*, upTo: 40, until: 2099-03-31, reason: legacy rows}]}}
schema:
  - name: orders
    properties:
      - {name: id, unique: true, description: Never reused., relationships: [{to: sales.id}]}
      - name: status
        logicalType: string
        logicalTypeOptions: {pattern: '^[a-z]+$', maxLength: 9}
        quality:
          - {metric: invalidValues, arguments: {validValues: [` + manyValues + `]}, mustBe: 0}
          - {metric: nullValues, unit: percent, mustBeLessThan: 5}
      - {name: amount, logicalType: number, logicalTypeOptions: {minimum: 0.5}}
      - {name: at, logicalType: timestamp}
    quality:
      - {metric: rowCount, mustBeBetween: [10, 2000]}
      - {type: text, description: Totals agree with the ledger.}
      - {type: sql, query: 'SELECT SUM(amount) FROM {object}', mustBe: 125000}
      - {type: custom, engine: assay, implementation: {condition: amount < 9000, where: "status = 'paid'"}}
      - {type: custom, engine: other, implementation: {drift: "a,b", most: 0.6, token: hunter2}}
slaProperties:
  - {property: timeOfAvailability, value: '09:00', element: orders.at}
  - {property: retention, value: 7, unit: y, element: orders.at}
  - {property: latency, value: 4, unit: h, element: orders.at}
  - {property: throughput, value: 500, unit: rows/s}
  - {property: timeToRepair, value: 2, unit: d}
`

func TestEveryPromiseIsInTheContractsWords(t *testing.T) {
	contract, err := contracts.Parse("shop.yaml", []byte(wordyContract))
	if err != nil {
		t.Fatal(err)
	}
	run := store.Run{ID: "1", Server: "prod", AsOf: night(10), Status: compiler.Pass}
	for _, term := range contract.Terms {
		result := compiler.Result{CheckID: term.CheckID, Kind: term.Kind, Object: "orders", Status: compiler.Skipped}
		if term.Kind == deadlineKind {
			result.Status, result.Value, result.Unit, result.Expected = compiler.Pass, new(3600.0), "seconds", "< 103680"
		}
		run.Results = append(run.Results, result)
	}
	run.Describe(contract)
	page := report(t, storeWith(t, run))
	for _, words := range []string{
		"Usage For reports.", "Limitations No refunds.", "Help desk Weekdays.", "id Never reused.", "orders.id.*, up to 40, until 2099-03-31: legacy rows",
		"id.unique unique", "found in sales (id)", "matching ^[a-z]+$", "<= 9 characters", "one of " + manyValues, "never NULL, except in < 5% of rows", ">= 0.5",
		"rows > 10 and < 2,000", "Totals agree with the ledger.", "the query's result = 125,000: SELECT SUM(amount) FROM {object}",
		"every row meets this: amount < 9000 , where status = 'paid'", "delivered by 09:00", "Expected by 09:00", "no at is older than 7 y",
		"the newest at is at most 4 h old", `other (drift: "a,b", most: "0.6", token: "…")`, "500 rows/s", "repaired within 2 d",
	} {
		wantInOrder(t, textOf(page), words)
	}
	wantInOrder(t, page, `href="https://help.example/shop"`, `href="mailto:shop@example.com"`, "files ftp://files.example", `href="https://chat.example/join"`, "trap javascript:alert(1)")
	wantNone(t, page, "28.8 h", "hunter2", `href="javascript`, "ZgotmplZ")
}
