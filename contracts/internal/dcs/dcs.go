// Package dcs translates the Data Contract Specification into ODCS. Each node
// keeps the place of what it was made from.
package dcs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/shape"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// TypeProperty is the custom property that keeps a DCS type which ODCS has no word for.
const TypeProperty = "dcsType"

// Translation is a contract as ODCS.
type Translation struct {
	Root *doc.Node
	// Notes says what ODCS has no place for.
	Notes []doc.Remark

	report *shape.Report
	refs   expander
	// engine is the type that all servers have, if they have one.
	engine string
	kept   map[string]bool
	// listed holds the custom rules whose implementation is a list.
	listed []*doc.Node
}

// Translate validates a contract into report and translates it. Its error is a doc.Remark.
func Translate(file File, open Opener, report *shape.Report) (*Translation, error) {
	t := &Translation{report: report, refs: expander{main: file, open: open, report: report}, kept: map[string]bool{}}
	root, err := t.refs.contract()
	if err != nil {
		return nil, err
	}
	shape.DCS(report, root)
	t.Root = t.newMappingFrom(root)
	t.fundamentals(root)
	t.servers(root.Get("servers"))
	for _, model := range t.named(t.Root, root, "models") {
		t.Root.Append("schema", t.model(model))
	}
	for _, entry := range root.Entries {
		switch entry.Key {
		case "dataContractSpecification", "id", "info", "tags", "servers", "models", "definitions":
		case "terms":
			t.terms(entry)
		case "servicelevels":
			t.serviceLevels(root)
		case "quality":
			t.qualityBlock(entry)
		case "schema":
			t.addUnmeasured(t.Root, entry, check.Unmeasurable("a schema in another language is not read; describe it under models"))
		default:
			t.other(t.Root, entry)
		}
	}
	return t, nil
}

// newMappingFrom starts the translation of a mapping, and carries over its unknown keys.
func (t *Translation) newMappingFrom(source *doc.Node) *doc.Node {
	out := doc.NewMapping(source.Place)
	t.copyUnknownKeys(out, source)
	return out
}

func (t *Translation) copyUnknownKeys(out, source *doc.Node) {
	for _, unknownEntry := range t.report.UnknownKeys[source] {
		t.addUnmeasured(out, doc.Entry{Place: unknownEntry.Place, Key: unknownEntry.Key}, unknownEntry.Rule)
	}
}

// addUnmeasured makes a key yield a result that says why it is not measured.
func (t *Translation) addUnmeasured(out *doc.Node, entry doc.Entry, reason rule.Rule) {
	t.report.AddUnknownKey(out, shape.UnknownKey{Place: entry.Place, Key: entry.Key, Rule: reason})
	switch r := reason.(type) {
	case rule.Broken:
		t.Notes = append(t.Notes, doc.Remark{Place: entry.Place, Message: r.Reason})
	case rule.Unmeasurable:
		t.note(entry.Place, "%s is kept only as a term in words: %s", entry.Key, r.Reason)
	}
}

func (t *Translation) note(at doc.Place, format string, args ...any) {
	t.Notes = append(t.Notes, doc.Remark{Place: at, Message: fmt.Sprintf(format, args...), Warning: true})
}

// named is the entries of the mapping under a key. Anything else there is a broken term.
func (t *Translation) named(out, source *doc.Node, key string) []doc.Entry {
	entry, _ := source.Entry(key)
	if !entry.Value.Is(doc.Null) && !entry.Value.Is(doc.Mapping) {
		t.addUnmeasured(out, entry, check.Broken("%s must be a mapping of names to their descriptions", key))
	}
	return entry.Value.Pairs()
}

func custom(out *doc.Node, name string, value *doc.Node) {
	out.Append("customProperties", doc.NewMapping(value.Place).Set("property", doc.Text(value.Place, name)).Set("value", value))
}

// setting adds one of Assay's settings.
func setting(out *doc.Node, name string, entry doc.Entry) {
	settings := doc.NewMapping(entry.Place)
	settings.Put(name, entry)
	custom(out, "assay", settings)
}

