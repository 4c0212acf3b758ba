package dcs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
)

func (t *Translation) element(name doc.Entry) *doc.Node {
	out := t.newMappingFrom(name.Value)
	out.Place = name.Place
	if !name.Value.Is(doc.Mapping) && !name.Value.Is(doc.Null) {
		t.addUnmeasured(out, doc.Entry{Place: name.Place, Key: "type"}, check.Broken("%s must be a mapping, such as {type: string}", name.Key))
	}
	return out
}

func (t *Translation) model(model doc.Entry) *doc.Node {
	n, out := model.Value, t.element(model)
	out.Set("name", doc.Text(model.Place, model.Key)).Set("physicalName", asText(n.Get("config").Get(t.engine+"Table")))
	for _, entry := range n.Pairs() {
		switch entry.Key {
		case "primaryKey":
		case "type":
			out.Put("physicalType", entry)
		case "additionalFields":
			setting(out, "additionalProperties", entry)
		default:
			t.shared(out, n, entry)
		}
	}
	if key, has := n.Entry("primaryKey"); has && len(key.Value.Each()) > 0 {
		t.primaryKey(out, key)
	}
	return out
}

// shared translates a key that models and fields have in common.
func (t *Translation) shared(out, n *doc.Node, entry doc.Entry) {
	switch entry.Key {
	case "$ref":
		if strings.HasPrefix(entry.Value.String(), "http") {
			out.Append("authoritativeDefinitions", doc.NewMapping(entry.Place).Set("type", doc.Text(entry.Place, "businessDefinition")).Set("url", entry.Value))
		}
	case "title":
		out.Set("businessName", asText(entry.Value))
	case "description":
		out.Set(entry.Key, asText(entry.Value))
	case "tags", "deprecated":
		out.Put(entry.Key, entry)
	case "fields":
		for _, field := range t.named(out, n, entry.Key) {
			out.Append("properties", t.field(field, true))
		}
	case "quality":
		for _, quality := range entry.Value.Each() {
			out.Append("quality", t.rule(quality))
		}
	default:
		t.other(out, entry)
	}
}

// primaryKey marks the fields that a model lists as its key.
func (t *Translation) primaryKey(object *doc.Node, key doc.Entry) {
	names, flat := key.Value.Texts()
	properties := object.Get("properties").Each()
	var parts []*doc.Node
	for _, name := range names {
		at := slices.IndexFunc(properties, func(p *doc.Node) bool { return p.Word("name") == name })
		if at < 0 {
			t.addUnmeasured(object, key, check.Broken("primaryKey names %s, which is not among the model's fields", name))
			return
		}
		parts = append(parts, properties[at])
	}
	if !flat {
		t.addUnmeasured(object, key, check.Broken("primaryKey must be a list of fields"))
		return
	}
	t.keepFieldKey(object, parts)
	for i, part := range parts {
		part.Set("primaryKey", doc.Bare(key.Place, "true")).Set("primaryKeyPosition", doc.Bare(key.Place, strconv.Itoa(i+1)))
	}
}

// keepFieldKey turns a key that fields declare into a rule, if their model declares another.
func (t *Translation) keepFieldKey(object *doc.Node, modelKey []*doc.Node) {
	marked := slices.DeleteFunc(slices.Clone(object.Get("properties").Each()), func(p *doc.Node) bool { return !p.Get("primaryKey").True() })
	if !slices.ContainsFunc(marked, func(p *doc.Node) bool { return !slices.Contains(modelKey, p) }) {
		return
	}
	at := marked[0].Get("primaryKey").Place
	unique := doc.NewMapping(at).Set("id", doc.Text(at, "fieldKey")).Set("metric", doc.Text(at, "duplicateValues")).Set("mustBe", doc.Bare(at, "0"))
	for _, p := range marked {
		unique.Within("arguments", at).Append("properties", p.Get("name"))
		p.Set("required", p.Get("primaryKey")).Set("primaryKey", doc.Bare(at, "false"))
	}
	object.Append("quality", unique)
}

// fieldType is a DCS type: its logical type, and the name of what that leaves out.
type fieldType struct{ logical, detail string }

