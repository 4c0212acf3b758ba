package diff

import (
	"cmp"
	"fmt"
	"math/big"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

// promise is a term, or a part of one, in a form that is the same however the term
// was written: the value of a measure lies among the allowed ones.
type promise struct {
	term *contracts.Term
	// family is equal for promises that can be compared. It uses the new version's names for
	// their object and property.
	family  string
	measure rule.Rule
	where   string
	// unit is empty for the measure itself, "%" for a percentage, and "of the values" for a share.
	unit    string
	allowed allowed
	domain  domain
	// warnOnly is set if breaking the promise only warns.
	warnOnly bool
	// shown is the limit as it was written, where allowed does not show it.
	shown string
}

var zero = only(rule.Equal, "0")

// allowsNoOffenders reports whether the promise is that a count of offenders is 0.
func (p promise) allowsNoOffenders() bool {
	return p.measure.Traits().CountsOffenders && p.allowed.within(zero, p.domain, false) && p.allowed.has(new(big.Rat))
}

// naming spells a version's objects and properties as the new version does.
type naming struct {
	contract *contracts.Contract
	renamed  map[string]string
}

func (n naming) name(name string) string { return cmp.Or(n.renamed[name], name) }

func (n naming) paths(object string, paths []rule.Path) []rule.Path {
	var named []rule.Path
	for _, path := range paths {
		named = append(named, rule.Path{strings.TrimPrefix(n.name(object+"."+path.Name()), n.name(object)+".")})
	}
	return named
}

func (n naming) ref(ref rule.Ref) rule.Ref {
	if ref.File == "" {
		return rule.Ref{Object: n.name(ref.Object), Columns: n.paths(ref.Object, ref.Columns)}
	}
	if relative, err := filepath.Rel(filepath.Dir(n.contract.Path), ref.File); err == nil {
		ref.File = relative
	}
	return ref
}

// promises splits a term into its promises.
func (n naming) promises(term *contracts.Term) []promise {
	p := promise{term: term, measure: n.normal(term), where: foldSQL(term.Where), warnOnly: rule.OnlyWarns(term.Severity), allowed: term.Expect.Must}
	p.family = fmt.Sprintf("%s %T", n.name(subject(term.Object, term.Property)), p.measure)
	if when := term.Expect.When; when != nil {
		p.where += fmt.Sprintf("%#v", when.Renamed(func(path rule.Path) rule.Path { return n.paths(term.Object.Name, []rule.Path{path})[0] }))
	}
	switch p.measure.(type) {
	case rule.Duplicates, rule.ForeignKey, rule.Columns:
		p.family = fmt.Sprintf("%s %T", n.name(subject(term.Object, nil)), p.measure)
	case rule.RowCount, rule.ColumnCount:
		p.family, p.domain = fmt.Sprintf("%s %T", n.name(subject(term.Object, nil)), p.measure), counts
	}
	if p.measure.Traits().CountsOffenders {
		p.domain = counts
	}
	if term.Expect.Percent {
		p.unit, p.domain = "%", notNegative
	}
	if mostly := term.Expect.Mostly; mostly != "" {
		p.unit, p.domain, p.shown, p.allowed = "of the values", notNegative, "mostly "+mostly, only(rule.LessOrEqual, "1 - "+mostly)
		if share := number(mostly); share != nil {
			p.allowed = only(rule.LessOrEqual, share.Sub(big.NewRat(1, 1), share).FloatString(len(mostly)))
		}
	}
	p.serviceLevel()
	p.datesAsNumbers()
	var promises []promise
	if len(term.Expect.Warn) > 0 {
		warning := p
		warning.allowed, warning.warnOnly = term.Expect.Warn, true
		if promises = warning.parts(); len(p.allowed) == 0 {
			return promises
		}
	}
	if len(p.allowed) == 0 {
		p.allowed = zero
	}
	return append(p.parts(), promises...)
}

// parts splits a promise that allows no offenders into one promise for each constraint.
func (p promise) parts() []promise {
	if !p.allowsNoOffenders() {
		return []promise{p}
	}
	p.unit, p.allowed, p.domain, p.shown = "", zero, counts, ""
	switch m := p.measure.(type) {
	case rule.Duplicates:
		m.Count = rule.SurplusRows
		p.measure = m
	case rule.Invalid:
		var parts []promise
		for _, constraint := range m.Constraints {
			p.measure = rule.Invalid{Constraints: []rule.Constraint{constraint}, Missing: m.Missing, NullOffends: m.NullOffends}
			parts = append(parts, p)
		}
		return parts
	}
	return []promise{p}
}

// normal is a term's rule in canonical form: the new version's names, sorted columns, and
// SQL without its layout.
func (n naming) normal(term *contracts.Term) rule.Rule {
	object := subject(term.Object, nil)
	own := func(columns []rule.Path) []rule.Path {
		if len(columns) == 0 {
			columns = []rule.Path{{term.Property.Path()}}
		}
		return n.paths(object, columns)
	}
	switch m := cmp.Or(term.Stated, term.Rule).(type) {
	case rule.Duplicates:
		m.Columns = own(m.Columns)
		slices.SortFunc(m.Columns, slices.Compare)
		if len(m.Columns) == 1 {
			m.Ignore = min(m.Ignore, rule.AllNull)
		}
		return m
	case rule.ForeignKey:
		return sortedKey(rule.ForeignKey{Columns: own(m.Columns), Parent: n.ref(m.Parent), Forbidden: m.Forbidden})
	case rule.RowCountGap:
		return rule.RowCountGap{Other: n.ref(m.Other)}
	case rule.Reconcile:
		m.With, m.Keys = n.ref(m.With), own(m.Keys)
		slices.SortFunc(m.Keys, slices.Compare)
		return m
	case rule.Pair:
		sides := own([]rule.Path{m.Left, m.Right})
		m.Left, m.Right = sides[0], sides[1]
		return m
	case rule.Lag:
		m.Since = n.paths(object, []rule.Path{m.Since})[0]
		return m
	case rule.Segments:
		m.Splits = slices.Clone(m.Splits)
		for i, s := range m.Splits {
			m.Splits[i] = rule.Split{By: own(s.By), Checks: slices.Compact(slices.Sorted(slices.Values(s.Checks))), Max: s.Max, Fault: s.Fault}
		}
		slices.SortFunc(m.Splits, func(a, b rule.Split) int { return cmp.Compare(a.Name(), b.Name()) })
		return m
	case rule.Condition:
		m.SQL = foldSQL(m.SQL)
		return m
	case rule.Query:
		m.SQL = foldSQL(m.SQL)
		return m
	case rule.Expression:
		m.SQL = foldSQL(m.SQL)
		return m
	case rule.Unmeasurable:
		return rule.Unmeasurable{Reason: term.Kind + " " + term.Wording}
	case rule.Broken:
		return rule.Broken{Reason: term.Kind}
	default:
		return m
	}
}

func sortedKey(key rule.ForeignKey) rule.ForeignKey {
	if len(key.Columns) != len(key.Parent.Columns) {
		return key
	}
	parents := map[string]rule.Path{}
	for i, column := range key.Columns {
		parents[column[0]] = key.Parent.Columns[i]
	}
	slices.SortFunc(key.Columns, slices.Compare)
	key.Parent.Columns = nil
	for _, column := range key.Columns {
		key.Parent.Columns = append(key.Parent.Columns, parents[column[0]])
	}
	return key
}

// serviceLevel moves a service level's own limit out of its rule, as a threshold.
func (p *promise) serviceLevel() {
	atMost := func(measure rule.Rule, limit rule.Period, parse func(rule.Period) (rule.Span, error)) {
		p.measure, p.domain = measure, notNegative
		if limit.Value == "" {
			p.unit = "s"
			return
		}
		p.shown, p.unit, p.allowed = limit.String(), "s", only(rule.LessOrEqual, "("+limit.String()+")")
		if span, err := parse(limit); err == nil {
			p.allowed = only(rule.LessOrEqual, strconv.FormatFloat(span.Approximate().Seconds(), 'f', -1, 64))
		} else if !vars.Has(limit.String()) {
			// "unlimited", or a limit that cannot be parsed, allows any value.
			p.allowed = only(rule.GreaterOrEqual, "0")
		}
	}
	switch m := p.measure.(type) {
	case rule.Freshness:
		if p.term.Kind == "frequency" {
			p.family += " frequency"
		}
		atMost(rule.Freshness{SQL: foldSQL(m.SQL), DateIsMidnight: m.DateIsMidnight}, m.Limit, rule.Period.Span)
	case rule.Lag:
		atMost(rule.Lag{Since: m.Since}, m.Limit, rule.Period.Span)
	case rule.Retention:
		atMost(rule.Retention{}, m.Limit, rule.Period.RetentionSpan)
	case rule.TimeToDetect:
		atMost(rule.TimeToDetect{}, m.Limit, rule.Period.Span)
	case rule.TimeToNotify:
		atMost(rule.TimeToNotify{}, m.Limit, rule.Period.Span)
	case rule.TimeToRepair:
		atMost(rule.TimeToRepair{}, m.Limit, rule.Period.Span)
	case rule.Availability:
		p.measure, p.shown, p.allowed = rule.Availability{}, m.Percent+"%", only(rule.GreaterOrEqual, m.Percent)
	case rule.Expiry:
		p.family += strconv.FormatBool(m.WarnOnly)
		p.measure, p.shown, p.allowed = rule.Expiry{}, m.At, only(rule.GreaterOrEqual, moment(m.At))
	case rule.Deadline:
		// A time with an offset and one without cannot be compared.
		p.measure, p.shown, p.allowed = rule.Deadline{At: strconv.FormatBool(strings.ContainsAny(m.At, "Z+-"))}, m.At, only(rule.LessOrEqual, moment(m.At))
	}
}

// datesAsNumbers lets the limits on a column's earliest or latest date be compared.
func (p *promise) datesAsNumbers() {
	_, isAggregate := p.measure.(rule.Aggregate)
	if _, known := p.allowed.limits(); known || !isAggregate {
		return
	}
	p.shown, p.allowed = p.allowed.String(), slices.Clone(p.allowed)
	for i, threshold := range p.allowed {
		p.allowed[i].All = nil
		for _, c := range threshold.All {
			p.allowed[i].All = append(p.allowed[i].All, rule.Comparison{Op: c.Op, Limit: moment(c.Limit)})
		}
	}
}

var momentLayouts = []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", time.DateTime, time.DateOnly,
	"20060102T150405Z0700", "20060102T150405", "15:04:05Z07:00", "15:04Z07:00", time.TimeOnly, "15:04", "3:04PM", "3:04 PM", "3PM", "3 PM"}

// moment is a date or a time as a number of seconds. Other text stays as it is.
func moment(text string) string {
	for _, layout := range momentLayouts {
		if at, err := time.Parse(layout, strings.ToUpper(text)); err == nil {
			return fmt.Sprintf("%d.%09d", at.Unix()-time.Date(-1, 1, 1, 0, 0, 0, 0, time.UTC).Unix(), at.Nanosecond())
		}
	}
	return text
}