// other translates the keys that may stand anywhere, and keeps unknown ones as
// custom properties.
func (t *Translation) other(out *doc.Node, entry doc.Entry) {
	switch {
	case entry.Key == "links" && entry.Value.Is(doc.Mapping):
		for _, link := range entry.Value.Entries {
			out.Append("authoritativeDefinitions", doc.NewMapping(link.Place).Set("type", doc.Text(link.Place, link.Key)).Set("url", link.Value))
		}
	case entry.Key == "config" && entry.Value.Is(doc.Mapping):
		for _, option := range entry.Value.Entries {
			custom(out, option.Key, option.Value)
		}
	case entry.Key == "customProperties" && entry.Value.Is(doc.List):
		for _, item := range entry.Value.Items {
			out.Append(entry.Key, item)
		}
	case entry.Key == "assay":
		custom(out, entry.Key, entry.Value)
	default:
		custom(out, entry.Key, entry.Value)
		if !t.kept[entry.Key] {
			t.kept[entry.Key] = true
			t.note(entry.Place, "ODCS has no key for %s, so it is kept as a custom property", entry.Key)
		}
	}
}

// asText is a scalar as text, so that a version such as 1.0 is no number.
func asText(n *doc.Node) *doc.Node {
	if !n.Is(doc.Scalar) {
		return nil
	}
	return doc.Text(n.Place, n.Text)
}

func (t *Translation) fundamentals(root *doc.Node) {
	info, out := root.Get("info"), t.Root
	out.Set("apiVersion", doc.Text(root.Place, "v3.2.0")).Set("kind", doc.Text(root.Place, "DataContract"))
	out.Set("id", asText(root.Get("id"))).Set("name", asText(info.Get("title"))).Set("version", asText(info.Get("version")))
	out.Set("status", cmp.Or(asText(info.Get("status")), doc.Text(root.Place, "active"))).Set("tags", root.Get("tags"))
	for _, entry := range info.Pairs() {
		switch entry.Key {
		case "title", "version", "status":
		case "description":
			out.Within("description", entry.Place).Set("purpose", asText(entry.Value))
		case "owner":
			out.Within("team", entry.Place).Set("name", asText(entry.Value))
		case "contact":
			t.contact(entry.Value)
		default:
			t.other(out, entry)
		}
	}
}

func (t *Translation) contact(n *doc.Node) {
	channel := doc.NewMapping(n.Place).Set("channel", cmp.Or(asText(n.Get("name")), doc.Text(n.Place, "contact")))
	for _, entry := range n.Entries {
		switch entry.Key {
		case "name":
		case "url":
			channel.Set("url", asText(entry.Value))
		case "email":
			address := doc.Text(entry.Place, "mailto:"+entry.Value.String())
			t.Root.Append("support", doc.NewMapping(entry.Place).Set("channel", doc.Text(entry.Place, "email")).Set("url", address))
		default:
			t.other(channel, entry)
		}
	}
	if len(channel.Entries) > 1 || n.Has("name") {
		t.Root.Append("support", channel)
	}
}

func (t *Translation) terms(terms doc.Entry) {
	for _, entry := range terms.Value.Pairs() {
		switch entry.Key {
		case "usage", "limitations":
			t.Root.Within("description", entry.Place).Set(entry.Key, asText(entry.Value))
		case "noticePeriod":
			setting(t.Root, entry.Key, entry)
		default:
			t.other(t.Root, entry)
		}
	}
}

func (t *Translation) servers(servers *doc.Node) {
	for i, server := range servers.Pairs() {
		kind := strings.ToLower(server.Value.Word("type"))
		if i == 0 {
			t.engine = kind
		} else if kind != t.engine {
			t.engine = ""
		}
		t.Root.Append("servers", t.server(server, kind))
	}
}

func (t *Translation) server(server doc.Entry, kind string) *doc.Node {
	out := doc.NewMapping(server.Place).Set("server", doc.Text(server.Place, server.Key)).Set("type", doc.Text(server.Place, kind))
	keys, known := shape.ServerKeys(kind)
	if !known {
		keys, _ = shape.ServerKeys("custom")
		custom(out, TypeProperty, out.Get("type"))
		out.Set("type", doc.Text(server.Place, "custom"))
	}
	for _, entry := range server.Value.Pairs() {
		switch {
		case entry.Key == "type":
		case entry.Key == "roles" && !slices.ContainsFunc(entry.Value.Each(), func(role *doc.Node) bool { return role.Word("name") == "" }):
			for _, role := range entry.Value.Each() {
				out.Append("roles", doc.NewMapping(role.Place).Set("role", asText(role.Get("name"))).Set("description", role.Get("description")))
			}
		case entry.Key == "port" && slices.Contains(keys, entry.Key):
			_, isNumber := entry.Value.Number()
			out.Set(entry.Key, requoted(entry.Value, !isNumber))
		case slices.Contains(keys, entry.Key) || entry.Key == "description" || entry.Key == "environment":
			out.Set(entry.Key, asText(entry.Value))
		default:
			t.other(out, entry)
		}
	}
	return out
}
