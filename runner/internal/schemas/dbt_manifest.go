package schemas

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/labels"
)

// manifestWriter does as much of dbt's parsing as needs no templates.
type manifestWriter struct {
	dbtReader
	manifest *doc.Node
	// ids holds each node's id by what a call of ref or source says of it.
	ids map[dbtReference]string
}

type dbtReference struct{ source, name, version string }

// Manifest is the dbt manifest of the schema.yml files under a path, and notes on what it leaves out.
func Manifest(path string, server contracts.Server) (_ []byte, notes []string, err error) {
	w := &manifestWriter{dbtReader: dbtReader{importer: newImporter(path, server)}, manifest: mapping(), ids: map[dbtReference]string{}}
	root, err := w.readFolder()
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	w.manifest.Set("metadata", mapping().Set("dbt_schema_version", text("dbt/manifest/v12")).Set("adapter_type", text(server.Type)))
	for _, t := range declaredTables(root) {
		w.addVersions(t)
	}
	// A model with no schema.yml still passes on its lineage.
	for _, name := range slices.Sorted(maps.Keys(w.project.code)) {
		steps := w.project.steps(w.project.code[name])
		if kind := strings.TrimSuffix(steps[0], "s"); w.ids[dbtReference{name: name}] == "" && slices.Contains([]string{"model", "seed", "snapshot"}, kind) {
			w.addVersions(&dbtTable{kind: kind, name: name})
		} else if kind == "test" && filepath.Ext(w.project.code[name]) == ".sql" && !slices.Contains(steps, "generic") {
			w.Notef("the singular test %s, which only a manifest has as SQL", name)
		}
	}
	for _, t := range w.tables {
		w.writeTable(t)
	}
	for _, exposure := range root.Get("exposures").Each() {
		parents, _ := exposure.Get("depends_on").Texts()
		w.write("exposures", "exposure."+exposure.Word("name"), mapping().Set("name", text(exposure.Word("name"))).Set("depends_on", w.dependsOn(strings.Join(parents, " "))))
	}
	for _, group := range root.Get("groups").Each() {
		w.write("groups", group.Word("name"), mapping().Set("name", text(group.Word("name"))).Set("owner", group.Get("owner")))
	}
	return w.manifest.JSON(), w.Notes, nil
}

func mapping() *doc.Node { return doc.NewMapping(doc.Place{}) }

func text(s string) *doc.Node { return doc.Text(doc.Place{}, s) }

func flag(on bool) *doc.Node { return doc.Bare(doc.Place{}, fmt.Sprint(on)) }

func (w *manifestWriter) write(section, id string, n *doc.Node) {
	nodes := w.manifest.Within(section, doc.Place{})
	nodes.Entries = append(nodes.Entries, doc.Entry{Key: id, Value: n})
}

func (w *manifestWriter) addVersions(model *dbtTable) {
	versions := model.written.Get("versions").Each()
	if versions == nil {
		versions = []*doc.Node{nil}
	}
	for _, version := range versions {
		t := *model
		if t.object = (&draft.Object{Name: t.name}); version != nil {
			t.takeVersion(version)
		}
		w.project.configure(&t)
		reference := dbtReference{t.source, t.name, t.version}
		if t.name == "" || w.ids[reference] != "" {
			w.Notef("a table on line %d, which has no name of its own", t.written.Line)
			continue
		}
		w.ids[reference], w.tables = w.idOf(&t), append(w.tables, &t)
		if version != nil && version == latestVersion(model.written) {
			w.ids[dbtReference{name: t.name}] = w.idOf(&t)
		}
		if version != nil {
			w.ids[dbtReference{name: w.project.file(&t)}] = cmp.Or(w.ids[dbtReference{name: w.project.file(&t)}], w.idOf(&t))
		}
	}
}

func (w *manifestWriter) idOf(t *dbtTable) string {
	id := strings.ReplaceAll(t.kind+"."+w.project.name()+"."+t.source+"."+t.name, "..", ".")
	if t.version != "" {
		id += ".v" + t.version
	}
	return id
}

// dependsOn lists the nodes that some text refers to, after those that are given.
func (w *manifestWriter) dependsOn(written string, ids ...string) *doc.Node {
	for _, call := range references.FindAllStringSubmatch(written, -1) {
		if call[1] == "ref" {
			call[2] = "" // It names a package.
		}
		ids = append(ids, w.ids[dbtReference{call[2], call[3], call[4]}])
	}
	n := mapping()
	for _, id := range ids {
		n.Append("nodes", text(id))
	}
	return n
}

// described has an element's description, tags and meta.
func (w *manifestWriter) described(layers []*doc.Node) *doc.Node {
	n := mapping().Set("description", text(w.description(doc.Merged(layers...)))).Set("meta", doc.Merged(under(layers, "meta")...))
	for _, tags := range under(layers, "tags") {
		for _, tag := range tags.Each() {
			n.Append("tags", tag)
		}
	}
	return n
}

