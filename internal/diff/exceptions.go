package diff

import (
	"math/big"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/segment"
)

// ownExceptions leaves out those that an object inherits.
func ownExceptions(contract *contracts.Contract, object *contracts.Object) []contracts.Exception {
	return slices.DeleteFunc(slices.Clone(object.Settings.Exceptions), func(e contracts.Exception) bool {
		return slices.Contains(contract.Settings.Exceptions, e)
	})
}

func limitsOf(e contracts.Exception) string {
	if e.Until == "" {
		return "up to " + e.UpTo + " with no end"
	}
	return "up to " + e.UpTo + " until " + e.Until
}

// compareExceptions takes those of an object of the new version, or of the contract for nil.
func (c *comparison) compareExceptions(object *contracts.Object, before, after []contracts.Exception) {
	pairs, removed, added := match(before, after,
		func(e contracts.Exception) string { return e.Check + "\n" + limitsOf(e) },
		func(e contracts.Exception) string { return e.Check + "\n" + e.Reason },
		func(e contracts.Exception) string { return e.Check })
	for _, pair := range pairs {
		c.compareException(object, pair[0], pair[1])
	}
	for _, e := range removed {
		c.add(Change{Subject: e.Check, Pos: e.Pos, Removed: true}, Safe, "exception removed; it was %s", limitsOf(e))
	}
	for _, e := range added {
		c.add(Change{Subject: e.Check, Pos: e.Pos}, Review, "exception added, %s: %s", limitsOf(e), e.Reason)
	}
}

func (c *comparison) compareException(object *contracts.Object, before, after contracts.Exception) {
	about := Change{Subject: after.Check, Pos: after.Pos}
	record := func(impact Impact, verb string) {
		c.add(about, impact, "exception %s: was %s, now %s", verb, limitsOf(before), limitsOf(after))
	}
	limit, end := c.limitShift(object, before, after), endShift(before.Until, after.Until)
	switch {
	case limit == coversMore:
		record(Review, "widened")
	case end == coversMore:
		record(Review, "extended")
	case limit == coversOther || end == coversOther:
		record(Review, "changed")
	case limit == coversLess || end == coversLess:
		record(Safe, "tightened")
	}
	c.compareText(about, Review, "the exception's reason", before.Reason, after.Reason)
}

// shift is what a change to one of its limits does to an exception.
type shift int

const (
	coversLess shift = iota - 1 // The first three are the results of a Cmp.
	coversSame
	coversMore
	coversOther // The two cannot be compared.
)

func endShift(before, after string) shift {
	from, to := number(moment(before)), number(moment(after))
	switch {
	case before == after:
		return coversSame
	case after == "":
		return coversMore
	case before == "":
		return coversLess
	// A date lasts until its day ends, and a timestamp does not.
	case from == nil || to == nil || strings.Contains(before, ":") != strings.Contains(after, ":"):
		return coversOther
	}
	return shift(to.Cmp(from))
}

// limitShift looks at the checks, since upTo is a floor for those whose value can be too low.
func (c *comparison) limitShift(object *contracts.Object, before, after contracts.Exception) shift {
	from, fromUnit := amount(before.UpTo)
	to, toUnit := amount(after.UpTo)
	switch {
	case before.UpTo == after.UpTo:
		return coversSame
	case from == nil || to == nil || fromUnit != toUnit:
		return coversOther
	case from.Cmp(to) == 0:
		return coversSame
	case !glob.NamesLastPart(segment.WholePattern(after.Check)):
		return shift(to.Cmp(from))
	}
	found := coversOther
	for _, term := range c.New.Terms {
		if object != nil && term.Object != object || !glob.Match(segment.WholePattern(after.Check), term.CheckID) {
			continue
		}
		if breaksToward(term, to, to.Cmp(from)) {
			return coversMore
		}
		found = coversLess
	}
	return found
}

// amount reads an upTo. It is nil for a variable.
func amount(text string) (value *big.Rat, unit string) {
	if share, isPercent := strings.CutSuffix(text, "%"); isPercent {
		return number(share), "percent"
	}
	if span, err := (rule.Period{Value: text}).Span(); err == nil {
		return big.NewRat(int64(span.Approximate()), 1), "time"
	}
	return number(text), ""
}

// breaksToward reports whether a term can be broken by being too high, for the side 1, or
// by being as low as value, for the side -1.
func breaksToward(term *contracts.Term, value *big.Rat, side int) bool {
	thresholds := slices.Concat(term.Expect.Must, term.Expect.Warn)
	switch term.Rule.(type) {
	case rule.Anomaly:
		return true
	case rule.Availability:
		return side < 0
	}
	for _, threshold := range thresholds {
		for _, c := range threshold.All {
			if threshold.Negate {
				c.Op = c.Op.Negated()
			}
			limit := number(c.Limit)
			mayBeTooLow := limit == nil || value.Cmp(limit) <= 0 && !c.Op.Holds(value.Cmp(limit))
			if !c.Op.Holds(side) && (side > 0 || mayBeTooLow) {
				return true
			}
		}
	}
	return len(thresholds) == 0 && side > 0
}
