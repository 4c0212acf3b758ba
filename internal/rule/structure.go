package rule

import (
	"fmt"
	"slices"
	"strings"
)

// Exists promises that the table or column is there.
type Exists struct{}

func (Exists) Traits() Traits { return Traits{} }

// Type promises the property's logical and physical types.
type Type struct{}

func (Type) Traits() Traits { return Traits{} }

// NoExtraColumns counts columns that the contract does not declare.
type NoExtraColumns struct{}

func (NoExtraColumns) Traits() Traits { return Traits{CountsOffenders: true} }

func (NoExtraColumns) Describe() string { return "no undeclared columns" }

// Columns counts departures from an expected list of column names.
type Columns struct {
	Required  []string
	Forbidden []string // May hold * and % as wildcards.
	Types     []ColumnType
	Indexes   []ColumnIndex
	Exact     bool // No column outside Required.
	Ordered   bool // Required is also the order.
}

func (Columns) Traits() Traits { return Traits{CountsOffenders: true} }

func (r Columns) Describe() string {
	parts := slices.Clone(r.Required)
	for _, name := range r.Forbidden {
		parts = append(parts, "no "+name)
	}
	for _, typed := range r.Types {
		parts = append(parts, typed.Column+" "+typed.Type)
	}
	for _, placed := range r.Indexes {
		parts = append(parts, fmt.Sprintf("%s at %d", placed.Column, placed.Index))
	}
	return "columns " + commas(parts)
}

// ColumnType pairs a column with its expected physical type.
type ColumnType struct{ Column, Type string }

// ColumnIndex pairs a column with its expected place, counted from 0.
type ColumnIndex struct {
	Column string
	Index  int
}

// TypeAmong promises that the stored type is one of some.
type TypeAmong struct{ Types []NamedType }

func (TypeAmong) Traits() Traits { return Traits{NeedsProperty: true, CountsOffenders: true} }

func (r TypeAmong) Describe() string { return "of the type " + strings.Join(r.Names(), " or ") }

// NamedType is a type as it was written. Family is empty for one of the engine's
// own. Otherwise it is a logical type, Floats or Decimals.
type NamedType struct{ Name, Family string }

// The families of number that are not logical types.
const Floats, Decimals = "float", "decimal"

// Names lists the types as they were written.
func (t TypeAmong) Names() (names []string) {
	for _, named := range t.Types {
		names = append(names, named.Name)
	}
	return names
}

// ColumnCount is the number of columns.
type ColumnCount struct{}

func (ColumnCount) Traits() Traits { return Traits{} }
