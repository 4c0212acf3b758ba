package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/assay/assay/internal/ducktest"
	"github.com/assay/assay/internal/standardtest"
)

// wantValidDraft demands a draft that has some text, in which neither lint nor the standard finds an error.
func wantValidDraft(t *testing.T, has string, args ...string) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "draft.odcs.yaml")
	var said bytes.Buffer
	if code := execute(t.Context(), append([]string{"init", "--output", output}, args...), &said, &said); code != 0 {
		t.Fatalf("init exits %d:\n%s", code, &said)
	}
	text, err := os.ReadFile(output)
	if err != nil || !strings.Contains(string(text), has) {
		t.Fatalf("no %q in the draft: %v\n%s", has, err, text)
	}
	said.Reset()
	if code := execute(t.Context(), []string{"lint", output}, &said, &said); code != 0 {
		t.Errorf("lint exits %d:\n%s\n%s", code, &said, text)
	}
	if err := standardtest.Validate(t, text); err != nil {
		t.Errorf("%v\n%s", err, text)
	}
}

func TestDraftsFromSchemasMeetTheStandard(t *testing.T) {
	archives, err := filepath.Glob("../../runner/internal/schemas/testdata/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	from := map[string][]string{"../../testdata/scripts/init-from.txtar": {"schema.yml", "more.yml", "order.schema.json", "never.json", "order.avsc", "order.proto"}}
	for _, path := range append(archives, "../../testdata/scripts/init-from.txtar") {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		c := conformanceCase{filepath.Base(path), map[string]string{}}
		for _, file := range archive.Files {
			c.files[file.Name] = string(file.Data)
		}
		if from[path] == nil {
			from[path] = []string{archive.Files[0].Name}
		}
		for _, name := range from[path] {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				c.enter(t)
				wantValidDraft(t, "type: duckdb", "--from", name, "--db", "data.duckdb")
			})
		}
	}
}

func TestDraftsForConnectionsMeetTheStandard(t *testing.T) {
	for _, kind := range []string{"snowflake", "bigquery"} {
		t.Run(kind, func(t *testing.T) {
			conformanceCase{kind, map[string]string{
				"assay.yaml": "connections: {prod: {type: " + kind + "}}",
				"schema.yml": "sources: [{name: raw, tables: [{name: orders, columns: [{name: id}]}]}]",
			}}.enter(t)
			wantValidDraft(t, "physicalName: raw.orders", "--from", "schema.yml", "--server", "prod")
		})
	}
}

const awkwardTables = `
CREATE TYPE mood AS ENUM ('sad', 'ok');
CREATE TABLE scalars AS SELECT
	i AS id, i % 2 = 0 AS flag, i::TINYINT AS i8, i::UBIGINT AS u64, i::HUGEINT AS i128, i::UHUGEINT AS u128, i::BIGNUM AS big,
	i::FLOAT AS f32, i / 3 AS f64, i::DECIMAL(10, 2) AS price, i::DECIMAL(38, 0) AS whole,
	'a' || i || '@example.com' AS email, uuid() AS token, 'ok'::mood AS mood, 'ab'::BLOB AS bytes, '101'::BIT AS bits,
	DATE '2026-01-10' - (i % 20)::INT AS day, TIME '10:00' AS clock, TIMETZ '10:00:00+02' AS zoned_clock, INTERVAL 1 DAY AS span,
	TIMESTAMP '2026-01-10' - INTERVAL (i) HOUR * 4 AS created_at, TIMESTAMPTZ '2026-01-10' AS instant, TIMESTAMP_NS '2026-01-10' AS nanos,
	['yes', 'null', '1e3', 'true'][i % 4 + 1] AS status, NULL AS nothing
FROM range(100) t(i);
CREATE TABLE nested AS SELECT
	i AS id, i AS scalar_id, [i] AS list, [[i]] AS lists, [i, i]::INT[2] AS pair, ['a'::BLOB] AS blobs, MAP {'a': i} AS map,
	{'a b': i, 'inner': {'tags': ['x'], 'span': INTERVAL 1 DAY}} AS struct, [{'sku': 'a', 'more': MAP {1: [2]}}] AS lines,
	union_value(n := i) AS choice, json_object('a', i, 'b', [{'c': 'x'}], 'd', []) AS document
FROM range(100) t(i);
CREATE TABLE "Order Lines: 2026" AS SELECT
	i AS "order id", i AS "a.b", i AS "1", i AS "true", i AS "null", i AS "größe", i AS "#x", i AS "it's ""so""", i AS "a[]", i AS " x ",
	i AS "two
lines", i AS "2026-01-01", i AS "1e3", i AS "~", TIMESTAMP '2026-01-10' - INTERVAL (i) HOUR * 4 AS "loaded at"
FROM range(100) t(i);
CREATE TABLE "2026" (id INT);
CREATE VIEW recent AS FROM scalars LIMIT 40;
COPY (SELECT * EXCLUDE (big, bits) FROM scalars) TO 'scalars.parquet';
COPY (SELECT * EXCLUDE (choice) FROM nested) TO 'nested.parquet';
COPY scalars TO 'scalars.csv';
COPY scalars TO 'scalars.json';
COPY nested TO 'nested.json';
COPY "Order Lines: 2026" TO 'names.csv';
COPY "Order Lines: 2026" TO 'names.json';
COPY "Order Lines: 2026" TO 'names.parquet';
COPY (SELECT strftime(day, '%d.%m.%Y') AS day, strftime(created_at, '%d.%m.%Y %H:%M') AS seen, '1.234,' || id AS amount FROM scalars)
	TO 'spelt.csv' (DELIMITER ';');
`

func TestDraftsFromDataMeetTheStandard(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := ducktest.Build("data.duckdb", awkwardTables); err != nil {
		t.Fatal(err)
	}
	for args, has := range map[string]string{
		"--db data.duckdb":               "property: latency",
		"--db data.duckdb --schema-only": "name: größe",
		"--db data.duckdb 2026":          "name: id",
		"scalars.csv":                    "validValues",
		"scalars.json":                   "validValues",
		"scalars.parquet":                "validValues",
		"nested.json":                    "name: sku",
		"nested.parquet":                 "name: sku",
		"names.csv":                      "name: größe",
		"names.json":                     "name: größe",
		"names.parquet":                  "name: größe",
		"spelt.csv":                      "logicalType: date",
		"scalars.csv names.csv":          "{object}.csv",
	} {
		t.Run(args, func(t *testing.T) {
			wantValidDraft(t, has, append(strings.Fields(args), "--as-of", "2026-01-10T06:00:00Z")...)
		})
	}
}
