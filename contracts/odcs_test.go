package contracts_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

func TestPropertyTerms(t *testing.T) {
	cases{
		"logicalType: string":            {plain("t.a.type", rule.Type{})},
		"logicalType: strng":             {broken("t.a.type", `did you mean "string"`)},
		"required: true, unique: yes":    {plain("t.a.required", rule.Missing{}), plain("t.a.unique", rule.Duplicates{})},
		"required: false, unique: false": nil,
		"required: perhaps":              {broken("t.a.required", "true or false")},
		"requierd: true":                 {skipped("t.a.requierd", `did you mean "required"`)},
		"minimum: 1":                     {plain("t.a.minimum", invalid(rule.Bound{Op: ">=", Limit: "1"}))},
		"descriptin: x":                  nil,
		"primaryKey: true":               {plain("t.a.required", rule.Missing{}), plain("t.primaryKey", rule.Duplicates{Columns: []rule.Path{{"a"}}})},

		"enum: [{value: 010}, {value: NO}, {value: null}, 1.50]": {plain("t.a.enum", invalid(rule.OneOf{Values: []string{"010", "NO", "1.50"}}))},
		"enum: x": {broken("t.a.enum", "list")},
		"logicalTypeOptions: {maximum: 9007199254740993, exclusiveMinimum: 0.10}": {
			plain("t.a.maximum", invalid(rule.Bound{Op: "<=", Limit: "9007199254740993"})),
			plain("t.a.exclusiveMinimum", invalid(rule.Bound{Op: ">", Limit: "0.10"})),
		},
		"logicalTypeOptions: {minimum: 1, exclusiveMinimum: true}": {plain("t.a.minimum", invalid(rule.Bound{Op: ">", Limit: "1"}))},
		"logicalTypeOptions: {pattern: '${P}', maxLength: 3}": {
			plain("t.a.pattern", invalid(rule.Pattern{Regex: "${P}"})),
			plain("t.a.maxLength", invalid(rule.Size{Of: rule.Characters, Op: "<=", Limit: "3"})),
		},
		"items: {properties: [{name: sku, required: true}]}": {plain("t.a[].sku.required", rule.Missing{})},
		"map: {key: {}, value: {required: true}}":            {plain("t.a{value}.required", rule.Missing{})},
		"relationships: [{to: u.k}]":                         {plain("t.a.foreignKey", rule.ForeignKey{Parent: rule.Ref{Object: "u", Columns: []rule.Path{{"k"}}}})},
		"relationships: [{to: u.nope}]":                      {broken("t.a.foreignKey", "names no property")},
		"relationships: [{to: 'https://x.test/c.yaml#u.k'}]": {skipped("t.a.foreignKey", "network")},

		"quality: [{metric: nullValues, unit: percent, mustBeBetween: [1, 5]}]":           {plain("t.a.nullValues", rule.Missing{}).must("> 1 < 5").percent()},
		"quality: [{metric: missingValues, arguments: {missingValues: ['']}, mustBe: 0}]": {plain("t.a.missingValues", rule.Missing{Values: []string{""}}).must("= 0")},
		"quality: [{rule: validValues, validValues: [x]}]":                                {plain("t.a.validValues", invalid(rule.OneOf{Values: []string{"x"}}))},
		"quality: [{metric: nullValues}]":                                                 {broken("t.a.nullValues", "needs an operator")},
		"quality: [{metric: nullValues, unit: precent, mustBe: 0}]":                       {broken("t.a.nullValues", `did you mean "percent"`)},
		"quality: [{id: n, metric: nullValue, mustBe: 0}]":                                {broken("t.a.n", `did you mean "nullValues"`)},
		"quality: [{metric: invalidValues, mustBe: 0}]":                                   {broken("t.a.invalidValues", "validValues or a pattern")},
	}.run(t, inColumn)
}

func TestObjectTerms(t *testing.T) {
	cases{
		"quality: [{metric: rowCount, mustBeGreaterThan: 1, mustNotBeBetween: [5, 7]}]":    {plain("t.rowCount", rule.RowCount{}).must("> 1").must("not > 5 < 7")},
		"quality: [{metric: duplicateValues, arguments: {properties: [A, b]}, mustBe: 0}]": {plain("t.duplicateValues", rule.Duplicates{Columns: []rule.Path{{"a"}, {"b"}}}).must("= 0")},
		"quality: [{metric: nullValues, mustBe: 0}]":                                       {broken("t.nullValues", "about one property")},
		"quality: [{type: sql, query: SELECT 1, mustBe: true}]":                            {plain("t.sql", rule.Query{SQL: "SELECT 1"}).must("= true")},
		"quality: [{type: text, description: x}]":                                          {skipped("t.text", "words")},
		"quality: [{type: custom, engine: dbt, implementation: x}]":                        {skipped("t.custom", "only with an implementation such as")},
		"quality: [{type: custom, engine: montecarlo, implementation: x}]":                 {skipped("t.custom", `"montecarlo" is not supported`)},
		"quality: [{type: custom, engine: soda}]":                                          {broken("t.custom", "holds no check")},
		"customProperties: [{property: assay, value: {additionalProperties: false}}]":      {plain("t.additionalProperties", rule.NoExtraColumns{})},
		"relationships: [{from: [t.a, t.b], to: [u.k]}]":                                   {broken("t.foreignKey", "from names 2")},
		"relationships: [{from: [t.b, t.a], to: [schema/uid/properties/kid, u.l]}]": {plain("t.foreignKey",
			rule.ForeignKey{Columns: []rule.Path{{"b"}, {"a"}}, Parent: rule.Ref{Object: "u", Columns: []rule.Path{{"k"}, {"l"}}}})},
	}.run(t, inObject)
}

