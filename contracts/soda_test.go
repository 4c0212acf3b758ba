package contracts_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/assay/assay/internal/rule"
)

// inSoda takes an implementation whose later lines are not yet indented.
const inSoda = `apiVersion: v3.1.0
kind: DataContract
schema:
  - name: u
  - name: t
    properties: [{name: a}, {name: b}]
    quality:
      - type: custom
        engine: soda
        implementation: |
          %s`

func sodaContract(text string) string {
	return fmt.Sprintf(inSoda, strings.ReplaceAll(text, "\n", "\n          "))
}

var (
	maximum  = rule.Aggregate{Func: rule.Max}
	repeated = rule.Duplicates{Count: rule.RepeatedValues, Ignore: rule.AnyNull}
	soon     = rule.Freshness{DateIsMidnight: true}
	pairOfAB = []rule.Path{{"a"}, {"b"}}
)

var sodaCases = cases{
	"row_count > 0":                     {plain("t.row_count", rule.RowCount{}).must("> 0")},
	"row_count<>5":                      {plain("t.row_count", rule.RowCount{}).must("!= 5")},
	"row_count between 1 and 5":         {plain("t.row_count", rule.RowCount{}).must(">= 1 <= 5")},
	"max(A) not between (-1 and 5.5]":   {plain("t.a.max", maximum).must("not > -1 <= 5.5")},
	"max(a) between (1 and 5)":          {plain("t.a.max", maximum).must("> 1 < 5")},
	`max("Unit (net)") < ${MOST}`:       {plain("t.Unit (net).max", maximum).must("< ${MOST}")},
	"max(a * b) < 5":                    {plain("t.max", rule.Expression{SQL: "max(a * b)"}).must("< 5")},
	"avg_length(a) > 2":                 {plain("t.a.avg_length", rule.Aggregate{Func: rule.Avg, OfLength: true}).must("> 2")},
	"missing_percent(undeclared) < 1 %": {plain("t.undeclared.missing_percent", rule.Missing{}).must("< 1").percent()},
	"duplicate_count(a) = 0":            {plain("t.a.duplicate_count", repeated).must("= 0")},
	"duplicate_percent(a, b) < 2%":      {plain("t.duplicate_percent", rule.Duplicates{Columns: pairOfAB, Count: rule.RepeatedValues, Ignore: rule.AnyNull}).must("< 2").percent()},
	"freshness(a) < 1d6h":               {plain("t.a.freshness", soon).must("< 108000")},
	"freshness(coalesce(a, b)) < 30m":   {plain("t.freshness", rule.Freshness{SQL: "coalesce(a, b)", DateIsMidnight: true}).must("< 1800")},

	"freshness(a): {warn: when > 1h, fail: when > 2h}":          {plain("t.a.freshness", soon).must("<= 7200").warn("<= 3600")},
	"max(a): {fail: when not between 1 and 5, filter: b > 0}":   {plain("t.a.max", maximum).must(">= 1 <= 5").where("b > 0")},
	"max(a): {fail: when < 1 when > 5, identity: top, name: x}": {plain("t.top", maximum).must(">= 1").must("<= 5")},
	"missing_count(a) = 0: {missing values: [NA, ''], missing regex: ^-$, samples limit: 5}": {
		plain("t.a.missing_count", rule.Missing{Values: []string{"NA", ""}, Pattern: "^-$"}).must("= 0")},
	"invalid_count(a) = 0: {valid values: [010], valid max length: 3, valid format: email, missing values: [NA]}": {
		plain("t.a.invalid_count", rule.Invalid{Missing: rule.Missing{Values: []string{"NA"}}, Constraints: []rule.Constraint{
			rule.OneOf{Values: []string{"010"}}, rule.Size{Of: rule.Characters, Op: "<=", Limit: "3"}, rule.Format{Name: "email"}}}).must("= 0")},
	"values in (a, b) must exist in other (x, y)": {plain("t.reference",
		rule.ForeignKey{Columns: pairOfAB, Parent: rule.Ref{Object: "other", Columns: []rule.Path{{"x"}, {"y"}}}})},
	"values in a must exist in U k":                        {plain("t.a.reference", rule.ForeignKey{Parent: rule.Ref{Object: "u", Columns: []rule.Path{{"k"}}}})},
	"failed rows: {fail condition: a > b, warn: when > 5}": {plain("t.failed_rows", rule.Condition{SQL: "a > b", Offends: true}).warn("<= 5")},
	"failed rows: {fail query: SELECT 1}":                  {plain("t.failed_rows", rule.Query{SQL: "SELECT 1", CountRows: true})},
	"span < 5: {span expression: avg(b - a)}":              {plain("t.span", rule.Expression{SQL: "avg(b - a)"}).must("< 5")},
	"span < 5: {span query: SELECT 1}":                     {plain("t.span", rule.Query{SQL: "SELECT 1"}).must("< 5")},
	"schema:\n  fail: {when required column missing: [a], when wrong column type: {a: int}, when schema changes: any}\n  warn: {when forbidden column present: [pii*]}": {
		plain("t.schema", rule.Columns{Required: []string{"a"}, Types: []rule.ColumnType{{Column: "a", Type: "int"}}}),
		skipped("t.schema_changes", "not supported"),
		plain("t.schema_warn", rule.Columns{Forbidden: []string{"pii*"}}).warn("= 0"),
	},

	"checks for U:\n- row_count > 0\nchecks for nope:\n- max(a) > 0": {plain("u.row_count", rule.RowCount{}).must("> 0"), broken("t.a.max", "nope names no object")},
	"filter t [new]: {where: a > 1}\nchecks for t [new]:\n- max(a) > 0: {filter: b > 1}\n- row_count > 0": {
		plain("t.a.max", maximum).must("> 0").where("(a > 1\n) AND (b > 1\n)"), plain("t.row_count", rule.RowCount{}).must("> 0").where("a > 1")},
	"checks for t [new]: [row_count > 0]": {broken("t.row_count", "no filter")},
	"configurations for t: {missing values for a: [NA]}\nchecks for t: [missing_count(a) = 0, missing_count(b) = 0]": {
		plain("t.a.missing_count", rule.Missing{Values: []string{"NA"}}).must("= 0"), plain("t.b.missing_count", rule.Missing{}).must("= 0")},
	"for each dataset T: {datasets: [t], checks: [row_count > 0]}":                                  {plain("t.for_each.row_count", rule.RowCount{}).must("> 0")},
	"for each dataset T: {datasets: ['%', exclude T], checks: [{'n = 0': {n query: 'FROM ${T}'}}]}": {plain("u.for_each.n", rule.Query{SQL: "FROM u"}).must("= 0")},
	"for each dataset T: {datasets: [x%, t], checks: [row_count > 0]}":                              {skipped("t.for_each", "x% matches no object"), plain("t.for_each.row_count", rule.RowCount{}).must("> 0")},
	"variables: {least: 5}\nchecks for t:\n- row_count > ${least}: {filter: 'a = ${OTHER}'}":        {plain("t.row_count", rule.RowCount{}).must("> 5").where("a = ${OTHER}")},
	"filter t [new]: {where: a > 1, except: b}\nchecks for t [new]: [row_count > 0]":                {skipped("t.row_count", "except")},

	"{type: duplicate_percent, columns: [a], must_be_less_than: 1.0}":  {plain("t.a.duplicate_percent", repeated).must("< 1.0").percent()},
	"{type: no_missing_values, column: a, filter_sql: b > 0}":          {plain("t.a.no_missing_values", rule.Missing{}).must("= 0").where("b > 0")},
	"{type: freshness_in_hours, column: a, must_be_between: [0, 1.5]}": {plain("t.a.freshness_in_hours", soon).must(">= 0 <= 5400")},
	"{type: metric_query, metric: n, query_sql: SELECT 1, must_be: 1}": {plain("t.n", rule.Query{SQL: "SELECT 1"}).must("= 1")},
	"{type: row_count}": {broken("t.row_count", "needs a threshold")},

	"percentile(a, 0.9) > 1":                             {plain("t.a.percentile", rule.Aggregate{Func: rule.Percentile, Share: "0.9", Discrete: true}).must("> 1")},
	"percentile(a, 90) > 1":                              {broken("t.a.percentile", "from 0 to 1")},
	"percentile(a) > 1":                                  {broken("t.a.percentile", "from 0 to 1")},
	"valid_count(a) > 1":                                 {plain("t.a.valid_count", rule.Aggregate{Func: rule.Count}).must("> 1")},
	"mode(a) > 1":                                        {skipped("t.a.mode", `"mode" is not supported`)},
	"change for row_count < 5":                           {skipped("t.change_for", "not supported")},
	"row_count same as u in other":                       {skipped("t.row_count_same", "not supported")},
	"row_count same as u: {filter: a > 1}":               {skipped("t.row_count_same", "with a filter")},
	"failed rows: {fail query: SELECT 1, filter: a > 1}": {skipped("t.failed_rows", "write it into the query")},
	"invalid_count(a) = 0: {valid format: percentage, valid max: 5}": {skipped("t.a.invalid_count", "percentage")},
	"invalid_count(a) = 0: {valid format: money usd}":                {skipped("t.a.invalid_count", "money usd")},
	"duplicate_count(a) = 0: {missing values: [99]}":                 {skipped("t.a.duplicate_count", `"missing values" is not supported`)},
	"row_cuont > 0":         {broken("t.row_cuont", `did you mean "row_count"`)},
	"row_count > many":      {broken("t.row_count", "not a number")},
	"row_count":             {broken("t.row_count", "needs a threshold")},
	"missing_count(a) < 5%": {broken("t.a.missing_count", "percentage")},
	"missing_count(a) = 0: {mising values: [NA]}": {broken("t.a.missing_count", `did you mean "missing values"`)},
	"invalid_count(a) = 0":                        {broken("t.a.invalid_count", "what is valid")},
	"freshness(a) < 5":                            {broken("t.a.freshness", "length of time")},
	"- max(a) < 5:\n  filter: b > 0":              {broken("t.custom", "indent")},
	"checks for t: [a":                            {broken("t.custom", "cannot be read")},
}

