package compiler

import (
	"fmt"
	"math/big"

	"github.com/assay/assay/compiler/internal/scalar"
	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// maxSharePlaces keeps a share's numerator, times a number of rows, within every engine's integers.
const maxSharePlaces = 17

// percentile has the engine find the two values around the position, and interpolates here. The
// engines' own functions round differently, and BigQuery has no exact one that aggregates.
func (k *check) percentile(r rule.Aggregate, s *subject, in scope) (judge, error) {
	share, err := k.number(r.Share)
	if err != nil {
		return nil, err
	}
	if share.Sign() < 0 || share.Cmp(big.NewRat(1, 1)) > 0 || scalar.Places(share) > maxSharePlaces {
		return nil, fmt.Errorf("%s is not a percentile; write a number from 0 to 1, with at most %d decimal places", r.Share, maxSharePlaces)
	}
	column, err := s.asNumber()
	if err != nil {
		return nil, err
	}
	what := "p" + figure(percent(share, big.NewRat(1, 1))) + " of " + s.name()
	if share.Cmp(big.NewRat(1, 2)) == 0 && !r.Discrete {
		what = "the median of " + s.name()
	}
	k.failOnUnreadable(in, column, what, "are not a number")
	ranked := in.rows.Ranked(column.Expr, sql.And(in.where, column.isNumber()))
	first := func(where sql.Expr) *scan.Measure {
		return k.measure(ranked, scan.Aggregate{Func: sql.Min, Of: scan.Value, Where: where})
	}
	if r.Discrete {
		reaching := first(scan.Reaches(rule.GreaterOrEqual, 0, share, 0))
		return k.value(in, what, func(v values) sql.Value { return v.of(reaching) })
	}
	// Counted from 0, the position is the share of one less than the total.
	below, above := first(scan.Reaches(rule.Greater, 0, share, 1)), first(scan.Reaches(rule.GreaterOrEqual, 1, share, 1))
	total := k.measure(ranked, scan.Aggregate{Func: sql.Max, Of: scan.NowTotal})
	return k.value(in, what, func(v values) sql.Value {
		low, high := v.of(below), v.of(above)
		switch {
		case low.Number == nil:
			return low
		case high.Number == nil:
			return high
		}
		position := new(big.Rat).Mul(share, new(big.Rat).Sub(v.count(total), big.NewRat(1, 1)))
		fraction := new(big.Rat).SetFrac(new(big.Int).Rem(position.Num(), position.Denom()), position.Denom())
		step := new(big.Rat).Sub(high.Number, low.Number)
		return sql.Value{Number: step.Add(low.Number, step.Mul(step, fraction))}
	})
}

// isNumber holds where the value has a place in the order of numbers.
func (v view) isNumber() sql.Expr { return sql.And(sql.NotNull(v.Expr), sql.Not(v.IsNaN())) }
