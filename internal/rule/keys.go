package rule

import (
	"cmp"
	"fmt"

	"github.com/assay/assay/internal/vars"
)

// Ignored says which rows a rule over several columns skips. Each value also skips the
// rows of the one before.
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

func (r Duplicates) Traits() Traits {
	return Traits{Dimension: Uniqueness, NeedsProperty: len(r.Columns) == 0, CountsOffenders: true}
}

func (r Duplicates) Describe() string { return "unique by " + commas(Names(r.Columns)) }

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

func (r ForeignKey) Traits() Traits {
	return Traits{Dimension: Consistency, NeedsProperty: len(r.Columns) == 0, CountsOffenders: true}
}

func (r ForeignKey) Describe() string {
	found := "found"
	if r.Forbidden {
		found = "never found"
	}
	return fmt.Sprintf("%s %s in %s (%s)", commas(Names(r.Columns)), found, r.Parent.Object, commas(Names(r.Parent.Columns)))
}

// Reconcile counts rows whose value differs from, or is absent in, another object.
type Reconcile struct {
	With      Ref // One column.
	Keys      []Path
	Tolerance string
}

func (Reconcile) Traits() Traits {
	return Traits{Dimension: Accuracy, NeedsProperty: true, CountsOffenders: true}
}

func (r Reconcile) Describe() string {
	return fmt.Sprintf("within %s of %s.%s by %s", cmp.Or(r.Tolerance, "0"), r.With.Object, commas(Names(r.With.Columns)), commas(Names(r.Keys)))
}

func (Reconcile) Key() string { return "reconcile" }

// Read leaves the whole reference in With.Object, for the contract's reader to resolve.
func (r Reconcile) Read(outer Options) Rule {
	o := outer.Under(r.Key())
	keys, flat := o.Get("keys").Texts()
	with, tolerance := o.Text("with"), o.Text("tolerance")
	if with == "" || !flat || len(keys) == 0 {
		o.Fail(Broken{"write reconcile like {with: source.price, keys: [id], tolerance: 0.01}"})
	}
	if amount, ok := o.Get("tolerance").Number(); tolerance != "" && !vars.Has(tolerance) && (!ok || amount < 0) {
		o.Fail(Broken{"tolerance must be a number, 0 or more"})
	}
	return o.Verify(Reconcile{With: Ref{Object: with}, Keys: Paths(keys), Tolerance: tolerance})
}
