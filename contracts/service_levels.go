package contracts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/dcs"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

// level is a service level that ODCS names.
type level struct {
	short string
	// onColumn is set if it is measured on a date or timestamp property.
	onColumn bool
	// rule is nil if it cannot be measured.
	rule func(rule.Period) rule.Rule
}

func freshness(p rule.Period) rule.Rule { return rule.Freshness{Limit: p} }

var levels = map[string]level{
	"latency":             {"ly", true, freshness},
	"freshness":           {"", true, freshness},
	"frequency":           {"fy", true, freshness},
	"retention":           {"re", true, func(p rule.Period) rule.Rule { return rule.Retention{Limit: p} }},
	"timeOfAvailability":  {"", true, func(p rule.Period) rule.Rule { return rule.Deadline{At: p.Value} }},
	dcs.LagLevel:          {"", true, func(p rule.Period) rule.Rule { return rule.Lag{Limit: p} }},
	"endOfSupport":        {"es", false, func(p rule.Period) rule.Rule { return rule.Expiry{At: p.Value, WarnOnly: true} }},
	"endOfLife":           {"el", false, func(p rule.Period) rule.Rule { return rule.Expiry{At: p.Value} }},
	"availability":        {"av", false, func(p rule.Period) rule.Rule { return rule.Availability{Percent: withoutPercent(p.Value)} }},
	"timeToDetect":        {"td", false, func(p rule.Period) rule.Rule { return rule.TimeToDetect{Limit: p} }},
	"timeToNotify":        {"tn", false, func(p rule.Period) rule.Rule { return rule.TimeToNotify{Limit: p} }},
	"timeToRepair":        {"tr", false, func(p rule.Period) rule.Rule { return rule.TimeToRepair{Limit: p} }},
	"generalAvailability": {short: "ga"},
	"throughput":          {short: "th"},
	"errorRate":           {short: "er"},
}

var levelNames = slices.Sorted(maps.Keys(levels))

// levelName spells out a service level's synonym.
func levelName(written string) string {
	folded := doc.Fold(written)
	if folded == "frequencyofupdate" {
		return "frequency"
	}
	for _, name := range levelNames {
		if folded != "" && (folded == strings.ToLower(name) || folded == levels[name].short) {
			return name
		}
	}
	return written
}

func (r *reader) readServiceLevels(entries []*doc.Node) {
	first := len(r.drafts)
	frequencies := map[scope]rule.Period{}
	for _, n := range entries {
		r.liftRuleSettings(n)
		name := levelName(n.Word("property"))
		for _, element := range r.elements(n, levels[name]) {
			d := r.addServiceLevel(n, name, element)
			if name == "frequency" && period(n).Value != "" {
				frequencies[d.under], frequencies[scope{d.Object, d.Property}] = period(n), period(n)
				if !n.Has(elementKeys...) {
					frequencies[scope{}] = period(n)
				}
			}
		}
	}
	for _, d := range r.drafts[first:] {
		if deadline, ok := d.Rule.(rule.Deadline); ok {
			deadline.Every = cmp.Or(frequencies[scope{d.Object, d.Property}], frequencies[scope{object: d.Object}], frequencies[scope{}])
			d.Rule = deadline
		}
	}
}

// elementKeys name what a service level is about. All but the first are other formats' words.
var elementKeys = []string{"element", "elements", "timestampField", "column", "field"}

func period(n *doc.Node) rule.Period {
	return rule.Period{Value: n.Word("value"), Unit: n.Word("unit")}
}

// elements lists what a service level is about, or one empty name.
func (r *reader) elements(n *doc.Node, l level) []string {
	written, _ := n.Get(elementKeys...).Texts()
	if strings.TrimSpace(strings.Join(written, "")) == "" && l.onColumn {
		written, _ = r.root.Get("slaDefaultElement").Texts()
	}
	var elements []string
	for element := range strings.SplitSeq(strings.Join(written, ","), ",") {
		if element = strings.TrimSpace(element); element != "" {
			elements = append(elements, element)
		}
	}
	if len(elements) == 0 {
		return []string{""}
	}
	return elements
}

