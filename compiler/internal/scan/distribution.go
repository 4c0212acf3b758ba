package scan

import (
	"cmp"
	"math/big"

	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// The columns of the rows that Ranked and Compared give. Each has one row for each distinct value.
var (
	// Value is the value itself.
	Value = column("_v")
	// Now is how many rows have the value or, where values are ordered, at most the value. NowTotal counts all rows.
	Now, NowTotal = column("_now"), column("_now_total")
	// Before and BeforeTotal are the same for the earlier rows.
	Before, BeforeTotal = column("_before"), column("_before_total")
	// Gap is the difference of the two shares, times both totals. Rank is 1 for the widest.
	Gap, Rank = column("_gap"), column("_rank")
)

func column(name string) sql.Named { return sql.Named{From: sql.RowAlias, Name: name} }

func as(name sql.Named, e sql.Expr) sql.Output { return sql.Output{Expr: e, Alias: name.Name} }

func kept(columns ...sql.Named) []sql.Output {
	outputs := make([]sql.Output, len(columns))
	for i, c := range columns {
		outputs[i] = as(c, c)
	}
	return outputs
}

// then gives the rows of a query that has these rows' keys as its first columns.
func (r Rows) then(query *sql.Select) Rows {
	r.derived, r.Where = query, nil
	return r
}

// each gives a row for each of these, with its keys.
func (r Rows) each(outputs ...sql.Output) Rows {
	return r.then(r.Select(nil, append(r.keys(), outputs...)...))
}

// perValue gives a row for each distinct value in each group.
func (r Rows) perValue(value, where sql.Expr, aggregates ...sql.Output) *sql.Select {
	query := r.Select(where, append(r.keys(), as(Value, value))...)
	query.GroupBy, query.Outputs = len(query.Outputs), append(query.Outputs, aggregates...)
	return query
}

// inGroup is an aggregate over the rows of the same group: all of them, or with an order those up to each.
func (r Rows) inGroup(aggregate sql.Expr, order ...sql.Expr) sql.Expr {
	over := sql.Over{Of: aggregate, Order: order}
	if r.Bucket != nil {
		over.Partition = sql.List{column(bucketName)}
	}
	for i, label := range cmp.Or(r.By, &Segments{}).Labels {
		var key sql.Expr = column(labelName(i))
		if label.Type.Is(sql.Float) {
			key = sql.AsKey.Of(key) // Not every engine partitions by floats.
		}
		over.Partition = append(over.Partition, key)
	}
	return over
}

// Ranked gives the columns Value, Now and NowTotal of the rows where a predicate holds.
func (r Rows) Ranked(value, where sql.Expr) Rows {
	counts := r.then(r.perValue(value, where, as(Now, sql.CountRows.Of())))
	return counts.each(as(Value, Value), as(Now, counts.inGroup(sql.Sum.Of(Now), Value)), as(NowTotal, counts.inGroup(sql.Sum.Of(Now))))
}

// Reaches compares the Ranked count, less skipped, with a share of the total, less skippedInTotal.
func Reaches(op rule.Op, skipped int64, share *big.Rat, skippedInTotal int64) sql.Expr {
	scaled := func(count sql.Expr, less int64, factor *big.Int) sql.Expr {
		if less != 0 {
			count = sql.Minus.Of(count, sql.Int(less))
		}
		return sql.Times.Of(sql.Widen.Of(count), sql.Int(factor.Int64()))
	}
	return sql.Compare{Left: scaled(Now, skipped, share.Denom()), Op: op, Right: scaled(NowTotal, skippedInTotal, share.Num())}
}

// Comparison says how to compare the values of some rows with those of earlier ones.
type Comparison struct {
	Value, Where sql.Expr
	Ordered      bool
	// IsNow tells the rows apart if they have no buckets.
	IsNow sql.Expr
	// If they have, each of the last Buckets is compared with the Earlier buckets before it, and numbered from 0.
	Buckets, Earlier int
}

// Compared gives all of the columns.
func (r Rows) Compared(c Comparison) Rows {
	var counts Rows
	if r.Bucket == nil {
		counts = r.then(r.perValue(c.Value, c.Where, as(Now, sql.CountWhere(c.IsNow)), as(Before, sql.CountWhere(sql.Not(c.IsNow)))))
	} else {
		counts = r.then(r.perValue(c.Value, c.Where, as(Now, sql.CountRows.Of()))).withEarlierBuckets(c)
	}
	var now, before sql.Expr = Now, Before
	if c.Ordered {
		now, before = counts.inGroup(sql.Sum.Of(Now), Value), counts.inGroup(sql.Sum.Of(Before), Value)
	}
	shares := counts.each(as(Value, Value), as(Now, now), as(Before, before),
		as(NowTotal, counts.inGroup(sql.Sum.Of(Now))), as(BeforeTotal, counts.inGroup(sql.Sum.Of(Before))))

	gap := sql.Abs.Of(sql.Minus.Of(sql.Times.Of(sql.Widen.Of(Now), BeforeTotal), sql.Times.Of(sql.Widen.Of(Before), NowTotal)))
	// Engines disagree on where NULL sorts.
	rank := shares.inGroup(sql.Position.Of(), sql.Minus.Of(sql.Int(0), gap), sql.IsNull(Value), Value)
	return shares.each(append(kept(Value, Now, Before, NowTotal, BeforeTotal), as(Gap, gap), as(Rank, rank))...)
}

// withEarlierBuckets counts each row in its own bucket as Now, and in the following ones as Before.
func (r Rows) withEarlierBuckets(c Comparison) Rows {
	offset, offsets := sql.Named{From: "_o", Name: "_offset"}, make([]*sql.Select, c.Earlier+1)
	for i := range offsets {
		offsets[i] = &sql.Select{Outputs: []sql.Output{as(offset, sql.Int(int64(i-c.Earlier)))}}
	}
	bucket, isOwn := sql.Plus.Of(column(bucketName), offset), sql.Compare{Left: offset, Op: rule.Equal, Right: sql.Int(int64(-c.Earlier))}
	total := func(where sql.Expr) sql.Expr { return sql.Coalesce.Of(sql.Sum.Of(sql.Only(Now, where)), sql.Int(0)) }
	query := r.perValue(Value, sql.And(
		sql.Compare{Left: bucket, Op: rule.GreaterOrEqual, Right: sql.Int(0)},
		sql.Compare{Left: bucket, Op: rule.Less, Right: sql.Int(int64(c.Buckets))},
	), as(Now, total(isOwn)), as(Before, total(sql.Not(isOwn))))
	query.Outputs[0].Expr, query.From = bucket, append(query.From, sql.From{Union: offsets, Alias: offset.From})
	return r.then(query)
}
