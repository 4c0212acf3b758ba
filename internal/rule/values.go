package rule

import (
	"fmt"
	"slices"
	"strings"
)

// Aggregate is one aggregate of the property.
type Aggregate struct {
	Func     Func
	OfLength bool // Of the values' lengths.
}

func (Aggregate) Traits() Traits { return Traits{Dimension: Accuracy, NeedsProperty: true} }

func (r Aggregate) Describe() string { return string(r.Func) }

func (Aggregate) Key() string { return "aggregate" }

func (r Aggregate) Read(o Options) Rule {
	functions := []string{"avg", "sum", "min", "max", "stddev", "distinct"}
	function := strings.ToLower(o.NeedText(r.Key()))
	if !slices.Contains(functions, function) {
		return Broken{fmt.Sprintf("the aggregate %q is unknown; use %s", function, strings.Join(functions, ", "))}
	}
	return Aggregate{Func: Func(function)}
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

func (Expression) Traits() Traits { return Traits{Dimension: Accuracy, Opaque: true} }

func (Expression) Describe() string { return "the expression" }

// Query is the one cell of a read-only query.
type Query struct {
	SQL string
	// CountRows takes the number of rows that the query returns instead.
	CountRows bool
}

func (r Query) Traits() Traits {
	return Traits{Dimension: Accuracy, CountsOffenders: r.CountRows, NoFilter: true, Opaque: true}
}

func (Query) Describe() string { return "the query's result" }