func TestServiceLevels(t *testing.T) {
	day := rule.Freshness{Limit: rule.Period{Value: "1", Unit: "d"}}
	cases{
		"{property: LY, value: 1, unit: d, element: tbl.col}":       {plain("t.a.latency", day)},
		"{property: latency, value: 1, unit: d, element: 'a, u.b'}": {plain("t.a.latency", day), plain("u.b.latency", day)},
		"{property: latency, value: 1, unit: d, element: b}":        {broken("latency", "could be t.b or u.b")},
		"{property: latency, value: 1, unit: d, element: t.x}":      {broken("latency", "names nothing")},
		"{property: latency, value: 1, unit: d}":                    {skipped("latency", "names no date")},
		"{property: latancy, value: 1, unit: d}":                    {skipped("latancy", `did you mean "latency"`)},
		"{property: es, value: 2030-01-01}":                         {plain("endOfSupport", rule.Expiry{At: "2030-01-01", WarnOnly: true})},
		"{property: timeOfAvailability, value: 06:00, element: a}, {property: fy, value: 1, unit: d, element: a}": {
			plain("t.a.timeOfAvailability", rule.Deadline{At: "06:00", Every: day.Limit}), plain("t.a.frequency", day),
		},
	}.run(t, inLevels)
}

func TestOwnRules(t *testing.T) {
	cases{
		"{condition: a > 0, where: a < 9}":                       {plain("t.a.condition", rule.Condition{SQL: "a > 0"}).where("a < 9")},
		"'{condition: a > 0, unit: percent, mustBeLessThan: 1}'": {plain("t.a.condition", rule.Condition{SQL: "a > 0"}).must("< 1").percent()},
		"{condition: a > 0, mustBeLessThan: 1}, unit: percent":   {plain("t.a.condition", rule.Condition{SQL: "a > 0"}).must("< 1").percent()},
		"{condition: a > 0, filter: a < 9}":                      {broken("t.a.condition", "filter")},
		"{condition: a > 0, aggregate: avg}":                     {broken("t.a.custom", "exactly one")},
		"{aggregate: distinct, mustBeBetween: [1, 3]}":           {plain("t.a.aggregate", rule.Aggregate{Func: rule.Distinct}).must("> 1 < 3")},
		"{aggregate: avg}":                                       {broken("t.a.aggregate", "needs an operator")},
		"{aggregate: mode, mustBe: 1}":                           {broken("t.a.aggregate", "unknown")},
		"{reconcile: {with: u.x, keys: [a]}}":                    {broken("t.a.reconcile", "names no property")},
		"{reconcile: {with: u.k, keys: [a], tolerance: -1}}":     {broken("t.a.reconcile", "0 or more")},
		"{reconcile: {with: u.k, keys: [a], tolerannce: 1}}":     {broken("t.a.reconcile", `did you mean "tolerance"`)},
		"{anomaly: u.k.exists}":                                  {plain("t.a.anomaly", rule.Anomaly{CheckID: "u.k.exists"})},
		"{anomaly: u.rowCount}":                                  {broken("t.a.anomaly", "no check u.rowCount")},
		"{reconcile: {with: u.k, keys: [A, id], tolerance: 0.10}}": {plain("t.a.reconcile",
			rule.Reconcile{With: rule.Ref{Object: "u", Columns: []rule.Path{{"k"}}}, Keys: []rule.Path{{"a"}, {"id"}}, Tolerance: "0.10"})},
	}.run(t, fmt.Sprintf(inColumn, "quality: [{type: custom, engine: assay, implementation: %s}]"))
}

