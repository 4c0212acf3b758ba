package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

// isText reports whether a constraint is a pattern or holds a variable.
func isText(constraint rule.Constraint) bool {
	switch c := constraint.(type) {
	case rule.Pattern:
		return true
	case rule.Bound:
		return vars.Has(c.Limit)
	case rule.Size:
		return vars.Has(c.Limit)
	}
	return false
}

// String says what is promised, to follow the term's check id.
func (p promise) String() string {
	what := describeMeasure(p.measure)
	condition, isCondition := p.term.Rule.(rule.Condition)
	_, isQuery := p.measure.(rule.Query)
	switch _, unmeasured := p.measure.(rule.Unmeasurable); {
	case unmeasured:
		what = shorten(p.term.Wording)
	case p.shown != "":
		what = strings.TrimSpace(what + " " + p.shown)
	case isCondition && condition.Offends && p.absolute():
		what = "never " + shorten(condition.SQL)
	case isCondition && p.absolute():
		what = shorten(condition.SQL)
	case isQuery && p.absolute():
		what = "the query returns no rows"
	case p.absolute():
	case countsOffenders(p.measure) && !isCondition && !isQuery:
		what += ", with exceptions " + strings.TrimSpace(p.allowed.String()+" "+p.unit)
	default:
		what = words(what + " " + p.allowed.String() + " " + p.unit)
	}
	if p.term.Where != "" {
		what += " where " + shorten(p.term.Where)
	}
	if p.term.Expect.When != nil {
		what += " (" + shorten(p.term.Expect.Remark) + ")"
	}
	if p.soft {
		what += " (warns)"
	}
	return what
}

func shorten(text string) string {
	const most = 120
	if letters := []rune(words(text)); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return words(text)
}

func list(items []string) string { return shorten(strings.Join(items, ", ")) }

func describeMeasure(measure rule.Rule) string {
	switch m := measure.(type) {
	case rule.Missing:
		return "never " + strings.TrimSuffix(list(append(append([]string{"NULL"}, m.Values...), m.Pattern)), ",")
	case rule.Present:
		return "always NULL"
	case rule.Invalid:
		var parts []string
		for _, constraint := range m.Constraints {
			parts = append(parts, describeConstraint(constraint))
		}
		if excused := describeMeasure(m.Missing); excused != "never NULL" {
			parts = append(parts, "or else"+strings.TrimPrefix(excused, "never"))
		}
		return strings.Join(parts, ", ")
	case rule.Duplicates:
		return "unique by " + list(names(m.Columns))
	case rule.ForeignKey:
		found := "found"
		if m.Forbidden {
			found = "never found"
		}
		return fmt.Sprintf("%s %s in %s (%s)", list(names(m.Columns)), found, m.Parent.Object, list(names(m.Parent.Columns)))
	case rule.Reconcile:
		return fmt.Sprintf("within %s of %s.%s by %s", orZero(m.Tolerance), m.With.Object, list(names(m.With.Columns)), list(names(m.Keys)))
	case rule.Pair:
		return fmt.Sprintf("%s %s %s", spell(m.Left), m.Op, spell(m.Right))
	case rule.Columns:
		parts := slices.Clone(m.Required)
		for _, name := range m.Forbidden {
			parts = append(parts, "no "+name)
		}
		for _, typed := range m.Types {
			parts = append(parts, typed.Column+" "+typed.Type)
		}
		for _, placed := range m.Indexes {
			parts = append(parts, fmt.Sprintf("%s at %d", placed.Column, placed.Index))
		}
		return "columns " + list(parts)
	case rule.Lacks:
		if m.Exact {
			return "has exactly " + list(m.Values)
		}
		return "has each of " + list(m.Values)
	case rule.TypeAmong:
		return "of the type " + strings.Join(m.Names(), " or ")
	case rule.RowCountGap:
		return "as many rows as " + m.Other.Object
	case rule.NoExtraColumns:
		return "no undeclared columns"
	case rule.Aggregate:
		return string(m.Func)
	case rule.Query:
		return "the query's result"
	case rule.Expression:
		return "the expression"
	case rule.RowCount:
		return "rows"
	case rule.Anomaly:
		return "anomalies in " + m.CheckID
	}
	return ""
}

func describeConstraint(constraint rule.Constraint) string {
	switch c := constraint.(type) {
	case rule.OneOf:
		return "one of " + list(c.Values)
	case rule.NoneOf:
		return "none of " + list(c.Values)
	case rule.Bound:
		return fmt.Sprintf("%s %s", c.Op, c.Limit)
	case rule.Size:
		return fmt.Sprintf("%s %s %s", c.Op, c.Limit, c.Of)
	case rule.MultipleOf:
		return "a multiple of " + c.Step
	case rule.Pattern:
		if c.Negate {
			return "not matching " + shorten(c.Regex)
		}
		return "matching " + shorten(c.Regex)
	case rule.Format:
		return "format " + c.Name
	case rule.Digits:
		return fmt.Sprintf("digits (%s)", strings.Trim(c.Precision+", "+c.Scale, ", "))
	case rule.HasMembers:
		return "has " + list(c.Names)
	}
	return "no repeated items"
}

func allowedValues(p promise) ([]string, bool) {
	if invalid, ok := p.measure.(rule.Invalid); ok && len(invalid.Constraints) == 1 {
		allowed, ok := invalid.Constraints[0].(rule.OneOf)
		return allowed.Values, ok
	}
	return nil, false
}

func describeEdit(before, after promise) string {
	was, wasList := allowedValues(before)
	is, isList := allowedValues(after)
	if _, removed, added := match(was, is, func(value string) string { return "=" + value }); wasList && isList && len(removed)+len(added) > 0 {
		var parts []string
		if len(added) > 0 {
			parts = append(parts, "now allows "+list(added))
		}
		if len(removed) > 0 {
			parts = append(parts, "no longer allows "+list(removed))
		}
		return strings.Join(parts, ", and ")
	}
	switch old, current := before.String(), after.String(); {
	case old != current && sqlOf(before) == sqlOf(after):
		return fmt.Sprintf("was %s, now %s", old, current)
	case old != current:
		return fmt.Sprintf("its SQL differs; was %s, now %s", old, current)
	case sqlOf(before) != sqlOf(after):
		return "its SQL differs"
	}
	return "its arguments differ"
}

// sqlOf is the SQL that String leaves out.
func sqlOf(p promise) string {
	switch m := p.measure.(type) {
	case rule.Query:
		return m.SQL
	case rule.Expression:
		return m.SQL
	case rule.Freshness:
		return m.SQL
	}
	return ""
}
