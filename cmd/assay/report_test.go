package main

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/csv"
	"html"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/ducktest"
	"github.com/assay/assay/internal/standin"
)

// Every check that has offenders has two, whichever of these tables it reads.
const (
	salesTables = `CREATE TABLE orders AS SELECT id, status, noted::TIMESTAMP AS noted, placed::TIMESTAMPTZ AS placed FROM (VALUES
	  (1, 'paid', '2026-01-09 23:30:00', '2026-01-09 23:30:00+00'), (2, 'lost', '2026-01-09 23:30:00', '2026-01-09 23:30:00+00'),
	  (3, 'lost', '2026-01-09 01:00:00', '2026-01-09 01:00:00+00'), (4, 'paid', '2026-01-09 12:00:00', '2026-01-09 12:00:00+00'),
	  (5, 'paid', '2026-01-08 23:30:00', '2026-01-08 23:30:00+00')) v(id, status, noted, placed);`
	salesTerms = `
apiVersion: v3.1.0
kind: DataContract
id: sales
version: 1.0.0
status: active
schema:
  - name: orders
    customProperties: [{property: assay, value: {window: 1d}}]
    properties:
      - {name: id, logicalType: integer, unique: true, quality: [{id: hidden, metric: invalidValues, arguments: {validValues: [1, '${ALLOWED}']}, mustBe: 0}]}
      - {name: status, logicalType: string, quality: [{id: known, metric: invalidValues, arguments: {validValues: [paid]}, mustBe: 0}]}
      - {name: noted, logicalType: timestamp, logicalTypeOptions: {maximum: '2026-01-09T23:00:00Z'}}
      - {name: placed, logicalType: timestamp, partitioned: true}
    quality:
      - {metric: rowCount, mustBeGreaterThan: 10}
      - {id: daytime, type: custom, engine: assay, implementation: {condition: "placed < '2026-01-09 23:00:00'"}}
      - {id: lost, type: custom, engine: soda, implementation: "failed rows: {fail query: \"SELECT id FROM orders WHERE status = 'lost'\"}"}
      - {id: warned, type: custom, engine: soda, implementation: "invalid_count(status): {valid values: [paid], warn: when > 0}"}
`
)

var (
	checkPage = regexp.MustCompile(`(?s)data-check="([^"]*)".*?</section>`)
	codeBlock = regexp.MustCompile(`(?s)<pre class="card ([a-z]*)"[^>]*>(.*?)</pre>`)
)

func mustExit(t *testing.T, code int, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if got := execute(t.Context(), args, &out, &out); got != code {
		t.Fatalf("%q: exit %d\n%s", args, got, &out)
	}
	return out.String()
}

// exported counts the rows that a command writes, once a shell has read it.
func exported(t *testing.T, command string) int {
	t.Helper()
	split, err := exec.Command("sh", "-c", `printf '%s\n' `+command).Output()
	if err != nil {
		t.Fatal(err)
	}
	mustExit(t, 0, strings.Split(strings.TrimSpace(string(split)), "\n")[1:]...)
	text, _ := os.ReadFile("failing-rows.csv")
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return len(rows) - 1
}

// wantPastedCodeToWork checks the sales, and runs all the SQL and commands in the report. withSQL names the checks that must have SQL.
func wantPastedCodeToWork(t *testing.T, runFlags, storeFlags []string, count func(script string) int, withSQL ...string) {
	t.Setenv("ALLOWED", "4")
	mustExit(t, 1, append(append([]string{"run", "my contract.yaml", "--as-of", "2026-01-10T02:00:00Z", "--require-store"}, runFlags...), storeFlags...)...)
	report := mustExit(t, 0, append([]string{"report", "--output", "-"}, storeFlags...)...)
	got, want := map[string]int{}, map[string]int{}
	for _, page := range checkPage.FindAllStringSubmatch(report, -1) {
		for _, block := range codeBlock.FindAllStringSubmatch(page[0], -1) {
			key, code := block[1]+" "+strings.TrimPrefix(page[1], "orders."), html.UnescapeString(block[2])
			if block[1] == "command" {
				got[key] = exported(t, code)
			} else if rows := count(code); rows > 0 || strings.Contains(page[0], `</h1><span class="status fail"`) {
				got[key] = rows
			}
		}
	}
	for _, check := range []string{"id.hidden", "status.known", "noted.maximum", "daytime", "lost", "warned"} {
		want["command "+check] = 2
	}
	for _, check := range withSQL {
		want["sql "+check] = 2
	}
	if !maps.Equal(got, want) {
		t.Errorf("the report's code lists these rows:\n%v\nwant\n%v", got, want)
	}
}

