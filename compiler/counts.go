package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/assay/assay/compiler/internal/scalar"
	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

func init() {
	register((*check).rowCount)
	register((*check).rowCountGap)
	register((*check).missing)
	register((*check).present)
	register((*check).invalid)
	register((*check).condition)
	register((*check).pair)
}

// countWhere judges the number of rows in scope where a predicate holds.
func (k *check) countWhere(s scope, offends, considered sql.Expr, phrase string) (judge, error) {
	return k.judgeCount(s, scan.Count{Where: sql.And(s.where, offends)}, considered, phrase)
}

// judgeCount judges a number of offenders: as a count, as a percentage of the scope, or as
// a share of the rows where considered holds. phrase describes them in the message.
func (k *check) judgeCount(s scope, spec scan.Spec, considered sql.Expr, phrase string) (judge, error) {
	offenders, total := k.measure(s.rows, spec), k.measure(s.rows, scan.Count{Where: s.where})
	k.offenders, k.offenderCount, k.unit = offenders.Offenders(), offenders, "rows"
	sentence := func(v values) string {
		n := v.count(offenders)
		share := ""
		if k.term.Expect.Percent {
			share = " (" + figure(percent(n, v.count(total))) + "%)"
		}
		if s.countsValuesOf != "" {
			return fmt.Sprintf("in %s, %s of %s%s %s", counted(v.count(total), s.noun), counted(n, "value"), s.countsValuesOf, share, agree(n, phrase))
		}
		return fmt.Sprintf("%s of %s%s %s", figure(n), counted(v.count(total), s.noun), share, agree(n, phrase))
	}
	if k.term.Expect.Mostly != "" {
		return k.mostly(offenders, total, k.measure(s.rows, scan.Count{Where: sql.And(s.where, considered)}), sentence)
	}
	expect, err := k.expect()
	if k.term.Expect.Percent {
		k.unit = "percent"
	}
	return func(v values) verdict {
		value, rows := v.count(offenders), v.count(total)
		if k.term.Expect.Percent {
			if rows.Sign() == 0 {
				return verdict{status: Skipped, rows: rows, message: "there are no " + s.noun + "s to take a percentage of"}
			}
			value = percent(value, rows)
		}
		judged := expect.judge(value, sentence(v))
		judged.rows = rows
		return judged
	}, err
}

func (k *check) mostly(offenders, total, considered *scan.Measure, sentence func(values) string) (judge, error) {
	share, err := k.number(k.term.Expect.Mostly)
	if err != nil {
		return nil, err
	}
	tolerated := new(big.Rat).Sub(big.NewRat(1, 1), share)
	if share.Sign() < 0 || tolerated.Sign() < 0 {
		return nil, errors.New("mostly must be between 0 and 1")
	}
	k.expected = "<= " + figure(percent(tolerated, big.NewRat(1, 1))) + "% of the values"
	return func(v values) verdict {
		most := new(big.Rat).Mul(tolerated, v.count(considered))
		return verdict{
			status: passIf(v.count(offenders).Cmp(most) <= 0), message: sentence(v),
			value: v.count(offenders), rows: v.count(total), high: most,
		}
	}, nil
}

func (k *check) rowCount(rule.RowCount) (judge, error) {
	s, err := k.scope(inWindow)
	if err != nil {
		return nil, err
	}
	// An empty window is what this check looks for, so it must not be skipped.
	k.gates = nil
	if k.term.Expect.Percent {
		matching := s.where
		s.where = nil
		return k.countWhere(s, matching, nil, "are in scope")
	}
	rows := k.measure(s.rows, scan.Count{Where: s.where})
	k.unit = "rows"
	expect, err := k.expect()
	what := k.table.name()
	if s.rows.By != nil {
		what = "the segment"
	}
	return func(v values) verdict {
		message := what + " has " + counted(v.count(rows), "row")
		if k.term.Where != "" {
			message += " where " + rule.Excerpt(k.term.Where)
		}
		if k.windowed {
			message += " in the window"
		}
		judged := expect.judge(v.count(rows), message)
		judged.rows = judged.value
		return judged
	}, err
}

