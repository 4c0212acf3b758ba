package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/dbttest"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/store"
)

// dbt runs the terms of the tpch contract that dbt's own tests and accepted_range can state.
func (b bench) dbt() error {
	contract, err := contracts.Parse("tpch.odcs.yaml", []byte(workload("tpch.odcs.yaml")))
	if err != nil {
		return err
	}
	project, perTest := dbttest.New("duckdb", "tpch", "main"), ""
	for _, object := range contract.Objects {
		project.Model(object.Name)
	}
	for _, term := range contract.Terms {
		if test, failing := dbtTestOf(term); failing != "" {
			project.Test(term.Object.Name, test)
			id := strings.ReplaceAll(term.Object.Name+"."+test.Column+"."+strings.TrimPrefix(test.Name, "dbt_utils."), "..", ".")
			perTest += fmt.Sprintf("SELECT count(*) AS %q FROM (%s);\n", id, failing)
		}
	}
	err = cmp.Or(b.database("tpch", workload("tpch.setup.sql")), b.write("manifest.json", string(project.JSON())), b.write("per-test.sql", perTest))
	if err != nil {
		return err
	}
	t, err := b.race(b.checking("assay", "run", "manifest.json"), program{label: "a query per test", args: []string{b.self, "-baseline", "per-test.sql", "tpch.duckdb"}})
	if err != nil {
		return err
	}
	tests, err := agree(t[0].output, t[1].output)
	var output struct{ Runs []store.Run }
	if err := cmp.Or(err, json.Unmarshal(t[0].output, &output)); err != nil {
		return err
	}
	statements := 0
	for _, run := range output.Runs {
		statements += len(run.Queries)
	}
	printRatios(fmt.Sprintf("all %d values agree, from %d statements; against a query per test", tests, statements), t[0], t[1])
	billed, err := b.once(program{label: "compile", args: []string{b.assay, "compile", "manifest.json", "--dialect", "bigquery"}})
	fmt.Printf("  on a warehouse: %d statements\n", strings.Count(string(billed.output), ";\n"))
	return err
}

// dbtTestOf also gives the query for the test's failures. That is empty if there is no such test.
func dbtTestOf(term *contracts.Term) (test dbttest.Test, failing string) {
	table, column := term.Object.Name, term.Property.Path()
	switch r := term.Rule.(type) {
	case rule.Missing:
		return dbttest.Test{Name: "not_null", Column: column}, fmt.Sprintf("SELECT %s FROM %s WHERE %[1]s IS NULL", column, table)
	case rule.Duplicates:
		key := rule.Names(r.Columns)
		test = dbttest.Test{Name: "dbt_utils.unique_combination_of_columns", Arguments: dbttest.Object{"combination_of_columns": key}}
		if len(key) == 1 {
			test = dbttest.Test{Name: "unique", Column: key[0]}
		}
		return test, fmt.Sprintf("SELECT %s FROM %s WHERE %s IS NOT NULL GROUP BY %[1]s HAVING count(*) > 1", strings.Join(key, ", "), table, key[0])
	case rule.ForeignKey:
		if field := r.Parent.Columns[0].Name(); len(r.Parent.Columns) == 1 && column != "" {
			return dbttest.Test{Name: "relationships", Column: column, Arguments: dbttest.Object{"to": "ref('" + r.Parent.Object + "')", "field": field}},
				fmt.Sprintf("SELECT %s FROM %s LEFT JOIN %s ON %[1]s = %[4]s WHERE %[1]s IS NOT NULL AND %[4]s IS NULL", column, table, r.Parent.Object, field)
		}
	case rule.Invalid:
		switch c := r.Constraints[0].(type) {
		case rule.OneOf:
			return dbttest.Test{Name: "accepted_values", Column: column, Arguments: dbttest.Object{"values": c.Values}},
				fmt.Sprintf("SELECT * FROM (SELECT %s, count(*) FROM %s GROUP BY 1) WHERE %[1]s NOT IN ('%[3]s')", column, table, strings.Join(c.Values, "', '"))
		case rule.Bound:
			if c.Op == rule.GreaterOrEqual && c.Limit == "0" {
				return dbttest.Test{Name: "dbt_utils.accepted_range", Column: column, Arguments: dbttest.Object{"min_value": 0}},
					fmt.Sprintf("SELECT * FROM %s WHERE NOT %s >= 0", table, column)
			}
		}
	}
	return test, ""
}

// manifest has 5,000 models in ten layers, each with two parents, ten documented columns and six tests.
func (b bench) manifest() error {
	const models, perLayer, name = 5000, 500, "large/manifest.json"
	project, setup := dbttest.New("duckdb", "large", "main"), ""
	for i := range models {
		table, columns := fmt.Sprint("m", i), dbttest.Object{}
		var parents []string
		if layer := i/perLayer - 1; layer >= 0 {
			parents = []string{fmt.Sprint("m", i-perLayer), fmt.Sprint("m", layer*perLayer+i*7%perLayer)}
		}
		for c := range 10 {
			columns[fmt.Sprint("c", c)] = dbttest.Object{"name": fmt.Sprint("c", c), "description": "What the column holds, in a sentence or so.", "data_type": "integer"}
		}
		model := project.Model(table, parents...)
		model["columns"], model["raw_code"] = columns, strings.Repeat("select c0, c1, c2 from somewhere\n", 480)
		for c := range 4 {
			project.Test(table, dbttest.Test{Name: "not_null", Column: fmt.Sprint("c", c)})
		}
		project.Test(table, dbttest.Test{Name: "unique", Column: "c0"})
		project.Test(table, dbttest.Test{Name: "accepted_values", Column: "c1", Arguments: dbttest.Object{"values": []int{1, 2, 3}}})
		setup += "CREATE TABLE " + table + " AS SELECT 0 AS c0, 1 AS c1, 2 AS c2, 3 AS c3;"
	}
	if err := cmp.Or(b.database("large", setup), b.write(name, string(project.JSON()))); err != nil {
		return err
	}
	info, err := os.Stat(filepath.Join(b.dir, name))
	if err != nil {
		return err
	}
	fmt.Printf("  %d models, %d MB\n", models, info.Size()/1e6)
	_, err = b.race(b.checking("load, and check one model", "run", name, "--select", "m0.*"),
		program{label: "lint", args: []string{b.assay, "lint", name}}, b.checking("check all", "run", name))
	return err
}
