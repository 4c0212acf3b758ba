package contracts_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

const (
	dcsHead = "{dataContractSpecification: 1.2.1, id: c, info: {title: C, version: 1.0.0}, "
	inDCS   = dcsHead + "models: {t: {fields: {a: {}, b: {}}}}, %s}"
	inModel = dcsHead + "models: {t: {fields: {a: {}, b: {}}, %s}}}"
	inField = dcsHead + `models: {t: {fields: {a: {%s}}}, u: {fields: {k: {}}}}, definitions: {code: {type: text, maxLength: 3},
		shop/code: {$ref: '#/definitions/code', required: true}, loop: {fields: {next: {$ref: '#/definitions/loop'}}}}}`
)

var typed = plain("t.a.type", rule.Type{})

func atMost(length string) term {
	return plain("t.a.maxLength", invalid(rule.Size{Of: rule.Characters, Op: "<=", Limit: length}))
}

var dcsCases = map[string]cases{
	inField: {
		"type: long, primary: true":                {typed, plain("t.a.required", rule.Missing{}), plain("t.primaryKey", rule.Duplicates{Columns: []rule.Path{{"a"}}})},
		"type: variant, enum: [], required: false": nil,
		"type: bytes": {typed},
		"type: text, enum: [010, NO, 'null', true]":     {typed, plain("t.a.enum", invalid(rule.OneOf{Values: []string{"010", "NO", "null", "true"}}))},
		"type: int, exclusiveMinimum: 0":                {typed, plain("t.a.exclusiveMinimum", invalid(rule.Bound{Op: ">", Limit: "0"}))},
		"references: u.k":                               {plain("t.a.foreignKey", rule.ForeignKey{Parent: rule.Ref{Object: "u", Columns: []rule.Path{{"k"}}}})},
		"type: array, fields: {x: {required: true}}":    {typed, plain("t.a[].type", rule.Type{}), plain("t.a[].x.required", rule.Missing{})},
		"type: map, values: {required: true}":           {typed, plain("t.a{value}.required", rule.Missing{})},
		"$ref: '#/definitions/code'":                    {typed, atMost("3")},
		"$ref: '#/definitions/shop/code', maxLength: 9": {typed, plain("t.a.required", rule.Missing{}), atMost("9")},
		"type: decimal, precision: 5, scale: 2": {typed,
			plain("t.a.precision", invalid(rule.Digits{Precision: "5", Scale: "2"})), plain("t.a.scale", invalid(rule.Digits{Scale: "2"}))},
		"quality: [{type: library, rule: duplicateCount, mustBe: 0}]": {plain("t.a.duplicateCount", rule.Duplicates{}).must("= 0")},
	},
	inModel: {
		"additionalFields: false": {plain("t.additionalProperties", rule.NoExtraColumns{})},
		"additionalFields: true":  nil,
		"primaryKey: [b, a]": {plain("t.a.required", rule.Missing{}), plain("t.b.required", rule.Missing{}),
			plain("t.primaryKey", rule.Duplicates{Columns: []rule.Path{{"b"}, {"a"}}})},
		"quality: [{type: sql, query: x, mustBeBetween: [1, 2]}]":                  {plain("t.sql", rule.Query{SQL: "x"}).must(">= 1 <= 2")},
		"quality: [{type: sql, query: x, mustNotBeBetween: [2, 2]}]":               {plain("t.sql", rule.Query{SQL: "x"}).must("!= 2")},
		"quality: [{type: sql, query: x, mustBeGreaterThanOrEqualTo: 1}]":          {plain("t.sql", rule.Query{SQL: "x"}).must(">= 1")},
		"quality: [{type: custom, engine: soda, implementation: [row_count > 1]}]": {plain("t.row_count", rule.RowCount{}).must("> 1")},
	},
	inDCS: {
		"servicelevels: {freshness: {threshold: 25h, timestampField: t.a}, availability: {percentage: 99.9%}}": {
			plain("t.a.freshness", rule.Freshness{Limit: rule.Period{Value: "25h"}}), plain("availability", rule.Availability{Percent: "99.9"})},
		"servicelevels: {latency: {threshold: PT2H, sourceTimestampField: t.a, processedTimestampField: t.b}}": {
			plain("t.b.latency", rule.Lag{Since: rule.Path{"a"}, Limit: rule.Period{Value: "PT2H"}})},
		"servicelevels: {retention: {period: P1Y, unlimited: true, timestampField: t.a}, backup: {recoveryTime: 1d}}": {
			skipped("t.a.retention", "no limit"), skipped("backup", "cannot be measured")},
		"quality: {type: SodaCL, specification: 'checks for other: [row_count > 1]'}": {plain("other.row_count", rule.RowCount{}).must("> 1")},
		`quality: {type: great-expectations, specification: {t: '[{"type": "expect_table_row_count_to_equal", "kwargs": {"value": 1}}]'}}`: {
			plain("t.expect_table_row_count_to_equal", rule.RowCount{}).must("= 1")},
	},
}

