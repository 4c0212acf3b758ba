package diff

import (
	"fmt"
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
	what := rule.Excerpt(rule.Describe(p.measure))
	condition, isCondition := p.term.Rule.(rule.Condition)
	_, isSegments := p.measure.(rule.Segments)
	_, isQuery := p.measure.(rule.Query)
	switch _, unmeasured := p.measure.(rule.Unmeasurable); {
	case unmeasured:
		what = rule.Excerpt(p.term.Wording)
	case p.shown != "":
		what = strings.TrimSpace(what + " " + p.shown)
	case isCondition && condition.Offends && p.allowsNoOffenders():
		what = "never " + rule.Excerpt(condition.SQL)
	case isCondition && p.allowsNoOffenders():
		what = rule.Excerpt(condition.SQL)
	case isQuery && p.allowsNoOffenders():
		what = "the query returns no rows"
	case p.allowsNoOffenders(), isSegments:
	case p.measure.Traits().CountsOffenders && !isCondition && !isQuery:
		what += ", with exceptions " + strings.TrimSpace(p.allowed.String()+" "+p.unit)
	default:
		what = words(what + " " + p.allowed.String() + " " + p.unit)
	}
	if p.term.Where != "" {
		what += " where " + rule.Excerpt(p.term.Where)
	}
	if p.term.Expect.When != nil {
		what += " (" + rule.Excerpt(p.term.Expect.Remark) + ")"
	}
	if p.warnOnly {
		what += " (warns)"
	}
	return what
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
			parts = append(parts, "now allows "+rule.List(added))
		}
		if len(removed) > 0 {
			parts = append(parts, "no longer allows "+rule.List(removed))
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
