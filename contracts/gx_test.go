package contracts_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/internal/rule"
)

func TestGreatExpectations(t *testing.T) {
	const id, quantiles = "t.x", "column_quantile_values_to_be_between, column: a, quantile_ranges: {quantiles: "
	pair := func(op rule.Op, ignore rule.Ignored) rule.Rule {
		return rule.Pair{Left: rule.Path{"a"}, Right: rule.Path{"b"}, Op: op, Ignore: ignore}
	}
	cases{
		"table_row_count_to_be_between, kwargs: {minValue: 1, maxValue: null}":           {plain(id, rule.RowCount{}).must(">= 1")},
		"table_row_count_to_equal, value: 3":                                             {plain(id, rule.RowCount{}).must("= 3")},
		"table_column_count_to_equal, kwargs: {value: 3}":                                {plain(id, rule.ColumnCount{}).must("= 3")},
		"table_columns_to_match_ordered_list, kwargs: {column_list: [b, a]}":             {plain(id, rule.Columns{Required: []string{"b", "a"}, Exact: true, Ordered: true})},
		"table_columns_to_match_set, kwargs: {column_set: [a]}":                          {plain(id, rule.Columns{Required: []string{"a"}, Exact: true})},
		"table_columns_to_match_set, kwargs: {columnSet: [a], exactMatch: false}":        {plain(id, rule.Columns{Required: []string{"a"}})},
		"column_to_exist, kwargs: {column: z}":                                           {plain(id, rule.Columns{Required: []string{"z"}})},
		"column_values_to_not_be_null, kwargs: {column: a, mostly: 0.9}, meta: {}":       {plain(id, rule.Missing{}).mostly("0.9")},
		"column_values_to_be_null, kwargs: {column: a, row_condition: null}":             {plain(id, rule.Present{})},
		"column_values_to_be_unique, kwargs: {column: a}":                                {plain(id, rule.Duplicates{Count: rule.RepeatedRows})},
		"compound_columns_to_be_unique, kwargs: {column_list: [a, b]}":                   {plain(id, rule.Duplicates{Columns: pairOfAB, Count: rule.RepeatedRows})},
		"column_values_to_not_be_in_set, kwargs: {column: a, value_set: [010]}":          {plain(id, invalid(rule.NoneOf{Values: []string{"010"}}))},
		"column_values_to_not_match_regex, kwargs: {column: a, regex: ^x}":               {plain(id, invalid(rule.Pattern{Regex: "^x", Negate: true}))},
		"column_values_to_match_regex_list, kwargs: {column: a, regex_list: [x, y]}":     {plain(id, invalid(rule.Pattern{Regex: "(?:x)|(?:y)"}))},
		"column_value_lengths_to_equal, kwargs: {column: a, value: 2}":                   {plain(id, invalid(rule.Size{Of: rule.Characters, Op: "=", Limit: "2"}))},
		"column_mean_to_be_between, kwargs: {column: a, max_value: 2, strict_max: true}": {plain(id, rule.Aggregate{Func: rule.Avg}).must("< 2")},
		"column_values_to_be_between, kwargs: {column: a, min_value: 1, max_value: 2, strict_min: true}": {
			plain(id, invalid(rule.Bound{Op: ">", Limit: "1"}, rule.Bound{Op: "<=", Limit: "2"}))},
		"column_pair_values_A_to_be_greater_than_B, kwargs: {column_A: a, column_B: b, or_equal: true}":            {plain(id, pair(">=", rule.AllNull))},
		"column_pair_values_to_be_equal, kwargs: {columnA: a, columnB: b, ignore_row_if: either_value_is_missing}": {plain(id, pair("=", rule.AnyNull))},
		"column_values_to_be_of_type, kwargs: {column: a, type_: int64}, owner: x":                                 {plain(id, rule.TypeAmong{Types: []rule.NamedType{{Name: "int64", Family: "integer"}}})},
		"column_values_to_be_of_type, column: a, type_: 'NUMERIC(5, 2)'":                                           {plain(id, rule.TypeAmong{Types: []rule.NamedType{{Name: "NUMERIC(5, 2)"}}})},

		"column_median_to_be_between, column: a, min_value: 1":                     {plain(id, rule.Aggregate{Func: rule.Percentile, Share: "0.5"}).must(">= 1")},
		quantiles + "[.9], value_ranges: [[null, 2]]}":                             {plain(id, rule.Aggregate{Func: rule.Percentile, Share: "0.9", Discrete: true}).must("<= 2")},
		quantiles + "[0.5, 1], value_ranges: [[1, 2]]}":                            {broken(id, "as many value_ranges")},
		quantiles + "[50], value_ranges: [[1, 2]]}":                                {broken(id, "from 0 to 1")},
		quantiles + "[0.5], value_ranges: [[null, null]]}":                         {broken(id, "no limit")},
		quantiles + "[0.5], value_ranges: [[1, 2]]}, allow_relative_error: linear": {skipped(id, "linear")},

		"column_values_to_be_increasing, kwargs: {column: a}":                                     {skipped(id, "to_be_increasing")},
		"column_values_to_be_null, kwargs: {column: a, row_condition: b > a}":                     {skipped(id, "row_condition")},
		"compound_columns_to_be_unique, column_list: [a, b], ignore_row_if: sometimes":            {skipped(id, "sometimes")},
		"column_values_to_be_in_set, column: a, value_set: [x], parse_strings_as_datetimes: true": {skipped(id, "parse_strings_as_datetimes")},
		"table_row_count_to_equal_other_table, other_table_name: u, row_condition: a > 1":         {skipped(id, "row_condition")},
		"column_values_to_be_of_type, kwargs: {column: a}":                                        {broken(id, "names no type")},
		"column_values_to_be_null, kwargs: {column: a, mostly: 95}":                               {broken(id, "from 0 to 1")},
		"column_values_to_be_null, kwargs: {column: a, mostley: 0.9}":                             {broken(id, `did you mean "mostly"`)},
		"column_values_to_be_between, kwargs: {column: a}":                                        {broken(id, "min_value or max_value")},
		"column_values_to_be_in_set, kwargs: {column: a}":                                         {broken(id, "value_set is missing")},
		"column_values_to_be_unique":                                                              {broken(id, "about one property")},
	}.run(t, fmt.Sprintf(inObject, "quality: [{id: x, type: custom, engine: greatExpectations, implementation: {type: expect_%s}}]"))
}