func TestDCSAndItsConversionHaveTheSameTerms(t *testing.T) {
	for frame, fragments := range dcsCases {
		for fragment, want := range fragments {
			text := fmt.Sprintf(frame, fragment)
			wantTerms(t, parse(t, text), want...)
			odcs, _, err := contracts.Convert(filepath.Join(write(t, map[string]string{"c.yaml": text}), "c.yaml"))
			if err != nil {
				t.Fatalf("%s: %v", fragment, err)
			}
			converted := parse(t, string(odcs))
			wantTerms(t, converted, want...)
			if problems := slices.Concat(parse(t, text).Problems, converted.Problems); len(problems) > 0 {
				t.Errorf("%s: %v", fragment, problems)
			}
		}
	}
}

func TestDCSFaultsYieldTerms(t *testing.T) {
	cases{
		"requierd: true":             {skipped("t.a.requierd", `did you mean "required"`)},
		"type: txet":                 {broken("t.a.type", "unknown")},
		"fields: [x]":                {broken("t.a.fields", "mapping")},
		"$ref: '#/definitions/cod'":  {broken("t.a.$ref", "no such definition")},
		"$ref: '#/definitions/loop'": {broken("t.a.next.$ref", "contains itself")},
		"$ref: nowhere.yaml":         {broken("t.a.$ref", "nowhere.yaml")},
		"$ref: notes.txt":            {broken("t.a.$ref", "not a YAML or JSON file")},
		"$ref: https://x.test/d":     {skipped("t.a.$ref", "network")},
	}.run(t, inField)
	cases{"primaryKey: [a, z]": {broken("t.primaryKey", "names z")}}.run(t, inModel)
	cases{
		"quality: {type: montecarlo, specification: x}":                   {skipped("quality", "montecarlo")},
		"schema: {type: sql-ddl, specification: x}":                       {skipped("schema", "not read")},
		"serviceLevels: {freshness: {threshold: 1h}}":                     {skipped("serviceLevels", `did you mean "servicelevels"`)},
		"servicelevels: {freshness: {timestampField: t.a, treshold: 1h}}": {skipped("t.a.freshness", `no limit; the key "treshold"`)},
	}.run(t, inDCS)
}

func TestDefinitionsInOtherFiles(t *testing.T) {
	dir := write(t, map[string]string{
		"c.yaml":        dcsHead + "\nmodels: {t: {fields: {a: {$ref: 'defs/all.yaml#/definitions/code'}}}},\nquality: {type: SodaCL, specification: {$ref: checks.yml}}}",
		"defs/all.yaml": "definitions:\n  code: {$ref: '#/definitions/base'}\n\n\n\n  base: {$ref: 'file://one.yaml', type: text}",
		"defs/one.yaml": "maxLength: 7",
		"checks.yml":    "checks for t: [row_count > 0]",
	})
	contract, err := contracts.Load(filepath.Join(dir, "c.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	wantTerms(t, contract, typed, atMost("7"), plain("t.row_count", rule.RowCount{}).must("> 0"))
	if line := contract.Terms[3].Pos.Line; line != 2 {
		t.Errorf("maxLength is placed on line %d, not at its $ref", line)
	}
}

func TestDCSFundamentals(t *testing.T) {
	text := `dataContractSpecification: 1.1.0
id: c
info: {title: C, version: 1.10, owner: sales, contact: {email: sales@x.test}}
servers:
  prod: {type: snowflake, account: x, database: d, schema: s, topic: y}
assay: {schedule: '@daily'}
terms: {noticePeriod: P3M}
models: {t: {config: {snowflakeTable: T1}, fields: {a: {type: long, pii: true, config: {snowflakeType: 'NUMBER(9)'}}}}}`
	odcs, notes, err := contracts.Convert(filepath.Join(write(t, map[string]string{"c.yaml": text}), "c.yaml"))
	if err != nil || len(notes) != 1 || notes[0].Pos.Line != 5 || !strings.Contains(notes[0].Message, "topic") {
		t.Fatalf("notes %v, error %v", notes, err)
	}
	settings := contracts.Settings{Schedule: "@daily", NoticePeriod: "P3M"}
	want := &contracts.Contract{
		ID: "c", Name: "C", Version: "1.10", Owner: "sales", Status: "active", Support: []string{"email mailto:sales@x.test"}, Settings: settings,
		Details: []contracts.Detail{{Key: "servers.prod.topic", Value: "y"}},
		Servers: []contracts.Server{{Name: "prod", Type: "snowflake", Account: "x", Database: "d", Schema: "s"}},
		Objects: []*contracts.Object{{Element: contracts.Element{Name: "t", PhysicalName: "T1"}, Settings: settings, Properties: []*contracts.Property{
			{Element: contracts.Element{Name: "a"}, LogicalType: contracts.TypeInteger, SourceType: "long", PhysicalType: "NUMBER(9)", Personal: true},
		}}},
	}
	for _, got := range []*contracts.Contract{parse(t, text), parse(t, string(odcs))} {
		if d := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreTypes(contracts.Position{}),
			cmpopts.IgnoreFields(contracts.Contract{}, "Path", "Text", "Hash", "Terms", "Problems")); d != "" {
			t.Error(d)
		}
	}
}

func TestConvertRefusesToLoseAPart(t *testing.T) {
	for text, want := range map[string]string{
		fmt.Sprintf(inField, "$ref: '#/definitions/nope'"):      "no such definition",
		fmt.Sprintf(inField, "required: true, required: false"): "already set",
		fmt.Sprintf(inColumn, ""):                               "in ODCS already",
	} {
		if _, _, err := contracts.Convert(filepath.Join(write(t, map[string]string{"c.yaml": text}), "c.yaml")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
