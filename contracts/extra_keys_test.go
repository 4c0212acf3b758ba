package contracts_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/internal/rule"
)

func TestAKeyOnARuleIsFollowedOrLeavesItUnmeasured(t *testing.T) {
	rows := plain("t.rowCount", rule.RowCount{}).must("> 1")
	cases{
		"where: a = 1":                {rows.where("a = 1")},
		"arguments: {filter: a = 1}":  {rows.where("a = 1")},
		"where: a = 1, filter: b = 2": {rows.where("(a = 1\n) AND (b = 2\n)")},
		"customProperties: [{property: assay, value: {where: a = 1}}]": {rows.where("a = 1")},
		"customProperties: [{property: where, value: a = 1}]":          {rows.where("a = 1")},
		"must_be_less_than: 5": {rows.must("< 5")},

		"owner: x, notes: y, x-origin: z, jiraTicket: D-1, last_reviewed: 2026, descriptin: a, enabled: true, where: null": {rows},
		"arguments: {comment: x}, unit: orders, engine: sql":                                                               {rows},

		"source: crm, dataQualityDimension: x, fieldDescription: x, businessRuleId: 1, weight: 2, createdBy: x": {rows},
		"arguments: {status: bad}": {skipped("t.rowCount", `"status"`)},
		"by_team: x":               {skipped("t.rowCount", `"by_team"`)},
		"unit: rows per day":       {skipped("t.rowCount", "per day")},
		"where: {a: 1}":            {skipped("t.rowCount", "SQL predicate")},
		"wehre: a = 1":             {skipped("t.rowCount", `did you mean "where"`)},
		"mustBeLesThan: 5":         {skipped("t.rowCount", `did you mean "mustBeLessThan"`)},
		"groupBy: a":               {skipped("t.rowCount", `"groupBy"`)},
		"x-filter: a = 1":          {skipped("t.rowCount", `"x-filter"`)},
		"updatedSince: 2026":       {skipped("t.rowCount", `"updatedSince"`)},
		"country: NZ":              {skipped("t.rowCount", `"country"`)},
		"column: a":                {skipped("t.rowCount", `"column"`)},
		"enabled: false":           {skipped("t.rowCount", `"enabled"`)},
		"unit: millions":           {skipped("t.rowCount", `"millions"`)},
		"arguments: {per: a}":      {skipped("t.rowCount", `"per"`)},
		"customProperties: [{property: assay, value: {window: 1d}}]": {skipped("t.rowCount", `"window"`)},
	}.run(t, fmt.Sprintf(inObject, "quality: [{metric: rowCount, mustBeGreaterThan: 1, %s}]"))

	key := rule.ForeignKey{Columns: []rule.Path{{"a"}}, Parent: rule.Ref{Object: "u", Columns: []rule.Path{{"k"}}}}
	cases{
		"quality: [{metric: nullValues, column: a, mustBe: 0}]":                                           {plain("t.nullValues", rule.Missing{}).must("= 0")},
		"quality: [{metric: duplicateValues, columns: [a, b], mustBe: 0}]":                                {plain("t.duplicateValues", rule.Duplicates{Columns: pairOfAB}).must("= 0")},
		"quality: [{metric: nullValues, columns: [a, b], mustBe: 0}]":                                     {skipped("t.nullValues", "several")},
		"quality: [{type: sql, query: SELECT 1, column: a, mustBe: 0}]":                                   {plain("t.sql", rule.Query{SQL: "SELECT 1"}).must("= 0")},
		"quality: [{type: sql, query: SELECT 1, where: a = 1, mustBe: 0}]":                                {skipped("t.sql", "write it into the query")},
		"quality: [{type: custom, engine: soda, implementation: row_count > 0, where: a = 1}]":            {plain("t.row_count", rule.RowCount{}).must("> 0").where("a = 1")},
		"quality: [{type: custom, engine: assay, implementation: {condition: a > 0}, mustBeLessThan: 5}]": {skipped("t.condition", "mustBeLessThan")},
		"relationships: [{from: t.a, to: u.k, where: b = 1, description: x}]":                             {plain("t.foreignKey", key).where("b = 1")},
		"quality: [{type: custom, engine: soda, implementation: row_count > 0, mustBeGreaterThan: 0}]":    {plain("t.row_count", rule.RowCount{}).must("> 0")},
		"relationships: [{from: t.a, to: u.k, toCondition: l = 1}]":                                       {skipped("t.foreignKey", "toCondition")},
	}.run(t, inObject)

	cases{
		"column: A":                     {plain("t.a.nullValues", rule.Missing{}).must("= 0")},
		"column: id":                    {broken("t.a.nullValues", "stands under a and names id")},
		"arguments: {properties: [id]}": {broken("t.a.nullValues", "stands under a and names id")},
	}.run(t, fmt.Sprintf(inColumn, "quality: [{metric: nullValues, mustBe: 0, %s}]"))

	day := plain("t.a.latency", rule.Freshness{Limit: rule.Period{Value: "1d"}})
	cases{
		"{property: latency, value: 1d, element: a, where: b = 1, owner: x}": {day.where("b = 1")},
		"{property: latency, value: 1d, column: a}":                          {day},
		"{property: latency, value: 1d, element: a, businessDays: true}":     {skipped("t.a.latency", "businessDays")},
		"{property: availability, value: 99, where: b = 1}":                  {skipped("availability", "cannot be applied")},
	}.run(t, inLevels)

	cases{
		"quality: [{metric: rowCount, mustBeGreaterThan: 1, where: a = 1, owner: x}]}}": {rows.where("a = 1")},
		"quality: [{metric: rowCount, mustBeGreaterThan: 1, per: a}]}}":                 {skipped("t.rowCount", `"per"`)},
		"}}, servicelevels: {freshness: {threshold: 1d, timestampField: t.a, filter: a > 1}}": {
			plain("t.a.freshness", day.Rule).where("a > 1")},
	}.run(t, "{dataContractSpecification: 1.1.0, id: c, models: {t: {fields: {a: {}}, %s}")
}

