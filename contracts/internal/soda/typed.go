package soda

import (
	"cmp"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// shorthands are the types that bring their own threshold: a metric, compared with 0.
var shorthands = map[string]struct {
	metric string
	op     rule.Op
}{
	"rows_exist":          {"row_count", rule.Greater},
	"no_missing_values":   {"missing_count", rule.Equal},
	"no_invalid_values":   {"invalid_count", rule.Equal},
	"no_duplicate_values": {"duplicate_count", rule.Equal},
}

// readTyped reads a check such as {type: duplicate_percent, columns: [a], must_be_less_than: 1}.
func (t table) readTyped(n *doc.Node) check.Check {
	columns, flat := n.Get("columns", "column").Texts()
	for i, column := range columns {
		if isExpression(column) {
			columns[i] = `"` + column + `"`
		}
	}
	r := t.start(n.Place, cmp.Or(n.Word("type"), "custom"), columns, n.Entries)
	if r.Get("type", "columns", "column"); !flat {
		r.Fail(check.Broken("columns must be a list of names"))
	}
	r.Expect.Must = r.Thresholds(true)
	shorthand, isShort := shorthands[r.Kind]
	if isShort {
		r.Expect.Must = append(r.Expect.Must, check.Compare(shorthand.op, "0"))
	}
	measure := r.typed(cmp.Or(shorthand.metric, r.Kind))
	if len(r.Expect.Must) == 0 && r.Kind != "failed_rows" {
		r.Fail(check.Broken("%s needs a threshold, such as must_be_less_than", r.Kind))
	}
	return r.finish(measure)
}

func (r *checkReader) typed(metric string) rule.Rule {
	if unit, isAge := strings.CutPrefix(metric, "freshness_in_"); isAge {
		for _, threshold := range r.Expect.Must {
			for i, bound := range threshold.All {
				threshold.All[i].Limit = r.seconds(rule.Period{Value: bound.Limit, Unit: unit})
			}
		}
		return r.freshness()
	}
	switch metric {
	case "metric_expression":
		r.Kind = cmp.Or(r.Text("metric"), r.Kind)
		return rule.Expression{SQL: r.NeedText("expression_sql")}
	case "metric_query":
		r.Kind = cmp.Or(r.Text("metric"), r.Kind)
		return rule.Query{SQL: r.NeedText("query_sql")}
	case "failed_rows":
		return r.failedRows()
	case "freshness":
		return check.Broken("freshness needs a unit: use freshness_in_days, freshness_in_hours or freshness_in_minutes")
	case "invalid_count", "invalid_percent":
		if data := r.Get("valid_values_reference_data"); data != nil {
			r.column()
			r.Expect.Percent = metric == "invalid_percent"
			o := check.NewOptions(data.Pairs())
			return o.Verify(rule.ForeignKey{Parent: rule.Ref{Object: o.NeedText("dataset"), Columns: []rule.Path{{o.NeedText("column")}}}})
		}
	}
	return r.builtIn(metric)
}
