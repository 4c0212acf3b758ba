package contracts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// metricArguments holds the arguments of each metric, those of ODCS 3.0 included.
var metricArguments = map[string][]string{
	"rowCount":        nil,
	"nullValues":      {"properties"},
	"missingValues":   {"properties", "missingValues", "pattern"},
	"invalidValues":   {"properties", "validValues", "pattern"},
	"validValues":     {"properties", "validValues", "pattern"},
	"duplicateValues": {"properties"},
	"duplicateCount":  {"properties"},
}

// argumentNames gives the standard's name for each spelling of an argument, folded.
var argumentNames = map[string]string{
	"properties": "properties", "property": "properties", "columns": "properties", "column": "properties",
	"fields": "properties", "field": "properties", "missingvalues": "missingValues", "pattern": "pattern", "regex": "pattern",
	"validvalues": "validValues", "allowedvalues": "validValues", "acceptedvalues": "validValues",
}

// library reads a rule with a metric. It also gives the keys that it took for
// arguments, since people write those beside the metric too.
func (r *reader) library(s scope, n *doc.Node) (c check.Check, handled []string) {
	metric, given := n.Word("metric", "rule"), n.Get("arguments")
	arguments := &doc.Node{Kind: doc.Mapping, Entries: slices.Clip(given.Pairs())}
	var other string
	for _, entry := range n.Entries {
		name := argumentNames[doc.Fold(entry.Key)]
		if !slices.Contains(metricArguments[metric], name) {
			continue
		}
		handled = append(handled, entry.Key)
		if name != "properties" || s.property == nil || len(entry.Value.Each()) != 1 {
			arguments.Entries = append(arguments.Entries, entry)
		} else if column := entry.Value.Each()[0].String(); !r.namesProperty(s, column) {
			other = column
		}
	}
	c = check.Check{Kind: cmp.Or(metric, "quality"), Identity: arguments.Canonical()}
	if _, known := metricArguments[metric]; !known {
		hint := cmp.Or(doc.Hint(metric, check.Metrics), "; use "+strings.Join(check.Metrics, ", "))
		c.Rule = check.Broken("the metric %q is unknown%s", metric, hint)
	} else if !given.Is(doc.Null) && !given.Is(doc.Mapping) {
		c.Rule = check.Broken("arguments must be a mapping of names to values")
	} else {
		c.Rule = metricRule(&c, arguments.Entries)
	}
	if s.property != nil && c.Column != "" && !r.namesProperty(s, c.Column) {
		other = c.Column
	}
	if s.property != nil {
		c.Column = ""
	}
	if other != "" && check.IsMeasured(c.Rule) {
		c.Rule = check.Broken("this rule stands under %s and names %s; move it, or take out the name", s.property.Path(), other)
	}
	return c, handled
}

// namesProperty reports whether a name stands for a scope's property.
func (r *reader) namesProperty(s scope, name string) bool {
	found, _ := r.names.find(scope{object: s.object}, name)
	return found == s || strings.EqualFold(name, s.property.Name) || strings.EqualFold(name, s.name())
}

func metricRule(c *check.Check, written []doc.Entry) rule.Rule {
	metric, arguments := c.Kind, doc.NewMapping(doc.Place{})
	for _, entry := range written {
		name := argumentNames[doc.Fold(entry.Key)]
		_, flat := entry.Value.Texts()
		switch known := metricArguments[metric]; {
		case slices.Contains(check.FilterKeys, doc.Fold(entry.Key)) && entry.Value.Is(doc.Scalar):
			c.Narrow(entry.Value.Text)
		case !slices.Contains(known, name) && (check.IsProse(entry.Key) || entry.Value.Is(doc.Null)):
		case !slices.Contains(known, name):
			return check.Unsupported(metric+": the argument", entry.Key, known)
		case arguments.Has(name):
			return check.Broken("%s is given twice", name)
		case name == "pattern" && !entry.Value.Is(doc.Scalar):
			return check.Broken("%s needs a single value", entry.Key)
		case name != "pattern" && (!flat || !entry.Value.Is(doc.List) && (name != "properties" || strings.HasSuffix(entry.Key, "s"))):
			return check.Broken("%s must be a list of values", entry.Key)
		default:
			arguments.Set(name, entry.Value)
		}
	}
	columns, _ := arguments.Get("properties").Texts()
	values, _ := arguments.Get("missingValues", "validValues").Texts()
	pattern := arguments.Get("pattern").String()
	switch {
	case metric == "rowCount":
		return rule.RowCount{}
	case metric == "duplicateValues" || metric == "duplicateCount":
		return rule.Duplicates{Columns: rule.Paths(columns)}
	case len(columns) > 1:
		return check.Unmeasurable("%s of several properties is not supported; write a rule for each", metric)
	}
	if c.Column = strings.Join(columns, ""); metric == "nullValues" || metric == "missingValues" {
		return rule.Missing{Values: values, Pattern: pattern}
	}
	var valid []rule.Constraint
	if arguments.Has("validValues") {
		valid = append(valid, rule.OneOf{Values: values})
	}
	if arguments.Has("pattern") {
		valid = append(valid, rule.Pattern{Regex: pattern})
	}
	if len(valid) == 0 {
		return check.Broken("%s needs validValues or a pattern among its arguments", metric)
	}
	return invalid(valid...)
}
