package files

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sqltree"
)

// recordsQuery lists the keys in the order in which they first appear, with the
// types of their values, a file that has them, and one that repeats them in a
// record. A record that is not an object gives a NULL key.
const recordsQuery = `
SELECT key, string_agg(DISTINCT type, ' ' ORDER BY type) FILTER (type != 'NULL'), min(file),
  min(file) FILTER (list_position(keys, key) != place + 1)
FROM (
  SELECT keys, unnest(keys) AS key, unnest(types) AS type, unnest(range(len(keys))) AS place, first, file
  FROM (
    SELECT CASE WHEN starts_with(ltrim(record), '{') THEN json_keys(record) ELSE [NULL] END AS keys,
      json_type(record, '$.*') AS types, min(rowid) AS first, min(file) AS file
    FROM _records GROUP BY 1, 2))
GROUP BY key ORDER BY key IS NOT NULL, min((first, place)) LIMIT %d`

func (l *loader) loadJSON(files []*file) error {
	defer func() { _, _ = l.run("DROP TABLE IF EXISTS _records") }()
	if staged, err := l.stageRecords(files); err != nil {
		return err
	} else if !staged {
		return l.plain(l.store(""))
	}
	keys, err := l.run(fmt.Sprintf(recordsQuery, maxColumns+1))
	if err != nil {
		return err
	}
	if len(keys) > maxColumns {
		return fmt.Errorf("the records of %s have more than the limit of %d keys", l.Name, maxColumns)
	}
	var pointers []string
	values, types := map[*column][]string{}, map[*column][]string{}
	for _, key := range keys {
		if key[0].IsNull() {
			return fmt.Errorf("%s has a record that is not a JSON object", files[key[2].Number.Num().Int64()].name)
		}
		c := l.column(cmp.Or(strings.TrimSpace(*key[0].Text), "column"))
		if c.declared && !key[3].IsNull() {
			return fmt.Errorf("%s has a record with the key %s twice", files[key[3].Number.Num().Int64()].name, c.Name)
		}
		if slices.ContainsFunc(l.Readings, func(r sqltree.Reading) bool { return r.Name == *key[0].Text && r.Name != c.Name }) {
			return fmt.Errorf("the keys %s and %s differ in case alone, so they cannot both be checked", c.Name, *key[0].Text)
		}
		pointers = append(pointers, text("/"+strings.NewReplacer("~", "~0", "/", "~1").Replace(*key[0].Text)))
		place := len(values[c])
		if *key[0].Text == c.Name {
			place = 0 // The exact spelling wins in a record that has several.
		}
		values[c] = slices.Insert(values[c], place, l.memberText(len(pointers)))
		if !key[1].IsNull() {
			types[c] = append(types[c], strings.Fields(*key[1].Text)...)
		}
	}
	outputs := []string{"file"}
	for _, c := range l.columns {
		outputs = append(outputs, c.fromJSON("coalesce("+strings.Join(values[c], ", ")+")", types[c])+" AS "+c.id)
	}
	outputs = append(outputs, l.partitionOutputs(files, "file", l.columns)...)
	rows := "SELECT " + strings.Join(outputs, ", ") + " FROM (SELECT file, json_extract(record, CAST([" + strings.Join(pointers, ", ") + "] AS VARCHAR[])) AS members FROM _records)"
	return l.plain(l.store(rows))
}

// memberText is the JSON text of the member at a place, or NULL where it has no value.
func (l *loader) memberText(place int) string {
	value := fmt.Sprintf("nullif(CAST(members[%d] AS VARCHAR), 'null')", place)
	if len(l.NullValues) == 0 {
		return value
	}
	unquoted := withoutNullValues(fmt.Sprintf("json_extract_string(members[%d], '$')", place), l.NullValues)
	return "CASE WHEN " + unquoted + " IS NOT NULL THEN " + value + " END"
}

