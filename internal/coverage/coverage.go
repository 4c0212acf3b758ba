// Package coverage says what contracts promise about the tables in a catalog.
package coverage

import (
	"cmp"
	"slices"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/sqltree"
	"github.com/assay/assay/internal/vars"
)

// Report is the outcome of comparing contracts with a catalog.
type Report struct {
	Tables []*Table // In the order of their names.
	// Missing names the objects whose tables the catalog does not have.
	Missing []string
	// Unread says what could not be looked at. Unless it is empty, the report is incomplete.
	Unread []string
}

// Table is a table or a view, and what all contracts together promise about it.
type Table struct {
	Name    string // As database.schema.table.
	Columns []string
	// Undeclared is empty for a table with no contract.
	Undeclared                           []string
	HasContract, HasFreshness, HasVolume bool
}

// Add counts an object of a contract that is stored in the table.
func (t *Table) Add(contract *contracts.Contract, object *contracts.Object, variables *vars.Resolver) error {
	if !t.HasContract {
		t.HasContract, t.Undeclared = true, slices.Clone(t.Columns)
	}
	for _, term := range contract.Terms {
		if term.Object != object {
			continue
		}
		switch term.Rule.(type) {
		case rule.Freshness, rule.Deadline:
			t.HasFreshness = true
		case rule.RowCount, rule.RowCountGap:
			t.HasVolume = true
		}
	}
	for _, p := range object.Properties {
		name, err := variables.Expand(cmp.Or(p.PhysicalName, p.Name))
		if err != nil {
			return err
		}
		if i, _ := sqltree.Resolve(name, len(t.Columns), func(i int) string { return t.Columns[i] }); i >= 0 && !p.Undeclared {
			t.Undeclared = slices.DeleteFunc(t.Undeclared, func(column string) bool { return column == t.Columns[i] })
		}
	}
	return nil
}
