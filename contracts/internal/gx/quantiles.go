package gx

import (
	"math/big"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// quantile is a share of the values, and the limits of the value there.
type quantile struct {
	share  string
	bounds []rule.Comparison
}

func median(e *expectationReader) rule.Rule {
	// Released check ids do not depend on its bounds.
	identity := e.Check.Identity
	e.Expect.Must = []rule.Threshold{{All: e.bounds()}}
	e.Check.Identity = identity
	return rule.Aggregate{Func: rule.Percentile, Share: "0.5"}
}

// quantileRanges reads the quantiles, for eachQuantile. On a SQL engine, each is a value of the column.
func quantileRanges(e *expectationReader) rule.Rule {
	// A number allows an approximation, and pandas takes the name of another definition here.
	if allowed := e.Get("allow_relative_error"); allowed != nil {
		_, isFlag := allowed.Bool()
		if _, isNumber := allowed.Number(); !isFlag && !isNumber {
			return check.Unmeasurable("allow_relative_error: %s is not supported", allowed.String())
		}
	}
	o := check.NewOptions(e.Get("quantile_ranges").Pairs())
	shares, ranges := o.NeedList("quantiles"), o.Get("value_ranges").Each()
	if len(shares) == 0 || len(shares) != len(ranges) {
		return check.Broken("quantile_ranges needs quantiles, and as many value_ranges")
	}
	for i, written := range shares {
		share, valid := check.Share(written)
		ends := ranges[i].Each()
		if !valid || len(ends) != 2 {
			return check.Broken("each quantile must be a number from 0 to 1, with a range such as [10, 20] or [null, 20]")
		}
		q := quantile{share: share}
		for side, op := range []rule.Op{rule.GreaterOrEqual, rule.LessOrEqual} {
			if !ends[side].Is(doc.Null) {
				q.bounds = append(q.bounds, rule.Comparison{Op: op, Limit: ends[side].String()})
			}
		}
		if q.bounds != nil {
			e.quantiles = append(e.quantiles, q)
		}
	}
	if e.quantiles == nil {
		return check.Broken("value_ranges sets no limit")
	}
	return o.Verify(rule.Aggregate{Func: rule.Percentile, Discrete: true})
}

// eachQuantile makes a check of each quantile, since a result has one value. Any other check stays as it is.
func (e *expectationReader) eachQuantile() []check.Check {
	aggregate, measured := e.Rule.(rule.Aggregate)
	if !measured || e.quantiles == nil {
		return []check.Check{e.Check}
	}
	checks := make([]check.Check, len(e.quantiles))
	for i, q := range e.quantiles {
		c := e.Check
		aggregate.Share = q.share
		c.Rule, c.Expect.Must = aggregate, []rule.Threshold{{All: q.bounds}}
		if len(checks) > 1 {
			percent, _ := new(big.Rat).SetString(q.share + "e2")
			places, _ := percent.FloatPrec()
			c.Kind += "_p" + percent.FloatString(places)
		}
		checks[i] = c
	}
	return checks
}
