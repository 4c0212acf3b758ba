package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/compiler/internal/scalar"
	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// check is one term, the measures that it needs, and how to judge them.
type check struct {
	*compilation
	term  *contracts.Term
	table *table // Nil for a term of the whole contract, or one about the schema registry.
	split *split // Set if the check is judged for each of its segments, and not for the whole.

	// problem says why the term cannot be measured. If it is nil, judge is set.
	problem  error
	judge    judge
	measures []*scan.Measure
	// forLater are measured with them, for a later run to tell whether it can reuse them.
	forLater []*scan.Measure
	// gates run before judge. The first that returns a status decides the verdict.
	gates []judge
	// passGates run after a pass. The first that returns a status replaces it.
	passGates []judge

	unit, expected string
	low, high      *big.Rat
	offenders      *scan.Violation
	offenderCount  *scan.Measure // Set if the check is windowed and has offenders.
	windowed       bool          // It sees only the rows of the window, and perhaps of the lookback.
	// comparesWindows is set if its value depends on rows from before the window.
	comparesWindows bool

	blank *Result // What all of its results share, once one has been made.
}

// judge gives the verdict on the measured values.
type judge func(values) verdict

// values reads the measures of the whole or of one segment, for the window or for one day of a backfill or a lookback.
type values struct {
	Day     int
	Segment string
	// from, if it is below 0, makes each value a total from that day of the lookback to the window.
	from int
}

func (v values) of(m *scan.Measure) sql.Value {
	if v.from < 0 {
		return m.Total(v.from, v.Segment)
	}
	return m.Value(scan.Group{Day: v.Day, Segment: v.Segment})
}

// count reads a measure that is always a number.
func (v values) count(m *scan.Measure) *big.Rat { return cmp.Or(v.of(m).Number, new(big.Rat)) }

// verdict is a status and the values behind it. Fail becomes Warn at a low severity.
type verdict struct {
	status      Status
	message     string
	value, rows *big.Rat
	// expected, low and high are set by a check that computes its limits while judging.
	expected  string
	low, high *big.Rat
	// warnedBy is set if only the thresholds for a warning are broken.
	warnedBy []threshold
	// offendingFrom is the start of the first day with offenders, where a lookback tells.
	offendingFrom *time.Time
}

func verdictf(status Status, format string, args ...any) verdict {
	return verdict{status: status, message: fmt.Sprintf(format, args...)}
}

// always is the judge of a check that needs no measure.
func always(v verdict) judge { return func(values) verdict { return v } }

func passIf(holds bool) Status {
	if holds {
		return Pass
	}
	return Fail
}

// skip is an error that makes a check's status skipped. Any other error makes it error.
type skip string

func (s skip) Error() string { return string(s) }

func skipf(format string, args ...any) error { return skip(fmt.Sprintf(format, args...)) }

func (c *compilation) check(term *contracts.Term) *check { return c.checkBy(term, nil) }

func (c *compilation) checkBy(term *contracts.Term, by *split) *check {
	k := &check{compilation: c, term: term, split: by}
	_, inRegistry := term.Rule.(rule.Subject)
	if c.Inputs.Unreachable != nil && !inRegistry {
		k.problem = c.Inputs.Unreachable
		return k
	}
	if term.Object != nil && !inRegistry {
		k.table = c.table(term.Object)
	}
	k.judge, k.problem = k.build()
	k.problem = k.failure()
	return k
}

// sibling is the check of another term, which this one is judged by.
func (k *check) sibling(term *contracts.Term) *check { return k.checkBy(term, k.split) }

// settings are those of the term's object, or else of the contract.
func (k *check) settings() contracts.Settings {
	if k.term.Object != nil {
		return k.term.Object.Settings
	}
	return k.contract.Settings
}

// failure says why the check has no value, as far as that is known yet.
func (k *check) failure() error {
	failure := k.problem
	for _, m := range k.measures {
		failure = cmp.Or(failure, m.Err)
	}
	return failure
}

// measure requests a measure and records that the check depends on it.
func (k *check) measure(rows scan.Rows, spec scan.Spec) *scan.Measure {
	m := k.planner.Measure(rows, spec)
	k.measures = append(k.measures, m)
	return m
}

// byDay reports whether a backfill has a verdict on the check for each day.
func (k *check) byDay() bool {
	if k.table == nil || !k.table.wantsWindow {
		return false
	}
	_, skipped := errors.AsType[skip](k.problem)
	return k.windowed && !skipped || k.table.windowErr != nil && errors.Is(k.problem, k.table.windowErr)
}