// rowCountGap compares whole tables, since the other need not have the same window.
func (k *check) rowCountGap(r rule.RowCountGap) (judge, error) {
	other, err := k.referred(r.Other)
	if err != nil {
		return nil, err
	}
	ours, ourErr := k.table.rows(k.table.wantsWindow, nil)
	theirs, theirErr := other.rows(k.table.wantsWindow, nil)
	expect, err := k.expect()
	if err = cmp.Or(ourErr, theirErr, err); err != nil {
		return nil, err
	}
	here, there := k.measure(ours, scan.Count{}), k.measure(theirs, scan.Count{})
	k.unit = "rows"
	return func(v values) verdict {
		gap := new(big.Rat).Sub(v.count(here), v.count(there))
		judged := expect.judge(gap.Abs(gap), fmt.Sprintf("%s has %s, and %s has %s", k.table.name(), counted(v.count(here), "row"), other.name(), figure(v.count(there))))
		judged.rows = v.count(here)
		return judged
	}, nil
}

// isMissingMarker holds where a value is one of those that the rule calls missing.
func (k *check) isMissingMarker(s *subject, r rule.Missing) (sql.Expr, error) {
	var listed, matched sql.Expr
	if len(r.Values) > 0 {
		values, err := k.allWritten(r.Values)
		if err != nil {
			return nil, err
		}
		column, err := s.asListed()
		if err != nil {
			return nil, err
		}
		listed = column.Among(values)
		if s.converted && s.stored.Is(sql.Cell) && !s.value.Type.Is(sql.Text) {
			// Also compare the raw text, so that N/A matches in a column of numbers.
			listed = sql.Or(listed, scalar.Column{Expr: s.raw, Type: textType}.Among(values))
		}
	}
	if r.Pattern != "" {
		var err error
		if matched, err = k.found(s, r.Pattern); err != nil {
			return nil, err
		}
	}
	return sql.Or(listed, matched), nil
}

func (k *check) missing(r rule.Missing) (judge, error) {
	s, err := k.subject()
	if err != nil {
		return nil, err
	}
	reach := inWindow
	if len(r.Values) == 0 && r.Pattern == "" {
		reach = s.reachOfMissingTimes()
	}
	scope, err := k.scope(reach, s)
	if err != nil {
		return nil, err
	}
	placeholder, err := k.isMissingMarker(s, r)
	if err != nil {
		return nil, err
	}
	phrase := "have no " + s.name()
	if len(r.Values) > 0 || r.Pattern != "" {
		phrase += ", or a value that stands for none"
	}
	return k.countWhere(scope, sql.And(s.inParent, sql.Or(s.isNull(), placeholder)), s.inParent, phrase)
}

func (k *check) subjectInWindow() (*subject, scope, error) {
	s, err := k.subject()
	if err != nil {
		return nil, scope{}, err
	}
	rows, err := k.scope(inWindow, s)
	return s, rows, err
}

func (k *check) present(rule.Present) (judge, error) {
	s, scope, err := k.subjectInWindow()
	if err != nil {
		return nil, err
	}
	return k.countWhere(scope, sql.Not(s.isNull()), s.inParent, "have "+rule.Article(s.name()))
}

func isFormat(c rule.Constraint) bool {
	_, is := c.(rule.Format)
	return is
}

