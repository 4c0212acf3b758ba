package schemas

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
)

// takeLatestVersion makes a versioned model the version that ref() means.
func (r *dbtReader) takeLatestVersion(t *dbtTable, model *doc.Node) {
	versions := model.Get("versions").Each()
	if len(versions) == 0 {
		return
	}
	latest := slices.MaxFunc(versions, func(a, b *doc.Node) int {
		x, _ := a.Get("v").Number()
		y, _ := b.Get("v").Number()
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a.Word("v"), b.Word("v")))
	})
	if i := slices.IndexFunc(versions, func(v *doc.Node) bool { return v.Word("v") == model.Word("latest_version") }); i >= 0 {
		latest = versions[i]
	}
	for _, other := range versions {
		if other != latest {
			r.Notef("%s: its version %s, since only the latest is drafted", t.name, other.Word("v"))
		}
	}
	// A version's own tests and constraints replace the model's.
	replaced := []string{}
	if latest.Has("tests", "data_tests") {
		replaced = append(replaced, "tests", "data_tests")
	}
	if latest.Has("constraints") {
		replaced = append(replaced, "constraints")
	}
	t.version, t.layers = latest.Word("v"), withConfig(&doc.Node{Kind: doc.Mapping, Entries: model.Without(replaced...)}, latest)
	for _, column := range latest.Get("columns").Each() {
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
	for _, column := range latest.Get("columns").Each() {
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
	written := merged(t.layers).Word(key)
	name := strings.ReplaceAll(envVar.ReplaceAllString(written, "$${$1:-$2}"), ":-}", "}")
	if isTemplate(name) {
		r.Notef("%s: its %s %s, which only dbt can render", t.object.Name, key, written)
		return ""
	}
	return name
}

// place gives a table as much of its qualified name as this file determines.
func (r *dbtReader) place(t *dbtTable) {
	settings, name := merged(t.layers), t.name
	if t.version != "" {
		name += "_v" + strings.ReplaceAll(t.version, ".", "_")
	}
	name = cmp.Or(r.placeName(t, "identifier"), r.placeName(t, "alias"), name)
	database, schema := cmp.Or(r.placeName(t, "target_database"), r.placeName(t, "database")), r.placeName(t, "target_schema")
	switch written := settings.Word("schema"); {
	case t.source != "" && written == "":
		schema = t.source
	case t.source != "":
		schema = r.placeName(t, "schema")
	case written != "" && schema == "":
		r.Notef("%s: its schema %s, which dbt by default appends to the target's; give it a physicalName such as TARGET_%[2]s.%s", t.object.Name, written, name)
	case database != "" && !settings.Has("target_schema"):
		schema = cmp.Or(r.Server.Schema, r.Server.Dataset)
	}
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
