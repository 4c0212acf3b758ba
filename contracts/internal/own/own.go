// Package own reads Assay's own rules: those of type custom and engine assay.
package own

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

var (
	kinds     = []string{"condition", "aggregate", "reconcile", "anomaly"}
	functions = []string{"avg", "sum", "min", "max", "stddev", "distinct"}
)

// Read reads a rule's implementation. unit is the one written beside it, if any,
// and inclusive says whether a range takes in its bounds.
//
// A Reconcile's With.Object holds the whole reference, as it was written.
func Read(n *doc.Node, unit string, inclusive bool) check.Check {
	o := check.NewOptions(n.Pairs())
	c := check.Check{Place: n.Place, Kind: "custom", Identity: o.Identity("reconcile") + n.Get("reconcile").Canonical("tolerance")}
	written := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return o.Get(kind) == nil })
	if len(written) != 1 {
		c.Rule = check.Broken("the implementation needs exactly one of %s", strings.Join(kinds, ", "))
		return c
	}
	if c.Kind = written[0]; c.Kind != "anomaly" {
		percent, err := check.IsPercent(cmp.Or(o.Text("unit"), unit))
		if err != nil {
			o.Fail(check.Broken("%v", err))
		}
		if unit = cmp.Or(o.Text("unit"), unit); c.Kind != "aggregate" && !check.CountsRows(unit) {
			o.Fail(check.Broken("the unit %q is not supported; use rows or percent", unit))
		}
		c.Where, c.Expect = o.Text("where"), rule.Expect{Must: o.Thresholds(inclusive), Percent: percent}
	}
	c.Rule = strict(o.Verify(measure(c, o)))
	return c
}

// strict makes an unknown option an error: no other tool can have meant it.
func strict(measure rule.Rule) rule.Rule {
	if unknown, ok := measure.(rule.Unmeasurable); ok {
		return rule.Broken(unknown)
	}
	return measure
}

func measure(c check.Check, o *check.Options) rule.Rule {
	switch c.Kind {
	case "condition":
		return rule.Condition{SQL: o.NeedText(c.Kind)}
	case "anomaly":
		return rule.Anomaly{CheckID: strings.TrimSpace(o.NeedText(c.Kind))}
	case "reconcile":
		return reconcile(o.Get(c.Kind))
	}
	function := strings.ToLower(o.NeedText(c.Kind))
	if !slices.Contains(functions, function) {
		return check.Broken("the aggregate %q is unknown; use %s", function, strings.Join(functions, ", "))
	}
	if len(c.Expect.Must) == 0 {
		o.Fail(check.Broken("an aggregate needs an operator inside implementation, such as mustBeLessThan"))
	}
	return rule.Aggregate{Func: rule.Func(function)}
}

func reconcile(n *doc.Node) rule.Rule {
	o := check.NewOptions(n.Pairs())
	keys, flat := o.Get("keys").Texts()
	with, tolerance := o.Text("with"), o.Text("tolerance")
	if with == "" || !flat || len(keys) == 0 {
		o.Fail(check.Broken("write reconcile like {with: source.price, keys: [id], tolerance: 0.01}"))
	}
	if amount, ok := o.Get("tolerance").Number(); tolerance != "" && !vars.Has(tolerance) && (!ok || amount < 0) {
		o.Fail(check.Broken("tolerance must be a number, 0 or more"))
	}
	return o.Verify(rule.Reconcile{With: rule.Ref{Object: with}, Keys: check.Paths(keys), Tolerance: tolerance})
}
