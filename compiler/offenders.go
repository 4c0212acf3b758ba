package compiler

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/internal/badrows"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// List adds the statements that fetch the rows behind the broken checks of a plan
// that has run. Once those have run too, the function that it returns gives the rows.
func (p *execution) List(want badrows.Want) func() []badrows.Table {
	var lists []func() badrows.Table
	var tables []*table
	broken := map[*table][]*check{}
	for _, k := range p.checks {
		if !k.hasOffenders() {
			continue
		}
		isBroken := k.verdict(values{}).isBroken()
		switch {
		case want.Samples > 0 && isBroken:
			lists = append(lists, k.sample(want.Samples))
		case want.All == 0:
		case k.offenders.Query != nil:
			lists = append(lists, k.queryRows(isBroken, want.All))
		default:
			if !slices.Contains(tables, k.table) {
				tables = append(tables, k.table)
			}
			if isBroken {
				broken[k.table] = append(broken[k.table], k)
			}
		}
	}
	for _, t := range tables {
		lists = append(lists, t.allOffenders(broken[t], want.All))
	}
	return func() (listed []badrows.Table) {
		for _, list := range lists {
			listed = append(listed, list())
		}
		return listed
	}
}

// hasOffenders is false of a row count in percent, which counts matching rows and not offenders.
func (k *check) hasOffenders() bool {
	_, isVolume := k.term.Rule.(rule.RowCount)
	return k.offenders != nil && k.problem == nil && !isVolume
}

func (v verdict) isBroken() bool { return v.status == Fail || v.status == Warn }

func (k *check) sample(most int) func() badrows.Table {
	var columns []badrows.Column
	var outputs []sql.Output
	if k.offenders.Query == nil {
		for i, outputColumn := range k.sampleColumns() {
			columns = append(columns, outputColumn.Column)
			outputs = append(outputs, sql.Output{Expr: outputColumn.cell(), Alias: "_c" + strconv.Itoa(i+1)})
		}
	}
	listed := k.listRows(k.offenders.Select(outputs...), most, columns)
	return func() badrows.Table {
		table := listed()
		table.Mask()
		return table
	}
}

// queryRows lists what an author's query returns, which need not be rows of any table.
func (k *check) queryRows(isBroken bool, most int) func() badrows.Table {
	if !isBroken {
		return func() badrows.Table { return merged(k.term.CheckID, nil, nil, most) }
	}
	listed := k.listRows(k.offenders.Select(), most+1, nil)
	return func() badrows.Table {
		table := listed()
		if table.Count > most {
			table.Err = tooMany(most)
		}
		return table
	}
}

func tooMany(most int) error {
	return fmt.Errorf("more than %d rows or items offend; narrow the run with --select or --window, or raise --max-rows", most)
}

// listRows fetches one check's rows. Without columns it takes the query's own.
func (k *check) listRows(query *sql.Select, most int, columns []badrows.Column) func() badrows.Table {
	var spool badrows.Spool
	var names []string
	listing := k.planner.List(query, most, func(named []string, values []sql.Value) error {
		if columns == nil {
			names, columns = named, make([]badrows.Column, len(named))
		}
		return spool.Add(formatCells(values, columns))
	}, k.term.CheckID)
	return func() badrows.Table {
		for i, name := range names {
			columns[i] = badrows.Column{Name: name, Type: sql.Type{Kind: sql.Unknown}, Sensitive: hasSensitiveTag(k.term.Tags) || k.mayBeSensitive(name)}
		}
		each := func(visit func(badrows.Row) error) error {
			return spool.Each(func(cells []*string) error { return visit(badrows.Row{Cells: cells, Checks: []string{k.term.CheckID}}) })
		}
		return badrows.Table{Name: k.term.CheckID, Columns: columns, Count: spool.Count(), Each: each, Err: listing.Err}
	}
}

// allOffenders takes one pass for each set of rows that the checks look at: the
// table, its window, and the items of each array.
func (t *table) allOffenders(broken []*check, most int) func() badrows.Table {
	var columns []badrows.Column
	var cells []sql.Expr
	for _, field := range t.stored.Columns {
		outputColumn := t.outputColumnOf(field)
		columns, cells = append(columns, outputColumn.Column), append(cells, outputColumn.cell())
	}
	byScan := map[string][]*check{}
	for _, k := range slices.SortedFunc(slices.Values(broken), func(a, b *check) int { return strings.Compare(a.term.CheckID, b.term.CheckID) }) {
		key := t.planner.Scan(k.offenders)
		byScan[key] = append(byScan[key], k)
	}
	var passes []*pass
	for _, key := range slices.Sorted(maps.Keys(byScan)) {
		p := &pass{columns: columns, ofItems: byScan[key][0].offenders.Depth() > 0}
		var violations []*scan.Violation
		for _, k := range byScan[key] {
			violations, p.checks = append(violations, k.offenders), append(p.checks, k.term.CheckID)
		}
		p.listing = t.planner.List(scan.Flagged(violations, cells), most+1, p.take, p.checks...)
		passes = append(passes, p)
	}
	return func() badrows.Table { return merged(t.object.Name, columns, passes, most) }
}
