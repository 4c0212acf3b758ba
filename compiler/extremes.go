package compiler

import (
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/assay/assay/compiler/internal/scalar"
	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// limitsAreMoments reports whether the term compares its value with a date or a timestamp.
func (k *check) limitsAreMoments() bool {
	return slices.ContainsFunc(slices.Concat(k.term.Expect.Must, k.term.Expect.Warn), func(t rule.Threshold) bool {
		return slices.ContainsFunc(t.All, func(c rule.Comparison) bool {
			text, _ := k.expand(c.Limit)
			moment, ok := scalar.Moment(text, "", time.UTC)
			return ok && moment.Year() > 0
		})
	})
}

// extremeMoment judges the earliest or latest value of a date or timestamp. The
// result has no value, since a date is not a number.
func (k *check) extremeMoment(s *subject, scope scope, f sql.Func, what string) (judge, error) {
	column, err := s.asMoment()
	if err != nil {
		return nil, err
	}
	sinceEpoch := func(moment time.Time) *big.Rat { return seconds(time.Unix(0, 0), moment) }
	expect, err := k.expectReading(func(written string) (*big.Rat, error) {
		text, err := k.expand(written)
		if err != nil {
			return nil, err
		}
		if limit, ok := scalar.Moment(text, column.Layout, column.Zone); ok {
			return sinceEpoch(limit), nil
		}
		return nil, fmt.Errorf("%q is not a date or timestamp such as 2026-01-31 or 2026-01-31T17:30:00Z", written)
	})
	k.low, k.high = nil, nil
	k.failOnUnreadable(scope, column, what, "are not a date")
	extreme := k.measure(scope.rows, scan.Aggregate{Func: f, Then: sql.EpochMicros, Of: column.Expr, Where: scope.where})
	layout := time.RFC3339Nano
	if column.Type.Is(sql.Date) {
		layout = time.DateOnly
	}
	return func(v values) verdict {
		micros := v.of(extreme).Number
		if micros == nil {
			return expect.unmeasured("%s is NULL or infinite", what)
		}
		moment := timeColumn{view: column}.moment(micros)
		judged := expect.judge(sinceEpoch(moment), what+" is "+moment.Format(layout))
		judged.value = nil
		return judged
	}, err
}
