// Package dbt reads dbt's tests, and translates a dbt manifest into ODCS contracts.
package dbt

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// testReader builds a check from one test's arguments.
type testReader struct {
	check.Check
	*check.Options
	// The test is about a column, an expression, or with neither the table.
	column, expression string
	// ownLimits is set if the value is not what dbt counts, so that warn_if and error_if cannot apply.
	ownLimits bool
}

type builder func(*testReader) rule.Rule

// builders holds the tests that share a table's scan, by the name that a project calls them.
var builders = map[string]builder{}

func register(tests map[string]builder) { maps.Copy(builders, tests) }

const (
	singular  = "singular"
	countRows = "count(*)"
)

// Read reads the implementation of a rule whose engine is dbt. severity is the rule's, and
// column the property that it is written under, if any.
func Read(n *doc.Node, severity, column string) check.Check {
	config := check.NewOptions(n.Pairs())
	name, arguments := config.NeedText("test"), config.Get("arguments")
	t := &testReader{column: column, Options: check.NewOptions(arguments.Pairs()), Check: check.Check{
		Place: n.Place, Kind: shortName(name), Wording: n.Canonical(), Identity: identity(n),
	}}
	limits, where, query, calculation := readLimits(config, severity), config.Text("where"), config.Text("sql"), config.Text("fail_calc")
	switch build := builders[name]; {
	case n.Has("skipped"):
		t.Rule = rule.Unmeasurable{Reason: config.NeedText("skipped")}
	case query != "":
		t.Rule, t.Expect = compiled(query, calculation), limits
	case build == nil, calculation != "":
		t.Rule = check.Unmeasurable("this %s test %s", name, needsSQL)
	default:
		t.Narrow(where)
		t.Rule = t.build(build, limits)
	}
	t.Rule = config.Verify(t.Rule)
	return t.Check
}

const needsSQL = "needs its compiled SQL, which a manifest has after 'dbt compile'"

