package dbt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/rule"
)

// The tests of dbt_expectations have the names of Great Expectations' rules, but other arguments and counts.
func init() {
	for name, build := range map[string]builder{
		"column_values_to_not_be_null":  notNull,
		"column_values_to_be_null":      func(*testReader) rule.Rule { return rule.Present{} },
		"column_values_to_be_unique":    unique,
		"column_values_to_be_between":   func(t *testReader) rule.Rule { return t.eachWithin(!t.Flag("strictly", false)) },
		"compound_columns_to_be_unique": compoundUnique,

		"column_values_to_be_in_set": func(t *testReader) rule.Rule {
			return rule.Invalid{Constraints: []rule.Constraint{rule.OneOf{Values: t.valueSet()}}, NullOffends: true}
		},
		"column_distinct_values_to_be_in_set": func(t *testReader) rule.Rule {
			return rule.Invalid{Constraints: []rule.Constraint{rule.OneOf{Values: t.valueSet()}}, NullOffends: true, Distinct: true}
		},
		"column_values_to_not_be_in_set":        func(t *testReader) rule.Rule { return each(rule.NoneOf{Values: t.valueSet()}) },
		"column_distinct_values_to_contain_set": func(t *testReader) rule.Rule { return rule.Lacks{Values: t.valueSet()} },

		"column_value_lengths_to_be_between": func(t *testReader) rule.Rule { return t.lengths(t.numericBounds()...) },
		"column_value_lengths_to_equal":      func(t *testReader) rule.Rule { return t.lengths(t.compared(rule.Equal)) },

		"column_values_to_match_regex":            func(t *testReader) rule.Rule { return t.regex(false) },
		"column_values_to_not_match_regex":        func(t *testReader) rule.Rule { return t.regex(true) },
		"column_values_to_match_like_pattern":     func(t *testReader) rule.Rule { return t.like("LIKE") },
		"column_values_to_not_match_like_pattern": func(t *testReader) rule.Rule { return t.like("NOT LIKE") },

		"column_pair_values_to_be_equal": func(t *testReader) rule.Rule { return t.pair(rule.Equal) },
		"column_pair_values_A_to_be_greater_than_B": func(t *testReader) rule.Rule {
			return t.pair(check.Above(t.Flag("or_equal", false)))
		},

		"column_min_to_be_between":                         within(rule.Aggregate{Func: rule.Min}),
		"column_max_to_be_between":                         within(rule.Aggregate{Func: rule.Max}),
		"column_mean_to_be_between":                        within(rule.Aggregate{Func: rule.Avg}),
		"column_sum_to_be_between":                         within(rule.Aggregate{Func: rule.Sum}),
		"column_stdev_to_be_between":                       within(rule.Aggregate{Func: rule.Stddev}),
		"column_unique_value_count_to_be_between":          within(rule.Aggregate{Func: rule.Distinct}),
		"column_proportion_of_unique_values_to_be_between": distinctShare,
		"column_distinct_count_to_equal":                   against(rule.Aggregate{Func: rule.Distinct}, rule.Equal),
		"column_distinct_count_to_be_greater_than":         against(rule.Aggregate{Func: rule.Distinct}, rule.Greater),
		"column_distinct_count_to_be_less_than":            against(rule.Aggregate{Func: rule.Distinct}, rule.Less),
		"table_row_count_to_be_between":                    within(rule.RowCount{}),
		"table_row_count_to_equal":                         against(rule.RowCount{}, rule.Equal),
		"table_row_count_to_equal_other_table": func(t *testReader) rule.Rule {
			return t.judged(rule.RowCountGap{Other: rule.Ref{Object: t.table("compare_model")}}, rule.Comparison{Op: rule.Equal, Limit: "0"})
		},
		"row_values_to_have_recent_data": func(t *testReader) rule.Rule {
			return t.age("", []rule.Comparison{t.maxAge(t.Get("interval"), strings.ToLower(t.Text("datepart")))}, nil)
		},

		// The compiled SQL of these holds the columns as they were when dbt ran.
		"column_to_exist":                  columnExists,
		"column_values_to_be_of_type":      func(t *testReader) rule.Rule { return t.types(t.NeedText("column_type")) },
		"column_values_to_be_in_type_list": func(t *testReader) rule.Rule { return t.types(t.NeedList("column_type_list")...) },
		"table_columns_to_contain_set":     func(t *testReader) rule.Rule { return rule.Columns{Required: t.columnList()} },
		"table_columns_to_not_contain_set": func(t *testReader) rule.Rule { return rule.Columns{Forbidden: t.columnList()} },
		"table_columns_to_match_set":       func(t *testReader) rule.Rule { return rule.Columns{Required: t.columnList(), Exact: true} },
		"table_columns_to_match_ordered_list": func(t *testReader) rule.Rule {
			return rule.Columns{Required: t.columnList(), Exact: true, Ordered: true}
		},
		"table_column_count_to_be_between": within(rule.ColumnCount{}),
		"table_column_count_to_equal":      against(rule.ColumnCount{}, rule.Equal),
	} {
		builders["dbt_expectations.expect_"+name] = func(t *testReader) rule.Rule {
			t.ungrouped("group_by")
			t.Narrow(t.Text("row_condition"))
			return build(t)
		}
	}
}

