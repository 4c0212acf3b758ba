// Package own reads Assay's own rules: those of type custom and engine assay.
package own

import (
	"cmp"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// Read reads a rule's implementation. unit is the one written beside it, if any,
// and inclusive says whether a range includes its bounds.
func Read(n *doc.Node, unit string, inclusive bool) check.Check {
	o := check.NewOptions(n.Pairs())
	c := check.Check{Place: n.Place, Kind: "custom", Identity: o.Identity("reconcile") + n.Get("reconcile").Canonical("tolerance")}
	var keys []string
	var written []rule.Custom
	for _, kind := range rule.Customs {
		if keys = append(keys, kind.Key()); o.Get(kind.Key()) != nil {
			written = append(written, kind)
		}
	}
	if len(written) != 1 {
		c.Rule = check.Broken("the implementation needs exactly one of %s", strings.Join(keys, ", "))
		return c
	}
	kind, traits := written[0], written[0].Traits()
	c.Kind = kind.Key()
	// A rule that is judged from history learns its limits there.
	if !traits.FromHistory {
		c.Expect.Percent = readUnit(o, unit, traits)
		if !traits.NoFilter {
			c.Where = o.Text("where")
		}
		c.Expect.Must = o.Thresholds(inclusive)
	}
	measure := kind.Read(o)
	// Only a count of offenders has a default limit, which is 0.
	if !traits.FromHistory && !traits.CountsOffenders && len(c.Expect.Must) == 0 {
		o.Fail(check.Broken("%s needs an operator inside implementation, such as mustBeLessThan", rule.Article(c.Kind)))
	}
	c.Rule = strict(o.Verify(measure))
	return c
}

// readUnit reports whether the limits are percentages. A unit in the implementation overrides the one beside it.
func readUnit(o *check.Options, beside string, traits rule.Traits) (percent bool) {
	unit := cmp.Or(o.Text("unit"), beside)
	percent, err := check.IsPercent(unit)
	if err != nil {
		o.Fail(check.Broken("%v", err))
	}
	if traits.CountsOffenders && !check.CountsRows(unit) {
		o.Fail(check.Broken("the unit %q is not supported; use rows or percent", unit))
	}
	return percent
}

// strict makes an unknown option an error: no other tool can have meant it.
func strict(measure rule.Rule) rule.Rule {
	if unknown, ok := measure.(rule.Unmeasurable); ok {
		return rule.Broken(unknown)
	}
	return measure
}