// shortName is a test's name without its package.
func shortName(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// limitArguments hold a test's bounds and lists, which are edited while it stays the same test.
var limitArguments = []string{"min_value", "max_value", "value", "values", "value_set", "at_least", "at_most", "interval"}

// identity tells a test from others of its kind. Check ids are derived from it, so it must never change.
func identity(implementation *doc.Node) string {
	arguments := implementation.Get("arguments")
	limits := slices.DeleteFunc(slices.Clone(limitArguments), func(key string) bool { return !arguments.Has(key) })
	return arguments.Canonical(limits...) + strings.Join(limits, ",") + implementation.Get("where").Canonical()
}

// compiled is the rule of a test's own SQL.
func compiled(query, calculation string) rule.Rule {
	if calculation == "" {
		return rule.Query{SQL: query, CountRows: true}
	}
	return rule.Query{SQL: "SELECT " + calculation + " FROM (\n" + query + "\n) AS dbt_internal_test"}
}

func (t *testReader) build(build builder, limits rule.Expect) rule.Rule {
	t.about(t.Text("column_name"))
	measure := build(t)
	switch traits := measure.Traits(); {
	case !check.IsMeasured(measure):
	case t.expression != "" && traits.NeedsProperty:
		t.unsupported("an expression in place of a column")
	case t.Where != "" && traits.NoFilter:
		t.unsupported("a filter")
	case !t.ownLimits:
		t.Expect = limits
	case len(limits.Must)+len(limits.Warn) > 0:
		t.unsupported("warn_if or error_if")
	}
	return t.Verify(measure)
}

// about takes an argument that names the test's column or expression, if it is set.
func (t *testReader) about(sql string) {
	if name := columnName(sql); name != "" && name != t.column {
		t.column, t.Column = name, name
	} else if name == "" && sql != "" {
		t.column, t.expression = "", sql
	}
}

// unsupported records what keeps the test out of the table's scan.
func (t *testReader) unsupported(what string) {
	t.Fail(check.Unmeasurable("with %s, this %s test %s", what, t.Kind, needsSQL))
}

var (
	bareName   = regexp.MustCompile(`^[\pL_][\pL\pN_$]*(\.[\pL_][\pL\pN_$]*)*$`)
	quotedName = regexp.MustCompile("^(?:\"([^\".]+)\"|`([^`.]+)`)$")
)

// columnName is the name that some SQL consists of, or empty if it is anything else.
func columnName(sql string) string {
	sql = strings.TrimSpace(sql)
	if parts := quotedName.FindStringSubmatch(sql); parts != nil {
		return parts[1] + parts[2]
	} else if bareName.MatchString(sql) {
		return sql
	}
	return ""
}

// subject is the test's column or expression, in SQL.
func (t *testReader) subject() string {
	if t.expression != "" {
		return t.expression
	}
	return "{property}"
}

// columns reads a list of columns. quoteKey is the argument that makes each a name, whatever it looks like.
func (t *testReader) columns(key, quoteKey string) []rule.Path {
	names, quoted := t.NeedList(key), t.Flag(quoteKey, false)
	for i, written := range names {
		if name := columnName(written); name != "" {
			names[i] = name
		} else if !quoted || strings.Contains(written, ".") {
			t.unsupported("an expression in " + key)
		}
		if strings.Contains(names[i], ".") {
			t.unsupported("a nested column in " + key)
		}
	}
	if len(names) == 0 {
		t.Fail(check.Broken("%s is empty", key))
	}
	return rule.Paths(names)
}

// values reads a list that dbt writes into SQL, in quotes unless the argument quoteKey is false.
func (t *testReader) values(key, quoteKey string) (values []string) {
	t.NeedList(key)
	quoted := t.Flag(quoteKey, true)
	for _, item := range t.Get(key).Each() {
		text := pythonText(item)
		_, isNumber := item.Number()
		switch inQuotes := len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\''; {
		case !quoted && inQuotes:
			text = text[1 : len(text)-1]
		case !quoted && !isNumber && !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false"):
			t.unsupported("SQL in " + key)
		}
		values = append(values, strings.ReplaceAll(text, "''", "'"))
	}
	if len(values) == 0 {
		t.Fail(check.Broken("%s is empty", key))
	}
	return values
}

// pythonText is a value as dbt's templates print it.
func pythonText(n *doc.Node) string {
	switch {
	case n.Is(doc.Null):
		return "None"
	case !n.Quoted && n.Text == "true":
		return "True"
	case !n.Quoted && n.Text == "false":
		return "False"
	}
	return n.Text
}

// bounds reads min_value and max_value, and reports whether they are numbers and not SQL.
func (t *testReader) bounds(inclusive bool) (bounds []rule.Comparison, numbers bool) {
	numbers = true
	for i, op := range []rule.Op{check.Above(inclusive), check.Below(inclusive)} {
		key := []string{"min_value", "max_value"}[i]
		if limit := strings.TrimSpace(t.Text(key)); limit != "" {
			_, isNumber := t.Get(key).Number()
			bounds, numbers = append(bounds, rule.Comparison{Op: op, Limit: limit}), numbers && isNumber
		}
	}
	if bounds == nil {
		t.Fail(check.Broken("%s needs min_value or max_value", t.Kind))
	}
	return bounds, numbers
}

// eachWithin counts the rows whose value is outside min_value and max_value.
func (t *testReader) eachWithin(inclusive bool) rule.Rule {
	bounds, numbers := t.bounds(inclusive)
	var invalid rule.Invalid
	var tests []string
	for _, bound := range bounds {
		invalid.Constraints = append(invalid.Constraints, rule.Bound(bound))
		tests = append(tests, t.subject()+" "+string(bound.Op)+" "+bound.Limit)
	}
	if numbers && t.expression == "" {
		return invalid
	}
	return rule.Condition{SQL: strings.Join(tests, " AND ")}
}

// judged gives a measure its own limits. As in dbt, a NULL breaks none.
func (t *testReader) judged(measure rule.Rule, all ...rule.Comparison) rule.Rule {
	for _, comparison := range all {
		if _, isNumber := doc.Text(doc.Place{}, comparison.Limit).Number(); !isNumber && comparison.Limit != "" {
			t.unsupported("SQL as a limit")
		}
	}
	t.ownLimits, t.Expect = true, rule.Expect{Must: []rule.Threshold{{All: all}}, NullHolds: true}
	return measure
}

// ungrouped refuses an argument that would judge groups of rows apart.
func (t *testReader) ungrouped(key string) {
	if len(t.Get(key).Each()) > 0 {
		t.unsupported(key)
	}
}

// table reads an argument that names another table.
func (t *testReader) table(key string) string {
	written := t.NeedText(key)
	if ref, isCall := parseReference(written); isCall {
		return ref.name
	} else if strings.ContainsAny(written, "( \n") {
		t.unsupported("SQL in " + key)
	}
	return written
}
