package compiler

import (
	"crypto/sha256"
	"slices"

	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/internal/badrows"
	sql "github.com/assay/assay/internal/sqltree"
)

// pass holds the rows of one scan.Flagged query, and the check id of each flag column.
type pass struct {
	listing *scan.Listing
	columns []badrows.Column
	checks  []string
	ofItems bool // A row comes once for each item at fault, with its own number last.
	spool   badrows.Spool
}

func (p *pass) take(_ []string, values []sql.Value) error {
	record := formatCells(values, p.columns)
	for _, flag := range values[len(p.columns):] {
		var text *string
		if flag.Number != nil {
			text = new(flag.Number.RatString())
		}
		record = append(record, text)
	}
	return p.spool.Add(record)
}

func (p *pass) row(record []*string) badrows.Row {
	row := badrows.Row{Cells: record[:len(p.columns)]}
	for i, id := range p.checks {
		if record[len(p.columns)+i] != nil {
			row.Checks = append(row.Checks, id)
		}
	}
	return row
}

// merged gives each row of the passes once.
func merged(name string, columns []badrows.Column, passes []*pass, most int) badrows.Table {
	table := badrows.Table{Name: name, Columns: columns}
	for _, p := range passes {
		if table.Err = p.listing.Err; table.Err == nil && p.spool.Count() > most {
			table.Err = tooMany(most)
		}
		if table.Err != nil {
			return table
		}
	}
	if len(passes) == 1 && !passes[0].ofItems {
		p := passes[0]
		table.Count, table.Each = p.spool.Count(), func(visit func(badrows.Row) error) error {
			return p.spool.Each(func(record []*string) error { return visit(p.row(record)) })
		}
		return table
	}
	found := rowGroups{}
	for _, p := range passes {
		if table.Err = found.add(p); table.Err != nil {
			return table
		}
	}
	for _, a := range found {
		table.Count += a.copies
	}
	table.Each = func(visit func(badrows.Row) error) error { return found.each(passes, visit) }
	return table
}

// rowGroups matches rows by a digest of their cells, since a table need not have a key.
// Equal rows break the same checks, and each pass finds all or none of them.
type rowGroups map[[sha256.Size]byte]*rowGroup

type rowGroup struct {
	checks []string
	copies int
}

func (found rowGroups) of(row badrows.Row) *rowGroup {
	key := sha256.Sum256(badrows.Encode(nil, row.Cells))
	if found[key] == nil {
		found[key] = &rowGroup{}
	}
	return found[key]
}

func (found rowGroups) add(p *pass) error {
	copies, numbers := map[*rowGroup]int{}, map[string]bool{}
	return p.spool.Each(func(record []*string) error {
		row := p.row(record)
		a := found.of(row)
		a.checks = slices.Compact(slices.Sorted(slices.Values(append(row.Checks, a.checks...))))
		if p.ofItems {
			number := *record[len(record)-1]
			if numbers[number] {
				return nil // A further item of the same row.
			}
			numbers[number] = true
		}
		copies[a]++
		a.copies = max(a.copies, copies[a])
		return nil
	})
}

func (found rowGroups) each(passes []*pass, visit func(badrows.Row) error) error {
	given := map[*rowGroup]int{}
	for _, p := range passes {
		err := p.spool.Each(func(record []*string) error {
			row := p.row(record)
			a := found.of(row)
			if given[a]++; given[a] > a.copies {
				return nil
			}
			return visit(badrows.Row{Cells: row.Cells, Checks: a.checks})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
