package dbt

import (
	"cmp"
	"strings"

	"github.com/assay/assay/internal/rule"
)

const (
	expressionIsTrue  = "dbt_utils.expression_is_true"
	uniqueCombination = "dbt_utils.unique_combination_of_columns"
	equalRowCount     = "dbt_utils.equal_rowcount"
)

func init() {
	register(map[string]builder{
		"dbt_utils.accepted_range": func(t *testReader) rule.Rule { return t.eachWithin(t.Flag("inclusive", true)) },
		"dbt_utils.not_accepted_values": func(t *testReader) rule.Rule {
			return rule.Invalid{Constraints: []rule.Constraint{rule.NoneOf{Values: t.values("values", "quote")}}, Distinct: true}
		},
		"dbt_utils.not_empty_string": func(t *testReader) rule.Rule {
			if t.Flag("trim_whitespace", true) {
				return rule.Condition{SQL: "trim(" + t.subject() + ") <> ''"}
			}
			return rule.Condition{SQL: t.subject() + " <> ''"}
		},
		expressionIsTrue: func(t *testReader) rule.Rule {
			t.Narrow(t.Text("condition"))
			if t.column+t.expression != "" {
				return rule.Condition{SQL: t.subject() + " " + t.NeedText("expression")}
			}
			return rule.Condition{SQL: t.NeedText("expression")}
		},
		uniqueCombination: func(t *testReader) rule.Rule {
			return rule.Duplicates{Columns: t.columns("combination_of_columns", "quote_columns"), Count: rule.RepeatedValues, Ignore: rule.NoRow}
		},
		"dbt_utils.relationships_where": func(t *testReader) rule.Rule {
			if condition := t.Text("to_condition"); condition != "" && strings.ReplaceAll(condition, " ", "") != "1=1" {
				t.unsupported("to_condition")
			}
			t.Narrow(t.Text("from_condition"))
			return relationships(t)
		},

		"dbt_utils.at_least_one": overTable(func(t *testReader) rule.Rule {
			return t.judged(rule.Aggregate{Func: rule.Count}, rule.Comparison{Op: rule.Greater, Limit: "0"})
		}),
		"dbt_utils.not_constant": overTable(func(t *testReader) rule.Rule {
			return t.judged(rule.Aggregate{Func: rule.Distinct}, rule.Comparison{Op: rule.NotEqual, Limit: "1"})
		}),
		"dbt_utils.not_null_proportion": overTable(func(t *testReader) rule.Rule {
			return t.judged(rule.Aggregate{Func: rule.PresentShare},
				rule.Comparison{Op: rule.GreaterOrEqual, Limit: t.NeedText("at_least")},
				rule.Comparison{Op: rule.LessOrEqual, Limit: cmp.Or(t.Text("at_most"), "1")})
		}),
		equalRowCount: overTable(func(t *testReader) rule.Rule {
			return rule.RowCountGap{Other: rule.Ref{Object: t.table("compare_model")}}
		}),
		"dbt_utils.recency": overTable(func(t *testReader) rule.Rule {
			if t.Flag("ignore_time_component", false) {
				t.unsupported("ignore_time_component")
			}
			return t.age(t.NeedText("field"), []rule.Comparison{t.maxAge(t.Get("interval"), strings.ToLower(t.Text("datepart")))}, nil)
		}),
	})
}

// overTable is for a test that group_by_columns can split.
func overTable(build builder) builder {
	return func(t *testReader) rule.Rule {
		t.ungrouped("group_by_columns")
		return build(t)
	}
}
