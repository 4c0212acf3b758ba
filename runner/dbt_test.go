package runner_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/badrows"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/dbttest"
	"github.com/assay/assay/internal/ducktest"
	"github.com/assay/assay/internal/standardtest"
	"github.com/assay/assay/internal/standin"
	"github.com/assay/assay/runner"
)

type args = dbttest.Object

// dbtCase is a test, and a query for the failures that dbt counts, with T for the table and P for its parent.
type dbtCase struct {
	name, column string
	arguments    args
	failures     string
}

const utils, expect = "dbt_utils.", "dbt_expectations.expect_"

// dbtCounts have dbt's count as their value.
var dbtCounts = []dbtCase{
	{"not_null", "a", nil, "FROM T WHERE a IS NULL"},
	{"not_null", "a + b", nil, "FROM T WHERE a + b IS NULL"},
	{"unique", "a", nil, "SELECT a FROM T WHERE a IS NOT NULL GROUP BY a HAVING count(*) > 1"},
	{"unique", "a * b", nil, "SELECT a * b FROM T WHERE a * b IS NOT NULL GROUP BY 1 HAVING count(*) > 1"},
	{"accepted_values", "s", args{"values": []string{"x", "it''s"}}, "SELECT DISTINCT s FROM T WHERE s NOT IN ('x', 'it''s')"},
	{"accepted_values", "a", args{"values": []int{1, 2}, "quote": false}, "SELECT DISTINCT a FROM T WHERE a NOT IN (1, 2)"},
	{"accepted_values", "s", args{"values": []string{"'x'", "''"}, "quote": false}, "SELECT DISTINCT s FROM T WHERE s NOT IN ('x', '')"},
	{"relationships", "a", args{"to": "ref('P')", "field": "id"}, "FROM T WHERE a IS NOT NULL AND NOT EXISTS (FROM P WHERE id = a)"},
	{utils + "relationships_where", "a", args{"to": "ref('P')", "field": "id", "from_condition": "b <> 2"}, "FROM T WHERE b <> 2 AND a IS NOT NULL AND NOT EXISTS (FROM P WHERE id = a)"},
	{utils + "accepted_range", "a", args{"min_value": 1, "max_value": 3}, "FROM T WHERE a < 1 OR a > 3"},
	{utils + "accepted_range", "a", args{"min_value": 0, "max_value": "b", "inclusive": false}, "FROM T WHERE a <= 0 OR a >= b"},
	{utils + "not_accepted_values", "s", args{"values": []string{"x", "yy"}}, "SELECT DISTINCT s FROM T WHERE s IN ('x', 'yy')"},
	{utils + "not_empty_string", "s", nil, "FROM T WHERE trim(s) = ''"},
	{utils + "not_empty_string", "s", args{"trim_whitespace": false}, "FROM T WHERE s = ''"},
	{utils + "expression_is_true", "", args{"expression": "a <= b"}, "FROM T WHERE a > b"},
	{utils + "expression_is_true", "a", args{"expression": "> 1"}, "FROM T WHERE a <= 1"},
	{utils + "unique_combination_of_columns", "", args{"combination_of_columns": []string{"a", "b"}}, "SELECT a FROM T GROUP BY a, b HAVING count(*) > 1"},
	{expect + "column_values_to_not_be_null", "s", args{"row_condition": "a > 1"}, "FROM T WHERE s IS NULL AND a > 1"},
	{expect + "column_values_to_be_null", "s", nil, "FROM T WHERE s IS NOT NULL"},
	{expect + "column_values_to_be_unique", "s", nil, "SELECT s FROM T WHERE s IS NOT NULL GROUP BY s HAVING count(*) > 1"},
	{expect + "column_values_to_be_between", "a", args{"min_value": 0, "max_value": 4, "strictly": true}, "FROM T WHERE a <= 0 OR a >= 4"},
	{expect + "column_values_to_be_in_set", "s", args{"value_set": []string{"x", "yy"}}, "FROM T WHERE s IS NULL OR s NOT IN ('x', 'yy')"},
	{expect + "column_values_to_not_be_in_set", "s", args{"value_set": []string{"x"}}, "FROM T WHERE s = 'x'"},
	{expect + "column_distinct_values_to_be_in_set", "s", args{"value_set": []string{"x"}}, "SELECT DISTINCT s FROM T WHERE s IS DISTINCT FROM 'x'"},
	{expect + "column_distinct_values_to_contain_set", "s", args{"value_set": []string{"x", "yy"}}, "FROM (VALUES ('x'), ('yy')) EXCEPT SELECT s FROM T"},
	{expect + "column_value_lengths_to_be_between", "s", args{"min_value": 1, "max_value": 2}, "FROM T WHERE length(s) NOT IN (1, 2)"},
	{expect + "column_value_lengths_to_equal", "s", args{"value": 1}, "FROM T WHERE length(s) <> 1"},
	{expect + "column_values_to_match_regex", "s", args{"regex": "[xy]"}, "FROM T WHERE NOT regexp_matches(s, '[xy]')"},
	{expect + "column_values_to_not_match_regex", "s", args{"regex": "[[:space:]]"}, "FROM T WHERE s = ' '"},
	{expect + "column_values_to_not_match_regex", "s", args{"regex": "^y"}, "FROM T WHERE s LIKE 'y%'"},
	{expect + "column_values_to_match_like_pattern", "s", args{"like_pattern": "_%"}, "FROM T WHERE s = ''"},
	{expect + "column_values_to_not_match_like_pattern", "s", args{"like_pattern": "%s"}, "FROM T WHERE s = 'it''s'"},
	{expect + "column_pair_values_to_be_equal", "", args{"column_A": "a", "column_B": "b"}, "FROM T WHERE a <> b"},
	{expect + "column_pair_values_A_to_be_greater_than_B", "", args{"column_A": "a", "column_B": "b", "or_equal": true}, "FROM T WHERE a < b"},
	{expect + "compound_columns_to_be_unique", "", args{"column_list": []string{"a", "b"}}, "SELECT a FROM T WHERE coalesce(a, b) IS NOT NULL GROUP BY a, b HAVING count(*) > 1"},
	{expect + "compound_columns_to_be_unique", "", args{"column_list": []string{"a", "b"}, "ignore_row_if": "any_value_is_missing"}, "SELECT a FROM T WHERE a + b IS NOT NULL GROUP BY a, b HAVING count(*) > 1"},
}

