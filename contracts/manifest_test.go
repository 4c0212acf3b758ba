package contracts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/dbttest"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/standardtest"
)

type fields = dbttest.Object

func readManifest(text []byte) ([]*contracts.Contract, error) {
	return contracts.LoadAllWith("manifest.json", func(string) ([]byte, error) { return text, nil })
}

func contractsOf(t *testing.T, p *dbttest.Project) []*contracts.Contract {
	t.Helper()
	all, err := readManifest(p.JSON())
	if err != nil {
		t.Fatal(err)
	}
	for _, contract := range all {
		if len(contract.Problems) > 0 {
			t.Errorf("%v in\n%s", contract.Problems, contract.Text)
		}
	}
	return all
}

// rulesOf lists each term but a table's exists, with the type of its rule.
func rulesOf(all []*contracts.Contract) (terms []string) {
	for _, contract := range all {
		for _, term := range contract.Terms {
			if term.Kind != "exists" || term.Property != nil {
				terms = append(terms, strings.TrimSpace(fmt.Sprintf("%s %T %s", term.CheckID, term.Rule, term.Severity)))
			}
		}
	}
	return terms
}

func TestATestWhoseArgumentsDoNotSayEnoughTakesItsCompiledSQL(t *testing.T) {
	t.Parallel()
	notNull := dbttest.Test{Name: "not_null", Column: "a"}
	cases := map[string]struct {
		test dbttest.Test
		edit func(p *dbttest.Project, test fields)
	}{
		"a template":       {test: dbttest.Test{Name: "accepted_values", Column: "a", Arguments: fields{"values": "{{ var('x') }}"}}},
		"a bare call":      {test: dbttest.Test{Name: "dbt_utils.accepted_range", Column: "a", Arguments: fields{"min_value": "var('least')"}}},
		"SQL as a value":   {test: dbttest.Test{Name: "accepted_values", Column: "a", Arguments: fields{"values": []string{"b + 1"}, "quote": false}}},
		"groups":           {test: dbttest.Test{Name: "dbt_utils.at_least_one", Column: "a", Arguments: fields{"group_by_columns": []string{"b"}}}},
		"a new argument":   {test: dbttest.Test{Name: "dbt_expectations.expect_table_row_count_to_equal_other_table", Arguments: fields{"compare_model": "ref('t')", "factor": 2}}},
		"limits on 0 or 1": {test: dbttest.Test{Name: "dbt_utils.not_constant", Column: "a", Config: fields{"error_if": "> 1"}}},
		"a fail_calc":      {test: dbttest.Test{Name: "unique", Column: "a", Config: fields{"fail_calc": "sum(n_records)"}}},
		"an escape":        {test: dbttest.Test{Name: "dbt_expectations.expect_column_values_to_match_regex", Column: "a", Arguments: fields{"regex": `\\d`}}},
		"the table's name": {test: dbttest.Test{Name: "dbt_utils.expression_is_true", Arguments: fields{"expression": "T.a > 0"}}},
		"another package":  {test: dbttest.Test{Name: "other.not_null", Column: "a"}},
		"a test of the project's own": {notNull, func(_ *dbttest.Project, test fields) {
			test["depends_on"].(fields)["macros"] = []string{"macro.shop.test_not_null"}
		}},
		"a dispatched macro": {notNull, func(p *dbttest.Project, _ fields) {
			p.Manifest["macros"] = fields{"macro.shop.default__test_not_null": fields{}}
		}},
		"a macro for filters": {dbttest.Test{Name: "not_null", Column: "a", Config: fields{"where": "day > __yesterday__"}}, func(p *dbttest.Project, _ fields) {
			p.Manifest["macros"] = fields{"macro.shop.get_where_subquery": fields{}}
		}},
		"an ephemeral parent": {dbttest.Test{Name: "relationships", Column: "a", Arguments: fields{"to": "ref('u')", "field": "a"}}, func(p *dbttest.Project, _ fields) {
			p.Model("u")["config"] = fields{"materialized": "ephemeral"}
		}},
	}
	for name, c := range cases {
		for sql, want := range map[string]string{"select a from ref('t')": "rule.Query", "": "rule.Unmeasurable"} {
			p := dbttest.New("snowflake", "db", "main")
			p.Model("t")
			c.test.SQL = sql
			if test := p.Test("t", c.test); c.edit != nil {
				c.edit(p, test)
			}
			if terms := rulesOf(contractsOf(t, p)); len(terms) != 1 || !strings.HasSuffix(terms[0], want) {
				t.Errorf("with %s, the terms are %q, want one %s", name, terms, want)
			}
		}
	}
}