// config has the settings that dbt would have rendered, where they need no rendering.
func (w *manifestWriter) config(of string, settings *doc.Node, keys ...string) *doc.Node {
	enabled, said := settings.Get("enabled").Bool()
	n := mapping().Set("enabled", flag(enabled || !said))
	for _, key := range append(keys, "enabled") {
		if labels.IsTemplate(settings.Word(key)) && key != "where" {
			w.Notef("%s: its setting %s, which only dbt can render", of, key)
		} else if key != "enabled" {
			n.Set(key, text(settings.Word(key)))
		}
	}
	return n
}

func (w *manifestWriter) writeTable(t *dbtTable) {
	settings, id, section := doc.Merged(t.layers...), w.idOf(t), "nodes"
	database, schema, name := w.location(t)
	if schema == "" {
		database = ""
	}
	config := w.config(t.name, settings, "materialized", "group").Set("contract", mapping().Set("enforced", flag(settings.Get("contract").Get("enforced").True())))
	config.Set("schema", text(settings.Word("schema"))).Set("database", text(settings.Word("database")))
	n := w.described(t.layers).Set("resource_type", text(t.kind)).Set("name", text(t.name)).Set("package_name", text(w.project.name())).
		Set("database", text(database)).Set("schema", text(schema)).Set("alias", text(name)).Set("config", config).
		Set("constraints", constraints(settings)).Set("deprecation_date", text(settings.Word("deprecation_date")))
	if t.source != "" {
		section = "sources"
		n.Set("source_name", text(t.source)).Set("freshness", t.freshnessLimits()).Set("description", text(w.description(t.written))).
			Set("loaded_at_field", text(settings.Word("loaded_at_field"))).Set("loaded_at_query", text(settings.Word("loaded_at_query")))
	}
	if t.version != "" {
		n.Set("version", text(t.version)).Set("latest_version", text(latestVersion(t.written).Word("v")))
	}
	for _, column := range t.columns {
		if column.Word("name") == "" {
			w.Notef("%s: the column with no name on line %d", t.name, column.Line)
			continue
		}
		described := w.described(withConfig(column)).Set("name", text(column.Word("name"))).Set("data_type", text(column.Word("data_type"))).
			Set("quote", flag(column.Get("quote").True())).Set("constraints", constraints(column)).Set("policy_tags", column.Get("policy_tags"))
		n.Within("columns", doc.Place{}).Set(column.Word("name"), described)
		w.writeTests(id, column, described)
	}
	for _, layer := range t.layers {
		w.writeTests(id, layer, nil)
	}
	if t.source == "" {
		refers := []string{w.project.sql(w.project.file(t))}
		for _, holder := range append([]*doc.Node{settings}, t.columns...) {
			for _, constraint := range holder.Get("constraints").Each() {
				refers = append(refers, constraint.Word("to"))
			}
		}
		n.Set("depends_on", w.dependsOn(strings.Join(refers, " ")))
	}
	w.write(section, id, n)
}

// constraints has each value in the form that a manifest has it.
func constraints(of *doc.Node) *doc.Node {
	all := &doc.Node{Kind: doc.List}
	for _, written := range of.Get("constraints").Each() {
		c := mapping()
		for _, key := range []string{"type", "name", "expression", "to"} {
			c.Set(key, text(written.Word(key)))
		}
		for _, key := range []string{"columns", "to_columns"} {
			for _, name := range written.Get(key).Each() {
				c.Append(key, text(name.String()))
			}
		}
		all.Items = append(all.Items, c)
	}
	return all
}

var testConfigKeys = []string{"severity", "where", "warn_if", "error_if", "fail_calc"}

// writeTests writes those of a table's layer or, with what describes it, of a column.
func (w *manifestWriter) writeTests(tableID string, holder, column *doc.Node) {
	for _, written := range slices.Concat(holder.Get("tests").Each(), holder.Get("data_tests").Each()) {
		name, own := testSettings(written)
		settings := doc.Merged(slices.Concat(w.project.layers("tests", ""), w.project.layers("data_tests", ""), []*doc.Node{own})...)
		arguments := &doc.Node{Kind: doc.Mapping, Entries: own.Without(slices.Concat(testConfigKeys, []string{
			name, "test_name", "name", "description", "config", "arguments", "enabled", "tags", "meta", "limit", "store_failures", "store_failures_as",
		})...)}
		if columnName := column.Word("name"); column.Get("quote").True() {
			arguments.Set("column_name", text(`"`+columnName+`"`))
		} else if column != nil {
			arguments.Set("column_name", text(columnName))
		}
		dot := strings.LastIndex(name, ".")
		n := w.described([]*doc.Node{mapping().Set("tags", column.Get("tags")), settings}).Set("resource_type", text("test")).Set("name", text(own.Word("name"))).
			Set("attached_node", text(tableID)).Set("config", w.config("the test "+name+" of "+tableID, settings, testConfigKeys...)).
			Set("depends_on", w.dependsOn(arguments.Word("to", "compare_model"), tableID)).
			Set("test_metadata", mapping().Set("name", text(name[dot+1:])).Set("namespace", text(name[:max(dot, 0)])).Set("kwargs", arguments))
		w.write("nodes", fmt.Sprintf("test.%07d", len(w.manifest.Get("nodes").Pairs())), n)
	}
}
