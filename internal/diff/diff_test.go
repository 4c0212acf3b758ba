package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/diff"
)

func parse(t testing.TB, path, text string) *contracts.Contract {
	t.Helper()
	contract, err := contracts.Parse(path, []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return contract
}

const head = "{apiVersion: v3.2.0, kind: DataContract, id: shop, version: 1.0.0, "

// Each of these puts a fragment into a whole contract.
const (
	contract = head + "%s}"
	objects  = head + "schema: [%s]}"
	object   = head + "schema: [{name: t, properties: [{name: a}, {name: b}], %s}, {name: u, properties: [{name: a}, {name: b}]}]}"
	columns  = head + "schema: [{name: t, properties: [%s]}]}"
	column   = head + "schema: [{name: t, properties: [{name: a, %s}, {name: b}]}]}"
	options  = head + "schema: [{name: t, properties: [{name: a, logicalTypeOptions: {%s}}]}]}"
	quality  = head + "schema: [{name: t, properties: [{name: a, quality: [{%s}]}, {name: b}]}]}"
	own      = head + "schema: [{name: t, properties: [{name: a, quality: [{type: custom, engine: assay, implementation: {%s}}]}, {name: b}]}]}"
	soda     = head + "schema: [{name: t, properties: [{name: a}], quality: [{type: custom, engine: soda, implementation: {checks: [%s]}}]}]}"
	gx       = head + "schema: [{name: t, properties: [{name: a, quality: [{type: custom, engine: gx, implementation: {%s}}]}]}]}"
	level    = head + "schema: [{name: t, properties: [{name: a}]}], slaProperties: [%s]}"
	setting  = head + "schema: [{name: t}], customProperties: [{property: assay, value: {%s}}]}"
	excepted = head + "schema: [{name: t, properties: [{name: a, required: true}], quality: [{metric: rowCount, mustBeGreaterThan: 100}, " +
		"{id: q, type: sql, query: SELECT 1, mustBe: 0}]}], customProperties: [{property: assay, value: {exceptions: [{reason: old, %s}]}}]}"
	field = "{dataContractSpecification: 1.1.0, id: shop, info: {title: S, version: 1.0.0}, models: {t: {fields: {a: {%s}}}}}"
)

const (
	breaking = "breaking"
	review   = "review"
	safe     = "safe"
	same     = ""
)

var edits = []struct{ name, frame, before, after, forward, backward string }{
	{"object removed", objects, "{name: t}, {name: u, properties: [{name: a, required: true}]}", "{name: t}", breaking, safe},
	{"object renamed", objects, "{name: t, id: x, quality: [{metric: rowCount, mustBe: 1}]}", "{name: u, id: x, quality: [{metric: rowCount, mustBe: 1}]}", breaking, breaking},
	{"float narrowed", options, "format: f64", "format: f32", breaking, breaking},
	{"vector's elements", options, "elementType: float32", "elementType: int8", breaking, breaking},
	{"vector's model", options, "embeddingModel: a", "embeddingModel: b", breaking, breaking},
	{"vectors normalized", options, "normalized: true", "normalized: false", breaking, safe},
	{"catalog", contract, "servers: [{server: s, type: trino, catalog: a}]", "servers: [{server: s, type: trino, catalog: b}]", breaking, breaking},
	{"custom property", column, "customProperties: [{property: region, value: a}]", "customProperties: [{property: region, value: b}]", review, review},
	{"price", contract, "price: {priceAmount: 1}", "price: {priceAmount: 2}", review, review},
	{"examples", column, "examples: [1]", "examples: [2]", safe, safe},
	{"defaults spelt out", column, "criticalDataElement: false, partitionKeyPosition: -1", "examples: []", same, same},
	{"nullable", column, "required: true", "nullable: false", same, same},
	{"rule narrowed", quality, "metric: nullValues, mustBe: 0", "metric: nullValues, mustBe: 0, where: b > 0", breaking, safe},
	{"row condition", gx, "type: expect_column_values_to_not_be_null", "type: expect_column_values_to_not_be_null, row_condition: a > 0", breaking, safe},
	{"value no longer promised", gx, "type: expect_column_distinct_values_to_contain_set, value_set: [x, y]", "type: expect_column_distinct_values_to_contain_set, value_set: [x]", breaking, safe},
	{"status", contract, "status: active", "status: retired", review, review},
	{"earliest date", own, "aggregate: min, mustBeGreaterThan: 2026-01-01", "aggregate: min, mustBeGreaterThan: 2025-01-01", breaking, safe},
	{"deadline on a 12-hour clock", level, "{property: timeOfAvailability, value: '06:00', element: a}", "{property: timeOfAvailability, value: 9am, element: a}", breaking, safe},
	{"limit made unreadable", level, "{property: latency, value: 1d, element: a}", "{property: latency, value: soon, element: a}", breaking, safe},
	{"table moved", object, "physicalName: t1", "physicalName: t2", breaking, breaking},
	{"physical name spelt out", object, "", "physicalName: t", same, same},
	{"column removed", columns, "{name: a}, {name: b, required: true, unique: true}", "{name: a}", breaking, safe},
	{"column renamed", columns, "{name: a, primaryKey: true}", "{name: b, physicalName: a, primaryKey: true}", breaking, breaking},
	{"column replaced", columns, "{name: a}", "{name: b}", "breaking safe", "breaking safe"},
	{"member removed", column, "properties: [{name: x}, {name: y}]", "properties: [{name: x}]", breaking, safe},
	{"columns reordered", columns, "{name: a, unique: true}, {name: b}", "{name: b}, {unique: true, name: a}", same, same},
	{"type", column, "logicalType: integer", "logicalType: string", breaking, breaking},
	{"type dropped", column, "logicalType: integer", "", breaking, safe},
	{"item type", column, "items: {logicalType: integer}", "items: {logicalType: string}", breaking, breaking},
	{"physical type", column, "physicalType: 'varchar(10)'", "physicalType: 'varchar(20)'", breaking, breaking},
	{"physical type respelt", column, "physicalType: 'NUMERIC(10, 2)'", "physicalType: 'decimal(10,2)'", same, same},
	{"DCS type", field, "type: int", "type: long", breaking, breaking},
	{"DCS type respelt", field, "type: bigint", "type: long", same, same},
	{"zone", options, "defaultTimezone: Europe/Berlin", "", breaking, breaking},
	{"zoned", options, "timezone: true", "", breaking, safe},
	{"computed", column, "", "semanticType: measure", breaking, safe},
	{"description", column, "description: In cents.", "description: In euros.", review, review},
	{"description refolded", column, `description: "In\n cents."`, "description: In cents.", same, same},
	{"classification", column, "classification: public", "classification: secret", review, review},
	{"deprecated", column, "", "deprecated: true", safe, safe},
	{"tags", column, "tags: [x]", "tags: [y]", safe, safe},

	{"required", column, "required: true", "required: false", breaking, safe},
	{"required as a rule", column, "required: true", "quality: [{metric: nullValues, mustBeLessThan: 1}]", same, same},
	{"required misspelt", column, "required: true", "requierd: true", "breaking review", "review safe"},
	{"required with exceptions", column, "required: true", "quality: [{metric: nullValues, unit: percent, mustBeLessThan: 1}]", breaking, safe},
	{"unique", column, "unique: true", "", breaking, safe},
	{"key spelt out", column, "primaryKey: true", "required: true, unique: true", same, same},
	{"key widened", columns, "{name: a, primaryKey: true}, {name: b, required: true}", "{name: a, primaryKey: true}, {name: b, primaryKey: true}", breaking, safe},
	{"foreign key", object, "relationships: [{from: t.a, to: u.a}]", "", breaking, safe},
	{"foreign key redirected", object, "relationships: [{from: t.a, to: u.a}]", "relationships: [{from: t.a, to: u.b}]", breaking, breaking},
	{"foreign key reordered", object, "relationships: [{from: [t.a, t.b], to: [u.b, u.a]}]", "relationships: [{from: [t.b, t.a], to: [u.a, u.b]}]", same, same},
	{"value added", column, "enum: [x]", "enum: [x, y]", breaking, safe},
	{"value swapped", column, "enum: [x, y]", "enum: [x, z]", breaking, breaking},
	{"values as a rule", column, "enum: [x, y]", "quality: [{metric: invalidValues, arguments: {validValues: [y, x]}, mustBe: 0}]", same, same},
	{"minimum", options, "minimum: 1", "minimum: 0.5", breaking, safe},
	{"minimum respelt", options, "minimum: 10", "minimum: 1.0e1", same, same},
	{"minimum made inclusive", options, "exclusiveMinimum: 0", "minimum: 0", breaking, safe},
	{"maximum past float64", options, "maximum: 9007199254740992", "maximum: 9007199254740993", breaking, safe},
	{"date bound", options, "minimum: '2020-01-01'", "minimum: '2019-12-31T23:00:00Z'", breaking, safe},
	{"bound from a variable", options, "minimum: 1", "minimum: '${LEAST}'", review, review},
	{"length", options, "maxLength: 5", "maxLength: 10", breaking, safe},
	{"items", options, "minItems: 2", "minItems: 1", breaking, safe},
	{"step", options, "multipleOf: 0.05", "multipleOf: 0.01", breaking, safe},
	{"pattern", options, "pattern: ^a", "pattern: ^b", review, review},
	{"pattern dropped", options, "pattern: ^a", "", breaking, safe},
	{"format", options, "format: email", "format: uuid", breaking, breaking},
	{"integer format", options, "format: u8", "format: i16", breaking, safe},
	{"members", options, "required: [x, y]", "required: [x]", breaking, safe},
	{"digits", field, "type: decimal, precision: 10", "type: decimal, precision: 12", breaking, safe},
	{"extra columns", setting, "additionalProperties: false", "", breaking, safe},

	{"threshold", quality, "metric: nullValues, mustBeLessThan: 5", "metric: nullValues, mustBeLessThan: 9", breaking, safe},
	{"threshold respelt", quality, "metric: nullValues, mustBeLessThan: 5", "metric: nullValues, mustBeLessOrEqualTo: 4", same, same},
	{"unit", quality, "metric: nullValues, mustBeLessThan: 5", "metric: nullValues, mustBeLessThan: 5, unit: percent", breaking, breaking},
	{"range shifted", quality, "metric: rowCount, mustBeBetween: [1, 9]", "metric: rowCount, mustBeBetween: [5, 20]", breaking, breaking},
	{"gap narrowed", quality, "metric: rowCount, mustNotBeBetween: [1, 9]", "metric: rowCount, mustNotBeBetween: [2, 8]", breaking, safe},
	{"range split", object, "quality: [{metric: rowCount, mustBeBetween: [1, 9]}]", "quality: [{metric: rowCount, mustBeGreaterThan: 1}, {metric: rowCount, mustBeLessThan: 9}]", same, same},
	{"missing values", quality, "metric: missingValues, arguments: {missingValues: [x, y]}, mustBeLessThan: 5", "metric: missingValues, arguments: {missingValues: [x]}, mustBeLessThan: 5", breaking, safe},
	{"severity", quality, "metric: nullValues, mustBe: 0", "metric: nullValues, mustBe: 0, severity: warning", breaking, safe},
	{"rule given an id", quality, "metric: nullValues, mustBe: 0", "metric: nullValues, mustBe: 0, id: x", same, same},
	{"rule broken", quality, "id: x, metric: nullValues, mustBe: 0", "id: x, metric: nullValue, mustBe: 0", "breaking review", "review safe"},
	{"SQL", quality, "query: SELECT 1, mustBe: 0", "query: SELECT 2, mustBe: 0", review, review},
	{"SQL text literal", quality, `query: "SELECT 'a'", mustBe: 0`, `query: "SELECT 'A'", mustBe: 0`, review, review},
	{"SQL refolded", quality, "query: SELECT 1+1, mustBe: 0", `query: "select\n 1 + 1;", mustBe: 0`, same, same},
	{"SQL threshold", quality, "query: SELECT 1, mustBeLessThan: 1", "query: SELECT 1, mustBeLessThan: 2", breaking, safe},
	{"SQL and its threshold", quality, "query: SELECT 1, mustBeLessThan: 1", "query: SELECT 2, mustBeLessThan: 2", breaking, review},
	{"SQL dropped", object, "quality: [{query: SELECT 1, mustBe: 0}]", "", breaking, safe},
	{"words", quality, "type: text, description: x", "type: text, description: y", review, review},
	{"words dropped", object, "quality: [{type: text, description: x}]", "", review, review},
	{"other engine", quality, "engine: dbt, implementation: x", "engine: dbt, implementation: y", review, review},
	{"other engine dropped", object, "quality: [{engine: dbt, implementation: x}]", "", breaking, safe},
	{"condition", own, "condition: a > 0", "condition: a > 1", review, review},
	{"condition narrowed", own, "condition: a > 0", "condition: a > 0, where: b > 0", breaking, safe},
	{"filter", own, "condition: a > 0, where: b > 1", "condition: a > 0, where: b > 0", review, review},
	{"aggregate", own, "aggregate: avg, mustBeLessThan: 5", "aggregate: avg, mustBeLessThan: 6", breaking, safe},
	{"tolerance", own, "reconcile: {with: t.b, keys: [b]}", "reconcile: {with: t.b, keys: [b], tolerance: 0.1}", breaking, safe},
	{"Soda threshold", soda, "row_count > 10", "row_count > 5", breaking, safe},
	{"Soda alert respelt", soda, "row_count > 10", "{row_count: {fail: when <= 10}}", same, same},
	{"Soda alert lowered", soda, "{row_count: {fail: when < 1}}", "{row_count: {warn: when < 1}}", breaking, safe},
	{"Soda freshness", soda, "freshness(a) < 1d", "freshness(a) < 25h", breaking, safe},
	{"Soda schema", soda, "{schema: {fail: {when required column missing: [a, b]}}}", "{schema: {fail: {when required column missing: [a]}}}", breaking, safe},
	{"mostly", gx, "type: expect_column_values_to_not_be_null, mostly: 0.99", "type: expect_column_values_to_not_be_null, mostly: 0.9", breaking, safe},

	{"latency", level, "{property: latency, value: 1, unit: d, element: t.a}", "{property: latency, value: 25h, element: t.a}", breaking, safe},
	{"latency respelt", level, "{property: ly, value: 1, unit: d, element: t.a}", "{property: freshness, value: PT24H, element: a}", same, same},
	{"latency dropped", level, "{property: latency, value: 1d, element: t.a}", "", breaking, safe},
	{"latency of no element", level, "{property: latency, value: 1d}", "{property: latency, value: 2d}", breaking, safe},
	{"latency loses its element", level, "{property: latency, value: 1d, element: t.a}", "{property: latency, value: 1d}", "breaking safe", "breaking safe"},
	{"frequency", level, "{property: frequency, value: daily}", "{property: frequency, value: weekly}", breaking, safe},
	{"deadline", level, "{property: timeOfAvailability, value: '06:00Z', element: t.a}", "{property: timeOfAvailability, value: '06:00-01:00', element: t.a}", breaking, safe},
	{"retention", level, "{property: retention, value: 3y, element: t.a}", "{property: retention, value: 12m, element: t.a}", breaking, review},
	{"retention limited", level, "{property: retention, value: unlimited}", "{property: retention, value: 9y}", breaking, review},
	{"availability", level, "{property: availability, value: 99.9%}", "{property: av, value: 99}", breaking, safe},
	{"time to repair", level, "{property: timeToRepair, value: 4h}", "{property: timeToRepair, value: 1d}", breaking, safe},
	{"end of life", level, "{property: endOfLife, value: '2030-01-01'}", "{property: endOfLife, value: '2029-01-01'}", breaking, safe},
	{"end of life announced", level, "", "{property: endOfLife, value: '2030-01-01'}", review, safe},
	{"throughput", level, "{property: throughput, value: 5}", "{property: throughput, value: 6}", review, review},
	{"throughput dropped", level, "{property: throughput, value: 5}", "", breaking, safe},

	{"notice period", setting, "noticePeriod: 30d", "noticePeriod: 1w", breaking, safe},
	{"notice period respelt", setting, "noticePeriod: 7d", "noticePeriod: P1W", same, same},
	{"upstream added", setting, "dependsOn: a", "dependsOn: [a, b]", review, review},
	{"upstream reordered", setting, "dependsOn: [b, a]", "dependsOn: [a, b]", same, same},
	{"exception added", setting, "", "exceptions: [{check: '*', upTo: 1, reason: old}]", review, safe},
	{"exception added to an object", object, "", "customProperties: [{property: assay, value: {exceptions: {check: '*', upTo: 1, reason: old}}}]", review, safe},
	{"exception's reason", setting, "exceptions: {check: '*', upTo: 1, reason: a}", "exceptions: {check: '*', upTo: 1, reason: b}", review, review},
	{"exception widened", excepted, "check: t.a.required, upTo: 40", "check: t.a.required, upTo: 41", review, safe},
	{"exception on a query widened", excepted, "check: t.q, upTo: 40", "check: t.q, upTo: 41", review, safe},
	{"exception on all widened", excepted, "check: '*', upTo: 1%", "check: '*', upTo: 2%", review, safe},
	{"exception's floor lowered", excepted, "check: t.rowCount, upTo: 50", "check: t.rowCount, upTo: 40", review, safe},
	{"exception respelt", excepted, "check: '*', upTo: 1d, until: 2026-03-31", "check: '*', upTo: 24h, until: '2026-03-31'", same, same},
	{"exception's unit", excepted, "check: '*', upTo: 40", "check: '*', upTo: 4%", review, review},
	{"exception's limit made a variable", excepted, "check: '*', upTo: 40", "check: '*', upTo: '${N}'", review, review},
	{"exception extended", excepted, "check: '*', upTo: 1, until: 2026-03-31", "check: '*', upTo: 1, until: 2026-04-01", review, safe},
	{"exception made endless", excepted, "check: '*', upTo: 1, until: 2026-03-31", "check: '*', upTo: 1", review, safe},
	{"exception lower but longer", excepted, "check: '*', upTo: 2, until: 2026-03-31", "check: '*', upTo: 1, until: 2027-03-31", review, review},
	{"exception's timestamp made a day", excepted, "check: '*', upTo: 1, until: '2026-03-31T09:00:00Z'", "check: '*', upTo: 1, until: 2026-03-31", review, review},
	{"schedule", setting, "schedule: '@daily'", "schedule: '@weekly'", review, review},
	{"owner", contract, "team: {name: x}", "team: {name: y}", review, review},
	{"server removed", contract, "servers: [{server: p, type: duckdb, database: a}]", "", breaking, safe},
	{"server moved", contract, "servers: [{server: p, type: duckdb, database: a}]", "servers: [{server: p, type: duckdb, database: b}]", breaking, breaking},
}

func TestEveryKindOfChangeInBothDirections(t *testing.T) {
	for _, edit := range edits {
		t.Run(edit.name, func(t *testing.T) {
			before, after := parse(t, "a.yaml", fmt.Sprintf(edit.frame, edit.before)), parse(t, "b.yaml", fmt.Sprintf(edit.frame, edit.after))
			for _, way := range []struct {
				from, to *contracts.Contract
				want     string
			}{{before, after, edit.forward}, {after, before, edit.backward}, {before, before, same}, {after, after, same}} {
				var got, messages []string
				for _, change := range diff.Compare(way.from, way.to).Changes {
					got, messages = append(got, string(change.Impact)), append(messages, change.Subject+": "+change.Message)
				}
				if strings.Join(got, " ") != way.want {
					t.Errorf("%s to %s: got %v, want [%s]: %q", way.from.Path, way.to.Path, got, way.want, messages)
				}
			}
		})
	}
}

func TestVersionBump(t *testing.T) {
	const required, optional, described = "required: true", "", "description: x"
	for _, c := range []struct {
		before, after, from, to string
		needs, has              diff.Bump
		blocked                 bool
	}{
		{required, optional, "1.2.3", "2.0.0", diff.Major, diff.Major, false},
		{required, optional, "1.2.3", "1.10.0", diff.Major, diff.Minor, true},
		{required, optional, "0.1.0", "0.2.0", diff.Major, diff.Minor, true},
		{required, optional, "2.0.0", "1.0.0", diff.Major, diff.None, true},
		{required, optional, "v9", "v10", diff.Major, diff.Major, false},
		{required, optional, "spring", "summer", diff.Major, diff.None, true},
		{optional, required, "1.0.0", "1.0.1", diff.Minor, diff.Patch, false},
		{optional, described, "1.0.0", "1.0.0", diff.Patch, diff.None, false},
		{optional, optional, "1.0.0", "1.0.0", diff.None, diff.None, false},
	} {
		at := func(version, fragment string) *contracts.Contract {
			return parse(t, "c.yaml", strings.Replace(fmt.Sprintf(column, fragment), "1.0.0", version, 1))
		}
		if r := diff.Compare(at(c.from, c.before), at(c.to, c.after)); r.Needs != c.needs || r.Has != c.has || r.Blocked() != c.blocked {
			t.Errorf("%+v: needs %s, has %s, blocked %t", c, r.Needs, r.Has, r.Blocked())
		}
	}
}

func TestWhoIsTouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.yaml")
	before := head + `customProperties: [{property: assay, value: {noticePeriod: 30d, consumers: [everything,
		{name: finance, uses: [t.amount]}, {name: audit, uses: [t.amount_net]}, {name: bi, uses: [t]}, {name: crm, uses: [u]}]}}],
		schema: [{name: t, properties: [{name: at}, {name: amount}, {name: amount_net}, {name: old, deprecated: true}]}, {name: u}],
		slaProperties: [{property: latency, value: 1d, element: t.at}]}`
	after := head + `customProperties: [{property: assay, value: {noticePeriod: 30d}}],
		schema: [{name: t, properties: [{name: at}, {name: amount_net}]}, {name: u}]}`
	if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	report := diff.Compare(parse(t, path, before), parse(t, path, after))
	ledger := strings.Replace(fmt.Sprintf(column, "relationships: [{to: 'shop.yaml#t.amount'}]"), "id: shop", "id: ledger", 1)
	report.AddDependent(parse(t, filepath.Join(filepath.Dir(path), "ledger.yaml"), ledger), path)
	var got []string
	for _, c := range report.Changes {
		if c.Impact == diff.Breaking {
			got = append(got, fmt.Sprintf("%s %v %v %t: %s", c.Subject, c.Consumers, c.Dependents, c.Unannounced, c.Message))
		}
	}
	want := []string{
		"t.amount [bi everything finance] [ledger] true: removed without being marked deprecated first; the notice period is 30d",
		"t.at.latency [audit bi everything finance] [ledger] false: guarantee dropped: 1d",
		"t.old [bi everything] [] false: removed after being marked deprecated; the notice period is 30d",
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func TestExamplesEqualTheirReorderedAndConvertedSelves(t *testing.T) {
	paths, err := contracts.Find("../../contracts/examples")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		original, err := contracts.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		text := []byte(original.Text)
		if strings.Contains(original.Text, "dataContractSpecification") {
			if text, _, err = contracts.Convert(path); err != nil {
				t.Fatal(err)
			}
		}
		other := parse(t, path, string(text))
		slices.Reverse(other.Terms)
		slices.Reverse(other.Objects)
		for _, object := range other.Objects {
			slices.Reverse(object.Properties)
		}
		for _, change := range slices.Concat(diff.Compare(original, other).Changes, diff.Compare(other, original).Changes) {
			t.Errorf("%s: %s: %s", path, change.Subject, change.Message)
		}
	}
}

func FuzzCompare(f *testing.F) {
	for _, edit := range edits {
		f.Add(fmt.Sprintf(edit.frame, edit.before), fmt.Sprintf(edit.frame, edit.after))
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		a, errA := contracts.Parse("a.yaml", []byte(before))
		b, errB := contracts.Parse("a.yaml", []byte(after))
		if errA != nil || errB != nil {
			return
		}
		diff.Compare(a, b)
		if changes := diff.Compare(b, b).Changes; len(changes) > 0 {
			t.Errorf("a contract differs from itself: %+v", changes[0])
		}
	})
}
