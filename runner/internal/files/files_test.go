package files_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

// folder is files by their paths.
type folder map[string]string

// contract has one object, t. Each of its lines is a property, or a rule on the object.
func contract(server string, lines ...string) string {
	properties, rules := "", ""
	for _, line := range lines {
		if strings.HasPrefix(line, "name:") {
			properties += "      - {" + line + "}\n"
		} else {
			rules += "      - {" + line + "}\n"
		}
	}
	if rules != "" {
		rules = "    quality:\n" + rules
	}
	return "apiVersion: v3.1.0\nkind: DataContract\nid: c\nversion: 1.0.0\nstatus: active\n" +
		"servers:\n  - {server: s, " + server + "}\nschema:\n  - name: t\n    properties:\n" + properties + rules
}

func local(path, format string) string {
	return fmt.Sprintf("type: local, path: '%s', format: %s", path, format)
}

func write(t *testing.T, files folder) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// runIn also makes sure that the run leaves no temporary file.
func runIn(t *testing.T, dir, text string, settings *config.Config) store.Run {
	t.Helper()
	path, temp := filepath.Join(dir, "contract.yaml"), t.TempDir()
	t.Setenv("TMPDIR", temp)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	loaded, err := contracts.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	run, err := runner.New(settings).Run(t.Context(), loaded, runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("the run left %v behind", left)
	}
	return run
}

// expect takes lines of the form "id status [value] [~ message]". All other results
// must pass, and none may quote a cell that says SECRET.
func expect(t *testing.T, run store.Run, lines ...string) {
	t.Helper()
	wanted := map[string]string{}
	for _, line := range lines {
		id, rest, _ := strings.Cut(line, " ")
		wanted[id] = rest
	}
	fallback, all := wanted["*"]
	if delete(wanted, "*"); !all {
		fallback = "pass"
	}
	for _, r := range run.Results {
		want, listed := wanted[r.CheckID]
		if delete(wanted, r.CheckID); !listed {
			want = fallback
		}
		verdict, message, _ := strings.Cut(want, " ~ ")
		got := string(r.Status)
		if r.Value != nil && strings.Contains(verdict, " ") {
			got += " " + strconv.FormatFloat(*r.Value, 'f', -1, 64)
		}
		if got != verdict || !strings.Contains(r.Message, message) || strings.Contains(r.Message, "SECRET") {
			t.Errorf("%s is %s (%s), want %s", r.CheckID, got, r.Message, want)
		}
	}
	for id := range wanted {
		t.Errorf("there is no result for %s", id)
	}
}

func check(t *testing.T, files folder, text string, lines ...string) {
	t.Helper()
	expect(t, runIn(t, write(t, files), text, nil), lines...)
}

func zipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