var fieldTypes = map[string]fieldType{
	"string": {"string", ""}, "text": {"string", ""}, "varchar": {"string", ""},
	"int": {"integer", ""}, "integer": {"integer", ""}, "long": {"integer", "long"}, "bigint": {"integer", "long"},
	"number": {"number", ""}, "decimal": {"number", ""}, "numeric": {"number", ""},
	"float": {"number", "float"}, "double": {"number", "double"},
	"timestamp": {"timestamp", ""}, "timestamp_tz": {"timestamp", ""}, "timestamp_ntz": {"timestamp", "timestamp_ntz"},
	"object": {"object", ""}, "record": {"object", ""}, "struct": {"object", ""},
	"boolean": {"boolean", ""}, "date": {"date", ""}, "time": {"time", ""}, "array": {"array", ""}, "map": {"map", ""},
	"bytes": {}, "variant": {"", "variant"}, "json": {"", "json"}, "null": {"", "null"},
}

func (t *Translation) fieldType(out, n *doc.Node) {
	written := n.Get("type")
	name := strings.ToLower(n.Word("type"))
	kind, known := fieldTypes[name]
	switch {
	case kind.logical != "":
		out.Set("logicalType", doc.Text(written.Place, kind.logical))
	case name == "bytes":
		out.Set("physicalType", doc.Text(written.Place, name))
	case !known && !written.Is(doc.Null):
		out.Set("logicalType", written)
	}
	out.Set("physicalType", asText(n.Get("config").Get(t.engine+"Type")))
	if kind.detail != "" {
		custom(out, TypeProperty, doc.Text(written.Place, kind.detail))
	}
}

func (t *Translation) field(field doc.Entry, named bool) *doc.Node {
	n, out := field.Value, t.element(field)
	if named {
		out.Set("name", doc.Text(field.Place, field.Key))
	}
	t.fieldType(out, n)
	for _, entry := range n.Pairs() {
		t.fieldKey(out, n, entry)
	}
	switch out.Word("logicalType") {
	case "map":
		parts := out.Within("map", field.Place)
		parts.Within("key", field.Place)
		parts.Within("value", field.Place)
	case "array":
		// Some contracts list the members of an array's items as its own fields.
		if members := out.Get("properties"); members != nil && !out.Has("items") {
			out.Entries = out.Without("properties")
			out.Within("items", members.Place).Set("logicalType", doc.Text(members.Place, "object")).Set("properties", members)
		}
	}
	return out
}

func (t *Translation) fieldKey(out, n *doc.Node, entry doc.Entry) {
	switch entry.Key {
	case "type":
	case "required", "unique", "classification":
		out.Put(entry.Key, entry)
	case "primary", "primaryKey":
		if !out.Get("primaryKey").True() {
			out.Put("primaryKey", entry)
		}
	case "physicalName", "physicalType":
		// People bring these over from ODCS.
		if !out.Has(entry.Key) {
			out.Set(entry.Key, asText(entry.Value))
		}
	case "references":
		out.Append("relationships", doc.NewMapping(entry.Place).Set("to", entry.Value))
	case "enum":
		enum(out, entry)
	case "format", "pattern":
		out.Within("logicalTypeOptions", entry.Place).Set(entry.Key, cmp.Or(asText(entry.Value), entry.Value))
	case "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		out.Within("logicalTypeOptions", entry.Place).Put(entry.Key, entry)
	case "precision", "scale":
		setting(out, entry.Key, entry)
	case "pii":
		custom(out, entry.Key, entry.Value)
	case "example":
		out.Append("examples", entry.Value)
	case "examples":
		for _, example := range entry.Value.Each() {
			out.Append(entry.Key, example)
		}
	case "items":
		out.Put(entry.Key, doc.Entry{Place: entry.Place, Value: t.field(entry, false)})
	case "keys", "values":
		out.Within("map", entry.Place).Set(strings.TrimSuffix(entry.Key, "s"), t.field(entry, false))
	default:
		t.shared(out, n, entry)
	}
}

func enum(out *doc.Node, entry doc.Entry) {
	if !entry.Value.Is(doc.List) {
		out.Put(entry.Key, entry)
		return
	}
	// An empty list, which tools write for every field, sets no limit.
	seen := map[string]bool{}
	for _, value := range entry.Value.Items {
		if seen[value.Text] && value.Is(doc.Scalar) {
			continue
		}
		seen[value.Text] = value.Is(doc.Scalar)
		if out.Word("logicalType") == "string" {
			value = cmp.Or(asText(value), value)
		}
		out.Append(entry.Key, doc.NewMapping(entry.Place).Set("value", value))
	}
}
