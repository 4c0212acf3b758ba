package gx

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/rule"
)

type builder func(*expectationReader) rule.Rule

var expectations = map[string]builder{
	"expect_table_row_count_to_be_between":    between(rule.RowCount{}),
	"expect_table_row_count_to_equal":         equals(rule.RowCount{}),
	"expect_table_column_count_to_be_between": between(rule.ColumnCount{}),
	"expect_table_column_count_to_equal":      equals(rule.ColumnCount{}),
	"expect_table_columns_to_match_ordered_list": func(e *expectationReader) rule.Rule {
		return rule.Columns{Required: e.NeedList("column_list"), Exact: true, Ordered: true}
	},
	"expect_table_columns_to_match_set": func(e *expectationReader) rule.Rule {
		return rule.Columns{Required: e.NeedList("column_set"), Exact: e.Flag("exact_match", true)}
	},
	"expect_table_row_count_to_equal_other_table": func(e *expectationReader) rule.Rule {
		return rule.RowCountGap{Other: rule.Ref{Object: e.NeedText("other_table_name")}}
	},
	"expect_column_to_exist":                  columnExists,
	"expect_column_values_to_be_of_type":      func(e *expectationReader) rule.Rule { return e.typeAmong(e.typeArgument) },
	"expect_column_values_to_be_in_type_list": func(e *expectationReader) rule.Rule { return e.typeAmong(e.NeedList("type_list")...) },

	"expect_column_values_to_not_be_null": func(e *expectationReader) rule.Rule { return e.mostly(rule.Missing{}) },
	"expect_column_values_to_be_null":     func(e *expectationReader) rule.Rule { return e.mostly(rule.Present{}) },
	"expect_column_values_to_be_unique":   func(e *expectationReader) rule.Rule { return e.mostly(rule.Duplicates{Count: rule.RepeatedRows}) },
	"expect_compound_columns_to_be_unique": func(e *expectationReader) rule.Rule {
		columns := rule.Paths(e.NeedList("column_list"))
		return e.mostly(rule.Duplicates{Columns: columns, Count: rule.RepeatedRows, Ignore: e.ignored()})
	},

	"expect_column_values_to_be_in_set":     func(e *expectationReader) rule.Rule { return e.values(rule.OneOf{Values: e.NeedList("value_set")}) },
	"expect_column_values_to_not_be_in_set": func(e *expectationReader) rule.Rule { return e.values(rule.NoneOf{Values: e.NeedList("value_set")}) },
	"expect_column_values_to_be_between":    eachBetween(func(b rule.Comparison) rule.Constraint { return rule.Bound(b) }),
	"expect_column_value_lengths_to_be_between": eachBetween(func(b rule.Comparison) rule.Constraint {
		return rule.Size{Of: rule.Characters, Op: b.Op, Limit: b.Limit}
	}),
	"expect_column_value_lengths_to_equal": func(e *expectationReader) rule.Rule {
		return e.values(rule.Size{Of: rule.Characters, Op: rule.Equal, Limit: e.NeedText("value")})
	},

	"expect_column_values_to_match_regex": func(e *expectationReader) rule.Rule { return e.values(rule.Pattern{Regex: e.NeedText("regex")}) },
	"expect_column_values_to_not_match_regex": func(e *expectationReader) rule.Rule {
		return e.values(rule.Pattern{Regex: e.NeedText("regex"), Negate: true})
	},
	"expect_column_values_to_match_regex_list":     func(e *expectationReader) rule.Rule { return e.matches(e.nonEmptyList("regex_list")) },
	"expect_column_values_to_not_match_regex_list": func(e *expectationReader) rule.Rule { return e.values(patterns(e.nonEmptyList("regex_list"), true)...) },
	"expect_column_values_to_match_like_pattern": func(e *expectationReader) rule.Rule {
		return e.values(patterns(like(e.NeedText("like_pattern")), false)...)
	},
	"expect_column_values_to_not_match_like_pattern": func(e *expectationReader) rule.Rule {
		return e.values(patterns(like(e.NeedText("like_pattern")), true)...)
	},
	"expect_column_values_to_match_like_pattern_list": func(e *expectationReader) rule.Rule { return e.matches(like(e.nonEmptyList("like_pattern_list")...)) },
	"expect_column_values_to_not_match_like_pattern_list": func(e *expectationReader) rule.Rule {
		return e.values(patterns(like(e.nonEmptyList("like_pattern_list")...), true)...)
	},
	"expect_column_values_to_match_strftime_format": func(e *expectationReader) rule.Rule {
		return e.values(rule.Format{Name: e.NeedText("strftime_format")})
	},

	"expect_column_distinct_values_to_be_in_set": func(e *expectationReader) rule.Rule {
		return rule.Invalid{Constraints: []rule.Constraint{rule.OneOf{Values: e.NeedList("value_set")}}}
	},
	"expect_column_distinct_values_to_contain_set": func(e *expectationReader) rule.Rule { return rule.Lacks{Values: e.NeedList("value_set")} },
	"expect_column_distinct_values_to_equal_set":   func(e *expectationReader) rule.Rule { return rule.Lacks{Values: e.NeedList("value_set"), Exact: true} },

	"expect_column_pair_values_to_be_equal": func(e *expectationReader) rule.Rule { return pair(e, rule.Equal) },
	"expect_column_pair_values_a_to_be_greater_than_b": func(e *expectationReader) rule.Rule {
		return pair(e, check.Above(e.Flag("or_equal", false)))
	},

	"expect_column_min_to_be_between":                between(rule.Aggregate{Func: rule.Min}),
	"expect_column_max_to_be_between":                between(rule.Aggregate{Func: rule.Max}),
	"expect_column_mean_to_be_between":               between(rule.Aggregate{Func: rule.Avg}),
	"expect_column_sum_to_be_between":                between(rule.Aggregate{Func: rule.Sum}),
	"expect_column_stdev_to_be_between":              between(rule.Aggregate{Func: rule.Stddev}),
	"expect_column_median_to_be_between":             median,
	"expect_column_quantile_values_to_be_between":    quantileRanges,
	"expect_column_unique_value_count_to_be_between": between(rule.Aggregate{Func: rule.Distinct}),

	"expect_column_proportion_of_unique_values_to_be_between":   between(rule.Aggregate{Func: rule.DistinctShare}),
	"expect_column_proportion_of_non_null_values_to_be_between": between(rule.Aggregate{Func: rule.PresentShare}),

	"unexpected_rows_expectation": func(e *expectationReader) rule.Rule {
		return rule.Query{SQL: strings.ReplaceAll(e.NeedText("unexpected_rows_query"), "{batch}", "{object}"), CountRows: true}
	},
}

