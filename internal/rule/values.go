package rule

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
)

// Aggregate is one aggregate of the property.
type Aggregate struct {
	Func     Func
	OfLength bool // Of the values' lengths.
	// Share, from 0 to 1, says which Percentile. A Discrete one is the first value
	// that reaches the share; any other lies between its two neighbours.
	Share    string `json:",omitempty"`
	Discrete bool   `json:",omitempty"`
}

func (Aggregate) Traits() Traits { return Traits{Dimension: Accuracy, NeedsProperty: true} }

func (r Aggregate) Describe() string {
	if r.Discrete {
		return "discrete percentile " + r.Share
	}
	return strings.TrimSpace(string(r.Func) + " " + r.Share)
}

func (Aggregate) Key() string { return "aggregate" }

var percentile = regexp.MustCompile(`^p(100|\d\d?(\.\d+)?)$`)

func (r Aggregate) Read(o Options) Rule {
	functions := []string{"avg", "sum", "min", "max", "stddev", "distinct", "count", "median"}
	function := strings.ToLower(o.NeedText(r.Key()))
	switch {
	case function == "median":
		return Aggregate{Func: Percentile, Share: "0.5"}
	case percentile.MatchString(function):
		share, _ := new(big.Rat).SetString(function[1:] + "e-2")
		places, _ := share.FloatPrec()
		return Aggregate{Func: Percentile, Share: share.FloatString(places)}
	case !slices.Contains(functions, function):
		return Broken{fmt.Sprintf("the aggregate %q is unknown; use %s, or a percentile such as p95", function, strings.Join(functions, ", "))}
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
	Count       Func = "count" // Of the values that are not NULL.
	Percentile  Func = "percentile"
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