func each(constraints ...rule.Constraint) rule.Rule { return rule.Invalid{Constraints: constraints} }

func (t *testReader) valueSet() []string { return t.values("value_set", "quote_values") }

func (t *testReader) compared(op rule.Op) rule.Comparison {
	return rule.Comparison{Op: op, Limit: t.NeedText("value")}
}

func (t *testReader) numericBounds() []rule.Comparison {
	bounds, numbers := t.bounds(!t.Flag("strictly", false))
	if !numbers {
		t.unsupported("SQL as a limit")
	}
	return bounds
}

func within(measure rule.Rule) builder {
	return func(t *testReader) rule.Rule { return t.judged(measure, t.numericBounds()...) }
}

// distinctShare is 1 where there are no values.
func distinctShare(t *testReader) rule.Rule {
	bounds := t.numericBounds()
	measure := t.judged(rule.Aggregate{Func: rule.DistinctShare}, bounds...)
	t.Expect.NullHolds = !slices.ContainsFunc(bounds, func(bound rule.Comparison) bool {
		limit, _ := strconv.ParseFloat(bound.Limit, 64)
		return !bound.Op.Holds(cmp.Compare(1, limit))
	})
	return measure
}

func against(measure rule.Rule, op rule.Op) builder {
	return func(t *testReader) rule.Rule { return t.judged(measure, t.compared(op)) }
}

func (t *testReader) lengths(bounds ...rule.Comparison) rule.Rule {
	var sizes []rule.Constraint
	for _, bound := range bounds {
		sizes = append(sizes, rule.Size{Of: rule.Characters, Op: bound.Op, Limit: bound.Limit})
	}
	return each(sizes...)
}

func (t *testReader) regex(negate bool) rule.Rule {
	if t.Text("flags") != "" {
		t.unsupported("flags")
	}
	regex := check.POSIXClasses.Replace(t.NeedText("regex"))
	if !t.Flag("is_raw", false) {
		regex = strings.ReplaceAll(regex, "''", "'")
	}
	return each(rule.Pattern{Regex: regex, Negate: negate})
}

// like takes the pattern as dbt does, as the inside of a SQL string.
func (t *testReader) like(operator string) rule.Rule {
	return rule.Condition{SQL: t.subject() + " " + operator + " '" + t.NeedText("like_pattern") + "'"}
}

func (t *testReader) pair(op rule.Op) rule.Rule {
	return rule.Condition{SQL: t.NeedText("column_A") + " " + string(op) + " " + t.NeedText("column_B")}
}

func compoundUnique(t *testReader) rule.Rule {
	key := rule.Duplicates{Columns: t.columns("column_list", "quote_columns"), Count: rule.RepeatedValues}
	switch ignored := t.Text("ignore_row_if"); ignored {
	case "any_value_is_missing":
		key.Ignore = rule.AnyNull
	case "", "all_values_are_missing":
	default:
		t.unsupported("ignore_row_if: " + ignored)
	}
	return key
}

// columnList ignores transform, since names match in any case.
func (t *testReader) columnList() []string {
	t.Get("transform")
	return t.NeedList("column_list")
}

func columnExists(t *testReader) rule.Rule {
	t.Get("transform")
	if t.column == "" {
		return check.Broken("%s needs the name of a column as column_name", t.Kind)
	}
	columns := rule.Columns{Required: []string{t.column}}
	if index, set := t.Get("column_index").Number(); set && index > 0 { // dbt counts from 1.
		columns.Indexes = []rule.ColumnIndex{{Column: t.column, Index: int(index) - 1}}
	}
	return columns
}

func (t *testReader) types(names ...string) rule.Rule {
	var among rule.TypeAmong
	for _, name := range names {
		among.Types = append(among.Types, rule.NamedType{Name: name})
	}
	return among
}