var stock = []string{
	"name: zip, logicalType: string, required: true, enum: [{value: '01234'}, {value: Köln}]",
	"name: qty, logicalType: integer, required: true, logicalTypeOptions: {minimum: 1}",
	"name: note, logicalType: string",
	"metric: rowCount, mustBe: 2",
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "zip,qty,note\n01234,0,a\nKöln,2,\n"
	const lines = `{"zip": "01234", "qty": 0, "note": "a"}` + "\n" + `{"zip": "Köln", "qty": 2}` + "\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, content := range map[string]string{
		"clean.csv":             clean,
		"brackets [1].csv":      clean,
		"mark.csv":              "\ufeff" + clean,
		"utf-16.csv":            wide,
		"zipped.csv.gz":         zipped(clean),
		"tabs.tsv":              strings.ReplaceAll(clean, ",", "\t"),
		"crlf.csv":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr.csv":                strings.ReplaceAll(clean, "\n", "\r"),
		"mixed-endings.csv":     strings.Replace(clean, "\n", "\r\n", 2),
		"padded.csv":            strings.ReplaceAll("note,qty,zip\na,0,01234\n,2,Köln\n", ",", ", "),
		"title.csv":             "sep=;\n\"Stock,\nJanuary\";;\n\n ZIP ;Qty;Note\n01234;0;\"a;\nb\"\nKöln;2;\n",
		"empty-rows.csv":        "\nzip,qty,note\n,,\n01234,0,a\n\n,\n  \n , , \nKöln,2,\n,,,,\n",
		"trailing-columns.csv":  strings.ReplaceAll(clean, "\n", ",,\n"),
		"trailing-rows.csv":     "zip,qty,note\n01234,0,a,\nKöln,2,,\n",
		"trailing-header.csv":   strings.Replace(clean, "\n", ",\n", 1),
		"wrapped-header.csv":    "zip,qty,\"note\n\"\r\n01234,0,a\r\nKöln,2,\r\n",
		"wrapped-header-lf.csv": "zip,qty,\"note\r\n\"\n01234,0,a\nKöln,2,\n",
		"wrapped-cell-cr.csv":   "zip,qty,note\r01234,0,\"a\nb\"\rKöln,2,\r",
		"some-cr.csv":           strings.Replace(clean, "a\n", "a\r", 1),
		"unseen-spaces.csv":     "\ufeff\ufeffzip,\u200bqty,note\n01234,0,a\n\t,\t,\nKöln,2,\n",
		"quoted-title.csv":      "\"Stock\" export\n" + clean,
		"wide-title.csv":        "Stock,January,2026\n" + clean,
		"facts.csv":             "Note,from stock,\nYear,2026,\nMonth,1,\n\n" + clean,
		"both-cases.json":       `{"QTY": 5, "zip": "01234", "qty": 0, "note": "a"} {"zip": "Köln", "qty": 2}`,
		"lines.jsonl":           lines,
		"mark.jsonl.gz":         zipped("\ufeff" + lines + "\n"),
		"array.json":            "[\n" + strings.Replace(lines, "\n", ",\n", 1) + "]",
		"indented.json":         strings.ReplaceAll(lines, ", ", ",\n  "),
		"quoted.json":           strings.Replace(strings.Replace(lines, "2}", `"2"}`, 1), "zip", "ZIP", 1),
	} {
		t.Run(name, func(t *testing.T) {
			text := contract(local(name, "''"), stock...) + "    customProperties: [{property: assay, value: {additionalProperties: false}}]\n"
			check(t, folder{name: content}, text, "t.qty.minimum fail 1", "t.zip.enum pass 0", "t.rowCount pass 2")
		})
	}
	check(t, folder{"t.csv": strings.ReplaceAll(clean, "ö", "\xf6")}, contract(local("t.csv", "csv, encoding: windows-1252"), stock...), "t.qty.minimum fail 1")
}

func TestMalformedFilesAreNamed(t *testing.T) {
	const start = "zip,qty,note\n01234,1,a\n"
	archive := zipped(start + strings.Repeat("01234,1,a\n", 1000))
	for _, c := range []struct{ name, content, message string }{
		{"t.csv", start + "SECRET,1\n", "t.csv: row 3 has fewer cells than the header's 3"},
		{"t.csv", "Title\n\n" + start + "SECRET,1,a,b\n", "t.csv: row 5 has more cells"},
		{"t.csv", start + ",\nSECRET\n", "t.csv: row 4 has fewer cells"},
		{"t.csv", start + "1,1,\"SECRET\n2,2,b\n", "row 3 has a quote that is not closed"},
		{"t.csv", start + "SECRET\xf6,1,a\n", "row 3 is not UTF-8"},
		{"t.csv", "\ufeff" + start + "SECRET\xf6,1,a\n", "row 3 is not UTF-8"},
		{"t.csv", "SECRET,0,a\n" + start, "below what look like rows of data"},
		{"t.csv", "SECRET,0,a\n2,2,b\n\n" + start, "below what look like rows of data"},
		{"t.csv", strings.Repeat("SECRET,N/A,a\n", 3) + start, "below what look like rows of data"},
		{"t.csv", start + "1,1,SECRET,\n", "t.csv: row 3 has more cells"},
		{"t.csv", "Title\n" + start + "1,1,\"SECRET\nb\",\"\"\r\n", "t.csv: row 4 has more cells"},
		{"t.csv", "zip,qty,QTY\n1,2,3\n", "two columns named qty"},
		{"t.csv", "PK\x03\x04\x00\x00", "is not text"},
		{"t.csv.gz", archive[:len(archive)-12], "unexpected EOF"},
		{"t.json", `{"zip": "1"}` + "\n" + `{"zip": SECRET}` + "\n", "t.json: record 2 is not valid JSON"},
		{"t.json", `[{"zip": "1"}, {"zip": "SECRET"}`, "is not valid JSON"},
		{"t.json", `{"zip": "1"}` + "\n" + `"SECRET"` + "\n", "a record that is not a JSON object"},
		{"t.json", `{"zip": "1"}` + "\nnull\n", "a record that is not a JSON object"},
		{"t.json", `{"qty": 1, "qty": 0}`, "a record with the key qty twice"},
		{"t.parquet", start + "SECRET", "t.parquet is not a Parquet file"},
		{"t.avro", start, `format "avro" cannot be read`},
	} {
		t.Run(c.message, func(t *testing.T) {
			check(t, folder{c.name: c.content}, contract(local(c.name, "''"), stock...), "* error ~ "+c.message)
		})
	}
	check(t, folder{"t.json": `{"id": 1, "ID": null}`}, contract(local("t.json", "json"), "name: id", "name: ID, required: true"), "* error ~ differ in case alone")
	check(t, folder{"a.csv": start, "b.csv": "1,2,3\n4,5,6\n"}, contract(local("*.csv", "csv"), stock...), "* error ~ b.csv has no header")
}