var onTables = []string{"status.known", "noted.maximum", "daytime", "lost", "warned"}

// inTokyo counts a script's rows in a new session that is not in UTC.
func inTokyo(t *testing.T, path string) func(string) int {
	return func(script string) (n int) {
		db, err := ducktest.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = db.Close() }()
		rows, err := db.Query("SET TimeZone = 'Asia/Tokyo';" + script)
		if err != nil {
			t.Fatalf("%v\n%s", err, script)
		}
		for rows.Next() {
			n++
		}
		if err := rows.Err(); err != nil {
			t.Fatal(err)
		}
		return n
	}
}

func enterSales(t *testing.T, server string) {
	conformanceCase{files: map[string]string{"my contract.yaml": salesTerms + "servers: [{server: prod, " + server + "}]\n"}}.enter(t)
}

func TestTheReportsCodeWorksOnDuckDB(t *testing.T) {
	for _, flags := range [][]string{nil, {"--db", "shop.duckdb"}} {
		t.Run(strings.Join(flags, " "), func(t *testing.T) {
			enterSales(t, "type: duckdb, database: shop.duckdb, schema: sales")
			if err := ducktest.Build("shop.duckdb", "CREATE TABLE orders AS SELECT 9 AS id, 'lost' AS status; CREATE SCHEMA sales; USE sales;"+salesTables); err != nil {
				t.Fatal(err)
			}
			wantPastedCodeToWork(t, flags, nil, inTokyo(t, "shop.duckdb"), onTables...)
		})
	}
}

func TestTheReportsCodeWorksOnFiles(t *testing.T) {
	const rows = "id,status,noted,placed\n1,paid,2026-01-09 23:30:00,2026-01-09 23:30:00\n2,lost,2026-01-09 23:30:00,2026-01-09 23:30:00\n" +
		"3,lost,2026-01-09 01:00:00,2026-01-09 01:00:00\n4,paid,2026-01-09 12:00:00,2026-01-09 12:00:00\n"
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(rows))
	_ = zipper.Close()
	for name, file := range map[string]struct {
		content string
		withSQL []string
	}{
		"plain.csv": {rows, []string{"status.known", "noted.maximum", "daytime", "warned"}}, "marked.csv": {"\ufeff" + rows, nil}, "zipped.csv.gz": {zipped.String(), nil},
	} {
		t.Run(name, func(t *testing.T) {
			enterSales(t, "type: local, format: csv, path: "+name)
			if err := os.WriteFile(name, []byte(file.content), 0o644); err != nil {
				t.Fatal(err)
			}
			elsewhere := func(script string) int {
				here, _ := os.Getwd()
				t.Chdir(t.TempDir())
				defer t.Chdir(here)
				return inTokyo(t, "")(script)
			}
			wantPastedCodeToWork(t, nil, nil, elsewhere, file.withSQL...)
		})
	}
}

// The warehouse holds both the data and the store. The session that pastes starts in another schema.
func TestTheReportsCodeWorksInWarehouses(t *testing.T) {
	standin.Each(t, func(t *testing.T, w *standin.Warehouse) {
		w.Load(t, salesTables)
		enterSales(t, "type: "+w.Connection.Type)
		writeConnections(t, map[string]config.Connection{"prod": w.Connection})
		wantPastedCodeToWork(t, nil, []string{"--results", "prod"}, func(script string) (n int) {
			statements := strings.Split(script, ";\n")
			if last := len(statements) - 1; w.Connection.Type == "bigquery" {
				// Its settings last for one script, and the driver reads no rows from a script.
				listed := w.Table(rand.Text())
				statements[last] = "INSERT INTO " + listed + " (n) SELECT 1 FROM (" + statements[last] + ")"
				statements = []string{"CREATE TABLE " + listed + " (n INT64)", strings.Join(statements, ";\n"), "SELECT n FROM " + listed}
			}
			for _, statement := range statements {
				n = len(w.Run(t, statement))
			}
			return n
		}, onTables...)
	})
}
