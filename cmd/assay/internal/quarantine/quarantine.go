// Package quarantine writes offending rows to CSV and Parquet files.
package quarantine

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/sheet"
	"github.com/assay/assay/internal/badrows"
	"github.com/assay/assay/internal/sqltree"
)

// The formats, which are also the files' extensions.
const (
	CSV     = "csv"
	Parquet = "parquet"
)

// checksColumn comes last, and names the checks that a row broke.
const checksColumn = "assay_failed_checks"

// Unite makes one table of several, matching columns by name.
func Unite(tables []badrows.Table) (united badrows.Table) {
	places := make([][]int, len(tables))
	for t, table := range tables {
		united.Count += table.Count
		for _, column := range table.Columns {
			at := slices.IndexFunc(united.Columns, func(c badrows.Column) bool { return c.Name == column.Name })
			if at < 0 || slices.Contains(places[t], at) {
				at, united.Columns = len(united.Columns), append(united.Columns, column)
			} else if united.Columns[at].Type.Name != column.Type.Name {
				united.Columns[at].Type = sqltree.Type{Kind: sqltree.Text}
			}
			places[t] = append(places[t], at)
		}
	}
	united.Each = func(visit func(badrows.Row) error) error {
		for t, table := range tables {
			err := table.Each(func(row badrows.Row) error {
				cells := make([]*string, len(united.Columns))
				for i, cell := range row.Cells {
					cells[places[t][i]] = cell
				}
				return visit(badrows.Row{Cells: cells, Checks: row.Checks})
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
	return united
}

// Write replaces a file whole, with one that only its owner may read.
func Write(ctx context.Context, path, format string, table badrows.Table) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".assay-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	draft := filepath.Join(scratch, "rows")
	if format == Parquet {
		err = writeParquet(ctx, draft, table)
	} else if file, createErr := os.Create(draft); createErr != nil {
		err = createErr
	} else {
		err = errors.Join(WriteCSV(file, table), file.Close())
	}
	if err == nil {
		err = os.Chmod(draft, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// WriteCSV writes NULL as an empty cell, and no text that a spreadsheet would evaluate.
func WriteCSV(out io.Writer, table badrows.Table) error {
	writer := csv.NewWriter(out)
	record := make([]string, len(table.Columns)+1)
	for i, name := range names(table) {
		record[i] = sheet.Text(name)
	}
	_ = writer.Write(record) // Error reports any failure.
	err := table.Each(func(row badrows.Row) error {
		for i, cell := range row.Cells {
			if record[i] = ""; cell != nil {
				record[i] = spreadsheetCell(*cell, table.Columns[i].Type)
			}
		}
		record[len(row.Cells)] = sheet.Text(strings.Join(row.Checks, ", "))
		return writer.Write(record)
	})
	writer.Flush()
	return cmp.Or(err, writer.Error())
}

// spreadsheetCell leaves a negative number as it is, unless its column is one of text.
func spreadsheetCell(cell string, of sqltree.Type) string {
	if _, err := strconv.ParseFloat(cell, 64); err == nil && strings.Trim(cell, "+-.0123456789eE") == "" && !of.Is(sqltree.Text) {
		return cell
	}
	return sheet.Text(cell)
}

// names gives the columns' names and checksColumn, no two alike in any case.
func names(table badrows.Table) (all []string) {
	taken := map[string]bool{checksColumn: true}
	for _, column := range table.Columns {
		name := column.Name
		for n := 2; name == "" || taken[strings.ToLower(name)]; n++ {
			name = column.Name + "_" + strconv.Itoa(n)
		}
		taken[strings.ToLower(name)], all = true, append(all, name)
	}
	return append(all, checksColumn)
}
