package rule

import (
	"fmt"
	"slices"
	"strings"
)

// RowCount is the number of rows.
type RowCount struct{}

func (RowCount) Traits() Traits { return Traits{Dimension: Coverage} }

func (RowCount) Describe() string { return "rows" }

// RowCountGap is how many more or fewer rows the table has than another.
type RowCountGap struct{ Other Ref }

func (RowCountGap) Traits() Traits {
	return Traits{Dimension: Coverage, CountsOffenders: true, NoFilter: true}
}

func (r RowCountGap) Describe() string { return "as many rows as " + r.Other.Object }

// Missing counts NULLs, and values that are listed or match Pattern.
type Missing struct {
	Values  []string
	Pattern string
}

func (Missing) Traits() Traits {
	return Traits{Dimension: Completeness, NeedsProperty: true, CountsOffenders: true}
}

func (r Missing) Describe() string {
	return "never " + strings.TrimSuffix(commas(slices.Concat([]string{"NULL"}, r.Values, []string{r.Pattern})), ", ")
}

// Present counts values that are not NULL.
type Present struct{}

func (Present) Traits() Traits {
	return Traits{Dimension: Completeness, NeedsProperty: true, CountsOffenders: true}
}

func (Present) Describe() string { return "always NULL" }

// Invalid counts values that are not missing and break any of the constraints.
type Invalid struct {
	Constraints []Constraint
	Missing     Missing
	// NullOffends counts NULLs too. Distinct counts each offending value once, however many rows have it.
	NullOffends bool `json:",omitempty"`
	Distinct    bool `json:",omitempty"`
}

func (Invalid) Traits() Traits { return Traits{NeedsProperty: true, CountsOffenders: true} }

func (r Invalid) Describe() string {
	var parts []string
	for _, constraint := range r.Constraints {
		parts = append(parts, constraint.describe())
	}
	if excused := r.Missing.Describe(); excused != "never NULL" {
		parts = append(parts, "or else"+strings.TrimPrefix(excused, "never"))
	}
	if r.NullOffends {
		parts = append(parts, "never NULL")
	}
	return strings.Join(parts, ", ")
}

// Lacks counts the listed values that no row has.
type Lacks struct {
	Values []string
	// Exact also counts the distinct values that are not listed.
	Exact bool
}

func (Lacks) Traits() Traits {
	return Traits{Dimension: Coverage, NeedsProperty: true, CountsOffenders: true}
}

func (r Lacks) Describe() string {
	if r.Exact {
		return "has exactly " + commas(r.Values)
	}
	return "has each of " + commas(r.Values)
}

// Condition counts rows where a SQL predicate is false.
type Condition struct {
	SQL string
	// Offends counts the rows where it is true instead.
	Offends bool
}

func (Condition) Traits() Traits {
	return Traits{Dimension: Consistency, CountsOffenders: true, Opaque: true}
}

func (Condition) Key() string { return "condition" }

func (r Condition) Read(o Options) Rule { return Condition{SQL: o.NeedText(r.Key())} }

// Pair counts rows where "Left Op Right" does not hold. A NULL offends, unless its row is ignored.
type Pair struct {
	Left, Right Path
	Op          Op
	Ignore      Ignored
}

func (Pair) Traits() Traits { return Traits{Dimension: Consistency, CountsOffenders: true} }

func (r Pair) Describe() string {
	return fmt.Sprintf("%s %s %s", r.Left.Name(), r.Op, r.Right.Name())
}