func TestATestThatWouldChangeItsMeaningIsSkipped(t *testing.T) {
	t.Parallel()
	const day = "at >= '2026-01-01 00:00:00+00:00' and at < '2026-01-02 00:00:00+00:00'"
	for _, c := range []struct {
		test dbttest.Test
		want string
	}{
		{dbttest.Test{SQL: "select 1 from (select * from ref('t') where false limit 0) _dbt_limit_subq_t"}, "--empty"},
		{dbttest.Test{SQL: "select 1 from (select * from ref('t') where " + day + ")"}, "--sample"},
		{dbttest.Test{SQL: "select 1 from (select * from ref('t') where " + day + ") dbt_subquery"}, "rule.Query"},
		{dbttest.Test{SQL: "select 1 from ref('t') where a = '{model}'"}, "the text {model}"},
		{dbttest.Test{Name: "accepted_values", Column: "a", Arguments: fields{"values": []string{"${HOME}"}}}, "the text ${HOME}"},
		{dbttest.Test{Name: "not_null", Column: "a", Config: fields{"where": "b <> '{table}'"}}, "the text {table}"},
	} {
		p := dbttest.New("duckdb", "db", "main")
		p.Model("t")
		c.test.OwnName = "test"
		p.Test("t", c.test)
		if measure := contractsOf(t, p)[0].Terms[1].Rule; !strings.Contains(fmt.Sprintf("%T %[1]v", measure), c.want) {
			t.Errorf("got %v, want %s", measure, c.want)
		}
	}
}

func TestEachTargetIsAServerWhateverNamesItsSchemas(t *testing.T) {
	t.Parallel()
	p := dbttest.New("snowflake", "db", "dev_ann")
	p.Model("plain")
	custom := p.Model("t")
	custom["schema"], custom["config"] = "fin", fields{"schema": "fin"}
	p.Test("t", dbttest.Test{Name: "unique", Column: "a"})["schema"] = "dbt_test__audit"
	if name := contractsOf(t, p)[0].Servers[0].Name; name != "dbt@db.dev_ann" {
		t.Errorf("the server is %s", name)
	}
}

func TestSettingsInMetaAreReadOrReported(t *testing.T) {
	t.Parallel()
	rules := []fields{{"metric": "nullValues", "mustBe": 0}}
	p := dbttest.New("duckdb", "db", "main")
	p.Model("a")["columns"] = fields{"c": fields{"name": "c", "meta": fields{"assay": fields{"quality": rules}}}}
	p.Model("b")["meta"] = fields{"assay": fields{"qualty": rules}}
	p.Model("c")["meta"] = fields{"assay": "critical"}
	p.Test("c", dbttest.Test{Name: "unique", Column: "a"})
	p.Model("d")["meta"] = fields{"assay": fields{"schedule": "@daily"}}
	all, err := readManifest(p.JSON())
	if err != nil || len(all) != 3 || all[0].Terms[1].CheckID != "a.c.nullValues" || len(all[1].Problems) != 1 || len(all[2].Problems) != 1 {
		t.Errorf("got %q, %v", rulesOf(all), err)
	}
}

func TestAContractIsTheSameWhetherOrNotItsTestsAreCompiled(t *testing.T) {
	t.Parallel()
	var texts []string
	for _, sql := range []string{"", "select a from ref('t') where a is null"} {
		p := dbttest.New("duckdb", "db", "main")
		p.Model("t")
		p.Manifest["macros"] = fields{"macro.dbt.default__test_not_null": fields{}, "macro.dbt.get_where_subquery": fields{}}
		p.Test("t", dbttest.Test{Name: "not_null", Column: "a", Config: fields{"where": "b"}, SQL: sql})
		texts = append(texts, contractsOf(t, p)[0].Text)
	}
	if texts[0] != texts[1] || strings.Contains(texts[0], "sql") {
		t.Errorf("they are\n%s\n%s", texts[0], texts[1])
	}
}