// dbtAggregates have the aggregate as their value, where dbt counts 0 or 1.
var dbtAggregates = []dbtCase{
	{utils + "at_least_one", "a", nil, "SELECT 1 FROM T HAVING count(a) = 0"},
	{utils + "not_constant", "a", nil, "SELECT 1 FROM T HAVING count(DISTINCT a) = 1"},
	{utils + "not_null_proportion", "a", args{"at_least": 0.8}, "SELECT 1 FROM T HAVING count(a) * 10 < count(*) * 8"},
	{expect + "column_min_to_be_between", "a", args{"min_value": 1}, "SELECT 1 FROM T HAVING min(a) < 1"},
	{expect + "column_max_to_be_between", "a", args{"max_value": 4, "strictly": true}, "SELECT 1 FROM T HAVING max(a) >= 4"},
	{expect + "column_mean_to_be_between", "a", args{"min_value": 1, "max_value": 2}, "SELECT 1 FROM T HAVING avg(a) NOT BETWEEN 1 AND 2"},
	{expect + "column_sum_to_be_between", "a", args{"min_value": 6}, "SELECT 1 FROM T HAVING sum(a) < 6"},
	{expect + "column_stdev_to_be_between", "a", args{"max_value": 1.23}, "SELECT 1 FROM T HAVING stddev(a) > 1.23"},
	{expect + "column_unique_value_count_to_be_between", "a", args{"min_value": 2}, "SELECT 1 FROM T HAVING count(DISTINCT a) < 2"},
	{expect + "column_proportion_of_unique_values_to_be_between", "a", args{"min_value": 0.5}, "SELECT 1 FROM T HAVING count(DISTINCT a) * 2 < count(a)"},
	{expect + "column_proportion_of_unique_values_to_be_between", "a", args{"max_value": 0.5}, "SELECT 1 FROM T HAVING count(a) = 0 OR count(DISTINCT a) * 2 > count(a)"},
	{expect + "column_distinct_count_to_equal", "a", args{"value": 1}, "SELECT 1 FROM T HAVING count(DISTINCT a) <> 1"},
	{expect + "column_distinct_count_to_be_greater_than", "a", args{"value": 2}, "SELECT 1 FROM T HAVING count(DISTINCT a) <= 2"},
	{expect + "column_distinct_count_to_be_less_than", "a", args{"value": 2}, "SELECT 1 FROM T HAVING count(DISTINCT a) >= 2"},
	{expect + "table_row_count_to_be_between", "", args{"min_value": 2, "max_value": 9}, "SELECT 1 FROM T HAVING count(*) NOT BETWEEN 2 AND 9"},
	{expect + "table_row_count_to_equal", "", args{"value": 1}, "SELECT 1 FROM T HAVING count(*) <> 1"},
}