// failsBackfill turns a missing table or column, or a broken rule, into an error.
// Otherwise a backfill would silently store nothing for it.
func (k *check) failsBackfill() bool {
	if k.table == nil || k.table.usable() == nil && k.table.window == nil || len(k.measures) > 0 {
		return false
	}
	switch k.term.Rule.(type) {
	case rule.Exists, rule.Broken:
		if v := k.verdict(values{}); v.status == Fail || v.status == Error {
			k.problem = errors.New(v.message)
			return true
		}
	}
	return false
}

func (k *check) verdict(at values) verdict {
	if k.looksBack() {
		return k.withLookback(at)
	}
	return k.verdictOfRows(at)
}

// verdictOfRows judges just the rows that at picks.
func (k *check) verdictOfRows(at values) verdict {
	failure := k.failure()
	switch _, skipped := errors.AsType[skip](failure); {
	case skipped:
		return verdict{status: Skipped, message: failure.Error()}
	case failure != nil:
		return verdict{status: Error, message: failure.Error()}
	case slices.ContainsFunc(k.measures, (*scan.Measure).Pending):
		return verdict{status: Error, message: "its statement was not run"}
	}
	if v, decided := firstVerdict(k.gates, at); decided {
		return v
	}
	judged := k.judge(at)
	if v, decided := firstVerdict(k.passGates, at); decided && judged.status == Pass {
		return v
	}
	if remark := k.term.Expect.Remark; remark != "" {
		judged.message += "; " + rule.Excerpt(remark)
	}
	return judged
}

func firstVerdict(judges []judge, at values) (verdict, bool) {
	for _, judge := range judges {
		if v := judge(at); v.status != "" {
			return v, true
		}
	}
	return verdict{}, false
}

func (k *check) result(at values) Result {
	measured := k.verdict(at)
	v, reason := k.excuse(measured, at)
	r := k.blankResult(at)
	r.Status, r.Value, r.Message, r.Exception, r.OffendingFrom = v.status, float(v.value), v.message, reason, v.offendingFrom
	r.Expected, r.Low, r.High = cmp.Or(v.expected, k.expected), float(cmp.Or(v.low, k.low)), float(cmp.Or(v.high, k.high))
	if r.Status == Error || r.Status == Skipped {
		r.Message = k.Inputs.Variables.Hide(r.Message)
	}
	if r.Status == Fail && rule.OnlyWarns(k.term.Severity) {
		r.Status = Warn
	}
	if r.Status != Error {
		r.MeasuredBy = k.planner.MeasuredBy(k.measures)
	}
	if v.rows != nil {
		r.RowCount = new(v.rows.Num().Int64())
	}
	switch {
	case !k.hasOffenders() || k.backfilling():
	case k.split == nil:
		r.FailingSQL = k.failingSQL(k.offenders, measured.isBroken())
	case measured.isBroken():
		r.FailingSQL = k.failingSQL(k.offenders.Among(k.split.rowsOf(at.Segment)), true)
	}
	return r
}

// blankResult has all of a result but its verdict.
func (k *check) blankResult(at values) Result {
	if term := k.term; k.blank == nil {
		k.blank = &Result{
			Property: term.Property.Path(), Kind: term.Kind, Tags: term.Tags, Dimension: dimension(term),
			Severity: cmp.Or(term.Severity, "error"), Unit: k.unit, Source: term.Pos.String(),
			Objective: float(scalar.Number(strings.TrimSuffix(k.settings().Objective, "%"))),
		}
		if term.Object != nil {
			k.blank.Object, k.blank.Window = term.Object.Name, k.windowLabel(term.Object)
		}
	}
	r := *k.blank
	if r.CheckID = k.term.CheckID + at.Segment; k.windowed && k.table.window != nil {
		w := k.table.window
		if r.WindowStart, r.WindowEnd = new(w.startOf(at.Day).UTC()), new(w.startOf(at.Day+1).UTC()); k.looksBack() {
			r.LookbackStart = new(w.startOf(w.firstDay()).UTC())
		}
	}
	return r
}

// dimension is the one that the author names, or else the rule's own.
func dimension(term *contracts.Term) string {
	var own rule.Dimension
	if term.Rule != nil { // An embedding program may have built the term.
		own = term.Rule.Traits().Dimension
	}
	return cmp.Or(term.Dimension, string(own), string(rule.Conformity))
}
