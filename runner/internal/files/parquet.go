package files

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sqltree"
)

// errorPageBytes is the size up to which a file is looked into before DuckDB reads it.
const errorPageBytes = 64 << 10

// loadParquet makes a view, since Parquet has its own types and statistics.
func (l *loader) loadParquet(files []*file) error {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool {
		if f.size > errorPageBytes {
			return false
		}
		head, err := readHead(f)
		return err == nil && l.skipIfNotTable(f, head)
	})
	if len(files) == 0 {
		return l.plain(l.store(""))
	}
	// Most writers leave NaN out of the statistics, which DuckDB would take as proof that there is none.
	scan := "read_parquet(" + pathList(files) + ", union_by_name = true, hive_partitioning = false, can_have_nan = true"
	described, err := l.db.Run(l.ctx, "SELECT column_name, column_type FROM (DESCRIBE FROM "+scan+"))")
	if err != nil {
		f := named(err.Error(), files)
		if strings.HasPrefix(err.Error(), "Invalid Input") {
			return fmt.Errorf("%s is not a Parquet file, or is cut short", f.name)
		}
		return l.unreadable(f, err)
	}
	var outputs []string
	for _, row := range described {
		c := l.column(*row[0].Text)
		c.Name, c.Ways, c.typed = *row[0].Text, nil, true
		value := dialect.Quote(c.Name)
		if *row[1].Text == "VARCHAR" {
			value = withoutNullValues(value, l.NullValues)
		}
		outputs = append(outputs, value+" AS "+c.id)
	}
	if len(files) > 1 {
		if err := l.findUnitedTypes(files, described); err != nil {
			return err
		}
	}
	index := "file_index"
	if slices.ContainsFunc(l.columns, func(c *column) bool { return strings.EqualFold(c.Name, index) }) {
		scan, index = scan+", filename = '_assay_file'", "list_position("+pathList(files)+", _assay_file) - 1"
	}
	outputs = append(outputs, l.partitionOutputs(files, index, l.columns)...)
	for _, f := range files {
		l.db.Allow(f.path, unglobbed(f.path))
	}
	l.inPlace = true
	return l.plain(l.store("SELECT " + strings.Join(outputs, ", ") + " FROM " + scan + ")"))
}

// findUnitedTypes notes where some files hold a column's values in another type
// than the united one, which would otherwise hide an integer among text.
func (l *loader) findUnitedTypes(files []*file, united [][]sqltree.Value) error {
	schemas, err := l.run(`SELECT file_name, dense_rank() OVER (ORDER BY string_agg(
		concat_ws(' ', name, type, converted_type, logical_type, scale, precision), ',' ORDER BY column_id))
		FROM parquet_schema(` + pathList(files) + `) GROUP BY file_name ORDER BY file_name`)
	if err != nil {
		return err
	}
	alike := map[int64][]*file{}
	for _, row := range schemas {
		schema := row[1].Number.Num().Int64()
		alike[schema] = append(alike[schema], &file{path: *row[0].Text})
	}
	if len(alike) == 1 {
		return nil
	}
	for _, schema := range slices.Sorted(maps.Keys(alike)) {
		scan := "read_parquet(" + pathList(alike[schema]) + ", hive_partitioning = false)"
		described, err := l.run("SELECT column_name, column_type FROM (DESCRIBE FROM " + scan + ")")
		if err != nil {
			return err
		}
		for _, row := range described {
			name, spelt := *row[0].Text, *row[1].Text
			if slices.ContainsFunc(united, func(u []sqltree.Value) bool { return strings.EqualFold(*u[0].Text, name) && *u[1].Text == spelt }) {
				continue
			}
			// Writers give any type at all to a column that is NULL throughout.
			values, err := l.run("SELECT 1 FROM " + scan + " WHERE " + dialect.Quote(name) + " IS NOT NULL LIMIT 1")
			if err != nil {
				return err
			}
			if own, _ := dialect.ParseType(spelt); len(values) > 0 {
				c := l.column(strings.TrimSpace(name))
				c.unites = append(c.unites, own)
			}
		}
	}
	return nil
}
