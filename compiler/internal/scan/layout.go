package scan

import (
	"slices"
	"strconv"

	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

const bucketName, sharingName = "_day", "_n"

// inline is the measure as one aggregate of a scan of its rows, with the join
// that it needs. It is nil for a measure that takes a query of its own.
func (b *Board) inline(m *Measure) (sql.Expr, *Join) {
	switch spec := m.spec.(type) {
	case Count:
		return sql.CountWhere(spec.Where), spec.Join
	case Aggregate:
		return spec.over(sql.Only(spec.Of, spec.Where)), nil
	case Orphans:
		if b.traits.BilledScans {
			return sql.CountWhere(sql.And(spec.counted(), spec.Join.Unmatched())), spec.Join
		}
	case Query:
		if spec.light {
			return spec.Select, nil
		}
	case Repeats:
		if len(spec.Keys) == 1 && spec.Count == rule.SurplusRows && spec.Ignore != rule.NoRow {
			key := sql.Only(spec.Keys[0].Expr, spec.Where)
			return sql.Minus.Of(sql.Count.Of(key), sql.CountDistinct.Of(key)), nil
		}
	}
	return nil, nil
}

func (a Aggregate) over(value sql.Expr) sql.Expr {
	for _, f := range []sql.Func{a.Func, a.Then} {
		if f != "" {
			value = f.Of(value)
		}
	}
	return value
}

// alone is the query of a measure that is not inline. Its value is the last output.
func alone(m *Measure) *sql.Select {
	switch spec := m.spec.(type) {
	case Orphans:
		return spec.Join.unmatchedOnly(m.rows.aggregate(spec.counted(), sql.CountRows.Of()))
	case Repeats:
		return grouped(m.rows, spec)
	}
	query := *m.spec.(Query).Select
	query.Outputs = slices.Clone(query.Outputs)
	return &query
}

// aggregate is a query for aggregates of the rows, by bucket if they have buckets.
func (r Rows) aggregate(where sql.Expr, aggregates ...sql.Expr) *sql.Select {
	query := r.Select(where)
	if r.Bucket != nil {
		query.Outputs, query.GroupBy = []sql.Output{{Expr: r.Bucket, Alias: bucketName}}, 1
	}
	for _, aggregate := range aggregates {
		query.Outputs = append(query.Outputs, sql.Output{Expr: aggregate})
	}
	return query
}

func grouped(rows Rows, repeats Repeats) *sql.Select {
	groups := rows.aggregate(repeats.counted())
	outer := &sql.Select{From: []sql.From{{Select: groups, Alias: "_g"}}, GroupBy: groups.GroupBy}
	if rows.Bucket != nil {
		outer.Outputs = []sql.Output{{Expr: sql.Named{Name: bucketName}}}
	}
	groups.Outputs = append(groups.Outputs, keyOutputs(repeats.Keys)...)
	groups.GroupBy = len(groups.Outputs)
	groups.Outputs = append(groups.Outputs, sql.Output{Expr: sql.CountRows.Of(), Alias: sharingName})
	groups.Having = sql.Compare{Left: sql.CountRows.Of(), Op: rule.Greater, Right: sql.Int(1)}

	total := sql.Coalesce.Of(sql.Sum.Of(sql.Named{Name: sharingName}), sql.Int(0))
	switch repeats.Count {
	case rule.SurplusRows:
		total = sql.Minus.Of(total, sql.CountRows.Of())
	case rule.RepeatedValues:
		total = sql.CountRows.Of()
	}
	outer.Outputs = append(outer.Outputs, sql.Output{Expr: total})
	return outer
}

// block is a query of one row, or one row for each bucket.
type block struct {
	query *sql.Select
	// answers holds the measure of each output after the bucket, or nil.
	answers []*Measure
	joins   []*Join
}

func (k *block) add(m *Measure, aggregate sql.Expr) {
	k.query.Outputs = append(k.query.Outputs, sql.Output{Expr: aggregate})
	k.answers = append(k.answers, m)
}

// layOut puts measures in one query: those over the same rows share a scan, and
// the scans are cross-joined. It also gives the measure that each column answers.
func (b *Board) layOut(measures []*Measure) (*sql.Select, []*Measure) {
	var blocks []*block
	scans := map[string]*block{}
	for _, m := range measures {
		aggregate, join := b.inline(m)
		if aggregate == nil {
			blocks = append(blocks, &block{query: alone(m), answers: []*Measure{m}})
			continue
		}
		key := b.print(m.rows.aggregate(nil))
		scan := scans[key]
		if scan == nil {
			scan = &block{query: m.rows.aggregate(nil)}
			scans[key], blocks = scan, append(blocks, scan)
		}
		if join != nil && !slices.Contains(scan.joins, join) {
			scan.joins, scan.query.From = append(scan.joins, join), append(scan.query.From, join.from())
		}
		scan.add(m, aggregate)
		if spec, ok := m.spec.(Aggregate); ok && spec.Func == "" {
			// Beside a true aggregate, an author's expression cannot list rows.
			scan.add(nil, sql.CountRows.Of())
		}
	}
	return crossJoin(blocks)
}

func crossJoin(blocks []*block) (*sql.Select, []*Measure) {
	var answers []*Measure
	all := &sql.Select{Outputs: []sql.Output{{Expr: sql.Star{}}}}
	for i, k := range blocks {
		outputs := k.query.Outputs[len(k.query.Outputs)-len(k.answers):]
		for j, m := range k.answers {
			answers = append(answers, m)
			if _, isStar := outputs[j].Expr.(sql.Star); !isStar {
				outputs[j].Alias = "_m" + strconv.Itoa(len(answers))
			}
		}
		all.From = append(all.From, sql.From{Select: k.query, Alias: "_b" + strconv.Itoa(i+1)})
	}
	if len(blocks) == 1 {
		return blocks[0].query, answers
	}
	return all, answers
}

// sharing names the measures that may share a statement with m. It is empty
// for one that runs alone.
func (b *Board) sharing(m *Measure) string {
	aggregate, join := b.inline(m)
	_, isRepeats := m.spec.(Repeats)
	rows := m.rows
	switch {
	case aggregate == nil && (rows.Table == nil || rows.Bucket != nil):
		return ""
	case !b.traits.BilledScans && (aggregate == nil || join != nil || isRepeats):
		// Scans are cheap here, and hash tables that are alive together are not.
		return ""
	case rows.Bucket == nil:
		rows.Where = nil
	}
	return strconv.Itoa(m.batch) + b.print(rows.aggregate(nil))
}

// maxSubqueries is per statement. Planning time grows faster than their number.
const maxSubqueries = 16

// batches divides measures among as few statements as the engine's limits allow.
func (b *Board) batches(measures []*Measure) [][]*Measure {
	type filling struct{ index, size int }
	var batches [][]*Measure
	open := map[string]filling{}
	for _, m := range measures {
		key := b.sharing(m)
		at, exists := open[key]
		most := b.traits.MaxMeasures
		if m.rows.Table == nil {
			most = maxSubqueries
		}
		if !exists || key == "" || len(batches[at.index]) >= most || at.size+m.size > b.traits.MaxBytes {
			at, batches = filling{index: len(batches)}, append(batches, nil)
		}
		batches[at.index] = append(batches[at.index], m)
		open[key] = filling{at.index, at.size + m.size}
	}
	return batches
}