func TestNarrowFiles(t *testing.T) {
	text := contract(local("t.csv", "csv"), "name: id, logicalType: integer", "name: name", "metric: rowCount, mustBe: 1")
	check(t, folder{"t.csv": "Name,Stock report\nDate,2026\n\nid,name\n1,a\n"}, text)
	check(t, folder{"t.csv": "2,b\nid,name\n1,a\n"}, text, "* error ~ below what look like rows of data")
	check(t, folder{"t.csv": "a,b,c\n1,id,x\n2,3,y\n"}, contract(local("t.csv", "csv"), "name: id, logicalType: integer"), "* error ~ below what look like rows of data")
	check(t, folder{"t.csv": "v\n1,5\n2,5\n"}, contract(local("t.csv", "csv"),
		"name: v, logicalType: number, logicalTypeOptions: {maximum: 2}, customProperties: [{property: format, value: '0,0'}]"), "t.v.maximum fail 1")
}

func TestAnArchiveInAFolderIsNotOverlooked(t *testing.T) {
	check(t, folder{"d/a.csv": "id\n1\n", "d/b.csv.zst": "x"}, contract(local("d", "csv"), "name: id"), "* error ~ b.csv.zst is an archive")
}

// No mixture of line endings, inside quotes or out, may lose a row.
func TestLineEndingsLoseNoRow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	ending := func() string { return []string{"\n", "\r\n", "\r"}[random.IntN(3)] }
	for range 40 {
		usual := ending()
		content := "id,\"name" + []string{"", ending()}[random.IntN(2)] + "\"" + usual
		for range 4 {
			content += "1," + []string{"a", `"a"`, `"a` + ending() + `b"`}[random.IntN(3)] + []string{usual, usual, usual, ending()}[random.IntN(4)]
		}
		t.Run(strconv.Quote(content), func(t *testing.T) {
			check(t, folder{"t.csv": content}, contract(local("t.csv", "csv"), "name: id, logicalType: integer", "name: name, required: true", "metric: rowCount, mustBe: 4"))
		})
	}
}

func TestAbsenceNeverPasses(t *testing.T) {
	const id = "name: id, logicalType: integer"
	check(t, nil, contract(local("data/*.csv", "csv"), id), "* error ~ no file matches data/*.csv")
	for name, content := range map[string]string{"t.json": "[]", "other.json": `{"a": 1}`, "bare.json": "{}", "other.csv": "a\n1\n"} {
		check(t, folder{name: content}, contract(local(name, "''"), id), "t.id.exists fail", "t.id.type skipped")
	}
	for _, path := range []string{"d/{object}.csv", "d"} {
		check(t, folder{"d/t.csv": "id\n1\n"}, contract(local(path, "csv"), id)+"  - name: u\n", "u.exists fail")
	}
}

func TestABlankLineInOneColumnIsNull(t *testing.T) {
	check(t, folder{"t.csv": "id\n1\n\n2\n"}, contract(local("t.csv", "csv"), "name: id, logicalType: integer, required: true"), "t.id.required fail 1")
}

