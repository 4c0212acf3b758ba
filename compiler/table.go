package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// table is an object of a contract, as the catalog has it.
type table struct {
	*compilation
	object *contracts.Object
	stored *sql.Table // Nil if it is absent, or if err is set.
	err    error
	// broken says why the files that were delivered hold no table.
	broken string
	// inContract is set if the contract declares the table, so that an exists check reports its absence.
	inContract bool
	subjects   map[*contracts.Property]resolved

	wantsWindow bool
	window      *window // Nil if it is checked whole, or if windowErr is set.
	windowErr   error
	// noRowsSince, if set, is an earlier run's finding that the table has no rows from its Moment on.
	noRowsSince *scan.Measure

	// splits are those of its segments setting that can be used, once isSplit is set. splitErr is the setting's first fault.
	splits   []*split
	isSplit  bool
	splitErr error
}

func (c *compilation) table(object *contracts.Object) *table {
	if known := c.tables[object]; known != nil {
		return known
	}
	t := &table{
		compilation: c, object: object, subjects: map[*contracts.Property]resolved{},
		inContract: slices.Contains(c.contract.Objects, object),
	}
	c.tables[object] = t
	var name string
	if name, t.err = c.expand(t.name()); t.err != nil {
		return t
	}
	if c.offline() {
		t.stored = c.assumedTable(name)
	} else {
		t.stored, t.err = c.Inputs.Catalog(name)
	}
	if t.stored != nil && t.stored.Broken != "" {
		t.stored, t.broken = nil, c.Inputs.Variables.Hide(t.stored.Broken)
	}
	if t.usable() == nil && t.inContract {
		t.findWindow()
	}
	return t
}

// name is the table's name as the contract writes it.
func (t *table) name() string { return cmp.Or(t.object.PhysicalName, t.object.Name) }

// usable says why nothing in the table can be measured, if that is so.
func (t *table) usable() error {
	if t.err != nil || t.stored != nil {
		return t.err
	}
	reason := cmp.Or(t.broken, "the table "+t.name()+" does not exist")
	if t.inContract {
		return skip(reason)
	}
	return errors.New(reason)
}

// referred is the table of another object, which the contract need not declare.
func (c *compilation) referred(ref rule.Ref) (*table, error) {
	for _, object := range slices.Concat(c.contract.Objects, c.contract.Foreign) {
		if object.Name == ref.Object && object.File == ref.File {
			t := c.table(object)
			return t, t.usable()
		}
	}
	t := c.table(&contracts.Object{Element: contracts.Element{Name: ref.Object}})
	return t, t.usable()
}

// assumedTable stands in for the catalog's entry when there is no connection.
func (c *compilation) assumedTable(name string) *sql.Table {
	parts := strings.Split(name, ".")
	scope := []string{c.Database, c.Schema}[:max(0, 3-len(parts))]
	if slices.Index(scope, "") == 1 {
		scope = nil
	}
	var path []string
	for _, part := range slices.Concat(scope, parts) {
		if part != "" {
			path = append(path, c.Dialect.Fold(part))
		}
	}
	return &sql.Table{Path: path}
}

// reach is which of a table's rows a check sees in a run that has a window.
type reach bool

const inWindow, wholeTable reach = true, false

// scope is the rows that a check looks at.
type scope struct {
	rows scan.Rows
	// where is the term's own filter. It is kept apart so that filtered and
	// unfiltered measures share a scan.
	where sql.Expr
	noun  string // What one of them is called: a row, or an item.
	// countsValuesOf names a key, if what is counted is its values and not rows.
	countsValuesOf string
}

// unfiltered is a scope with no filter.
func unfiltered(rows scan.Rows) scope { return scope{rows: rows} }

// scope gives the rows of the check's table, or the items of the innermost array
// that one of the subjects is in.
func (k *check) scope(reach reach, subjects ...*subject) (s scope, err error) {
	t := k.table
	prunes := k.filtersPartitions()
	if s.rows, err = t.rows(t.wantsWindow || prunes, subjects); err != nil {
		return s, err
	}
	if reach == inWindow && t.windowErr != nil {
		return s, t.windowErr
	}
	if k.split != nil && k.split.table == t {
		if s.rows.By = k.split.byCurrent; reach == wholeTable && t.window != nil {
			s.rows.By = k.split.byAnyAge
		}
	}
	if reach == inWindow && t.window != nil {
		s.rows, k.windowed = t.limitToWindow(s.rows, t.window), true
		k.skipIfEmpty(s.rows, "the window has no rows")
	} else if s.rows.By != nil && !failsWithoutRows(k.term.Rule) {
		k.skipIfEmpty(s.rows, "the segment has no rows")
	}
	s.noun = "row"
	if len(s.rows.Arrays) > 0 {
		s.noun = "item"
	}
	if s.where, err = k.ownFilter(s); err != nil {
		return s, err
	}
	if prunes {
		s.rows.Where = s.where
	}
	for _, subject := range subjects {
		k.gateOnPresence(subject)
		if readsValues(k.term.Rule) {
			k.needValues(s, subject)
		}
		for outer := subject.parent; outer != nil; outer = outer.parent {
			k.needValues(s, outer)
		}
	}
	return s, nil
}

// failsWithoutRows is true of the rules that ask for new rows.
func failsWithoutRows(r rule.Rule) bool {
	switch r.(type) {
	case rule.Freshness, rule.Deadline:
		return true
	}
	return false
}

// skipIfEmpty keeps a check that saw nothing from passing.
func (k *check) skipIfEmpty(rows scan.Rows, message string) {
	if rows.Arrays = nil; rows.By != nil && k.windowed {
		message += " of this segment"
	}
	total := k.measure(rows, scan.Count{})
	k.gates = append(k.gates, func(v values) verdict {
		if v.count(total).Sign() == 0 {
			return verdict{status: Skipped, rows: v.count(total), message: message}
		}
		return verdict{}
	})
}

// rows is all of the table. A table that requires a partition filter is read only in a run
// with a window, to prevent a costly full scan by accident.
func (t *table) rows(runHasWindow bool, subjects []*subject) (scan.Rows, error) {
	rows := scan.Rows{Table: t.stored}
	innermost := &subject{}
	for _, s := range subjects {
		if len(s.arrays) > len(innermost.arrays) {
			innermost = s
		}
	}
	for _, s := range subjects {
		if !strings.HasPrefix(innermost.arrayPath, s.arrayPath) {
			return rows, fmt.Errorf("%s and %s are in different arrays", s.name(), innermost.name())
		}
	}
	rows.Arrays = innermost.arrays
	if rows.Where = t.stored.EveryPartition(); rows.Where != nil && !runHasWindow {
		return rows, fmt.Errorf("the table %s requires a filter on its partition column %s; check it with --window",
			t.name(), t.stored.Partition.Name)
	}
	return rows, nil
}
