package contracts

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

func (r *reader) readQuality(s scope, list *doc.Node) {
	for _, n := range list.Each() {
		r.liftRuleSettings(n)
		checks, handled := r.readRule(s, n)
		details := termDetails(n)
		for _, c := range checks {
			applyOtherKeys(&c, n.Pairs(), append(handled, "type", "unit")...)
			if id := n.Word("id"); id != "" && len(checks) == 1 {
				c.ID = id
			} else if id != "" && c.ID == "" {
				c.ID = id + "." + strings.TrimPrefix(c.Column+"."+c.Kind, ".")
			}
			if len(checks) == 1 && c.Table == "" {
				c.Place = n.Place
			}
			d := r.addCheck(s, c)
			if check.TypeOf(n) == "library" {
				d.under = s // Its id says where it is written, whichever property it names.
			}
			d.Description = cmp.Or(c.Description, n.Word("description"), n.Word("name"))
			d.Dimension, d.Severity, d.Schedule = n.Word("dimension"), cmp.Or(n.Word("severity"), c.Severity), n.Word("schedule")
			d.Tags, _ = n.Get("tags").Texts()
			d.Details = details
		}
	}
}

// labelKeys say what a query or another engine's rule is about, and cannot change what it does.
var labelKeys = []string{"metric", "rule", "column", "property", "field"}

// readRule also lists the rule's keys that it handled.
func (r *reader) readRule(s scope, n *doc.Node) (checks []check.Check, handled []string) {
	operators := slices.Concat(check.Operators(n), check.OperatorNames)
	switch kind := check.TypeOf(n); {
	case !n.Is(doc.Mapping):
		return []check.Check{{Kind: "quality", Rule: check.Broken("a quality rule must be a mapping, such as {metric: nullValues, mustBe: 0}")}}, nil
	case kind == "library":
		c, arguments := r.library(s, n)
		return []check.Check{r.withThresholds(n, c)}, slices.Concat(operators, arguments, []string{"metric", "rule", "arguments", "engine"})
	case kind == "sql":
		return []check.Check{r.withThresholds(n, query(n))}, slices.Concat(operators, labelKeys, []string{"query", "engine"})
	case kind == "custom":
		checks, handled = r.custom(s, n), slices.Concat(labelKeys, []string{"engine", "implementation"})
		if len(checks) == 1 && repeatsThreshold(n, checks[0]) {
			handled = append(handled, operators...)
		}
		return checks, handled
	}
	text := check.Check{Kind: "text", Identity: n.Word("name"), Rule: check.Unmeasurable("a rule in words cannot be measured")}
	if written := n.Word("type"); written != "" && !strings.EqualFold(written, "text") {
		text.Kind, text.Rule = written, check.Broken("the rule type %q is unknown; use library, sql, custom or text", written)
	} else if written == "" && len(check.Operators(n)) > 0 {
		text.Kind, text.Rule = "quality", check.Broken("this rule has an operator, and no metric or query")
	}
	return []check.Check{text}, nil
}

// repeatsThreshold reports whether the operators beside an implementation only repeat its own.
func repeatsThreshold(n *doc.Node, c check.Check) bool {
	own := c.Expect.Must
	if len(own)+len(c.Expect.Warn) == 0 && c.Expect.Mostly == "" {
		own = []rule.Threshold{check.Compare(rule.Equal, "0")}
	}
	beside, err := check.Thresholds(n, isInclusive(n))
	return err == nil && reflect.DeepEqual(beside, own)
}

func query(n *doc.Node) check.Check {
	c := check.Check{Kind: "sql", Identity: n.Get("query").Canonical(), Rule: rule.Query{SQL: n.Word("query")}}
	if n.Word("query") == "" {
		c.Rule = check.Broken("a SQL rule needs a query")
	}
	return c
}

// isInclusive reports whether a rule's ranges include their bounds.
func isInclusive(n *doc.Node) bool {
	return (&doc.Node{Kind: doc.Mapping, Entries: ownSettings(n)}).Get("inclusive").True()
}

// withThresholds gives a library or SQL rule its operators and unit.
func (r *reader) withThresholds(n *doc.Node, c check.Check) check.Check {
	inclusive := isInclusive(n)
	must, err := check.Thresholds(n, inclusive)
	percent, unitErr := check.IsPercent(n.Word("unit"))
	c.Expect = rule.Expect{Must: must, Percent: percent}
	c.Identity += strings.Join(check.Operators(n), ",")
	if percent {
		c.Identity += "%"
	}
	switch err = cmp.Or(err, unitErr); {
	case !check.IsMeasured(c.Rule):
	case err != nil:
		c.Rule = check.Broken("%v", err)
	case len(must) == 0 && c.Kind != "validValues":
		c.Rule = check.Broken("this rule needs an operator, such as mustBe or mustBeLessThan")
	case c.Kind != "sql" && !check.CountsRows(n.Word("unit")):
		c.Rule = check.Unmeasurable("the unit %q is not supported; use rows or percent", n.Word("unit"))
	case c.Kind == "sql" && percent && strings.Contains(n.Word("query"), "100"):
		r.report.Warn(n.Get("unit").Place, "unit: percent divides the query's value by the table's rows; leave it out if the query gives a percentage")
	case c.Kind != "sql" && c.Kind != "rowCount" && !inclusive:
		r.warnZeroBound(n)
	}
	return c
}

func (r *reader) warnZeroBound(n *doc.Node) {
	if between, ok := n.Entry("mustBeBetween"); ok {
		if low, known := between.Value.Items[0].Number(); known && low == 0 {
			r.report.Warn(between.Place, "mustBeBetween excludes its bounds, so data with no bad rows fails; use mustBeLessThan")
		}
	}
}
