package diff

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/rule"
)

// domain is the values that a measure can take.
type domain int

const (
	anyNumber domain = iota
	notNegative
	counts
)

// Longer exponents would take long to expand, and no contract needs them.
var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)

// number reads a limit exactly. It is nil for anything else, such as a variable.
func number(text string) *big.Rat {
	switch text = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), "_", "")); {
	case text == "true":
		return big.NewRat(1, 1)
	case text == "false":
		return new(big.Rat)
	case !decimal.MatchString(text):
		return nil
	}
	value, _ := new(big.Rat).SetString(text)
	return value
}

// allowed is the values that meet all of some thresholds.
type allowed []rule.Threshold

func only(op rule.Op, limit string) allowed {
	return allowed{{All: []rule.Comparison{{Op: op, Limit: limit}}}}
}

// limits is every limit, and whether all of them are numbers.
func (a allowed) limits() (limits []*big.Rat, known bool) {
	for _, threshold := range a {
		for _, comparison := range threshold.All {
			limits = append(limits, number(comparison.Limit))
		}
	}
	return limits, !slices.Contains(limits, nil)
}

func (a allowed) has(value *big.Rat) bool {
	return !slices.ContainsFunc(a, func(t rule.Threshold) bool {
		fails := slices.ContainsFunc(t.All, func(c rule.Comparison) bool { return !c.Op.Holds(value.Cmp(number(c.Limit))) })
		return fails != t.Negate
	})
}

// samples returns, in order, a value of the domain from each interval between the limits.
func (d domain) samples(limits []*big.Rat) []*big.Rat {
	limits = append(limits, new(big.Rat))
	slices.SortFunc(limits, (*big.Rat).Cmp)
	var values []*big.Rat
	for i, limit := range limits {
		floor := new(big.Rat).SetInt(new(big.Int).Div(limit.Num(), limit.Denom()))
		middle := new(big.Rat).Add(limit, limits[max(i-1, 0)])
		values = append(values, limit, floor, middle.Quo(middle, big.NewRat(2, 1)),
			new(big.Rat).Add(floor, big.NewRat(1, 1)), new(big.Rat).Sub(floor, big.NewRat(1, 1)))
	}
	slices.SortFunc(values, (*big.Rat).Cmp)
	return slices.DeleteFunc(values, func(v *big.Rat) bool { return d != anyNumber && v.Sign() < 0 || d == counts && !v.IsInt() })
}

// within reports whether b has every value that a has. With orLess, it must also
// have every smaller one. It is false if a limit is not a number.
func (a allowed) within(b allowed, d domain, orLess bool) bool {
	limits, known := slices.Concat(a, b).limits()
	if !known {
		return false
	}
	needed := false
	for _, value := range slices.Backward(d.samples(limits)) {
		if needed = a.has(value) || needed && orLess; needed && !b.has(value) {
			return false
		}
	}
	return true
}

func (a allowed) String() string {
	var parts []string
	for _, threshold := range a {
		var comparisons []string
		for _, c := range threshold.All {
			comparisons = append(comparisons, string(c.Op)+" "+c.Limit)
		}
		part := strings.Join(comparisons, " and ")
		if threshold.Negate {
			part = "not (" + part + ")"
		}
		parts = append(parts, part)
	}
	slices.Sort(parts)
	return strings.Join(parts, " and ")
}
