package scan

import (
	"strconv"

	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// Join pairs each row with at most one summary of the rows of Parent that have its key.
type Join struct {
	Parent      Rows
	Child, Keys []Typed
	// Aggregates sum up the parent's rows for each key.
	Aggregates []sql.Expr

	alias string
}

// Join returns a join, the same one for equal requests.
func (p *Planner) Join(join Join) *Join {
	printer := sql.Printer{Dialect: p.dialect}
	from := join.from()
	key := printer.Select(from.Select) + printer.Expr(from.On)
	if p.joins[key] == nil {
		join.alias = "_p" + strconv.Itoa(len(p.joins)+1)
		p.joins[key] = &join
	}
	return p.joins[key]
}

// Unmatched holds for a row whose key the parent lacks.
func (j *Join) Unmatched() sql.Expr { return sql.IsNull(sql.Named{From: j.alias, Name: keyName(0)}) }

// Aggregate is the value of one of the aggregates for a row's key.
func (j *Join) Aggregate(i int) sql.Expr {
	return sql.Named{From: j.alias, Name: "_v" + strconv.Itoa(i+1)}
}

func keyName(i int) string { return "_k" + strconv.Itoa(i+1) }

func keyOutputs(keys []Typed) []sql.Output {
	outputs := make([]sql.Output, len(keys))
	for i, key := range keys {
		outputs[i] = sql.Output{Expr: key.Expr, Alias: keyName(i)}
	}
	return outputs
}

// from groups the parent by its key first, so that no row is multiplied.
func (j *Join) from() sql.From {
	parent := j.Parent.Select(nil, keyOutputs(j.Keys)...)
	parent.GroupBy = len(j.Keys)
	for i, aggregate := range j.Aggregates {
		parent.Outputs = append(parent.Outputs, sql.Output{Expr: aggregate, Alias: "_v" + strconv.Itoa(i+1)})
	}
	return sql.From{Select: parent, Alias: j.alias, On: j.matches()}
}

func (j *Join) matches() sql.Expr {
	equal := make([]sql.Expr, len(j.Child))
	for i, key := range j.Child {
		equal[i] = sql.Compare{Left: key.Expr, Op: rule.Equal, Right: sql.Named{From: j.alias, Name: keyName(i)}}
	}
	return sql.And(equal...)
}

// unmatchedOnly limits a query to the rows whose key the parent lacks. The parent need not
// be grouped, since matching rows are dropped anyway.
func (j *Join) unmatchedOnly(query *sql.Select) *sql.Select {
	query.From = append(query.From, sql.From{Select: j.Parent.Select(nil, keyOutputs(j.Keys)...), Alias: j.alias, On: j.matches()})
	query.Where = sql.And(query.Where, j.Unmatched())
	return query
}