func TestCheckIDsSurviveOtherLimitsAndTargets(t *testing.T) {
	t.Parallel()
	ids := func(schema string, least int, values ...string) []string {
		p := dbttest.New("duckdb", "db", schema)
		for _, name := range []string{"t", "u"} {
			p.Model(name)
			p.Test("t", dbttest.Test{Name: "relationships", Column: "b", Arguments: fields{"to": "ref('" + name + "')", "field": "a"}})
		}
		p.Test("t", dbttest.Test{Name: "accepted_values", Column: "a", Arguments: fields{"values": values}})
		p.Test("t", dbttest.Test{Name: "dbt_utils.accepted_range", Column: "a", Arguments: fields{"min_value": least}})
		p.Test("t", dbttest.Test{Name: "dbt_utils.accepted_range", Column: "a", Arguments: fields{"max_value": 9}})
		p.Test("t", dbttest.Test{Name: "not_null", Column: "a", OwnName: "a is there"})
		p.Test("t", dbttest.Test{Name: "unique", Column: "a", OwnName: "unique_t_key"})
		p.Test("t", dbttest.Test{Name: "unique", Column: "a", OwnName: "唯一"})
		for range 2 {
			p.Test("t", dbttest.Test{Name: "unique", Column: `"Odd Name"`})
		}
		return rulesOf(contractsOf(t, p))
	}
	want := []string{"t.a.a_is_there rule.Missing", "t.a.accepted_range-206a3a rule.Invalid", "t.a.accepted_range-6f5e60 rule.Invalid",
		"t.a.accepted_values rule.Invalid", "t.a.test-a415b2 rule.Duplicates", "t.a.unique_t_key rule.Duplicates", "t.b.relationships-d249db rule.ForeignKey", "t.b.relationships-fd9368 rule.ForeignKey",
		"t.Odd Name.unique-a72bd7 rule.Duplicates", "t.Odd Name.unique-b7d96a rule.Duplicates"}
	if got := ids("main", 0, "x"); !slices.Equal(got, want) || !slices.Equal(ids("dev", 1, "x", "y"), want) {
		t.Errorf("got %q", got)
	}
}

func TestCompiledSQLKeepsLongerNamesAndStrings(t *testing.T) {
	t.Parallel()
	p := dbttest.New("snowflake", "DB", "S")
	p.Model("t")["relation_name"], p.Model("t2", "t")["relation_name"] = "DB.S.t", "DB.S.t2"
	test := p.Test("", dbttest.Test{OwnName: "both", SQL: "ref('t') ref('t2')"})
	test["compiled_code"] = "select 'DB.S.t' from DB.S.t, DB.S.t2, OTHER_DB.S.t"
	all := contractsOf(t, p)
	want := rule.Query{SQL: "select 'DB.S.t' from {table:DB.S.t}, {object}, OTHER_DB.S.t", CountRows: true}
	if len(all) != 1 || all[0].ID != "model.shop.t2" || all[0].Terms[1].Rule != want {
		t.Errorf("got %s", all[0].Text)
	}
}

