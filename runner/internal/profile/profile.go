// Package profile drafts a contract from tables, by way of aggregate SQL. A
// sample suggests terms, and a trial run on all rows decides which are kept.
package profile

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/driver"
	sql "github.com/assay/assay/internal/sqltree"
)

// Profiler drafts one contract.
type Profiler struct {
	Draft   *draft.Contract
	Dialect sql.Dialect
	Now     time.Time
	// Ask runs a query.
	Ask func(*sql.Select) ([][]sql.Value, error)
	// Try checks some terms of the draft as it stands.
	Try func(selects func(*contracts.Term) bool) ([]compiler.Result, error)

	tables []*table
}

const (
	sampleRows = 20_000
	// minEvidence is how many values it takes for the lack of an exception to mean something.
	minEvidence = 30
)

type table struct {
	*draft.Object
	stored  *sql.Table
	columns []*column
	// sampled is how many rows the columns' figures are of, and whole says if that is all.
	sampled, rows int64
	whole         bool
}

type column struct {
	*draft.Property
	value  sql.Expr
	stored sql.Type

	filled, distinct int64
	parent           *column // What it may refer to.
	days             []int64 // Nil until daysWithRows has asked.
}

// Add puts a table in the draft, with its names and types.
func (p *Profiler) Add(name string, stored *sql.Table, withPhysicalTypes bool) {
	t := &table{Object: &draft.Object{Name: name}, stored: stored}
	for _, field := range stored.Columns {
		property := describe(field.Name, field.Type, withPhysicalTypes)
		property.Personal = hasPersonalName(field.Name)
		t.Properties = append(t.Properties, property)
		t.columns = append(t.columns, &column{Property: property, value: sql.Column{From: sql.RowAlias, Name: field.Name}, stored: field.Type})
	}
	p.tables, p.Draft.Objects = append(p.tables, t), append(p.Draft.Objects, t.Object)
}

func describe(name string, of sql.Type, physical bool) *draft.Property {
	property := &draft.Property{Name: name, Type: draft.LogicalType(of)}
	for _, field := range of.Fields {
		if of.Is(sql.Struct) {
			property.Properties = append(property.Properties, describe(field.Name, field.Type, false))
		}
	}
	if of.Is(sql.Array) && of.Elem != nil {
		property.Items = describe("", *of.Elem, false)
	}
	if physical && !of.Is(sql.Struct, sql.Array, sql.Map) && of.Base != "" {
		property.PhysicalType = of.Name
	}
	return property
}

// Reread takes the tables as they are once the draft's own types apply to them.
func (p *Profiler) Reread(inspect func(name string) (*sql.Table, error)) error {
	for _, t := range p.tables {
		stored, err := inspect(t.Name)
		if err != nil {
			return err
		}
		if stored == nil || len(stored.Columns) != len(t.columns) {
			return fmt.Errorf("%s changed while it was being read", t.Name)
		}
		t.stored = stored
		for i, c := range t.columns {
			c.stored = stored.Columns[i].Type
		}
	}
	return nil
}

// Propose adds the terms that hold for the data.
func (p *Profiler) Propose() error {
	if err := p.eachTable("its rules", p.sample); err != nil {
		return err
	}
	p.suggestForeignKeys()
	if err := p.trial(); err != nil {
		return err
	}
	if err := p.eachTable("its lists of values", p.listValues); err != nil {
		return err
	}
	if err := p.eachTable("its freshness", p.findFreshness); err != nil {
		return err
	}
	return p.eachTable("its daily volume", p.findVolume)
}

// eachTable goes on, with a note, when only one table is at fault.
func (p *Profiler) eachTable(what string, do func(*table) error) error {
	for _, t := range p.tables {
		if err := do(t); driver.ClassOf(err) != driver.Outage {
			p.Draft.Notef("%s: %s, because %v", t.Name, what, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (t *table) from() []sql.From { return []sql.From{{Table: t.stored.Path, Alias: sql.RowAlias}} }

// tally is counts to take in one scan, and where each goes.
type tally struct {
	outputs []sql.Output
	into    []*int64
}

func (t *tally) add(into *int64, count sql.Expr) {
	t.outputs, t.into = append(t.outputs, sql.Output{Expr: count, Alias: fmt.Sprint("m", len(t.into))}), append(t.into, into)
}

func (p *Profiler) take(t tally, from []sql.From) error {
	for step := p.Dialect.Traits().MaxMeasures; len(t.into) > 0; {
		size := min(step, len(t.into))
		rows, err := p.Ask(&sql.Select{Outputs: t.outputs[:size], From: from})
		if err != nil {
			return err
		}
		for i, value := range rows[0] {
			*t.into[i] = whole(value)
		}
		t.outputs, t.into = t.outputs[size:], t.into[size:]
	}
	return nil
}

func whole(value sql.Value) int64 {
	if value.Number == nil {
		return 0
	}
	return value.Number.Num().Int64()
}

func (p *Profiler) matches(text sql.Expr, re2 string) sql.Expr {
	spelt, err := p.Dialect.Pattern(re2)
	if err != nil {
		return sql.Truth(false)
	}
	return sql.Matches.Of(text, sql.String(spelt))
}

func inRows(n int64) string { return figure(n) + " " + english.PluralWord(int(n), "row", "") }

func figure(n int64) string { return humanize.Comma(n) }
