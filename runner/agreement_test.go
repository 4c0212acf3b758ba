package runner_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/standin"
	"github.com/assay/assay/runner"
)

const mixedTables = `
CREATE TABLE t (id BIGINT, f DOUBLE, d DECIMAL(10, 2), flag BOOLEAN, clock TIME, seen TIMESTAMPTZ, wall TIMESTAMP, word VARCHAR, typed VARCHAR,
  lines STRUCT(sku VARCHAR, parts INTEGER[])[], pair STRUCT(a INTEGER, b VARCHAR));
INSERT INTO t VALUES
  (9223372036854775807, 0.1, 1.10, TRUE, '08:00', '2025-10-25 21:59:59Z', '2025-10-25 23:59:59', 'a@example.com', '31/01/2026', [{sku: 'a', parts: [1, 1]}], {a: 1, b: 'x'}),
  (9223372036854775807, 0.1, 2.25, FALSE, '23:59:59.5', '2025-10-26 22:30:00Z', '2025-10-26 02:30:00', '::1', '31/02/2026', [{sku: 'a', parts: [-1]}, {sku: 'z', parts: []}], {a: 1, b: 'x'}),
  (1, -2.5, NULL, NULL, NULL, '2025-10-26 23:00:00Z', '2025-10-27 00:00:00', 'https://example.com/a?b', NULL, [], NULL),
  (2, 7, 0, TRUE, '00:00', '2025-10-27 12:00:00Z', NULL, '1', '1/1/2026', [], {a: 1, b: NULL});
CREATE TABLE other AS FROM (VALUES (1, -2.5::DOUBLE, 'a', 1.1), (2, 7.02, '1', 0)) v(id, f, word, d);`

const mixedTerms = `customProperties: [{property: assay, value: {timezone: Europe/Berlin, windowColumn: seen}}]
schema:
  - name: t
    customProperties: [{property: assay, value: {segments: [{by: flag}, {by: [d, pair.b], checks: [t.rowCount, 't.f.*']}]}}]
    properties:
      - name: id
        logicalType: integer
        logicalTypeOptions: {format: u32, multipleOf: 7}
        quality:
          - {id: sum, type: custom, engine: assay, implementation: {aggregate: sum, mustBe: 0}}
          - {id: distinct, type: custom, engine: assay, implementation: {aggregate: distinct, mustBe: 0}}
      - name: f
        unique: true
        relationships: [{to: other.id}]
        quality:
          - {id: stddev, type: custom, engine: assay, implementation: {aggregate: stddev, mustBe: 0}}
          - {type: custom, engine: assay, implementation: {reconcile: {with: other.f, keys: [id], tolerance: 0.01}}}
          - {id: median, type: custom, engine: assay, implementation: {aggregate: median, mustBe: 0}}
          - {id: shift, type: custom, engine: assay, implementation: {drift: 2d, mustBeLessThan: 0.2}}
      - name: d
        relationships: [{to: other.d}]
        quality: [{type: custom, engine: assay, implementation: {aggregate: avg, mustBe: 0}}]
      - name: flag
        unique: true
        quality:
          - {metric: invalidValues, arguments: {validValues: [true]}, mustBe: 0}
          - {type: custom, engine: assay, implementation: {drift: 2d, mustBeLessThan: 0.2}}
      - {name: clock, logicalType: time, logicalTypeOptions: {minimum: '06:00:00', maximum: '23:59:59'}}
      - {name: seen, logicalType: timestamp, logicalTypeOptions: {maximum: '2025-10-27T00:00:00+01:00'}}
      - {name: wall, logicalType: timestamp, required: true, logicalTypeOptions: {defaultTimezone: Europe/Berlin, minimum: '2025-10-26T00:00:00Z'}}
      - {name: word, logicalType: string, logicalTypeOptions: {format: email, pattern: '^\S+\.\p{L}+$'}, relationships: [{to: other.id}]}
      - {name: ipv6, physicalName: word, logicalType: string, logicalTypeOptions: {format: ipv6}}
      - {name: uri, physicalName: word, logicalType: string, logicalTypeOptions: {format: uri}}
      - {name: host, physicalName: word, logicalType: string, logicalTypeOptions: {format: hostname}}
      - {name: typed, logicalType: string, logicalTypeOptions: {format: dd/MM/yyyy}}
      - {name: pair, logicalType: object, unique: true}
      - name: lines
        logicalType: array
        logicalTypeOptions: {uniqueItems: true}
        items:
          logicalType: object
          properties:
            - {name: sku, logicalType: string, unique: true, relationships: [{to: other.word}]}
            - {name: parts, logicalType: array, logicalTypeOptions: {uniqueItems: true}, items: {logicalType: integer, logicalTypeOptions: {minimum: 0}}}
    quality:
      - {metric: rowCount, mustBe: 1}
      - {metric: duplicateValues, arguments: {properties: [f, id]}, mustBe: 0}
  - name: other
    properties: [{name: id}, {name: f}, {name: word}, {name: d}]
slaProperties:
  - {property: retention, value: 1, unit: d, element: t.wall}
  - {property: latency, value: 1, unit: d, element: t.seen}
`

// verdicts leaves out the terms of structure, which take no rows on some engines and rows on others.
func verdicts(results []compiler.Result) (lines []string) {
	for _, r := range results {
		if r.Kind == "exists" || r.Kind == "type" {
			continue
		}
		line := fmt.Sprint(r.CheckID, " ", r.Status)
		if r.Value != nil {
			line += fmt.Sprintf(" %.12g", *r.Value)
		} else if r.Status == compiler.Error {
			line += " " + r.Message
		}
		lines = append(lines, line)
	}
	return lines
}

func TestWarehousesAgreeWithDuckDBOnRunsAndBackfills(t *testing.T) {
	contract := odcs(t, mixedTerms)
	check := func(t *testing.T, settings *config.Config, options runner.Options) (whole []compiler.Result, lines []string) {
		options.AsOf = worldNow
		whole = checkOnce(t, settings, contract, options).Results
		r := runner.New(settings)
		defer func() { _ = r.Close() }()
		first := time.Date(2025, 10, 24, 0, 0, 0, 0, time.UTC) // The clocks go back on the 26th.
		days, _, err := r.Commands().Backfill(t.Context(), contract, first, first.AddDate(0, 0, 4), options)
		if err != nil {
			t.Fatal(err)
		}
		lines = verdicts(whole)
		for _, day := range days {
			lines = append(lines, verdicts(day.Results)...)
		}
		return whole, lines
	}
	settings, options := inDuckDB(t, mixedTables)
	_, want := check(t, settings, options)
	if all := strings.Join(want, "\n"); strings.Contains(all, " error") {
		t.Fatalf("on DuckDB:\n%s", all)
	}
	standin.Each(t, func(t *testing.T, w *standin.Warehouse) {
		w.Load(t, mixedTables)
		settings, options := through(w.Connection)
		results, got := check(t, settings, options)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("-DuckDB +warehouse:\n%s", diff)
		}
		for _, r := range results {
			if r.FailingSQL != "" && len(w.Run(t, r.FailingSQL)) < int(*r.Value) && r.Unit == "rows" {
				t.Errorf("%s counts %v, and its failing SQL lists fewer", r.CheckID, *r.Value)
			}
		}
	})
}
