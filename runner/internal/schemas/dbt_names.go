package schemas

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dialects"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/labels"
)

// latestVersion is the version of a model that ref() means, or nil if it has none.
func latestVersion(model *doc.Node) *doc.Node {
	versions := model.Get("versions").Each()
	if len(versions) == 0 {
		return nil
	}
	latest := slices.MaxFunc(versions, func(a, b *doc.Node) int {
		x, _ := a.Get("v").Number()
		y, _ := b.Get("v").Number()
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a.Word("v"), b.Word("v")))
	})
	if i := slices.IndexFunc(versions, func(v *doc.Node) bool { return v.Word("v") == model.Word("latest_version") }); i >= 0 {
		latest = versions[i]
	}
	return latest
}

// takeVersion makes a model one of its versions.
func (t *dbtTable) takeVersion(version *doc.Node) {
	// A version's own tests and constraints replace the model's.
	replaced := []string{}
	if version.Has("tests", "data_tests") {
		replaced = append(replaced, "tests", "data_tests")
	}
	if version.Has("constraints") {
		replaced = append(replaced, "constraints")
	}
	t.version, t.layers = version.Word("v"), withConfig(&doc.Node{Kind: doc.Mapping, Entries: t.written.Without(replaced...)}, version)
	for _, column := range version.Get("columns").Each() {
		if column.Has("name") {
			continue
		}
		included, _ := column.Get("include").Texts()
		excluded, _ := column.Get("exclude").Texts()
		all := !column.Get("include").Is(doc.List)
		t.columns = slices.DeleteFunc(slices.Clone(t.columns), func(c *doc.Node) bool {
			return slices.Contains(excluded, c.Word("name")) || !all && !slices.Contains(included, c.Word("name"))
		})
	}
	for _, column := range version.Get("columns").Each() {
		if !column.Has("name") {
			continue
		}
		// The version's column replaces the model's, but keeps its sensitivity labels.
		t.columns = slices.Clone(t.columns)
		for i, c := range t.columns {
			if c.Word("name") == column.Word("name") {
				t.columns[i] = &doc.Node{Kind: doc.Mapping, Entries: c.Without("data_type", "tests", "data_tests", "constraints")}
			}
		}
		t.columns = append(t.columns, column)
	}
}

var envVar = regexp.MustCompile(`\{\{\s*env_var\(\s*['"](\w+)['"]\s*(?:,\s*['"]([^'"}]+)['"]\s*)?\)\s*\}\}`)

// placeName is a part of a table's name, with env_var() spelt as a contract's variable.
// It is empty if only dbt can render it.
func (r *dbtReader) placeName(t *dbtTable, key string) string {
	written := doc.Merged(t.layers...).Word(key)
	name := strings.ReplaceAll(envVar.ReplaceAllString(written, "$${$1:-$2}"), ":-}", "}")
	if labels.IsTemplate(name) {
		r.Notef("%s: its %s %s, which only dbt can render", t.object.Name, key, written)
		return ""
	}
	return name
}

// builtName is the name of a model's table, and of its file, unless it sets another.
func (t *dbtTable) builtName() string {
	if t.version == "" {
		return t.name
	}
	return t.name + "_v" + strings.ReplaceAll(t.version, ".", "_")
}

// location is as much of a table's qualified name as the files determine.
func (r *dbtReader) location(t *dbtTable) (database, schema, name string) {
	settings, target := doc.Merged(t.layers...), cmp.Or(r.Server.Schema, r.Server.Dataset)
	name = cmp.Or(r.placeName(t, "identifier"), r.placeName(t, "alias"), t.builtName())
	database, schema = cmp.Or(r.placeName(t, "target_database"), r.placeName(t, "database")), r.placeName(t, "target_schema")
	switch written := settings.Word("schema"); {
	case t.source != "" && written == "":
		schema = t.source
	case t.source != "":
		schema = r.placeName(t, "schema")
	case written != "" && schema == "" && r.project.settings != nil:
		schema = r.customSchema(target, r.placeName(t, "schema"))
	case written != "" && schema == "":
		r.Notef("%s: its schema %s, which dbt by default appends to the target's; give it a physicalName such as TARGET_%[2]s.%s", t.object.Name, written, name)
	case database != "" && !settings.Has("target_schema"):
		schema = target
	}
	return database, schema, name
}

// customSchema follows dbt's default, which appends it to the target's schema.
func (r *dbtReader) customSchema(target, custom string) string {
	switch {
	case custom == "":
		return ""
	case r.project.namesSchemas:
		r.Notef("what the macro generate_schema_name does; a custom schema is taken as it is written")
		return custom
	case target == "" && r.Server.Type == dialects.DuckDB().Name():
		target = "main"
	case target == "":
		r.Notef("the target's schema, to which dbt appends a custom one; set DBT_SCHEMA to it, or draft again with --schema")
		target = "${DBT_SCHEMA}"
	}
	return target + "_" + custom
}

func (r *dbtReader) place(t *dbtTable) {
	database, schema, name := r.location(t)
	switch place := strings.TrimPrefix(database+"."+schema, "."); {
	case place == "":
	case schema == "":
		r.Notef("%s: its database %s, since its schema is not known", t.object.Name, database)
	case r.Server.Path+r.Server.Location != "":
		r.Notef("%s: its schema %s, since the server holds files", t.object.Name, place)
	default:
		name = place + "." + name
	}
	if name != t.object.Name {
		t.object.PhysicalName = name
	}
}