func (r *reader) addServiceLevel(n *doc.Node, name, element string) *draft {
	s, err := r.element(element)
	c := check.Check{Identity: n.Word("driver")}
	measuredOn := r.serviceRule(&c, s, n, name)
	named, _ := n.Entry(elementKeys...)
	applyOtherKeys(&c, n.Pairs(), "property", "value", "valueExt", "unit", named.Key)
	if err != nil || !check.IsMeasured(c.Rule) {
		measuredOn = s
	}
	d := r.add(measuredOn, n.Place, cmp.Or(name, "slaProperties"), c.Rule)
	d.ID, d.Description, d.Schedule = n.Word("id"), n.Word("description"), n.Word("schedule")
	d.Details = termDetails(n)
	// The id follows what was written, so it stays when the contract gains a column.
	d.under, d.identity, d.Where, d.Expect = s, c.Identity, c.Where, c.Expect
	if _, unmeasurable := d.Rule.(rule.Unmeasurable); unmeasurable {
		d.Wording = strings.TrimSpace(period(n).String() + " " + n.Word("valueExt"))
		if state := levels[name].rule; state != nil && n.Word("value") != "" {
			d.Stated = state(period(n))
		}
	}
	if err != nil {
		d.Rule, d.identity = check.Broken("%v", err), d.identity+element
	}
	if name == dcs.LagLevel {
		d.Kind = "latency"
	}
	return d
}

// element finds object.property, an object, or a property that only one object has.
func (r *reader) element(name string) (scope, error) {
	if name == "" {
		return scope{}, nil
	}
	whole, known := r.lookUp(name)
	if known && whole.property != nil {
		return whole, nil
	}
	var found []scope
	for _, object := range r.contract.Objects {
		if s, ok := r.names.find(scope{object: object}, name); ok {
			found = append(found, s)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case known:
		return whole, nil
	case len(found) > 1:
		return scope{}, fmt.Errorf("the element %s could be %s or %s; name its object", name, found[0].name(), found[1].name())
	}
	return scope{}, fmt.Errorf("the element %s names nothing in the contract%s", name, r.hint(name))
}

// serviceRule sets a check's rule, and gives what it is measured on.
func (r *reader) serviceRule(c *check.Check, written scope, n *doc.Node, name string) scope {
	if c.Rule = r.statedRule(written, n, name); !check.IsMeasured(c.Rule) || !levels[name].onColumn || written.property != nil {
		return written
	}
	s, why, err := r.timeColumn(written)
	if err != nil {
		c.Rule = check.Unmeasurable("%s %v", name, err)
	} else if !hasReadableLimit(c.Rule, period(n)) {
		c.Rule = check.Unmeasurable("%s names no property, and %q is not a limit that can be measured", name, period(n))
	} else {
		c.Expect.Remark = "it names no property, so it is measured on " + s.name() + ", " + why
	}
	return s
}

// hasReadableLimit is false of words such as "as needed".
func hasReadableLimit(measure rule.Rule, limit rule.Period) bool {
	_, err := limit.Span()
	if deadline, ok := measure.(rule.Deadline); ok {
		_, valid := deadline.Clock(time.UTC)
		return valid || vars.Has(deadline.At)
	}
	return err == nil || vars.Has(limit.String())
}

func (r *reader) statedRule(s scope, n *doc.Node, name string) rule.Rule {
	l, known := levels[name]
	value := n.Get("value")
	switch {
	case name == "":
		return check.Broken("a service level needs a property, such as latency")
	case l.rule == nil:
		hint := ""
		if !known {
			hint = doc.Hint(name, levelNames)
		}
		if hint != "" {
			r.report.Warn(n.Get("property").Place, "the service level %q is unknown%s", name, hint)
		}
		return check.Unmeasurable("%s cannot be measured from the data%s", name, hint)
	case value == nil || value.Is(doc.List) || value.Is(doc.Mapping):
		return check.Broken("%s needs a single value", name)
	case value.Is(doc.Null) || strings.EqualFold(value.Text, "unlimited"):
		return check.Unmeasurable("%s sets no limit", name)
	case name == dcs.LagLevel && s.property == nil:
		return check.Unmeasurable("%s names no date or timestamp property to measure it on", name)
	}
	measure := l.rule(period(n))
	if lag, ok := measure.(rule.Lag); ok {
		return r.lag(s, lag, n.Word("valueExt"))
	}
	return measure
}

func (r *reader) lag(s scope, lag rule.Lag, source string) rule.Rule {
	since, err := r.element(source)
	switch {
	case err != nil:
		return check.Broken("%v", err)
	case since.property == nil:
		return check.Unmeasurable("latency names no source timestamp to measure from")
	case since.object != s.object:
		return check.Unmeasurable("the source and processed timestamps are in different objects")
	}
	lag.Since = since.property.steps()
	return lag
}