func TestKeysFromOtherFormats(t *testing.T) {
	required, typed := plain("t.a.required", rule.Missing{}), plain("t.a.type", rule.Type{})
	listed := plain("t.a.enum", invalid(rule.OneOf{Values: []string{"x"}}))
	least := plain("t.a.minimum", invalid(rule.Bound{Op: ">=", Limit: "1"}))
	inBoth := cases{
		"nullable: false": {required}, "not_null: true": {required}, "isNullable: no": {required}, "optional: false": {required},
		"mandatory: true": {required}, "mode: REQUIRED": {required}, "null: false": {required}, "nullable: false, required: true": {required},
		"nullable: true": nil, "notNull: false": nil, "mode: NULLABLE": nil, "nullable: true, required: false": nil,
		"isUnique: true":     {plain("t.a.unique", rule.Duplicates{})},
		"primary_key: true":  {required, plain("t.primaryKey", rule.Duplicates{Columns: []rule.Path{{"a"}}})},
		"allowedValues: [x]": {listed},
		"min: 1":             {least},
		"max_length: 2":      {plain("t.a.maxLength", invalid(rule.Size{Of: rule.Characters, Op: "<=", Limit: "2"}))},
		"foreignKey: v.k":    {plain("t.a.foreignKey", rule.ForeignKey{Parent: rule.Ref{Object: "v", Columns: []rule.Path{{"k"}}}})},

		"nullable: false, required: false": {broken("t.a.nullable", "contradicts required: false")},
		"nullable: true, required: true":   {required, skipped("t.a.nullable", "no key")},
		"nullable: rarely":                 {skipped("t.a.nullable", "no key")},
		"nulable: false":                   {skipped("t.a.nulable", "no key")},
		"type: string, min: 1":             {typed, skipped("t.a.min", "no key")},
	}
	inBoth.run(t, inColumn)
	inBoth.run(t, "{dataContractSpecification: 1.1.0, id: c, models: {t: {fields: {a: {%s}}}}}")
	cases{
		"logicalTypeOptions: {enum: [x], minValue: 1}": {least, listed},
		"type: decimal, scale: 2":                      {typed, plain("t.a.scale", invalid(rule.Digits{Scale: "2"}))},
	}.run(t, inColumn)

	// An anchor's options must not gain what one of its users adds.
	cases{"": {least, plain("t.a.maximum", invalid(rule.Bound{Op: "<=", Limit: "2"})), plain("t.b.minimum", least.Rule)}}.run(t,
		head+"schema: [{name: t, columns: [{name: a, logicalTypeOptions: &o {minimum: 1}, max: 2}, {name: b, logicalTypeOptions: *o}]}]%s}")

	for written, advice := range map[string]string{
		"nullable: false": "the standard writes required: true", "max: 5": "maximum: 5 under logicalTypeOptions", "values: [x]": "enum: [{value:",
	} {
		if problems := parse(t, fmt.Sprintf(inColumn, written)).Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, advice) {
			t.Errorf("%s: %v, want %q", written, problems, advice)
		}
	}
}

func TestAServiceLevelWithNoElement(t *testing.T) {
	const at, day = "{name: at, logicalType: timestamp}", "{name: day, physicalType: DATE, partitioned: true}"
	for _, c := range []struct{ properties, others, level, id, on, reason string }{
		{at + ", {name: clock, logicalType: time}", "", "value: 1d", "latency", "at", ""},
		{at + ", " + day, "", "value: 1d", "latency", "day", ""},
		{at + ", {name: region, partitioned: true}", "", "value: 1d", "latency", "at", ""},
		{"{name: text, logicalType: string, logicalTypeOptions: {format: date-time}}", "", "value: 1d", "latency", "text", ""},
		{at, day, "value: 1d, element: t", "t.latency", "at", ""},
		{at, day, "value: 1d", "latency", "", "one of t.at, u.day"},
		{at + ", {name: born, logicalType: date}", "", "value: 1d", "latency", "", "one of t.at, t.born"},
		{at, "", "value: as needed", "latency", "", "not a limit"},
		{"", "", "value: 1d", "latency", "", "declares none"},
	} {
		terms := parse(t, fmt.Sprintf(head+"schema: [{name: t, properties: [%s]}, {name: u, properties: [%s]}], slaProperties: [{property: latency, %s}]}",
			c.properties, c.others, c.level)).Terms
		got := terms[len(terms)-1]
		unmeasured, _ := got.Rule.(rule.Unmeasurable)
		if got.CheckID != c.id || got.Property.Path() != c.on || !strings.Contains(unmeasured.Reason, c.reason) || (c.reason == "") != (unmeasured.Reason == "") {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAParentNeedNotBeDeclared(t *testing.T) {
	to := func(table string) []term {
		return []term{plain("t.a.foreignKey", rule.ForeignKey{Parent: rule.Ref{Object: table, Columns: []rule.Path{{"id"}}}})}
	}
	cases{
		"people.id": to("people"), "crm.people.id": to("crm.people"), "schema/people/properties/id": to("people"),
		"u.id": {broken("t.a.foreignKey", "names no property")}, "people": {broken("t.a.foreignKey", "names no property")},
	}.run(t, fmt.Sprintf(inColumn, "relationships: [{to: %s}]"))
}