// fromJSON is what a column takes from a value's JSON text, given the types that its values have.
func (c *column) fromJSON(value string, types []string) string {
	only := func(allowed ...string) bool {
		return len(types) > 0 && !slices.ContainsFunc(types, func(t string) bool { return !slices.Contains(allowed, t) })
	}
	nested := slices.Contains(types, "OBJECT") || slices.Contains(types, "ARRAY")
	switch untyped := len(c.Ways) == 0; {
	case untyped && nested:
		c.typed = true
		return "CAST(" + value + " AS JSON)"
	case untyped && only("BOOLEAN"):
		c.Ways = []sqltree.Expr{sqltree.TextAsBoolean.Of(sqltree.CellText)}
	case untyped && only("BIGINT", "UBIGINT"):
		c.Ways = []sqltree.Expr{sqltree.TextAsInteger.Of(sqltree.CellText)}
	case untyped && only("BIGINT", "UBIGINT", "DOUBLE"):
		c.Ways = []sqltree.Expr{sqltree.TextAsFloat.Of(sqltree.CellText)}
	case c.Declared.Is(sqltree.Struct, sqltree.Map, sqltree.Array, sqltree.JSON):
		return value
	case nested && c.isText():
		// An object is no string, so the cell stays JSON for its type to be seen.
		c.Ways, c.Spelt = []sqltree.Expr{sqltree.JSONScalar.Of(sqltree.CellText)}, false
		return value
	}
	c.typed = c.Declared.Is(sqltree.Unknown) && len(c.Ways) > 0
	return "json_extract_string(" + value + ", '$')"
}

// stageRecords reads the files into a table of records and their files' indexes,
// unless all of them are set aside.
func (l *loader) stageRecords(files []*file) (staged bool, _ error) {
	groups, indexes := map[string][]*file{}, map[string][]string{}
	for i, f := range files {
		head, err := l.head(f)
		if err != nil {
			return false, err
		} else if l.skipIfNotTable(f, head) {
			continue
		}
		format := jsonLayout(bytes.TrimSpace(head))
		groups[format], indexes[format] = append(groups[format], f), append(indexes[format], fmt.Sprint(i))
	}
	var queries []string
	for _, format := range []string{"newline_delimited", "array", "unstructured"} {
		if groups[format] != nil {
			queries = append(queries, fmt.Sprintf("SELECT CAST(json AS VARCHAR) AS record, [%s][CAST(file_index AS BIGINT) + 1] AS file "+
				"FROM read_json_objects(%s, format = '%s', compression = 'uncompressed', hive_partitioning = false)",
				strings.Join(indexes[format], ", "), pathList(groups[format]), format))
		}
	}
	if len(queries) == 0 {
		return false, nil
	}
	records := strings.Join(queries, " UNION ALL ")
	l.prelude = "WITH _records AS (" + records + ") "
	if _, err := l.db.Run(l.ctx, "CREATE TABLE _records AS "+records); err != nil {
		return false, l.explainJSON(err, named(err.Error(), files))
	}
	return true, nil
}

func jsonLayout(head []byte) string {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	switch {
	case bytes.HasPrefix(head, []byte("[")):
		return "array"
	case json.Valid(first):
		return "newline_delimited"
	}
	return "unstructured"
}

var failedRecord = regexp.MustCompile(`in (line|record/value) (\d+)`)

func (l *loader) explainJSON(err error, f *file) error {
	message, place := err.Error(), "it"
	if match := failedRecord.FindStringSubmatch(message); match != nil {
		// DuckDB's count is one too high, and leaves out blank lines.
		var number int
		_, _ = fmt.Sscan(match[2], &number)
		place = fmt.Sprintf("record %d", max(1, number-1))
	}
	switch {
	case strings.Contains(message, "maximum_object_size"):
		return fmt.Errorf("%s has a record that is longer than the limit of 16 MB, or is not closed", f.name)
	case strings.Contains(message, "UTF-8"):
		return fmt.Errorf("%s: %s %s", f.name, place, notUTF8)
	case strings.HasPrefix(message, "Invalid Input"):
		return fmt.Errorf("%s: %s is not valid JSON, or is cut short", f.name, place)
	}
	return l.unreadable(f, err)
}
