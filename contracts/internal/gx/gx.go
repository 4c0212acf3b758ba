// Package gx reads Great Expectations rules.
package gx

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

// Read reads an expectation, a list of them, or a suite.
func Read(n *doc.Node) []check.Check {
	var checks []check.Check
	for _, expectation := range cmp.Or(n.Get("expectations"), n).Each() {
		checks = append(checks, read(expectation)...)
	}
	return checks
}

// expectationReader builds a check from one expectation.
type expectationReader struct {
	check.Check
	*check.Options
	// typeArgument is kept apart, since Options cannot tell type_ from type.
	typeArgument string
	quantiles    []quantile
}

var (
	typeKeys = []string{"type", "expectation_type"}
	// remarks are options that cannot change a verdict.
	remarks = []string{"meta", "notes", "id", "description", "result_format", "include_config", "catch_exceptions",
		"batch_id", "rendered_content", "condition_parser", "parse_strings_as_datetimes", "output_strftime_format",
		"allow_cross_type_comparisons", "ge_cloud_id", "expectation_context"}
	thresholds = []string{"min_value", "max_value", "value", "mostly"}
	names      = slices.Sorted(maps.Keys(expectations))
)

func read(n *doc.Node) []check.Check {
	// Arguments may also stand beside the type.
	o := check.NewOptions(n.Get("kwargs").Pairs(), n.Pairs())
	if kwargs := o.Get("kwargs"); kwargs != nil && !kwargs.Is(doc.Mapping) {
		o.Fail(check.Broken("kwargs must be a mapping of names to values"))
	}
	o.Get(remarks...)
	o.Get(typeKeys...)
	written := cmp.Or(n.Word(typeKeys...), n.Word("expectationType"), o.Text(typeKeys...), n.String())
	e := &expectationReader{Options: o, typeArgument: cmp.Or(n.Get("kwargs").Word("type_", "type"), n.Word("type_")), Check: check.Check{
		Place: n.Place, Kind: cmp.Or(written, "custom"), Column: o.Text("column"),
		Wording:     n.Canonical(remarks...),
		Description: o.Get("description").String(), Severity: o.Text("severity"),
		Identity: o.Identity(slices.Concat(typeKeys, remarks, thresholds, []string{"kwargs"})...),
	}}
	at := slices.IndexFunc(names, func(name string) bool { return doc.Fold(name) == doc.Fold(written) })
	switch {
	case written == "":
		e.Rule = check.Broken("an expectation needs a type, such as expect_column_values_to_not_be_null")
	case at < 0:
		e.Rule = check.Unmeasurable("the expectation %s is not supported", written)
	default:
		e.Kind = names[at]
		measure := expectations[e.Kind](e)
		e.rowCondition(measure)
		e.refuseDatesInText(measure)
		e.Rule = o.Verify(measure)
	}
	return e.eachQuantile()
}

// mostly reads the share of values that must hold, for a rule that counts the others.
func (e *expectationReader) mostly(measure rule.Rule) rule.Rule {
	text := e.Text("mostly")
	share, ok := e.Get("mostly").Number()
	if text != "" && !vars.Has(text) && (!ok || share < 0 || share > 1) {
		return check.Broken("mostly must be a number from 0 to 1")
	}
	e.Expect.Mostly = text
	return measure
}

func (e *expectationReader) values(constraints ...rule.Constraint) rule.Rule {
	return e.mostly(rule.Invalid{Constraints: constraints})
}

// bounds reads min_value and max_value, of which at least one must be set.
func (e *expectationReader) bounds() []rule.Comparison {
	var bounds []rule.Comparison
	above, below := check.Above(!e.Flag("strict_min", false)), check.Below(!e.Flag("strict_max", false))
	if low := e.Text("min_value"); low != "" {
		bounds = append(bounds, rule.Comparison{Op: above, Limit: low})
	}
	if high := e.Text("max_value"); high != "" {
		bounds = append(bounds, rule.Comparison{Op: below, Limit: high})
	}
	for _, bound := range bounds {
		e.Check.Identity += string(bound.Op)
	}
	if len(bounds) == 0 {
		e.Fail(check.Broken("%s needs min_value or max_value", e.Kind))
	}
	return bounds
}

// ignored reads ignore_row_if, whose default is to ignore rows that are NULL throughout.
func (e *expectationReader) ignored() rule.Ignored {
	switch when := e.Text("ignore_row_if"); strings.ToLower(when) {
	case "any_value_is_missing", "either_value_is_missing":
		return rule.AnyNull
	case "never", "neither":
		return rule.NoRow
	case "", "all_values_are_missing", "both_values_are_missing":
	default:
		e.Fail(check.Unmeasurable("ignore_row_if: %s is not supported", when))
	}
	return rule.AllNull
}

// refuseDatesInText rejects parse_strings_as_datetimes where the dates would be compared
// as text. Bounds and aggregates do parse them.
func (e *expectationReader) refuseDatesInText(measure rule.Rule) {
	invalid, _ := measure.(rule.Invalid)
	_, isAggregate := measure.(rule.Aggregate)
	isBound := func(c rule.Constraint) bool { _, is := c.(rule.Bound); return is }
	if e.Get("parse_strings_as_datetimes").True() && !isAggregate && !slices.ContainsFunc(invalid.Constraints, isBound) {
		e.Fail(check.Unmeasurable("parse_strings_as_datetimes is supported only with min_value and max_value"))
	}
}
