package scan

import (
	"math/big"

	sql "github.com/assay/assay/internal/sqltree"
)

// A shortcut computes a measure's exact value from cheaper measures, or declines. It is
// called again from the start in each round, and returns early while a value that it needs
// is still pending.
type shortcut func(a *attempt, rows Rows) (value sql.Value, applies bool)

// shortcutsFor lists what to try, in order, before a measure's plain SQL.
func shortcutsFor(spec Spec) []shortcut {
	switch spec := spec.(type) {
	case Count:
		return []shortcut{spec.byShape, spec.perDistinctValue, spec.byDifference, spec.asFilter}
	case Aggregate:
		return []shortcut{spec.asFilter, spec.ofNoRows}
	case Repeats:
		return []shortcut{spec.byOrder, spec.byBitmap, spec.byHashes}
	case Orphans:
		return []shortcut{spec.byRange, spec.perDistinctKey}
	}
	return nil
}

// largeTable is the size from which a shortcut saves more than its statements cost.
const largeTable = 100_000

// round gathers the measures that are due now.
type round struct {
	planner *Planner
	seen    map[*Measure]bool
	due     []*Measure
}

// resolve computes a measure by a shortcut if it can, and otherwise schedules what it still needs.
func (r *round) resolve(m *Measure) {
	if m.done || m.sent || r.seen[m] {
		return
	}
	r.seen[m] = true
	if !r.fromSegments(m) && (!r.mayUseShortcuts(m) || !r.byShortcut(m)) {
		r.due = append(r.due, m)
	}
}

// byShortcut reports whether a shortcut has computed the measure, or is waiting for values.
func (r *round) byShortcut(m *Measure) bool {
	if m.rows.Where != nil {
		// The rows of a small window are best read once, by the plain plan.
		size := &attempt{round: r}
		if size.count(Rows{}, light(m.rows.aggregate(nil, sql.CountRows.Of()))) < largeTable {
			return size.waiting
		}
	}
	for _, try := range shortcutsFor(m.spec) {
		a := &attempt{round: r}
		value, applies := try(a, m.rows)
		if a.waiting {
			return true
		}
		if applies && !a.failed {
			m.groups, m.done = map[Group][]sql.Value{{}: {value}}, true
			return true
		}
	}
	return false
}

// mayUseShortcuts excludes an author's SQL, which could give a different answer each time it runs.
func (r *round) mayUseShortcuts(m *Measure) bool {
	return r.planner.UseShortcuts && !r.planner.traits.BilledScans && !m.authored &&
		m.rows.Table != nil && m.rows.Table.Rows >= largeTable && m.rows.Arrays == nil && m.rows.keys() == nil && m.rows.derived == nil
}

// attempt is one try of one shortcut. If a measure that it asks for fails, the
// shortcut is dropped, and the plain SQL shows whether the data is at fault.
type attempt struct {
	*round
	waiting, failed bool
}

// incomplete reports whether any value that was asked for is missing.
func (a *attempt) incomplete() bool { return a.waiting || a.failed }

func (a *attempt) ask(rows Rows, spec Spec) sql.Value {
	m := a.planner.Measure(rows, spec)
	a.resolve(m)
	a.waiting, a.failed = a.waiting || !m.done, a.failed || m.Err != nil
	return m.Value(Group{})
}

// count asks for a measure that is never NULL. It is 0 while the value is pending or has failed.
func (a *attempt) count(rows Rows, spec Spec) int64 {
	if n := a.ask(rows, spec).Number; n != nil {
		return n.Num().Int64()
	}
	return 0
}

func (a *attempt) query(query *sql.Select) int64 { return a.count(Rows{}, Query{Select: query}) }

func light(query *sql.Select) Query { return Query{Select: query, light: true} }

func intValue(n int64) sql.Value { return sql.Value{Number: big.NewRat(n, 1)} }

func outputs(exprs ...sql.Expr) []sql.Output {
	list := make([]sql.Output, len(exprs))
	for i, e := range exprs {
		list[i].Expr = e
	}
	return list
}

// over selects from a subquery, which takes the table's alias.
func over(inner *sql.Select, where sql.Expr, exprs ...sql.Expr) *sql.Select {
	return &sql.Select{Outputs: outputs(exprs...), From: []sql.From{{Select: inner, Alias: sql.RowAlias}}, Where: where}
}

// sampleRows is how many rows a probe reads. It only ever chooses between exact plans.
const sampleRows = 32768

// sample counts the first rows where a predicate holds, and their distinct keys.
func (a *attempt) sample(rows Rows, where sql.Expr, keys []Typed) (size, distinct int64) {
	first := rows.Select(where, sql.Output{Expr: hashOf(keys), Alias: "_h"})
	first.Limit = sampleRows
	// Both numbers are packed into one value, so that one query returns them.
	packed := a.count(Rows{}, light(over(first, nil,
		sql.Plus.Of(sql.Times.Of(sql.CountRows.Of(), sql.Int(sampleRows+1)), sql.CountDistinct.Of(sql.Named{Name: "_h"})))))
	return packed / (sampleRows + 1), packed % (sampleRows + 1)
}

func hashOf(keys []Typed) sql.Expr {
	parts := make(sql.List, len(keys))
	for i, key := range keys {
		parts[i] = key.Expr
	}
	return sql.Hash.Of(parts)
}
