package files_test

import (
	"os"
	"strings"
	"testing"
)

func TestStrayQuotesLoseNoRow(t *testing.T) {
	const stray = "id,title,year\n1,\"Heroes,1977\n2,,1980\n3,Remix 12\",1983\n4,Low,1977\n"
	text := func(server string, rules ...string) string {
		return contract(local("t.csv", "csv"+server), append(rules, "name: id", "name: title, required: true")...)
	}
	for _, delimiter := range []string{"\t", "|", ",", ";"} {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			files := folder{"t.csv": strings.NewReplacer(",", delimiter, "\n", ending).Replace(stray)}
			check(t, files, text(""), "* error ~ t.csv: row 2 opens a quote that closes in row 4")
			check(t, files, text(", quote: none", "metric: rowCount, mustBe: 4"), "t.title.required fail 1")
			check(t, files, text(`, quote: '"'`, "metric: rowCount, mustBe: 2"))
		}
	}
	for content, place := range map[string]string{
		"Title\n\nid\ttitle\n1\t\"a\n2\tb\"\n":                              "row 4 opens a quote that closes in row 5",
		"id\ttitle\tsize\n7\"\t\"a\tS\nx\n2\tb\"\tM\n":                      "row 2 opens",
		"id\ttitle\t\"size\n1\ta\t7\n2\tb\t12\"\n3\tc\t7\n":                 "row 1 opens a quote that closes in row 3",
		"id\ttitle\tyear\n1\t\"a\n2\t\t1980\n3\tb\"\t1983\n":                "row 2 opens",
		"id,title,year\nA1,\"a,1977\nA2,,NA\nragged\nA3,b\",1983\n":         "row 2 opens",
		"id,title\n1,\"a\n2,b\"\n":                                          "row 2 opens",
		"id,title,size\nx,\"a,S\ny,,M\nz,b\",L\n":                           "row 2 opens",
		"id\ttitle\n" + strings.Repeat("1\ta\n", 30_000) + "1\t\"a\n2\tb\"": "row 30002 opens",
	} {
		check(t, folder{"t.csv": content}, text(""), "* error ~ "+place)
	}
	// As spreadsheets write a cell of several lines.
	for _, content := range []string{
		"id\ttitle\tyear\n1\t\"one\ntwo \"\"x\"\"\n\nthree\"\t1977\n",
		"id\ttitle\n1\t\"one\n\ttwo\nthree\"\n",
		"id\ttitle\n1\t\"def f():\n\treturn 1\"\n",
		"id,x,title\n1,a,\"Flat 2\n10, High St, London\"\n",
		"id,title\nx,\"Flat 2\n10 High St, Soho\nLondon, UK\"\n",
		"id,title\n1,\"red\ngreen,blue\"\n",
		"title\tid\n\"one\ntwo\"\t1\n",
		"id,title\n1,\"12 Main St\nSpringfield, IL\"\n",
		"id,title,zip\n1,\"12 Main St, Apt 4\nSpringfield, IL\",62701\n",
	} {
		check(t, folder{"t.csv": content}, text("", "metric: rowCount, mustBe: 1"))
	}
	check(t, folder{"t.csv": stray}, text(", quote: \"'\""), "* error ~ the quote must be")
}

func TestBrokenDeliveries(t *testing.T) {
	const page = "\n<!DOCTYPE html>\n<html>\n<p>SECRET, id,\nid\n</html>\n"
	for _, name := range []string{"t.csv", "t.tsv", "t.jsonl", "t.parquet"} {
		for content, fault := range map[string]string{"": "is empty", " \r\n": "is empty", page: "is an HTML page", `<?xml version="1.0"?><Error/>`: "is an XML document"} {
			check(t, folder{name: content}, contract(local(name, "''"), "name: id", "metric: rowCount, mustBeLessThan: 5"),
				"t.exists fail ~ the delivery is broken: "+name+" "+fault, "* skipped ~ "+fault)
		}
	}
	one := func(path string) string { return contract(local(path, "csv"), "name: id, required: true") }
	check(t, folder{"t.csv.gz": zipped("")}, one("t.csv.gz"), "t.exists fail ~ is empty", "* skipped")
	check(t, folder{"t.csv": `{"error": "SECRET"}`}, one("t.csv"), "t.exists fail ~ is a JSON document", "* skipped")
	check(t, folder{"a.csv": "id,x\n,1\n", "b.csv": "", "c.csv": page}, one("*.csv"),
		"* error ~ c.csv is an HTML page, such as a server's error, and 2 of the 3 files hold no table")
	check(t, folder{"a.json": `{"id": 1}`, "b.json": `{"error": "SECRET"}`}, contract(local("*.json", "json"), "name: id"), "* error ~ b.json is a JSON document")
	check(t, folder{"d/2026_01_08.csv": "id\n1\n", "d/202601_09.csv": ""}, one("d"), "t.exists warn ~ 202601_09.csv is empty")
	sound, err := os.ReadFile("../../testdata/nan.parquet")
	if err != nil {
		t.Fatal(err)
	}
	check(t, folder{"d/part-0.parquet": string(sound), "d/part-1.parquet": ""}, contract(local("d", "parquet"), "name: id"), "* error ~ part-1.parquet is empty")
	check(t, folder{"a.csv": "id\n1\n", "b.csv": ""}, one("*.csv"), "t.exists warn ~ b.csv is empty")
	check(t, folder{"d/part-0.csv": "id\n1\n", "d/part-1.csv": ""}, one("d"))
	check(t, folder{"d/part-1.csv": ""}, one("d"), "t.exists fail ~ is empty", "* skipped")
	check(t, folder{"t.csv": "<b>note</b>,id\n<p>,1\n"}, one("t.csv"))
	check(t, folder{"t.csv": "id\n"}, one("t.csv"))
}

