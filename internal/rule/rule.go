// Package rule is the format-neutral vocabulary of what a term can promise.
//
// Readers translate every contract format into these types, and the compiler
// turns each into measures. Scalars stay as the text the author wrote, with
// any ${VAR} unresolved, so that no digit is lost and no secret is held.
package rule

// Rule says what a term measures. Unless a rule names columns, it is about the
// property or object that holds its term.
type Rule interface{ isRule() }

// Path names a property from its object down, by logical names. The steps
// Items, Keys and Values enter an array or a map. A first step that the
// contract does not declare is looked up in the table itself.
type Path []string

// The steps of a Path that are not names.
const (
	Items  = "[]"
	Keys   = "{key}"
	Values = "{value}"
)

// Ref names properties of another object.
type Ref struct {
	File    string // The other contract's Object.File; empty for this contract.
	Object  string // A logical name, or else a table's name.
	Columns []Path
}

// Exists promises that the table or column is there.
type Exists struct{}

// Type promises the property's logical and physical types.
type Type struct{}

// NoExtraColumns counts columns that the contract does not declare.
type NoExtraColumns struct{}

// Columns counts departures from an expected list of column names.
type Columns struct {
	Required  []string
	Forbidden []string // May hold * and % as wildcards.
	Types     []ColumnType
	Indexes   []ColumnIndex
	Exact     bool // No column outside Required.
	Ordered   bool // Required is also the order.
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

// RowCount is the number of rows.
type RowCount struct{}

// RowCountGap is how many more or fewer rows the table has than another.
type RowCountGap struct{ Other Ref }

// Missing counts NULLs, and values that are listed or match Pattern.
type Missing struct {
	Values  []string
	Pattern string
}

// Present counts values that are not NULL.
type Present struct{}

// Invalid counts values that are not missing and break any of the constraints.
type Invalid struct {
	Constraints []Constraint
	Missing     Missing
}

// Lacks counts the listed values that no row has.
type Lacks struct {
	Values []string
	// Exact also counts the distinct values that are not listed.
	Exact bool
}

// Ignored says which rows a rule over several columns passes over. Each takes in
// the rows of the one before.
type Ignored int

// The rows that may be ignored.
const (
	NoRow Ignored = iota - 1
	AllNull
	AnyNull
)

// Duplicates counts repeats of a value or tuple. NULLs in a tuple equal each other.
type Duplicates struct {
	Columns []Path // Empty for the term's own property.
	Count   DuplicateCount
	Ignore  Ignored
}

// DuplicateCount is a way to count repeats.
type DuplicateCount int

// For x, x, y, y, y these give 3, 2 and 5.
const (
	SurplusRows DuplicateCount = iota
	RepeatedValues
	RepeatedRows
)

// ForeignKey counts rows whose key is not in the parent.
type ForeignKey struct {
	Columns []Path // Empty for the term's own property.
	Parent  Ref
	// Forbidden counts the rows whose key is there instead.
	Forbidden bool
}

// Reconcile counts rows whose value differs from, or is absent in, another object.
type Reconcile struct {
	With      Ref // One column.
	Keys      []Path
	Tolerance string
}

// Condition counts rows where a SQL predicate is false.
type Condition struct {
	SQL string
	// Offends counts the rows where it is true instead.
	Offends bool
}

// Pair counts rows where "Left Op Right" does not hold. A NULL offends, unless its row is ignored.
type Pair struct {
	Left, Right Path
	Op          Op
	Ignore      Ignored
}

// Aggregate is one aggregate of the property.
type Aggregate struct {
	Func     Func
	OfLength bool // Of the values' lengths.
}

// Func is an aggregate function.
type Func string

// The aggregate functions. Stddev and Variance are those of a sample.
const (
	Avg         Func = "avg"
	Sum         Func = "sum"
	Min         Func = "min"
	Max         Func = "max"
	Stddev      Func = "stddev"
	StddevPop   Func = "stddev_pop"
	Variance    Func = "variance"
	VariancePop Func = "var_pop"
	Distinct    Func = "distinct"
	// DistinctShare is of the values that are not NULL, and PresentShare of the rows.
	DistinctShare Func = "share of distinct values"
	PresentShare  Func = "share of values that are not NULL"
)

// Expression is an aggregate that the author wrote in SQL.
type Expression struct{ SQL string }

// Query is the one cell of a read-only query.
type Query struct {
	SQL string
	// CountRows takes the number of rows that the query returns instead.
	CountRows bool
}

// Anomaly judges another check's value against its history.
type Anomaly struct{ CheckID string }

// Unmeasurable is a valid term that cannot be measured. It is reported as skipped.
type Unmeasurable struct{ Reason string }

// Broken is a term that should be measured and is written wrongly. It is
// reported as an error.
type Broken struct{ Reason string }

func (Exists) isRule()         {}
func (Type) isRule()           {}
func (NoExtraColumns) isRule() {}
func (Columns) isRule()        {}
func (ColumnCount) isRule()    {}
func (RowCount) isRule()       {}
func (RowCountGap) isRule()    {}
func (TypeAmong) isRule()      {}
func (Lacks) isRule()          {}
func (Missing) isRule()        {}
func (Present) isRule()        {}
func (Invalid) isRule()        {}
func (Duplicates) isRule()     {}
func (ForeignKey) isRule()     {}
func (Reconcile) isRule()      {}
func (Condition) isRule()      {}
func (Pair) isRule()           {}
func (Aggregate) isRule()      {}
func (Expression) isRule()     {}
func (Query) isRule()          {}
func (Anomaly) isRule()        {}
func (Unmeasurable) isRule()   {}
func (Broken) isRule()         {}