func TestSoda(t *testing.T) {
	for text, want := range sodaCases {
		wantTerms(t, parse(t, sodaContract(text)), want...)
	}
}

func TestSodaChecksInTextKeepTheirLines(t *testing.T) {
	terms := parse(t, sodaContract("checks for t:\n  - row_count > 0\n\n  - max(a) > 0")).Terms
	if got := [2]int{terms[len(terms)-2].Pos.Line, terms[len(terms)-1].Pos.Line}; got != [2]int{12, 14} {
		t.Errorf("lines = %v, want 12 and 14", got)
	}
}

func FuzzSodaCL(f *testing.F) {
	for text := range sodaCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if contract := checkInvariants(t, sodaContract(text)); contract != nil && len(termsOf(contract)) == 0 {
			t.Errorf("no term came of %q", text)
		}
	})
}

func TestSodaFormats(t *testing.T) {
	for name, c := range map[string]struct{ valid, invalid string }{
		"integer": {" -12|+ 3", "1.5|"}, "negative integer": {"-1|0", "1"}, "positive decimal": {"1|.5|+1,5", "-1|1."},
		"decimal point": {"-0.5", "0,5"}, "negative percentage comma": {"-1,5 %|0,0%", "1%|-1.5%|-1"},
		"money point": {"1,234.50 USD", "1.234,50 EUR|12"}, "date us": {"12/31/2026|1-2-26", "31/12/2026"},
		"date eu": {"31.12.2026", "12/31/2026"}, "date inverse": {"2026-12-31", "2026-31-12"},
		"date iso 8601": {"2026-10-31T23:00:00+02:00|20261031", "31-10-2026|2026-13-01"}, "time 24h": {"23:59|0:00:00,5", "24:00"},
		"time 12h nosec": {"12:30", "13:30|12:30:00"}, "phone number": {"+1 123-123-1234|555-2368", "12345"},
		"credit card number": {"4111 1111 1111 1111|4111111111111111", "4111-1111 1111-1111|4111111111111111x"},
	} {
		measure := termsOf(parse(t, sodaContract("invalid_count(a) = 0: {valid format: "+name+"}")))[0].Rule
		format := regexp.MustCompile(measure.(rule.Invalid).Constraints[0].(rule.Pattern).Regex)
		for want, texts := range map[bool]string{true: c.valid, false: c.invalid} {
			for text := range strings.SplitSeq(texts, "|") {
				if format.MatchString(text) != want {
					t.Errorf("%q is a %s: want %t", text, name, want)
				}
			}
		}
	}
}