func TestForeignKeyIntoAnotherContract(t *testing.T) {
	dir := write(t, map[string]string{
		"a.yaml":     fmt.Sprintf(inColumn, "relationships: [{to: 'sub/b.yaml#/schema/uid/properties/kid'}]"),
		"sub/b.yaml": fmt.Sprintf(inObject, ""),
	})
	contract, err := contracts.Load(filepath.Join(dir, "a.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	other := filepath.Join(dir, "sub", "b.yaml")
	wantTerms(t, contract, plain("t.a.foreignKey", rule.ForeignKey{Parent: rule.Ref{File: other, Object: "u", Columns: []rule.Path{{"k"}}}}))
	if len(contract.Foreign) != 1 || contract.Foreign[0].File != other {
		t.Errorf("Foreign = %+v", contract.Foreign)
	}
}

// Stored histories are keyed by these ids, so they may never change.
func TestCheckIDsSurviveEdits(t *testing.T) {
	rules := []string{
		"{metric: rowCount, mustBeGreaterThan: 1}",
		"{metric: rowCount, mustBeLessThan: 1}",
		"{metric: rowCount, mustBeLessThan: 1, severity: warning}",
		"{type: sql, query: SELECT 2, mustBe: 1}",
		"{type: sql, query: SELECT 3, mustBe: 1}",
		"{type: custom, engine: assay, implementation: {condition: a > 0, mustBeLessThan: 1}}",
		"{type: custom, engine: assay, implementation: {condition: b > 0, mustBeLessThan: 1}}",
		"{type: custom, engine: soda, implementation: 'max(a) < 1'}",
		"{type: custom, engine: soda, implementation: 'max(a) > 1'}",
		"{type: custom, engine: gx, implementation: {type: expect_table_row_count_to_be_between, kwargs: {min_value: 1}}}",
		"{type: custom, engine: gx, implementation: {type: expect_table_row_count_to_be_between, kwargs: {max_value: 1}}}",
	}
	ids := func(rules []string) []string {
		var ids []string
		for _, t := range termsOf(parse(t, fmt.Sprintf(inObject, "quality: ["+strings.Join(rules, ", ")+"]"))) {
			ids = append(ids, t.ID)
		}
		return ids
	}
	want := []string{"t.rowCount-0b5624", "t.rowCount-03fa90", "t.rowCount-578737", "t.sql-a681ae", "t.sql-18bd6a",
		"t.condition-c5e897", "t.condition-b429e8", "t.a.max-59c21e", "t.a.max-8e8085",
		"t.expect_table_row_count_to_be_between-b509d9", "t.expect_table_row_count_to_be_between-5f09b8"}
	if d := cmp.Diff(want, ids(rules)); d != "" {
		t.Error(d)
	}
	for i := range rules {
		rules[i] = strings.NewReplacer(" 1", " 70", "SELECT ", "SELECT   ").Replace("{description: Edited., " + rules[i][1:])
	}
	slices.Reverse(rules)
	slices.Reverse(want)
	if d := cmp.Diff(want, ids(rules)); d != "" {
		t.Errorf("after reordering and editing: %s", d)
	}
	if twins := ids([]string{rules[0], rules[0]}); twins[0] == twins[1] {
		t.Errorf("identical rules share the id %s", twins[0])
	}
}

func TestProblems(t *testing.T) {
	const top = "apiVersion: v3.1.0\nkind: DataContract\nid: c\nversion: 1.0.0\nstatus: active\nschema:\n  - name: t\n    properties:\n      - name: a\n        "
	for line, want := range map[string]string{
		"required: true":                   "",
		"requierd: true":                   `c.yaml:10:9: a property has no key "requierd"; did you mean "required"?`,
		"required: 1":                      "c.yaml:10:19: required must be true or false",
		"logicalType: text":                `c.yaml:10:22: logicalType cannot be "text"`,
		"name: b":                          `c.yaml:10:9: the key "name" is already set on line 9`,
		"enum: [{value: x}]":               "warning c.yaml:10:9: enum came with ODCS 3.2",
		"tags: x":                          "c.yaml:10:15: tags must be a list",
		"physicalName: 2020":               "c.yaml:10:23: physicalName must be text; put 2020 in quotes",
		"quality: [{query: x, mustBe: 0}]": "c.yaml:10:19: this rule needs type: sql",
		"quality: [{metric: rowCount, mustBe: 1, mustNotBe: 2}]":        "warning c.yaml:10:19: all of mustBe, mustNotBe must hold",
		"quality: [{metric: nullValues, mustBeBetween: [0, 5]}]":        "warning c.yaml:10:40: mustBeBetween excludes its bounds",
		"logicalType: string\n        logicalTypeOptions: {minimum: 1}": "c.yaml:11:30: minimum is not an option of logicalType string",
	} {
		var got []string
		for _, problem := range parse(t, top+line).Problems {
			got = append(got, map[bool]string{true: "warning "}[problem.Warning]+problem.Error())
		}
		if len(got) != min(len(want), 1) || want != "" && !strings.HasPrefix(got[0], want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
