package dbt

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/labels"
	"github.com/assay/assay/internal/rule"
)

// Source freshness and foreign keys are not tests in dbt, but their rules are written as tests with these names.
const sourceFreshness, foreignKey = "freshness", "foreign_key"

func init() {
	register(map[string]builder{
		"not_null": notNull,
		"unique":   unique,
		"accepted_values": func(t *testReader) rule.Rule {
			return rule.Invalid{Constraints: []rule.Constraint{rule.OneOf{Values: t.values("values", "quote")}}, Distinct: true}
		},
		"relationships": relationships,
		sourceFreshness: freshness,
		foreignKey: func(t *testReader) rule.Rule {
			return rule.ForeignKey{Columns: t.columns("columns", "quote_columns"), Parent: rule.Ref{Object: t.table("to"), Columns: t.columns("to_columns", "quote_columns")}}
		},
	})
}

func notNull(t *testReader) rule.Rule {
	// To dbt the member of a NULL struct is NULL too.
	if t.expression != "" || strings.Contains(t.column, ".") {
		return rule.Condition{SQL: "(" + t.subject() + ") IS NOT NULL"}
	}
	return rule.Missing{}
}

func unique(t *testReader) rule.Rule {
	if t.expression == "" {
		return rule.Duplicates{Count: rule.RepeatedValues}
	}
	t.Narrow("(" + t.expression + ") IS NOT NULL")
	query := fmt.Sprintf("SELECT %s AS unique_field, count(*) AS n_records FROM {object} WHERE %s GROUP BY 1 HAVING count(*) > 1", t.expression, t.Where)
	t.Where = ""
	return rule.Query{SQL: query, CountRows: true}
}

func relationships(t *testReader) rule.Rule {
	field := columnName(t.NeedText("field"))
	if field == "" {
		t.unsupported("an expression as field")
	}
	return rule.ForeignKey{Parent: rule.Ref{Object: t.table("to"), Columns: []rule.Path{{field}}}}
}

var periods = map[string]time.Duration{
	"second": time.Second, "minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour, "week": 7 * 24 * time.Hour,
}

// maxAge is the limit of a count of periods, in seconds.
func (t *testReader) maxAge(count *doc.Node, period string) rule.Comparison {
	n, isNumber := count.Number()
	if !isNumber || periods[period] == 0 {
		t.unsupported(fmt.Sprintf("a limit of %s %s", count, period))
	}
	return rule.Comparison{Op: rule.LessOrEqual, Limit: strconv.FormatFloat(n*periods[period].Seconds(), 'f', -1, 64)}
}

// age measures the newest value of a column or an expression. A date counts as its start, as in dbt.
func (t *testReader) age(field string, fail, warn []rule.Comparison) rule.Rule {
	t.ownLimits = true
	for _, limit := range fail {
		t.Expect.Must = append(t.Expect.Must, check.Compare(limit.Op, limit.Limit))
	}
	for _, limit := range warn {
		t.Expect.Warn = append(t.Expect.Warn, check.Compare(limit.Op, limit.Limit))
	}
	t.about(field)
	return rule.Freshness{SQL: t.expression, DateIsMidnight: true}
}

func freshness(t *testReader) rule.Rule {
	after := func(key string) []rule.Comparison {
		if limit := t.Get(key); limit != nil {
			return []rule.Comparison{t.maxAge(limit.Get("count"), limit.Word("period"))}
		}
		return nil
	}
	field, fail, warn := t.Text("loaded_at_field"), after("error_after"), after("warn_after")
	if query := t.Text("loaded_at_query"); query != "" {
		field = "(" + strings.TrimRight(query, "; \n") + "\n)"
	}
	switch {
	case labels.IsTemplate(field + t.Where):
		return check.Unmeasurable("freshness with a template in its SQL can be measured only by dbt")
	case fail == nil && warn == nil:
		return check.Broken("freshness needs warn_after or error_after")
	case field == "":
		return check.Unmeasurable("freshness needs a loaded_at_field; the warehouse's own time of the last change is not read")
	}
	return t.age(field, fail, warn)
}
