package scan

import (
	"slices"

	"github.com/assay/assay/internal/fixedtext"
	sql "github.com/assay/assay/internal/sqltree"
)

// asFilter moves the predicate into WHERE, where row-group statistics can answer
// it without reading a row. Inside an aggregate they cannot.
func (c Count) asFilter(a *attempt, rows Rows) (sql.Value, bool) {
	if c.Join != nil {
		return sql.Value{}, false
	}
	return a.ask(Rows{}, light(rows.aggregate(c.Where, sql.CountRows.Of()))), true
}

// byDifference counts NULLs as COUNT(*) minus COUNT(column), which decompresses no values.
// A filter would.
func (c Count) byDifference(a *attempt, rows Rows) (sql.Value, bool) {
	test, ok := c.Where.(sql.NullTest)
	if !ok || c.Join != nil {
		return sql.Value{}, false
	}
	count := sql.Count.Of(test.Of)
	if !test.Negate {
		count = sql.Minus.Of(sql.CountRows.Of(), count)
	}
	return a.ask(Rows{}, light(rows.aggregate(nil, count))), true
}

// asFilter does the same for a least or greatest value, which statistics also hold.
func (g Aggregate) asFilter(a *attempt, rows Rows) (sql.Value, bool) {
	if g.Func != sql.Min && g.Func != sql.Max {
		return sql.Value{}, false
	}
	return a.ask(Rows{}, light(rows.aggregate(g.Where, g.over(g.Of)))), true
}

// ofNoRows counts no distinct values where no row meets the predicate, as is usual for offenders.
func (g Aggregate) ofNoRows(a *attempt, rows Rows) (sql.Value, bool) {
	if g.Func != sql.CountDistinct || g.Where == nil || g.Then != "" {
		return sql.Value{}, false
	}
	return intValue(0), a.count(rows, Count{Where: g.Where}) == 0
}

// perDistinctValue matches a pattern once for each value of a column that has few,
// and weights the outcome by the value's count. Grouping costs less than matching.
func (c Count) perDistinctValue(a *attempt, rows Rows) (sql.Value, bool) {
	column, few := c.matchesFewValues(a, rows)
	if a.incomplete() || !few {
		return sql.Value{}, false
	}
	values := rows.Select(nil, sql.Output{Expr: column.Expr}, sql.Output{Expr: sql.CountRows.Of(), Alias: countName})
	values.GroupBy = 1
	// In a WHERE, the engine would move the pattern back below the grouping.
	weight := sql.Only(sql.Named{Name: countName}, c.Where)
	return intValue(a.query(over(values, nil, sql.Coalesce.Of(sql.Sum.Of(weight), sql.Int(0))))), true
}

func (c Count) matchesFewValues(a *attempt, rows Rows) (column Typed, few bool) {
	column, found := a.matchedColumn(c.Where, rows.Table)
	if !found || c.Join != nil {
		return column, false
	}
	size, distinct := a.sample(rows, sql.NotNull(column.Expr), []Typed{column})
	return column, distinct*2 <= size
}

// misfitSample is how many rows show whether most values fit a shape.
const misfitSample = 2048

// byShape runs a pattern of a fixed length only on the values that a quicker test has not shown to match.
func (c Count) byShape(a *attempt, rows Rows) (sql.Value, bool) {
	match, found := requiredMismatch(c.Where)
	if !found || c.Join != nil {
		return sql.Value{}, false
	}
	pattern, _ := match.Args[1].(sql.Literal)
	if _, fixed := fixedtext.Parse(pattern.Text); !fixed {
		return sql.Value{}, false
	}
	misfit := sql.Misfit.Of(match.Args...)
	first := rows.Select(nil, sql.Output{Expr: misfit, Alias: "_misfit"})
	first.Limit = misfitSample
	misfits := a.count(Rows{}, light(over(first, sql.Named{Name: "_misfit"}, sql.CountRows.Of())))
	if _, few := c.matchesFewValues(a, rows); a.incomplete() || few || misfits*4 > misfitSample {
		return sql.Value{}, false
	}
	// Unlike AND, CASE keeps the order of the two tests.
	return a.ask(Rows{}, light(rows.aggregate(sql.Only(c.Where, misfit), sql.CountRows.Of()))), true
}

// requiredMismatch finds a match of a pattern that must be false for a predicate to hold.
func requiredMismatch(where sql.Expr) (match sql.Call, found bool) {
	switch where := where.(type) {
	case sql.Negation:
		match, _ = where.Of.(sql.Call)
	case sql.Junction:
		for _, part := range where.Parts {
			if match, found := requiredMismatch(part); found && !where.Any {
				return match, true
			}
		}
	}
	return match, match.Func == sql.Matches
}

// matchedColumn is the only column that a predicate with a pattern reads, if
// grouping by it tells apart all values that the pattern could.
func (a *attempt) matchedColumn(where sql.Expr, table *sql.Table) (Typed, bool) {
	if where == nil {
		return Typed{}, false
	}
	var columns []sql.Column
	hasPattern := false
	printer := sql.Printer{Dialect: a.planner.dialect, Visit: func(e sql.Expr) {
		if column, ok := e.(sql.Column); ok && !slices.Contains(columns, column) {
			columns = append(columns, column)
		} else if call, ok := e.(sql.Call); ok && call.Func == sql.Matches {
			hasPattern = true
		}
	}}
	printer.Expr(where)
	if !hasPattern || len(columns) != 1 || columns[0].Name == "" || columns[0].Name[0] == '_' {
		return Typed{}, false // A name with an underscore first could clash with an alias.
	}
	i := slices.IndexFunc(table.Columns, func(f sql.Field) bool { return f.Name == columns[0].Name })
	if i < 0 {
		return Typed{}, false
	}
	stored := table.Columns[i].Type
	return Typed{columns[0], stored}, stored.Is(sql.Text, sql.Cell, sql.Enum, sql.Integer) && !stored.Collated
}