func TestNullValues(t *testing.T) {
	for name, content := range map[string]string{
		"t.csv":      "name,age\nNAME,31\nNA,NA\n\\N,-999\nNULL,\"NA\"\n",
		"padded.csv": "name, age\nNAME, 31\nNA, NA\n\\N, -999\nNULL, NA\n",
		"t.json":     `[{"name": "NAME", "age": 31}, {"name": "NA", "age": "NA"}, {"name": "\\N", "age": -999}, {"name": "NULL"}]`,
	} {
		t.Setenv("MARKER", "NA")
		check(t, folder{name: content}, contract(local(name, `'', nullValues: ['${MARKER}', '\N', -999, NULL]`),
			"name: name, required: true", "name: age, logicalType: integer, required: true, logicalTypeOptions: {minimum: 0}", "metric: rowCount, mustBe: 4"),
			"t.name.required fail 3", "t.age.required fail 3")
	}
	check(t, folder{"d/n=NA/a.csv": "id\n1\n"}, contract(local("d", "csv, nullValues: [NA]"), "name: id", "name: n, required: true"), "t.n.required fail 1")
	check(t, folder{"t.csv": "day,ok\n\\N,NULL\n2026-01-09,true\n"}, contract(local("t.csv", "csv"), "name: day, logicalType: date", "name: ok, logicalType: boolean"),
		"t.day.type fail 1 ~ nullValues", "t.ok.type fail 1 ~ nullValues")
}

func TestNoTermPassesOnCellsThatDoNotConvert(t *testing.T) {
	text := contract(local("t.csv", "csv"),
		"name: id, logicalType: integer, logicalTypeOptions: {minimum: 0}",
		"name: none, logicalType: integer, logicalTypeOptions: {minimum: 0}",
		"name: n, logicalType: integer, required: true, primaryKey: true, enum: [{value: 1}], relationships: [{to: t.id}], logicalTypeOptions: {multipleOf: 2}",
		"name: day, logicalType: date",
		"id: rule, type: sql, query: 'SELECT count(*) FROM {object} WHERE n < 0', mustBe: 0",
		"id: positive, type: custom, engine: assay, implementation: {condition: n > 0}",
		"id: some, metric: rowCount, where: n < 0, mustBe: 0",
		"id: other, type: custom, engine: assay, implementation: {condition: id > 0}",
	) + "slaProperties: [{property: retention, value: 1y}]\n"
	check(t, folder{"t.csv": "id,none,n,day\n1,,$1,SECRET\nx,,$1,\n"}, text,
		"t.id.type fail 1", "t.n.type fail 2", "t.day.type fail 1", "t.primaryKey skipped ~ no n could be read as an integer",
		"t.n.enum skipped", "t.n.foreignKey skipped", "t.n.multipleOf skipped", "t.rule skipped", "t.positive skipped", "t.some skipped", "retention skipped")
}

func TestPhysicalTypesLimitCells(t *testing.T) {
	for physical, c := range map[string]struct{ logical, fit, misfit string }{
		"DECIMAL(5,2)":             {"number", "999.99 -999.99 1.500 1e2", "1000 -1000.00 1.234 NaN"},
		"NUMBER(3)":                {"integer", "999 007", "1000"},
		"BIGNUMERIC(5,2) NOT NULL": {"string", "1.25", "1000 x"},
		"VARCHAR2(3 CHAR)":         {"string", "abc", "abcd"},
		"SMALLINT":                 {"integer", "32767 -32768", "32768"},
		"VARCHAR(3)":               {"string", "äöü ab", "abcd"},
		"NVARCHAR2(2)":             {"integer", "12", "012"},
	} {
		property := "name: v, logicalType: " + c.logical + ", physicalType: '" + physical + "'"
		cells, misfits := strings.Fields(c.fit+" "+c.misfit), string(rune('0'+len(strings.Fields(c.misfit))))
		for name, content := range map[string]string{
			"t.csv": "v\n" + strings.Join(cells, "\n") + "\n", "t.json": `{"v": "` + strings.Join(cells, `"} {"v": "`) + `"}`,
		} {
			check(t, folder{name: content}, contract(local(name, "''"), property), "t.v.type fail "+misfits+" ~ does not fit "+physical)
		}
	}
}

func TestAKeyThatNoRecordHas(t *testing.T) {
	check(t, folder{"t.json": `{"id": 1, "meta": {"a": 1}}`}, contract(local("t.json", "json"), "name: id",
		"name: coupon, logicalType: string, unique: true", "name: total, quality: [{metric: nullValues, mustBeLessThan: 1}]",
		"name: meta, logicalType: object, properties: [{name: b}, {name: c, required: true}]"),
		"t.coupon.exists warn ~ no record of t has the key coupon", "t.coupon.type skipped", "t.coupon.unique skipped",
		"t.total.exists fail", "t.total.nullValues skipped", "t.meta.b.exists warn", "t.meta.c.exists fail", "t.meta.c.required skipped")
	check(t, folder{"t.csv": "id\n1\n"}, contract(local("t.csv", "csv"), "name: id", "name: coupon"), "t.coupon.exists fail")
}

func TestRowConditionsReadCellsThatHaveNoType(t *testing.T) {
	for _, condition := range []string{"active == True", "tier in [1, 3]", "tier not in [2]", "day >= '2026-01-02'"} {
		check(t, folder{"t.csv": "active,tier,day,email\nTrue,1.0,2026-01-02,\nFalse,2.0,2026-01-01,\n"}, contract(local("t.csv", "csv"), "name: email",
			`id: some, type: custom, engine: gx, implementation: {type: expect_column_values_to_not_be_null, column: email, condition_parser: pandas, row_condition: "`+condition+`"}`),
			"t.some fail 1")
	}
}