func TestEachVersionOfAModelIsAContract(t *testing.T) {
	t.Parallel()
	p := dbttest.New("duckdb", "db", "main")
	p.Model("child")
	for _, version := range []int{1, 2} {
		model := p.Model(fmt.Sprint("t.v", version))
		model["name"], model["alias"], model["version"], model["latest_version"] = "t", fmt.Sprint("t_v", version), version, 1
		model["config"] = fields{"contract": fields{"enforced": true}}
	}
	for column, to := range map[string]string{"a": "ref('t')", "b": "ref('shop', 't', v=2)"} {
		test := p.Test("child", dbttest.Test{Name: "relationships", Column: column, Arguments: fields{"to": to, "field": "id"}})
		test["depends_on"] = fields{"nodes": []string{"model.shop.t.v2", "model.shop.t.v1", "model.shop.child"}}
	}
	var got []string
	for _, contract := range contractsOf(t, p) {
		got = append(got, contract.ID+" "+contract.Version)
		for _, term := range contract.Terms {
			if key, is := term.Rule.(rule.ForeignKey); is {
				got = append(got, key.Parent.Object)
			}
		}
	}
	if want := []string{"model.shop.child 1.0.0", "db.main.t_v1", "db.main.t_v2", "model.shop.t.v1 1.0.0", "model.shop.t.v2 2.0.0"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestConstraintsOnlyWarnUnlessTheContractIsEnforced(t *testing.T) {
	t.Parallel()
	for enforced, want := range map[bool][]string{
		false: {"t.a.foreign_key_constraint rule.ForeignKey warn", "t.a.primary_key_not_null rule.Missing warn", "t.b.primary_key_not_null rule.Missing warn",
			"t.positive rule.Condition warn", "t.primary_key_constraint rule.Duplicates warn"},
		true: {"t.additionalProperties rule.NoExtraColumns", "t.a.exists rule.Exists", "t.a.type rule.Type", "t.a.foreign_key_constraint rule.ForeignKey",
			"t.a.primary_key_not_null rule.Missing", "t.b.exists rule.Exists", "t.b.primary_key_not_null rule.Missing", "t.positive rule.Condition", "t.primary_key_constraint rule.Duplicates"},
	} {
		p := dbttest.New("bigquery", "db", "main")
		p.Model("u")
		model := p.Model("t", "u")
		model["config"] = fields{"contract": fields{"enforced": enforced}}
		model["columns"] = fields{"a": fields{"name": "a", "data_type": "int64", "constraints": []fields{{"type": "check", "expression": "a > 0", "name": "positive"}, {"type": "custom"}}}, "b": fields{"name": "b"}}
		model["constraints"] = []fields{{"type": "primary_key", "columns": []string{"a", "b"}}, {"type": "foreign_key", "columns": []string{"a"}, "to": "ref('u')", "to_columns": []string{"id"}}}
		if got := rulesOf(contractsOf(t, p)); !slices.Equal(got, want) {
			t.Errorf("enforced %t: got %q", enforced, got)
		}
	}
}

func TestSourceFreshness(t *testing.T) {
	t.Parallel()
	none, hour := fields{"count": nil, "period": nil}, fields{"count": 1, "period": "hour"}
	for want, source := range map[string]fields{
		"": {"loaded_at_field": "at", "freshness": fields{"warn_after": none, "error_after": none}},
		"{ (select min(at) from {object}\n) true} [{[{<= 3600}] false}] [] .": {
			"loaded_at_field": "at", "loaded_at_query": "select min(at) from {{ this }};", "freshness": fields{"error_after": hour, "filter": "day > 1"},
		},
		"a file or a query": {"relation_name": "'t.parquet'", "loaded_at_field": "at", "freshness": fields{"error_after": hour}},
		"only by dbt":       {"loaded_at_query": "select {{ var('at') }}", "freshness": fields{"error_after": hour}},
		"rule.Unmeasurable": {"freshness": fields{"error_after": hour}},
		"Freshness {  true} [] [{[{<= 3600}] false}] day > 1":      {"loaded_at_field": "at", "freshness": fields{"warn_after": hour, "error_after": none, "filter": "day > 1"}},
		"Freshness { at::timestamp true} [{[{<= 3600}] false}] []": {"loaded_at_field": "at::timestamp", "freshness": fields{"error_after": hour}},
	} {
		p := dbttest.New("duckdb", "db", "main")
		source["resource_type"], source["name"], source["schema"] = "source", "t", "web"
		p.Manifest["sources"] = fields{"source.shop.web.t": source}
		got := ""
		for _, contract := range contractsOf(t, p) {
			term := contract.Terms[len(contract.Terms)-1]
			got = fmt.Sprintf("%T %v %v %v %s.", term.Rule, term.Rule, term.Expect.Must, term.Expect.Warn, term.Where)
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAManifestThatCannotBeReadIsRefused(t *testing.T) {
	t.Parallel()
	whole := string(dbttest.New("duckdb", "db", "main").JSON())
	for text, want := range map[string]string{
		strings.Replace(whole, "v12", "v13", 1):                  "version 13 of dbt's manifest is not supported",
		strings.Replace(whole, "v12", "v6", 1):                   "version 6 of dbt's manifest is not supported",
		strings.Replace(whole, "/manifest/", "/run-results/", 1): "this is dbt's run-results file",
		strings.Replace(whole, "/manifest/v12", "", 1):           "names no version",
		whole[:len(whole)-3]:                                     "not valid JSON",
		strings.Replace(whole, `"nodes":{}`, `"nodes":[]`, 1):    "an array as",
	} {
		if _, err := readManifest([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	path := filepath.Join(t.TempDir(), "manifest.json")
	if err := os.WriteFile(path, []byte(whole), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, 513<<20); err != nil {
		t.Fatal(err)
	}
	if _, err := contracts.LoadAll(path); err == nil || !strings.Contains(err.Error(), "limit of 512 MB") {
		t.Errorf("got %v", err)
	}
}

func TestThePublishedManifestsGiveValidODCS(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]int{"manifest_jaffle_bigquery.json": 5, "manifest_versioned_models.json": 2} {
		all, err := contracts.LoadAll(standardtest.Path(t, "dbt/"+name))
		if err != nil || len(all) != want {
			t.Fatalf("%s has %d contracts: %v", name, len(all), err)
		}
		for _, contract := range all {
			if err := standardtest.Validate(t, []byte(contract.Text)); err != nil || len(contract.Problems) > 0 {
				t.Errorf("%s: %v %v", contract.ID, err, contract.Problems)
			}
		}
	}
}
