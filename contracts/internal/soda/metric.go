package soda

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

var aggregates = map[string]rule.Aggregate{
	"avg": {Func: rule.Avg}, "sum": {Func: rule.Sum}, "min": {Func: rule.Min}, "max": {Func: rule.Max},
	"stddev": {Func: rule.Stddev}, "stddev_samp": {Func: rule.Stddev}, "stddev_pop": {Func: rule.StddevPop},
	"variance": {Func: rule.Variance}, "var_samp": {Func: rule.Variance}, "var_pop": {Func: rule.VariancePop},
	"avg_length": {Func: rule.Avg, OfLength: true},
	"min_length": {Func: rule.Min, OfLength: true},
	"max_length": {Func: rule.Max, OfLength: true},
}

var metrics = append(slices.Sorted(maps.Keys(aggregates)), "row_count", "freshness", "missing_count", "missing_percent",
	"invalid_count", "invalid_percent", "duplicate_count", "duplicate_percent", "valid_count", "percentile")

// metric is the rule of the metric that the check's kind names.
func (r *checkReader) metric() rule.Rule {
	if r.Get(r.Kind+" expression", r.Kind+" query") != nil {
		r.Get(columnLabel)
	}
	if expression := r.Text(r.Kind + " expression"); expression != "" {
		return rule.Expression{SQL: expression}
	}
	if query := r.Text(r.Kind + " query"); query != "" {
		return rule.Query{SQL: query}
	}
	return r.builtIn(r.Kind)
}

func (r *checkReader) builtIn(metric string) rule.Rule {
	r.Expect.Percent = strings.HasSuffix(metric, "_percent")
	switch metric {
	case "row_count":
		if len(r.arguments) > 0 {
			return check.Unmeasurable("row_count of a column is not supported")
		}
		return rule.RowCount{}
	case "duplicate_count", "duplicate_percent":
		return rule.Duplicates{Columns: r.columns(), Count: rule.RepeatedValues, Ignore: rule.AnyNull}
	case "missing_count", "missing_percent":
		r.column()
		r.validity() // Soda lets one set of options serve both metrics.
		return r.missing()
	case "invalid_count", "invalid_percent":
		r.column()
		return r.invalid()
	case "freshness":
		return r.freshness()
	case "valid_count":
		r.column()
		r.onlyValid(true)
		return rule.Aggregate{Func: rule.Count}
	case "percentile":
		return r.percentile()
	}
	aggregate, known := aggregates[metric]
	switch {
	case !known:
		if len(r.arguments) > 0 {
			r.Column = unquote(r.arguments[0])
		}
		return check.Unsupported("the metric", metric, metrics)
	case len(r.arguments) == 1 && isExpression(r.arguments[0]) && !aggregate.OfLength:
		return rule.Expression{SQL: metric + "(" + r.arguments[0] + ")"}
	}
	r.column()
	r.onlyValid(aggregate.OfLength)
	return aggregate
}

// percentile is a value of the column, since Soda asks engines for PERCENTILE_DISC.
func (r *checkReader) percentile() rule.Rule {
	written := ""
	if len(r.arguments) == 2 {
		r.arguments, written = r.arguments[:1], r.arguments[1]
	}
	if r.column(); len(r.arguments) == 1 {
		r.Column = unquote(r.arguments[0]) // The check is named after an expression too.
	}
	share, valid := check.Share(written)
	switch {
	case vars.Has(written):
		return check.Unmeasurable("a percentile from the environment is not supported")
	case !valid:
		return check.Broken("percentile takes a column and a number from 0 to 1, as in percentile(size, 0.95)")
	}
	r.onlyValid(false)
	return rule.Aggregate{Func: rule.Percentile, Share: share, Discrete: true}
}

var operator = regexp.MustCompile(`[(*+/|]|::|\s-\s|(?i)\sat time zone\s`)

func isExpression(argument string) bool {
	return unquote(argument) == argument && operator.MatchString(argument)
}

// columns makes a lone argument the check's column, and returns several as paths.
func (r *checkReader) columns() []rule.Path {
	if slices.ContainsFunc(r.arguments, isExpression) {
		r.Fail(check.Unmeasurable("%s of an expression is not supported", r.Kind))
		return nil
	}
	if len(r.arguments) == 1 {
		r.Column = unquote(r.arguments[0])
		return nil
	}
	return paths(r.arguments)
}