func (k *check) invalid(r rule.Invalid) (judge, error) {
	s, err := k.subject()
	if err != nil {
		return nil, err
	}
	reach := inWindow
	if slices.ContainsFunc(r.Constraints, isFormat) {
		reach = s.reachOfMissingTimes()
	}
	scope, err := k.scope(reach, s)
	if err != nil {
		return nil, err
	}
	if len(r.Constraints) == 0 {
		return nil, errors.New("the rule does not say which values are valid")
	}
	broken, err := k.breachOfAny(s, r.Constraints)
	if err != nil {
		return nil, err
	}
	placeholder, err := k.isMissingMarker(s, r.Missing)
	if err != nil {
		return nil, err
	}
	if !sql.Never(placeholder) {
		placeholder = sql.Coalesce.Of(placeholder, sql.Truth(false))
	}
	phrase := "have " + rule.Article(s.name()) + " " + broken.phrase
	invalid, absent := sql.And(broken.where, sql.Not(placeholder)), s.isNull()
	offends := invalid
	if r.NullOffends {
		offends, phrase = sql.Or(invalid, absent), phrase+", or none"
	}
	judgeRows, err := k.countWhere(scope, offends, sql.NotNull(s.value.Expr), phrase)
	if !r.Distinct || err != nil {
		return judgeRows, err
	}
	var nulls *scan.Measure
	if r.NullOffends {
		nulls = k.measure(scope.rows, scan.Count{Where: sql.And(scope.where, absent)})
	}
	return k.judgeDistinct(judgeRows, k.distinct(scope, s, invalid), nulls)
}

// judgeDistinct judges how many values offend, with NULL as one if nulls is set, and keeps the rows in the message.
// Over a lookback, a value counts once for each day that has it.
func (k *check) judgeDistinct(judgeRows judge, distinct, nulls *scan.Measure) (judge, error) {
	expect, err := k.expect()
	k.unit = "values"
	return func(v values) verdict {
		n := new(big.Rat)
		if nulls != nil {
			n.SetInt64(int64(v.count(nulls).Sign()))
		}
		for day := v.Day + v.from; day <= v.Day; day++ {
			n.Add(n, values{Day: day, Segment: v.Segment}.count(distinct))
		}
		ofRows := judgeRows(v)
		if n.Sign() > 0 {
			ofRows.message += " (" + counted(n, "distinct value") + ")"
		}
		judged := expect.judge(n, ofRows.message)
		judged.rows = ofRows.rows
		return judged
	}, err
}

func (k *check) condition(r rule.Condition) (judge, error) {
	if k.term.Property != nil {
		if _, err := k.subject(); err != nil {
			return nil, err
		}
	}
	scope, err := k.scope(inWindow)
	if err != nil {
		return nil, err
	}
	condition, err := k.authored(r.SQL)
	if err != nil {
		return nil, err
	}
	k.needNamedValues(scope, condition)
	shown := rule.Excerpt(strings.ReplaceAll(r.SQL, "{property}", k.term.Property.Path()))
	if r.Offends {
		return k.countWhere(scope, condition, nil, "meet the failing condition "+shown)
	}
	return k.countWhere(scope, sql.Not(condition), nil, "break the condition "+shown)
}

func (k *check) pair(r rule.Pair) (judge, error) {
	sides, err := k.table.subjectsAt(r.Left, r.Right)
	if err != nil {
		return nil, err
	}
	scope, err := k.scope(inWindow, sides...)
	if err != nil {
		return nil, err
	}
	left, right, err := comparable(sides[0], sides[1])
	if err != nil {
		return nil, err
	}
	considered := scan.NotIgnored(r.Ignore, left, right)
	offends := sql.Or(
		sql.Compare{Left: left.Expr, Op: r.Op.Negated(), Right: right.Expr},
		sql.IsNull(left.Expr), sql.IsNull(right.Expr), isNaN(left), isNaN(right),
	)
	phrase := fmt.Sprintf("break the condition %s %s %s", sides[0].name(), r.Op, sides[1].name())
	return k.countWhere(scope, sql.And(considered, offends), considered, phrase)
}

func isNaN(value scan.Typed) sql.Expr {
	return scalar.Column{Expr: value.Expr, Type: value.Type}.IsNaN()
}
