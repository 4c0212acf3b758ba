package duck

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/sqltree"
)

// relation is a table or a view.
type relation struct {
	schema, name string
	rows         int64
	// collated is set if any of its text may have a collation, which DESCRIBE does not show.
	collated             bool
	isView, hasGenerated bool
}

// A view may take a collation from any table.
const relationsQuery = `
WITH relations AS (
  SELECT schema_name, table_name, estimated_size, contains(sql, 'COLLATE') AS collated, false AS is_view, contains(sql, 'GENERATED ALWAYS') AS has_generated
  FROM duckdb_tables() WHERE database_name = %[1]s
  UNION ALL
  SELECT schema_name, view_name, 0, contains(sql, 'COLLATE'), true, false
  FROM duckdb_views() WHERE database_name = %[1]s
)
SELECT schema_name, table_name, coalesce(estimated_size, 0), collated OR is_view AND bool_or(collated) OVER (), is_view, has_generated
FROM relations`

func (e *Engine) readCatalog(ctx context.Context, settings driver.Settings) error {
	// No connection may be kept until the schema is known.
	reply, err := e.queryAlone(ctx, driver.Request{SQL: fmt.Sprintf(relationsQuery, text(e.database))})
	if err != nil {
		return err
	}
	for _, row := range reply.Values() {
		is := func(column int) bool { return row[column].Number.Sign() != 0 }
		e.relations = append(e.relations, relation{*row[0].Text, *row[1].Text, row[2].Number.Num().Int64(), is(3), is(4), is(5)})
	}
	e.schema, e.use = cmp.Or(settings.Schema, defaultSchema), "USE "+dialect.Table([]string{e.database, defaultSchema})
	if i := slices.IndexFunc(e.relations, func(r relation) bool { return strings.EqualFold(r.schema, e.schema) }); i >= 0 {
		e.schema = e.relations[i].schema
		e.use = "USE " + dialect.Table([]string{e.database, e.schema})
	} else if settings.SchemaIsHint {
		e.schema = defaultSchema
	}
	return nil
}

func (e *Engine) find(schema, name string) *relation {
	var candidates []*relation
	for i := range e.relations {
		if r := &e.relations[i]; strings.EqualFold(r.name, name) && strings.EqualFold(r.schema, schema) {
			candidates = append(candidates, r)
		}
	}
	if i, _ := sqltree.Resolve(name, len(candidates), func(i int) string { return candidates[i].name }); i >= 0 {
		return candidates[i]
	}
	return nil
}

var namePart = regexp.MustCompile(`(?:"[^"]*"|[^.])+`)

// resolve takes a name as it stands, or else as [database.]schema.table or database.table.
func (e *Engine) resolve(name string) *relation {
	if found := e.find(e.schema, name); found != nil {
		return found
	}
	parts := namePart.FindAllString(name, -1)
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, `"`, "")
	}
	last := len(parts) - 1
	if last < 0 {
		return nil
	} else if last == 0 {
		return e.find(e.schema, parts[0])
	}
	found := e.find(parts[last-1], parts[last])
	if found == nil && last == 1 && strings.EqualFold(parts[0], e.database) {
		return e.find(e.schema, parts[1])
	}
	return found
}

// Locate gives the stored names, if there is such a table.
func (e *Engine) Locate(name string) (driver.Place, error) {
	found := cmp.Or(e.resolve(name), &relation{schema: e.schema, name: name})
	return driver.Place{Database: e.database, Schema: found.schema, Name: found.name}, nil
}

// Inspect describes a table or a view, or gives nil if there is none of that name.
func (e *Engine) Inspect(ctx context.Context, name string) (*sqltree.Table, error) {
	found := e.resolve(name)
	if found == nil {
		return nil, nil
	}
	table := &sqltree.Table{Path: []string{e.database, found.schema, found.name}, Rows: found.rows}
	reply, err := e.describe(ctx, found)
	if err != nil {
		return nil, err
	}
	for _, row := range reply.Values() {
		stored, _ := dialect.ParseType(*row[1].Text)
		if stored.Is(sqltree.Enum) {
			stored.Name = stored.Base // Its labels are the column's values.
		}
		if found.collated {
			markCollated(&stored)
		}
		table.Columns = append(table.Columns, sqltree.Field{Name: *row[0].Text, Type: stored})
	}
	return table, nil
}

// describe remembers a table's columns, since nothing can write to it while the engine is open. A view may read files.
func (e *Engine) describe(ctx context.Context, r *relation) (driver.Reply, error) {
	if known, found := e.described.Load(r); found {
		return known.(driver.Reply), nil
	}
	reply, err := e.Query(ctx, driver.Request{SQL: "DESCRIBE " + dialect.Table([]string{e.database, r.schema, r.name})})
	if err == nil && !r.isView {
		e.described.Store(r, reply)
	}
	return reply, err
}

func markCollated(of *sqltree.Type) {
	if of == nil {
		return
	}
	of.Collated = of.Is(sqltree.Text)
	markCollated(of.Key)
	markCollated(of.Elem)
	for i := range of.Fields {
		markCollated(&of.Fields[i].Type)
	}
}
