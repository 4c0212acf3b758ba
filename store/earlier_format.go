package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/books"
	"github.com/assay/assay/internal/vars"
)

// derivedCells holds, for a column whose zero would be wrong in earlier rows, the SQL that gives their value.
var derivedCells = map[string]string{
	"one_off": `{{column "trigger"}} = 'manual' AND (partial OR server LIKE 'db:%' OR run_id IN (
		SELECT r.run_id FROM {{table "results"}} AS r
		JOIN {{table "contract_checks"}} AS c ON c.contract_hash = r.contract_hash AND c.check_id = r.check_id
		WHERE r.window_length <> c.window_length AND c.window_length NOT LIKE '%$%'))`,
}

// wasOneOff does the same for a run in an outbox of format 1.
func wasOneOff(run Run) bool {
	otherWindow := func(r compiler.Result) bool {
		return slices.ContainsFunc(run.Declared, func(d books.Declared) bool {
			return d.CheckID == r.CheckID && d.Window != r.Window && !vars.Has(d.Window)
		})
	}
	return run.Trigger == Manual && (run.Partial || strings.HasPrefix(run.Server, "db:") || slices.ContainsFunc(run.Results, otherWindow))
}

// earlierCell is the value of a column in the rows from before it was added.
func (s spelling) earlierCell(c column) string {
	if derived, found := derivedCells[c.name]; found {
		return "(" + s.render(derived) + ")"
	}
	zero := [...]string{textColumn: "''", integerColumn: "0", floatColumn: "0", booleanColumn: "FALSE", instantColumn: fmt.Sprintf(s.FromMicros, "0")}[c.kind]
	if c.nullable {
		zero = "NULL"
	}
	return "CAST(" + zero + " AS " + s.typeName(c.kind) + ")"
}

// earlierFormat reads a store that this login may not upgrade as if it had been.
type earlierFormat struct {
	session
	existing map[string][]string
}

func asCurrentFormat(ctx context.Context, db session) (session, error) {
	existing, err := db.catalog(ctx)
	return earlierFormat{db, existing}, err
}

// spelling puts a subquery in the place of each view, and of each table that lacks a column.
func (e earlierFormat) spelling() spelling {
	stored := e.session.spelling()
	current := stored
	current.table = func(name string) string {
		at := slices.IndexFunc(tables, func(t table) bool { return t.name == name })
		if at < 0 {
			return current.query(name)
		}
		var added []string
		for _, c := range tables[at].columns {
			if !slices.Contains(e.existing[name], c.name) {
				added = append(added, stored.earlierCell(c)+" AS "+stored.column(c.name))
			}
		}
		switch {
		case added == nil:
			return stored.table(name)
		case e.existing[name] == nil:
			return fmt.Sprintf("(SELECT %s FROM %s WHERE FALSE)", strings.Join(added, ", "), stored.table(formatTable.name))
		}
		return fmt.Sprintf("(SELECT *, %s FROM %s)", strings.Join(added, ", "), stored.table(name))
	}
	return current
}