func randomTables(seeds int) string {
	script := "CREATE TABLE parent AS FROM (VALUES (1), (2), (2), (NULL)) p(id);"
	for seed := range seeds {
		r := rand.New(rand.NewPCG(uint64(seed), 2))
		pick := func(values ...string) string { return values[r.IntN(len(values))] }
		script += fmt.Sprintf("CREATE TABLE t%d (a INTEGER, b INTEGER, s VARCHAR);", seed)
		for range seed * seed / 2 {
			script += fmt.Sprintf("INSERT INTO t%d VALUES (%s, %s, %s);", seed,
				pick("NULL", "0", "1", "2", "3", "4"), pick("NULL", "1", "2", "3"), pick("NULL", "''", "' '", "'x'", "'yy'", "'it''s'"))
		}
	}
	return script
}

func loadManifest(t *testing.T, text []byte) []*contracts.Contract {
	t.Helper()
	all, err := contracts.LoadAllWith("manifest.json", func(string) ([]byte, error) { return text, nil })
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func resultsOf(t *testing.T, settings *config.Config, all []*contracts.Contract, options runner.Options) map[string]compiler.Result {
	t.Helper()
	r, results := runner.New(settings), map[string]compiler.Result{}
	defer func() { _ = r.Close() }()
	for _, contract := range all {
		run, err := r.Run(t.Context(), contract, options)
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range run.Results {
			results[result.CheckID] = result
		}
	}
	return results
}

func TestDBTTestsKeepTheirMeaning(t *testing.T) { keepTheirMeaning(t, inDuckDB, 8) }

func TestDBTTestsKeepTheirMeaningOnWarehouses(t *testing.T) {
	standin.Each(t, func(t *testing.T, w *standin.Warehouse) {
		t.Parallel()
		keepTheirMeaning(t, func(t *testing.T, script string) (*config.Config, runner.Options) {
			w.Load(t, script)
			return through(w.Connection)
		}, 5)
	})
}

// keepTheirMeaning gives the tests on some tables a filter, and limits that SQL then applies as dbt does.
func keepTheirMeaning(t *testing.T, build site, seeds int) {
	script, project, oracle := randomTables(seeds), dbttest.New("duckdb", "", ""), filepath.Join(t.TempDir(), "oracle.duckdb")
	db, err := ducktest.Open(oracle)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if _, err := db.Exec(script); err != nil {
		t.Fatal(err)
	}
	configs := []args{{}, {"severity": "Warn"}, {"warn_if": "> 1", "error_if": ">=3"}, {"severity": "warn", "warn_if": "between 2 and 3", "error_if": "> 0"}, {"error_if": "<> 1"}}
	project.Model("parent")
	want := map[string]string{}
	for seed := range seeds {
		model, rows := fmt.Sprint("t", seed), fmt.Sprint("t", seed)
		project.Model(model)
		for i, c := range slices.Concat(dbtCounts, dbtAggregates) {
			isCount := i < len(dbtCounts)
			settings := args{"severity": "error", "warn_if": "!= 0", "error_if": "!= 0"}
			for key, value := range configs[(seed+i)%map[bool]int{true: len(configs), false: 2}[isCount]] {
				settings[key] = value
			}
			if seed%3 == 1 {
				settings["where"], rows = "b = 1 or b = 2", "(FROM "+model+" WHERE b IN (1, 2))"
			}
			arguments := args{}
			for key, value := range c.arguments {
				if arguments[key] = value; key == "to" {
					arguments[key] = "ref('parent')"
				}
			}
			name := fmt.Sprintf("%s_case%d", model, i)
			project.Test(model, dbttest.Test{Name: c.name, Column: c.column, Arguments: arguments, Config: settings, OwnName: name})
			var status string
			var count int
			query := fmt.Sprintf("SELECT CASE WHEN '%s' = 'error' AND count(*) %s THEN 'fail' WHEN count(*) %s THEN 'warn' ELSE 'pass' END, count(*) FROM (%s)",
				settings["severity"], settings["error_if"], settings["warn_if"], strings.NewReplacer("FROM T", "FROM "+rows, "FROM P", "FROM parent").Replace(c.failures))
			if err := db.QueryRow(query).Scan(&status, &count); err != nil {
				t.Fatal(query, err)
			}
			if want[name] = status + " "; isCount {
				want[name] += fmt.Sprint(count, " ")
			}
		}
	}
	settings, options := build(t, script)
	for id, result := range resultsOf(t, settings, loadManifest(t, project.JSON()), options) {
		name := id[strings.LastIndex(id, ".")+1:]
		if got := fmt.Sprint(outcome{result.Status, result.Value}, " ", result.Message); name != "exists" && !strings.HasPrefix(got, want[name]) {
			t.Errorf("%s (%s) is %s, want %s", id, result.Kind, got, want[name])
		}
		delete(want, name)
	}
	if len(want) > 0 {
		t.Errorf("these tests have no result: %v", want)
	}
}

func TestThePublishedManifestFindsPlantedFaults(t *testing.T) {
	all, err := contracts.LoadAll(standardtest.Path(t, "dbt/manifest_jaffle_bigquery.json"))
	if err != nil {
		t.Fatal(err)
	}
	settings, options := inDuckDB(t, `
		CREATE TABLE customers AS FROM (VALUES (1), (2), (2), (2), (NULL)) t(customer_id);
		CREATE TABLE stg_customers AS SELECT 1 AS customer_id;
		CREATE TABLE stg_orders AS FROM (VALUES (1, 1, 'placed'), (2, 9, 'lost'), (3, 9, 'lost'), (4, 2, NULL)) t(order_id, customer_id, status);
		CREATE TABLE orders AS SELECT *, 1 AS credit_card_amount, 1 AS coupon_amount, 1 AS bank_transfer_amount, 1 AS gift_card_amount, nullif(order_id, 1) AS amount FROM stg_orders;
		CREATE TABLE stg_payments AS SELECT 1 AS payment_id, 'coupon' AS payment_method;`)
	results := resultsOf(t, settings, all, options)
	var broken []string
	for id, result := range results {
		if result.Status != compiler.Pass {
			broken = append(broken, fmt.Sprint(id, " ", outcome{result.Status, result.Value}))
		}
	}
	slices.Sort(broken)
	want := []string{"customers.customer_id.not_null fail 1", "customers.customer_id.unique fail 1", "orders.amount.not_null fail 1",
		"orders.customer_id.relationships fail 2", "orders.status.accepted_values fail 1", "stg_orders.status.accepted_values fail 1"}
	if !slices.Equal(broken, want) || len(results) != 20+len(all) {
		t.Errorf("of %d results in %d contracts, these are broken: %q", len(results), len(all), broken)
	}
}

func TestDBTTestsOnNestedAndOddlyNamedData(t *testing.T) {
	settings, options := inDuckDB(t, `CREATE SCHEMA s; CREATE TABLE s."odd.name" AS FROM (VALUES ({'x': 1}, 1, '123-45'), (NULL, NULL, '678-90')) t(point, "a.b", ssn)`)
	project := dbttest.New("duckdb", "data", "s")
	model := project.Model("t")
	model["alias"], model["relation_name"] = "odd.name", project.Relation("t")
	model["columns"] = args{
		"a.b": args{"name": "a.b", "quote": true, "constraints": []args{{"type": "not_null"}}},
		"id":  args{"name": "id"}, "ssn": args{"name": "ssn", "tags": []string{"pii"}},
	}
	project.Test("t", dbttest.Test{Name: "not_null", Column: "point.x"})
	project.Test("t", dbttest.Test{Name: expect + "column_values_to_be_in_set", Column: "point.x", Arguments: args{"value_set": []int{1}}})
	project.Test("t", dbttest.Test{OwnName: "renames", SQL: "select ssn as id from ref('t')"})
	r := runner.New(settings)
	defer func() { _ = r.Close() }()
	run, samples, err := r.Commands().RunAndList(t.Context(), loadManifest(t, project.JSON())[0], options, badrows.Want{Samples: 1})
	if err != nil {
		t.Fatal(err)
	}
	wantResults(t, run, "t.point.x.not_null fail 1", "t.point.x.expect_column_values_to_be_in_set fail 1", "t.not_null_constraint warn 1", "t.renames fail 2")
	if last := samples[len(samples)-1]; last.Name != "t.renames" || !last.Columns[0].Sensitive {
		t.Errorf("a marked column is shown under another name: %+v", last)
	}
}

func TestAFilterOnThePartitionColumnPrunes(t *testing.T) {
	w := standin.New(t, "bigquery")
	w.Run(t, "CREATE TABLE "+w.Table("events")+" (id INT64, day DATE) PARTITION BY day OPTIONS (require_partition_filter = TRUE)")
	w.Run(t, "INSERT INTO "+w.Table("events")+" VALUES (1, '2026-01-09'), (1, '2026-01-09'), (NULL, '2026-01-08')")
	project, recent := dbttest.New("bigquery", w.Connection.Project, w.Connection.Dataset), args{"where": "day >= '2026-01-09'"}
	project.Model("events")
	project.Test("events", dbttest.Test{Name: "not_null", Column: "id", Config: recent})
	project.Test("events", dbttest.Test{Name: "unique", Column: "id", Config: recent})
	project.Test("events", dbttest.Test{Name: "not_null", Column: "day"})
	settings, _ := through(w.Connection)
	run := checkOnce(t, settings, loadManifest(t, project.JSON())[0], runner.Options{})
	wantResults(t, run, "events.id.not_null pass 0", "events.id.unique fail 1", "events.day.not_null error requires a filter")
	if want := "there@" + w.Connection.Project + "." + w.Connection.Dataset; run.Server != want || !strings.Contains(run.Queries[0].SQL, "WHERE (day >=") {
		t.Errorf("on %s, want %s, the queries were %+v", run.Server, want, run.Queries)
	}
}