func TestSuiteGivesATermToEachExpectation(t *testing.T) {
	contract := parse(t, fmt.Sprintf(inObject, `quality: [{type: custom, engine: great-expectations, implementation: '{"expectations": [
		{"expectation_type": "expect_column_to_exist", "kwargs": {"column": "z"}},
		{"expectation_type": "expect_column_values_to_be_null", "kwargs": {"column": "b"}, "severity": "warning"}]}'}]`))
	wantTerms(t, contract, plain("t.z.expect_column_to_exist", rule.Columns{Required: []string{"z"}}), plain("t.b.expect_column_values_to_be_null", rule.Present{}))
	if exists, null := contract.Terms[3], contract.Terms[4]; exists.Property != nil || null.Property.Name != "b" || null.Severity != "warning" {
		t.Errorf("got %+v and %+v", exists, null)
	}
}

func TestRowConditions(t *testing.T) {
	test := func(column string, meets ...rule.Constraint) rule.Filter {
		return rule.Filter{Column: rule.Path{column}, Meets: meets}
	}
	not := func(f rule.Filter) rule.Filter { return rule.Filter{Parts: []rule.Filter{f}, Negate: true} }
	isX, above := test("a", rule.OneOf{Values: []string{"x y"}}), test("b", rule.Bound{Op: ">", Limit: "-1.5"})
	isNull := rule.Filter{Column: rule.Path{"b"}, Negate: true}
	for _, c := range []struct {
		parser, condition string
		want              *rule.Filter
	}{
		{"great_expectations", `'col("A") == "x y"'`, &isX},
		{"great_expectations", `'col("b").notNull()'`, new(test("b"))},
		{"great_expectations", `'col("b") >= date("2026-01-01")'`, new(test("b", rule.Bound{Op: ">=", Limit: "2026-01-01"}))},
		{"great_expectations", `'col("a") != "x y"'`, new(test("a", rule.NoneOf{Values: []string{"x y"}}))},
		{"pandas", `'a != "x y"'`, new(not(isX))},
		{"pandas", `'a in ["x y"] & b>-1.5 | ~(b.isna())'`, &rule.Filter{Any: true, Parts: []rule.Filter{{Parts: []rule.Filter{isX, above}}, not(isNull)}}},
		{"spark", `"a = 'x y' AND b IS NULL"`, &rule.Filter{Parts: []rule.Filter{isX, isNull}}},
		{"null", `{type: or, conditions: [{type: comparison, column: {name: b}, operator: '>', parameter: -1.5}, {type: nullity, column: {name: b}, is_null: true}]}`,
			&rule.Filter{Any: true, Parts: []rule.Filter{above, isNull}}},
		{"spark", `NOT b > 1`, nil},
		{"spark", `"a = 'it''s'"`, nil},
		{"pandas", `1 < b < 5`, nil},
		{"pandas", `b > 1 + 2`, nil},
		{"pandas", `'a.str.contains("x")'`, nil},
		{"pandas", `'a > "m"'`, nil},
		{"pandas", `'a >= "2"'`, nil},
		{"pandas", `'a in []'`, nil},
		{"pandas", `'(b > 1'`, nil},
		{"null", `{type: and, conditions: []}`, nil},
		{"null", `{type: comparison, column: {name: b}, operator: '==', parameter: null}`, nil},
	} {
		terms := parse(t, fmt.Sprintf(inObject, "quality: [{type: custom, engine: gx, implementation: {type: expect_column_values_to_be_null, "+
			"column: a, condition_parser: "+c.parser+", row_condition: "+c.condition+"}}]")).Terms
		_, isSkipped := terms[3].Rule.(rule.Unmeasurable)
		if d := cmp.Diff(c.want, terms[3].Expect.When); d != "" || isSkipped != (c.want == nil) {
			t.Errorf("%s: %+v\n%s", c.condition, terms[3].Rule, d)
		}
	}
}