func between(measure rule.Rule) builder {
	return func(e *expectationReader) rule.Rule {
		e.Expect.Must = []rule.Threshold{{All: e.bounds()}}
		return measure
	}
}

func equals(measure rule.Rule) builder {
	return func(e *expectationReader) rule.Rule {
		e.Expect.Must = []rule.Threshold{check.Compare(rule.Equal, e.NeedText("value"))}
		return measure
	}
}

func eachBetween(constrain func(rule.Comparison) rule.Constraint) builder {
	return func(e *expectationReader) rule.Rule {
		var constraints []rule.Constraint
		for _, bound := range e.bounds() {
			constraints = append(constraints, constrain(bound))
		}
		return e.values(constraints...)
	}
}

func columnExists(e *expectationReader) rule.Rule {
	if e.Column == "" {
		return rule.Exists{}
	}
	columns := rule.Columns{Required: []string{e.Column}}
	if written := e.Text("column_index"); written != "" {
		index, err := strconv.Atoi(written)
		if err != nil || index < 0 {
			return check.Broken("column_index must be a whole number, counted from 0")
		}
		columns.Indexes = []rule.ColumnIndex{{Column: e.Column, Index: index}}
	}
	return columns
}

func (e *expectationReader) nonEmptyList(name string) []string {
	list := e.NeedList(name)
	if len(list) == 0 {
		e.Fail(check.Broken("%s is empty", name))
	}
	return list
}

var wildcards = strings.NewReplacer("%", `[\s\S]*`, "_", `[\s\S]`)

// like turns the patterns of SQL's LIKE into regular expressions.
func like(patterns ...string) (regexes []string) {
	for _, pattern := range patterns {
		regexes = append(regexes, "^"+wildcards.Replace(regexp.QuoteMeta(pattern))+"$")
	}
	return regexes
}

func patterns(list []string, negate bool) []rule.Constraint {
	var constraints []rule.Constraint
	for _, regex := range list {
		constraints = append(constraints, rule.Pattern{Regex: regex, Negate: negate})
	}
	return constraints
}

func (e *expectationReader) matches(list []string) rule.Rule {
	switch e.Text("match_on") {
	case "all":
		return e.values(patterns(list, false)...)
	case "any", "":
		return e.values(rule.Pattern{Regex: "(?:" + strings.Join(list, ")|(?:") + ")"})
	}
	return check.Broken("match_on must be any or all")
}

func pair(e *expectationReader, op rule.Op) rule.Rule {
	left, right := rule.Path{e.NeedText("column_A")}, rule.Path{e.NeedText("column_B")}
	return e.mostly(rule.Pair{Left: left, Right: right, Op: op, Ignore: e.ignored()})
}
