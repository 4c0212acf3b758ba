package dcs

import (
	"slices"
	"strconv"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/shape"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// Portable is Root in the oldest version of ODCS that can hold it, and in the forms
// that the standard's JSON Schema allows. id is for a contract that states none.
func (t *Translation) Portable(id string) (*doc.Node, error) {
	for _, custom := range t.listed {
		text, err := custom.Get("implementation").YAML()
		if err != nil {
			return nil, err
		}
		custom.Set("implementation", doc.Text(custom.Place, string(text)))
	}
	t.Root.Set("id", doc.Text(t.Root.Place, id)).Set("version", doc.Text(t.Root.Place, t.Root.Get("version").String()))
	t.conform(t.Root, "Contract")
	if shape.SchemaErrors(t.Root, "Contract", 1) <= shape.SchemaErrors(t.Root, "Contract", 2) {
		t.Root.Set("apiVersion", doc.Text(t.Root.Place, "v3.1.0"))
	}
	return t.Root, nil
}

// parts gives, for each key that holds mappings with custom properties of their own, what those are.
var parts = map[string]string{
	"servers": "Server", "schema": "Object", "slaProperties": "Level", "support": "Channel", "roles": "Role",
	"properties": "Property", "items": "Part", "key": "Part", "value": "Part", "quality": "Rule",
}

// conform moves what ODCS refuses in a mapping, and in all below it, to custom properties.
func (t *Translation) conform(n *doc.Node, kind string) {
	if !n.Is(doc.Mapping) {
		return
	}
	t.restateUnknownKeys(n, kind)
	schemaErrors := func() int { return shape.SchemaErrors(withoutParts(n, kind), kind, shape.LatestODCS) }
	for _, entry := range slices.Concat(n.Entries, n.Get("map").Pairs()) {
		if part := parts[entry.Key]; part != "" && holdsParts(kind) {
			for _, item := range entry.Value.Each() {
				t.conform(item, part)
			}
		}
		if flag, isFlag := entry.Value.Bool(); isFlag && slices.Contains([]string{"required", "unique", "primaryKey", "deprecated"}, entry.Key) {
			n.Set(entry.Key, doc.Bare(entry.Place, strconv.FormatBool(flag)))
		}
	}
	if schemaErrors() == 0 {
		return
	}
	if written, has := n.Entry("logicalType"); has && !slices.Contains(shape.LogicalTypes, written.Value.String()) {
		n.Entries = n.Without(written.Key)
		t.keep(n, kind, written)
	}
	if options := n.Get("logicalTypeOptions"); options != nil {
		if moved := fixOrRemove(options, schemaErrors); len(moved) > 0 {
			t.keep(n, kind, doc.Entry{Place: moved[0].Place, Key: "logicalTypeOptions", Value: &doc.Node{Kind: doc.Mapping, Entries: moved}})
		}
		if len(options.Entries) == 0 {
			n.Entries = n.Without("logicalTypeOptions")
		}
	}
	moved := fixOrRemove(n, schemaErrors)
	switch {
	case kind == "Server" && schemaErrors() > 0:
		t.note(n.Place, "the server %s lacks a key that ODCS requires of its type, so it is written as type custom", n.Word("server"))
		custom(n, TypeProperty, n.Get("type"))
		n.Set("type", doc.Text(n.Place, "custom"))
		moved = append(moved, fixOrRemove(n, schemaErrors)...)
	case kind == "Rule" && schemaErrors() > 0:
		// Other tools will see what is left as a text rule.
		moved = append(moved, slices.DeleteFunc(slices.Clone(n.Entries), check.IsRemark)...)
		n.Entries = slices.DeleteFunc(n.Entries, func(e doc.Entry) bool { return !check.IsRemark(e) })
	}
	for _, entry := range moved {
		t.keep(n, kind, entry)
	}
}

// restateUnknownKeys writes each unmeasured key as a text rule, so that it still gives a
// result after conversion.
func (t *Translation) restateUnknownKeys(n *doc.Node, kind string) {
	for _, unknownEntry := range t.report.UnknownKeys[n] {
		reason, _ := unknownEntry.Rule.(rule.Unmeasurable)
		term := doc.NewMapping(unknownEntry.Place).Set("description", doc.Text(unknownEntry.Place, reason.Reason))
		if name := doc.Text(unknownEntry.Place, unknownEntry.Key); kind == "Contract" {
			n.Append("slaProperties", term.Set("property", name).Set("value", &doc.Node{}))
		} else {
			n.Append("quality", term.Set("type", doc.Text(unknownEntry.Place, "text")).Set("id", name))
		}
	}
}

func holdsParts(kind string) bool { return kind != "Rule" && kind != "Level" }

// withoutParts empties the nested parts of a mapping, so that a schema error in one does
// not get all of them moved.
func withoutParts(n *doc.Node, kind string) *doc.Node {
	out := &doc.Node{Kind: n.Kind, Entries: slices.Clone(n.Entries)}
	for i, entry := range out.Entries {
		if entry.Key == "map" && holdsParts(kind) {
			out.Entries[i].Value = withoutParts(entry.Value, kind)
		} else if parts[entry.Key] != "" && holdsParts(kind) {
			out.Entries[i].Value = &doc.Node{Kind: entry.Value.Kind}
		}
	}
	return out
}

// fixOrRemove tries other quotes on each value of a mapping, and then takes out the keys
// that are still a cause of refusals.
func fixOrRemove(n *doc.Node, schemaErrors func() int) (moved []doc.Entry) {
	left := schemaErrors()
	helps := func(entries []doc.Entry) bool {
		kept := n.Entries
		n.Entries = entries
		if now := schemaErrors(); now < left {
			left = now
			return true
		}
		n.Entries = kept
		return false
	}
	for _, entry := range slices.Backward(slices.Clone(n.Entries)) {
		replaced := func(value *doc.Node) []doc.Entry {
			changed := &doc.Node{Entries: slices.Clone(n.Entries)}
			return changed.Set(entry.Key, value).Entries
		}
		switch {
		case left == 0 || entry.Key == "customProperties":
		case helps(replaced(requoted(entry.Value, true))), helps(replaced(requoted(entry.Value, false))):
		// Removing a type would hide the errors in the keys that depend on it.
		case entry.Key == "type" && n.Has("server"), entry.Key == "logicalType":
		case helps(n.Without(entry.Key)):
			moved = slices.Insert(moved, 0, entry)
		}
	}
	return moved
}

// requoted is a scalar, or a list of them, with or without quotes.
func requoted(n *doc.Node, quoted bool) *doc.Node {
	out := *n
	if out.Items = nil; n.Is(doc.Scalar) {
		out.Quoted = quoted
	}
	for _, item := range n.Items {
		out.Items = append(out.Items, requoted(item, quoted))
	}
	return &out
}

// keep moves a key that ODCS rejects into a custom property, where Assay still reads it.
func (t *Translation) keep(n *doc.Node, kind string, entry doc.Entry) {
	what := entry.Key
	if entry.Key == "logicalTypeOptions" {
		what = entry.Value.Entries[0].Key
	}
	if isProperty := kind == "Property" || kind == "Part"; kind == "Rule" || kind == "Level" || isProperty && slices.Contains(LiftedKeys, entry.Key) {
		setting(n, entry.Key, entry)
		t.note(entry.Place, "ODCS does not allow this %s here, so it is kept in the assay property, which other tools ignore", what)
	} else {
		custom(n, entry.Key, entry.Value)
		t.note(entry.Place, "ODCS does not allow this %s here, so it is kept as a custom property", what)
	}
}

// LiftedKeys may stand among a property's settings, where ODCS refuses them in their usual place.
var LiftedKeys = []string{"logicalType", "logicalTypeOptions", "relationships", "enum", "required", "unique", "primaryKey",
	"properties", "items", "map", "classification", "tags"}
