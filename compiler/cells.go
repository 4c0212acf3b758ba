package compiler

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/compiler/internal/timeformat"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/dialects"
	"github.com/assay/assay/internal/planning"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// Readings says, for each object that a contract's terms touch, how to type the
// columns of a text file, so that each cell is converted once for all checks.
// It serves Assay's own runner.
func Readings(contract *contracts.Contract, inputs planning.Inputs) map[*contracts.Object][]sql.Reading {
	inputs.Catalog = func(name string) (*sql.Table, error) { return &sql.Table{Path: []string{name}}, nil }
	dialect := dialects.DuckDB()
	c := &compilation{
		Options: Options{Dialect: dialect, Window: rule.NoWindow}, Inputs: inputs, assumeTextCells: true,
		contract: contract, tables: map[*contracts.Object]*table{}, planner: scan.New(dialect, inputs.Variables.Hide),
	}
	for _, term := range contract.Terms {
		c.check(term)
	}
	readings := map[*contracts.Object][]sql.Reading{}
	for object, t := range c.tables {
		if t.usable() == nil {
			readings[object] = t.readings()
		}
	}
	return readings
}

// readings covers the declared columns, and then those that only a rule names.
func (t *table) readings() []sql.Reading {
	byName := func(a, b *contracts.Property) int { return cmp.Compare(a.Name, b.Name) }
	var readings []sql.Reading
	for _, p := range slices.Concat(t.object.Properties, slices.SortedFunc(maps.Keys(t.subjects), byName)) {
		name, err := t.expand(cmp.Or(p.PhysicalName, p.Name))
		if err != nil || p.Parent != nil || slices.ContainsFunc(readings, func(r sql.Reading) bool { return r.Name == name }) {
			continue
		}
		reading := sql.Reading{Name: name, Declared: sql.Type{Kind: t.declaredKind(p)}}
		physical, known := t.physicalType(p)
		if known && physical.Kind == reading.Declared.Kind {
			reading.Declared = physical
		}
		// A property that cannot be resolved stays text, and its checks say why.
		if s, err := t.subject(p); err == nil && s.converted {
			value, _ := s.convert(sql.CellText, cellType, reading.Declared.Kind)
			reading.Ways, reading.Spelt = []sql.Expr{value.Expr}, s.needsText
			if p.LogicalType == contracts.TypeTemporal && !known && !timeformat.Looks(p.Format) {
				// The cells show whether it is a date, a timestamp or a time.
				noTime := sql.Compare{Left: sql.Length.Of(sql.CellText), Op: rule.Less, Right: sql.Int(int64(len("2026-01-31 0:00")))}
				reading.Ways = []sql.Expr{sql.Only(sql.TextAsDate.Of(sql.CellText), noTime), value.Expr, sql.TextAsTime.Of(sql.CellText)}
				reading.Spelt = true
			}
		}
		readings = append(readings, reading)
	}
	return readings
}

// adoptConverted takes a column that the engine converted as it read the file.
func (s *subject) adoptConverted(field sql.Field) {
	s.value, s.converted = scan.Typed{Expr: s.raw, Type: field.Type}, true
	s.written = sql.Column{From: sql.RowAlias, Name: field.Written}
	s.raw, s.stored = sql.Coalesce.Of(s.written, sql.AsText.Of(s.value.Expr)), cellType
	switch {
	case field.Type.Is(sql.JSON):
		s.value.Type = looseJSON
	case field.Type.Is(sql.Array):
		s.value.Type.Elem = &looseJSON
	}
}

// isNull holds where there is no value, not even one that does not convert.
func (s *subject) isNull() sql.Expr {
	if s.written != nil {
		return sql.And(sql.IsNull(s.value.Expr), sql.IsNull(s.written))
	}
	return sql.IsNull(s.raw)
}

// json is the value to take a JSON member of.
func (s *subject) json() sql.Expr {
	if s.stored.Is(sql.Cell) {
		return s.value.Expr
	}
	return s.raw
}

// inTextFile reports whether the subject is a cell, or is inside one.
func (s *subject) inTextFile() bool {
	return s.stored.Is(sql.Cell) || s.parent != nil && s.parent.inTextFile()
}

// authorsPath is the table's name in authors' SQL.
func (t *table) authorsPath() []string {
	if t.stored.View != nil {
		return t.stored.View
	}
	return t.stored.Path
}
