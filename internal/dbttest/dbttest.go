// Package dbttest builds dbt manifests for tests and benchmarks.
package dbttest

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strings"
)

// Object is a JSON object.
type Object = map[string]any

// Project is a manifest of the project shop. Its nodes may be edited.
type Project struct {
	Manifest, Nodes  Object
	database, schema string
}

// New makes a project with no nodes.
func New(adapter, database, schema string) *Project {
	p := &Project{Nodes: Object{}, database: database, schema: schema}
	p.Manifest = Object{"nodes": p.Nodes, "metadata": Object{"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "adapter_type": adapter}}
	return p
}

func modelIDs(names []string) (ids []string) {
	for _, name := range names {
		ids = append(ids, "model.shop."+name)
	}
	return ids
}

// Relation is a model's name in compiled SQL.
func (p *Project) Relation(model string) string {
	return fmt.Sprintf("%q.%q.%q", p.database, p.schema, model)
}

// Model adds a model that selects from others.
func (p *Project) Model(name string, parents ...string) Object {
	model := Object{
		"resource_type": "model", "package_name": "shop", "name": name, "database": p.database, "schema": p.schema, "alias": name,
		"relation_name": p.Relation(name), "config": Object{"enabled": true, "materialized": "table"}, "depends_on": Object{"nodes": modelIDs(parents)},
	}
	p.Nodes["model.shop."+name] = model
	return model
}

// Test is a generic test or, with no Name, a singular one.
type Test struct {
	Name, Column      string
	Arguments, Config Object
	// OwnName is the name that the project gives it, if any.
	OwnName string
	// SQL is its compiled SQL, with ref('name') for each table.
	SQL string
}

var ref, notInName = regexp.MustCompile(`ref\('(\w+)'\)`), regexp.MustCompile(`\W+`)

// Test adds a test on a model.
func (p *Project) Test(model string, t Test) Object {
	var read []string
	for _, call := range ref.FindAllStringSubmatch(fmt.Sprint(t.Arguments, t.SQL), -1) {
		read = append(read, call[1])
	}
	config := Object{"enabled": true, "schema": "dbt_test__audit", "severity": "ERROR", "fail_calc": "count(*)", "warn_if": "!= 0", "error_if": "!= 0"}
	maps.Copy(config, t.Config)
	test := Object{"resource_type": "test", "name": t.OwnName, "database": p.database, "schema": p.schema + "_dbt_test__audit", "config": config}
	if t.SQL != "" {
		test["compiled_code"] = ref.ReplaceAllString(t.SQL, p.Relation("$1"))
	}
	if t.Name != "" {
		dot, arguments := strings.LastIndex(t.Name, "."), Object{"model": "{{ get_where_subquery(ref('" + model + "')) }}"}
		if maps.Copy(arguments, t.Arguments); t.Column != "" {
			test["column_name"], arguments["column_name"] = t.Column, t.Column
		}
		if t.OwnName == "" {
			test["name"] = notInName.ReplaceAllString(t.Name+"_"+model+"_"+t.Column, "_")
		}
		test["attached_node"], read = "model.shop."+model, append(read, model)
		test["test_metadata"] = Object{"name": t.Name[dot+1:], "namespace": t.Name[:max(dot, 0)], "kwargs": arguments}
	}
	test["depends_on"] = Object{"nodes": modelIDs(read)}
	p.Nodes[fmt.Sprintf("test.shop.%s.%06d", test["name"], len(p.Nodes))] = test
	return test
}

// JSON is the manifest's text.
func (p *Project) JSON() []byte {
	text, err := json.Marshal(p.Manifest)
	if err != nil {
		panic(err) // A test has put something in it that JSON lacks.
	}
	return text
}
