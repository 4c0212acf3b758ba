package compiler

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/assay/assay/compiler/internal/scalar"
	"github.com/assay/assay/internal/rule"
)

// expectation is a term's thresholds, with their limits read.
type expectation struct {
	must, warn []threshold
	warnText   string
}

type threshold struct {
	all    []comparison
	negate bool
}

type comparison struct {
	op    rule.Op
	limit *big.Rat
}

var mustBeZero = []rule.Threshold{{All: []rule.Comparison{{Op: rule.Equal, Limit: "0"}}}}

// expect reads the term's thresholds, and notes them for its result.
func (k *check) expect() (expectation, error) { return k.expectReading(k.number) }

// limitReader turns a limit, as it was written, into a number.
type limitReader func(written string) (*big.Rat, error)

func (k *check) expectReading(read limitReader) (e expectation, err error) {
	written := k.term.Expect
	if len(written.Must)+len(written.Warn) == 0 {
		written.Must = mustBeZero
	}
	if e.must, err = read.thresholds(written.Must); err != nil {
		return e, err
	}
	if e.warn, err = read.thresholds(written.Warn); err != nil {
		return e, err
	}
	e.warnText = rule.DescribeThresholds(written.Warn)
	k.expected = cmp.Or(rule.DescribeThresholds(written.Must), e.warnText)
	shown := e.must
	if len(shown) == 0 {
		shown = e.warn
	}
	k.low, k.high = ends(shown)
	return e, nil
}

func (read limitReader) thresholds(written []rule.Threshold) ([]threshold, error) {
	thresholds := make([]threshold, len(written))
	for i, t := range written {
		thresholds[i].negate = t.Negate
		for _, c := range t.All {
			limit, err := read(c.Limit)
			if err != nil {
				return nil, err
			}
			thresholds[i].all = append(thresholds[i].all, comparison{c.Op, limit})
		}
	}
	return thresholds, nil
}

// number reads a number from the contract, with true as 1 and false as 0.
func (k *check) number(written string) (*big.Rat, error) {
	text, err := k.expand(written)
	switch {
	case err != nil:
		return nil, err
	case strings.EqualFold(text, "true"):
		text = "1"
	case strings.EqualFold(text, "false"):
		text = "0"
	}
	if number := scalar.Number(text); number != nil {
		return number, nil
	}
	return nil, fmt.Errorf("%q is not a number", written)
}

func (t threshold) holds(value *big.Rat) bool {
	return t.negate == slices.ContainsFunc(t.all, func(c comparison) bool { return !c.op.Holds(value.Cmp(c.limit)) })
}

// onExcludedBound reports whether the value is exactly on an end of a range that leaves its ends out.
func (t threshold) onExcludedBound(value *big.Rat) bool {
	return len(t.all) == 2 && slices.ContainsFunc(t.all, func(c comparison) bool {
		return (c.op == rule.Less || c.op == rule.Greater) && value.Cmp(c.limit) == 0
	})
}

// judge compares a value with the thresholds. message describes the value.
func (e expectation) judge(value *big.Rat, message string) verdict {
	v := verdict{status: Pass, value: value, message: message}
	broken := func(t threshold) bool { return !t.holds(value) }
	if slices.ContainsFunc(e.must, broken) {
		v.status = Fail
	} else if slices.ContainsFunc(e.warn, broken) {
		v.status, v.expected, v.warnedBy = Warn, e.warnText, e.warn
	}
	if slices.ContainsFunc(e.must, func(t threshold) bool { return t.onExcludedBound(value) }) {
		v.message += "; that is exactly on a bound, and the range excludes its bounds"
	}
	return v
}

// unmeasured is the verdict when the value is NULL or not finite, which meets no threshold.
func (e expectation) unmeasured(format string, args ...any) verdict {
	if len(e.must) == 0 {
		return verdictf(Warn, format, args...)
	}
	return verdictf(Fail, format, args...)
}

// ends are the tightest limits below and above the allowed values, where there are any.
func ends(thresholds []threshold) (low, high *big.Rat) {
	for _, t := range thresholds {
		for _, c := range t.all {
			if t.negate && len(t.all) > 1 {
				break
			} else if t.negate {
				c.op = c.op.Negated()
			}
			if !c.op.Holds(-1) && (low == nil || c.limit.Cmp(low) > 0) {
				low = c.limit
			}
			if !c.op.Holds(1) && (high == nil || c.limit.Cmp(high) < 0) {
				high = c.limit
			}
		}
	}
	return low, high
}

func percent(part, whole *big.Rat) *big.Rat {
	share := new(big.Rat).Quo(part, whole)
	return share.Mul(share, big.NewRat(100, 1))
}