func TestTheContractTypesEachCell(t *testing.T) {
	const german = "number, customProperties: [{property: format, value: '#.##0,00'}]"
	for _, c := range []struct{ declared, cells, bad, sql string }{
		{"integer", "1| 2|+3|004|5.0|1.5|0x10|1e2|1_0|x", "fail 5", "sum(v) = 15"},
		{"integer", "1|1.000|1.200", "fail 2 ~ 2 of them have a decimal comma or a thousands separator", "sum(v) = 1"},
		{"integer", "1|123456789012345678901234567890", "pass", "max(v) % 100 = 90"},
		{"number", "0.1|0.20|x", "fail 1", "sum(v) = 0.3"},
		{"number", "1e-7|12345678901234567890.12", "pass", "sum(v)::TEXT = '12345678901234567890.1200001'"},
		{"number", "1e300|0.30000000000000004|NaN", "pass", "count(v) = 3"},
		{"number", "1,5|1.234,50|2", "fail 2 ~ 2 of them have a decimal comma", "sum(v) = 2"},
		{german, "1,5|1.234,50|-2|1.5", "fail 1 ~ written as #.##0,00", "sum(v) = 1234"},
		{"boolean", "true|FALSE| yes|2", "fail 1", "count_if(v) = 2"},
		{"date", "2026-01-31|2026-02-30|01/02/2026|infinity|2026-01-01 10:00", "fail 4 ~ 1 of them has the day or the month first", "max(month(v)) = 1"},
		{"date, logicalTypeOptions: {format: dd/MM/yyyy}", "01/02/2026|13/13/2026", "fail 1", "max(month(v)) = 2"},
		{"timestamp", "2026-01-01T10:00:00|2026-01-01T10:00:00Z|2026-01-01T12:00+02|2026-01-01 12:00:00+02:00|2026-01-01T10:00:61", "fail 1", "count(DISTINCT v) = 1"},
		{"timestamp, logicalTypeOptions: {defaultTimezone: Europe/Berlin}", "2026-01-01T11:00:00|2026-01-01T10:00:00Z", "pass", "count(DISTINCT v) = 1"},
		{"string, physicalType: uuid", "123e4567-e89b-12d3-a456-426614174000|x", "fail 1", "count(v) = 1"},
		{"array", `[1,2]|{}|x`, "fail 2", "sum(len(v)) = 2"},
	} {
		t.Run(c.declared, func(t *testing.T) {
			content := "k;v\n1;" + strings.ReplaceAll(c.cells, "|", "\n1;") + "\n"
			text := contract(local("t.csv", "csv"), "name: v, required: true, logicalType: "+c.declared,
				`type: sql, mustBe: 1, query: "SELECT `+c.sql+` FROM t"`)
			check(t, folder{"t.csv": content}, text, "t.v.type "+c.bad)
		})
	}
}

func TestDatesOfODCS30TakeTheirKindFromTheCells(t *testing.T) {
	text := contract(local("t.csv", "csv"), "name: d, logicalType: date", "name: ts, logicalType: date", "name: tm, logicalType: date",
		`type: sql, mustBe: 1, query: "SELECT min(concat_ws(' ', typeof(d), typeof(ts), typeof(tm))) = 'DATE TIMESTAMP WITH TIME ZONE TIME' FROM t"`)
	check(t, folder{"t.csv": "d,ts,tm\n2026-01-01,2026-01-01,10:00\nx,2026-01-01 10:00:00,11:00:00\n"},
		strings.Replace(text, "v3.1.0", "v3.0.2", 1), "t.d.type fail 1")
}

func TestChecksOfSpellingSeeTheCellAsWritten(t *testing.T) {
	check(t, folder{"t.csv": "v,w\n007,N/A\n8,1\n"}, contract(local("t.csv", "csv"),
		"name: v, logicalType: integer, quality: [{metric: invalidValues, arguments: {pattern: '^[0-9]{3}$'}, mustBe: 0}]",
		"name: w, logicalType: integer, quality: [{metric: missingValues, arguments: {missingValues: [N/A]}, mustBe: 0}]",
	), "t.v.invalidValues fail 1", "t.w.type fail 1", "t.w.missingValues fail 1")
}

