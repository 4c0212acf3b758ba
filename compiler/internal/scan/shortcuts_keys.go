package scan

import (
	"math/big"
	"slices"

	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// A bitmap is kept by each thread, so it must be much smaller than the hash
// table that it replaces, which takes some 24 bytes a row.
const bitsPerRow, maxBits = 16, 1 << 29

func fitsBitmap(bits *big.Int, rows int64) bool {
	return bits.Cmp(big.NewInt(min(rows*bitsPerRow, maxBits))) <= 0
}

// keyRange is the range of an integer key.
type keyRange struct{ least, greatest int64 }

// keyRange reports false if the key has no values, or any beyond 64 bits.
func (a *attempt) keyRange(rows Rows, where sql.Expr, key Typed) (keyRange, bool) {
	least := a.ask(rows, Aggregate{Func: sql.Min, Of: key.Expr, Where: where}).Number
	greatest := a.ask(rows, Aggregate{Func: sql.Max, Of: key.Expr, Where: where}).Number
	if least == nil || greatest == nil || !least.Num().IsInt64() || !greatest.Num().IsInt64() {
		return keyRange{}, false
	}
	return keyRange{least.Num().Int64(), greatest.Num().Int64()}, true
}

func (e keyRange) size() *big.Int {
	size := new(big.Int).Sub(big.NewInt(e.greatest), big.NewInt(e.least))
	return size.Add(size, big.NewInt(1))
}

// offset numbers the extent's integers from 0.
func (e keyRange) offset(key Typed) sql.Expr {
	return sql.Minus.Of(sql.AsInt64.Of(key.Expr), sql.Int(e.least))
}

func (e keyRange) excludes(key Typed) sql.Expr {
	return sql.Or(
		sql.Compare{Left: key.Expr, Op: rule.Less, Right: sql.Int(e.least)},
		sql.Compare{Left: key.Expr, Op: rule.Greater, Right: sql.Int(e.greatest)},
	)
}

func all(keys []Typed, kinds ...sql.Kind) bool {
	return !slices.ContainsFunc(keys, func(key Typed) bool { return !key.Type.Is(kinds...) })
}

// byBitmap counts the distinct values of an integer key that is dense enough by
// setting one bit for each. The parts of a tuple become the digits of one number.
func (r Repeats) byBitmap(a *attempt, rows Rows) (sql.Value, bool) {
	if !all(r.Keys, sql.Integer) {
		return sql.Value{}, false
	}
	complete := sql.And(r.Where, sql.And(present(r.Keys)...))
	counted, withoutNulls := a.count(rows, Count{Where: r.counted()}), a.count(rows, Count{Where: complete})
	var position sql.Expr
	bits, bounded := big.NewInt(1), true
	for _, key := range r.Keys {
		e, ok := a.keyRange(rows, r.Where, key)
		bounded = bounded && ok
		if position == nil {
			position = e.offset(key)
		} else {
			position = sql.Plus.Of(sql.Times.Of(position, sql.Int(e.size().Int64())), e.offset(key))
		}
		bits.Mul(bits, e.size())
	}
	if a.incomplete() || !bounded || counted != withoutNulls || !fitsBitmap(bits, counted) {
		return sql.Value{}, false
	}
	surplus := counted - a.query(rows.aggregate(complete, sql.BitCount.Of(sql.Bitmap.Of(position, sql.Int(bits.Int64()-1)))))
	return intValue(surplus), surplus == 0 || r.Count == rule.SurplusRows
}

// byOrder proves a key unique by showing that it is greater in each row than in
// the one before. It gives up at the first row where it is not.
func (r Repeats) byOrder(a *attempt, rows Rows) (sql.Value, bool) {
	if !all(r.Keys, sql.Integer, sql.Decimal, sql.Text, sql.Cell, sql.UUID, sql.Date, sql.Timestamp, sql.Instant) {
		return sql.Value{}, false
	}
	pairs := rows.Select(r.counted(), keyOutputs(r.Keys)...)
	var increases sql.Expr = sql.Truth(false)
	for i, key := range slices.Backward(r.Keys) {
		now, before := sql.Named{Name: keyName(i)}, sql.Named{Name: keyName(i) + "_before"}
		pairs.Outputs = append(pairs.Outputs, sql.Output{Expr: sql.Previous.Of(key.Expr), Alias: before.Name})
		increases = sql.Or(sql.Compare{Left: now, Op: rule.Greater, Right: before},
			sql.And(sql.Compare{Left: now, Op: rule.Equal, Right: before}, increases))
	}
	// The first row has none before it, so one exception is expected.
	exceptions := over(pairs, sql.Not(sql.Coalesce.Of(increases, sql.Truth(false))), sql.Int(1))
	exceptions.Limit = 2
	return intValue(0), a.query(over(exceptions, nil, sql.CountRows.Of())) < 2
}

// byHashes sorts the keys' hashes, which are far smaller than text or tuples, and then
// groups only the rows whose hash repeats. It is faster when few repeat.
func (r Repeats) byHashes(a *attempt, rows Rows) (sql.Value, bool) {
	if len(r.Keys) == 1 && !all(r.Keys, sql.Text, sql.Cell) || !all(r.Keys, sql.Text, sql.Cell, sql.Integer, sql.UUID, sql.Date) {
		return sql.Value{}, false
	}
	size, distinct := a.sample(rows, r.counted(), r.Keys)
	if a.incomplete() || size < sampleRows || (size-distinct)*100 > size {
		return sql.Value{}, false
	}
	hash, before := sql.Named{Name: "_h"}, sql.Named{Name: "_before"}
	sorted := rows.Select(r.counted(), sql.Output{Expr: hashOf(r.Keys), Alias: hash.Name})
	sorted.Sorted = true
	pairs := over(sorted, nil, hash, sql.Previous.Of(hash))
	pairs.Outputs[1].Alias = before.Name
	r.Where = sql.And(r.Where, sql.InQuery.Of(hashOf(r.Keys), over(pairs, sql.Compare{Left: hash, Op: rule.Equal, Right: before}, hash)))
	return intValue(a.query(grouped(rows, r))), true
}

// byRange answers a foreign key on an integer with a range test, which statistics
// can prune. If the parent has gaps, a bitmap of it finds the children in those.
func (o Orphans) byRange(a *attempt, rows Rows) (sql.Value, bool) {
	parent := o.Join.Parent
	if len(o.Join.Keys) != 1 || !all(o.Join.Keys, sql.Integer) || !all(o.Join.Child, sql.Integer) || parent.Table.Rows == 0 || parent.Arrays != nil {
		return sql.Value{}, false
	}
	child, key := o.Join.Child[0], o.Join.Keys[0]
	e, bounded := a.keyRange(parent, nil, key)
	keys := a.count(parent, Count{Where: sql.NotNull(key.Expr)})
	if a.incomplete() || !bounded || !fitsBitmap(e.size(), keys) {
		return sql.Value{}, false
	}
	outside := a.count(rows, Count{Where: sql.And(o.Where, e.excludes(child))})
	// With fewer keys than integers in their range, there must be gaps.
	if keys >= e.size().Int64() {
		if distinct := keys - a.count(parent, Repeats{Keys: o.Join.Keys}); a.incomplete() || distinct == e.size().Int64() {
			return intValue(outside), true
		}
	}
	last := sql.Int(e.size().Int64() - 1)
	inside := sql.And(o.Where, sql.Not(e.excludes(child)))
	used, there := rows.aggregate(inside, sql.Bitmap.Of(e.offset(child), last)), parent.aggregate(nil, sql.Bitmap.Of(e.offset(key), last))
	// Comparing two bitmaps is quicker than a look-up for each row, which is needed only to count.
	if a.query(&sql.Select{Outputs: outputs(sql.BitCount.Of(sql.BitsExcept.Of(used, there)))}) == 0 {
		return intValue(outside), true
	}
	return intValue(outside + a.query(rows.aggregate(inside, sql.CountWhere(sql.BitIsClear.Of(there, e.offset(child)))))), true
}

// childrenPerParent is the ratio of rows above which grouping the children is faster.
const childrenPerParent = 8

// perDistinctKey looks up each text key once, when many children share a parent.
// Comparing text is the costly part of the join.
func (o Orphans) perDistinctKey(a *attempt, rows Rows) (sql.Value, bool) {
	parentRows := o.Join.Parent.Table.Rows
	if !all(o.Join.Child, sql.Text, sql.Cell) || parentRows == 0 || rows.Table.Rows < parentRows*childrenPerParent || rows.Where != nil {
		return sql.Value{}, false
	}
	keys := rows.Select(o.Where, append(keyOutputs(o.Join.Child), sql.Output{Expr: sql.CountRows.Of(), Alias: countName})...)
	keys.GroupBy = len(o.Join.Child)
	join := *o.Join
	join.Child = nil
	for i := range o.Join.Child {
		join.Child = append(join.Child, Typed{Expr: sql.Named{From: sql.RowAlias, Name: keyName(i)}})
	}
	weight := sql.Only(sql.Named{Name: countName}, sql.And(present(join.Child)...))
	return intValue(a.query(join.unmatchedOnly(over(keys, nil, sql.Coalesce.Of(sql.Sum.Of(weight), sql.Int(0)))))), true
}