func (r *checkReader) column() {
	if len(r.columns()) > 0 {
		r.Fail(check.Broken("%s takes one column", r.Kind))
	}
}

func (r *checkReader) freshness() rule.Rule {
	fresh := rule.Freshness{DateIsMidnight: true}
	if len(r.arguments) == 2 && r.arguments[1] == "NOW" {
		r.arguments = r.arguments[:1]
	}
	switch {
	case len(r.arguments) > 1:
		r.Column = unquote(r.arguments[0])
		return check.Unmeasurable("freshness against a variable is not supported; use --as-of")
	case len(r.arguments) == 1 && isExpression(r.arguments[0]):
		fresh.SQL = r.arguments[0]
	default:
		r.column()
	}
	return fresh
}

func (r *checkReader) missing() rule.Missing {
	values, _ := r.List("missing values")
	missing := rule.Missing{Values: values, Pattern: r.regex("missing")}
	if format, set := r.format("missing").(rule.Pattern); set && missing.Pattern != "" {
		missing.Pattern = "(?:" + missing.Pattern + ")|" + format.Regex
	} else if set {
		missing.Pattern = format.Regex
	}
	return missing
}

// onlyValid leaves the missing and the invalid values out of an aggregate, as Soda does.
func (r *checkReader) onlyValid(takesText bool) {
	valid, missing := r.validity(), r.missing()
	if len(missing.Values) > 0 {
		valid = append(valid, rule.NoneOf{Values: missing.Values})
	}
	if missing.Pattern != "" {
		valid = append(valid, rule.Pattern{Regex: missing.Pattern, Negate: true})
	}
	if name := r.Text("valid format"); !takesText && !plainNumbers.MatchString(name) {
		r.Fail(check.Unmeasurable("%s is not supported with the format %q", r.Kind, name))
	}
	if len(valid) > 0 && r.Column != "" {
		r.Expect.When = &rule.Filter{Column: rule.Path{r.Column}, Meets: valid}
		r.Expect.Remark = "missing and invalid values were left out"
	}
}

func (r *checkReader) regex(kind string) string {
	return check.POSIXClasses.Replace(r.Text(kind+" regex", kind+"_regex_sql"))
}

func (r *checkReader) invalid() rule.Rule {
	constraints := r.validity()
	if len(constraints) == 0 {
		r.Fail(check.Broken("%s needs to be told what is valid, such as with valid values or valid regex", r.Kind))
	}
	return rule.Invalid{Constraints: constraints, Missing: r.missing()}
}

// plainNumbers matches no format, and those whose text can be read as a number as it is.
var plainNumbers = regexp.MustCompile(`^$|integer$|decimal( point)?$`)

func (r *checkReader) validity() []rule.Constraint {
	var constraints []rule.Constraint
	add := func(set bool, constraint rule.Constraint) {
		if set {
			constraints = append(constraints, constraint)
		}
	}
	values, set := r.List("valid values")
	add(set, rule.OneOf{Values: values})
	values, set = r.List("invalid values")
	add(set, rule.NoneOf{Values: values})
	regex := r.regex("valid")
	add(regex != "", rule.Pattern{Regex: regex})
	regex = r.regex("invalid")
	add(regex != "", rule.Pattern{Regex: regex, Negate: true})
	for _, side := range []struct {
		name string
		op   rule.Op
	}{{"valid min", rule.GreaterOrEqual}, {"valid max", rule.LessOrEqual}} {
		limit, length := r.Text(side.name), r.Text(side.name+" length")
		add(limit != "", rule.Bound{Op: side.op, Limit: limit})
		add(length != "", rule.Size{Of: rule.Characters, Op: side.op, Limit: length})
	}
	length := r.Text("valid length")
	add(length != "", rule.Size{Of: rule.Characters, Op: rule.Equal, Limit: length})
	format := r.format("valid")
	add(format != nil, format)
	if pattern, set := r.format("invalid").(rule.Pattern); set {
		pattern.Negate = true
		add(true, pattern)
	}
	if name := r.Text("valid format"); r.Text("valid min")+r.Text("valid max") != "" && !plainNumbers.MatchString(name) {
		r.Fail(check.Unmeasurable("valid min and valid max are not supported with the format %q", name))
	}
	return constraints
}