func TestNestedJSON(t *testing.T) {
	properties := []string{
		"name: s, logicalType: string",
		"name: a, logicalType: object, properties: [{name: zip, logicalType: string, required: true}]",
		"name: items, logicalType: array, items: {logicalType: integer, logicalTypeOptions: {minimum: 1}}",
	}
	broken := []string{"t.a.zip.required fail 1", "t.items.type fail 1", "t.items[].type fail 1", "t.items[].minimum fail 1"}
	check(t, folder{"t.json": `{"s": 1, "a": {"zip": "1"}, "items": [0, 1, "x"], "n": 1.5, "b": true, "u": "x"}
{"s": {}, "a": {}, "items": "[1]", "n": 2, "b": null}
{"s": null, "a": null}`}, contract(local("t.json", "json"),
		append(properties, `type: sql, mustBe: 1, query: "SELECT count(*) FROM t WHERE n > 1 AND b AND u = 'x'"`)...), append(broken, "t.s.type fail 1")...)
	check(t, folder{"t.csv": "s;a;items\n1;{\"zip\": \"1\"};[0, 1, \"x\"]\n2;{};x\n"}, contract(local("t.csv", "csv"), properties...), broken...)
}

func TestFilesAreUnitedByNameWithTheirPartitions(t *testing.T) {
	text := func(format string) string {
		return contract(local("d", format), "name: id, logicalType: integer, unique: true", "name: note, logicalType: string, required: true",
			"name: day, logicalType: date, required: true", `type: sql, mustBe: 1, query: "SELECT sum(id) FROM {object} WHERE day(day) = 2"`)
	}
	const a, b, c = "d/day=2026-01-02/a.", "d/day=2026-01-03/a.", "d/day=__HIVE_DEFAULT_PARTITION__/[a]."
	broken := []string{"t.note.required fail 2", "t.day.required fail 1"}
	check(t, folder{a + "csv": "id\n1\n", b + "csv": "Note;ID\nx;2\n", c + "csv": "id\n3\n", "d/_SUCCESS": "x", "d/empty.csv": ""}, text("csv"),
		append(broken, "t.exists warn ~ d/empty.csv is empty")...)
	check(t, folder{a + "json": `{"id": 1}`, b + "json": `[{"note": "x", "id": 2}]`, c + "json": `{"id": 3}`}, text("json"), broken...)

	dir := write(t, folder{a + "parquet": "", b + "parquet": "", c + "parquet": ""})
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	for name, row := range map[string]string{a: "1 AS id", b: "'x' AS note, 2 AS id", c: "3 AS id"} {
		if _, err := db.Exec("COPY (SELECT " + row + ") TO '" + filepath.Join(dir, name) + "parquet'"); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, runIn(t, dir, text("parquet"), nil), broken...)
}

func TestForeignKeysReachOtherFiles(t *testing.T) {
	check(t, folder{
		"t.csv": "id\n1\n02\n3\n", "parents/p.csv": "id\n1\n2\n",
		"parents/other.yaml": strings.Replace(contract(local("p.csv", "csv"), "name: id, logicalType: integer"), "name: t", "name: p", 1),
	}, contract(local("t.csv", "csv"), "name: id, logicalType: integer, relationships: [{to: 'parents/other.yaml#p.id'}]"), "t.id.foreignKey fail 1")
}

func TestRulesSeeOnlyTheData(t *testing.T) {
	dir := write(t, folder{"t.csv": "id,s\n1,SECRET\n", "other.csv": "a\n1\n"})
	rule := func(id, query string) string {
		return fmt.Sprintf(`id: %s, type: sql, mustBe: 2, query: "%s"`, id, query)
	}
	expect(t, runIn(t, dir, contract(local("t.csv", "csv"), "name: id, logicalType: integer",
		rule("columns", "SELECT count(*) FROM (DESCRIBE FROM {object})"),
		rule("reads", "SELECT count(*) FROM '"+filepath.Join(dir, "other.csv")+"'"),
		rule("writes", "DELETE FROM t"), rule("casts", "SELECT max(s::INT) FROM t"),
	), nil), "t.reads error ~ may not read files", "t.writes error", "t.casts error")
}
