package contracts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/dcs"
	"github.com/assay/assay/contracts/internal/shape"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

func (r *reader) readObjects() {
	for _, n := range r.named(scope{}, r.root, "schema") {
		object := &Object{Element: r.readElement(n), Settings: r.readSettings(n, r.contract.Settings)}
		object.Details = r.elementDetails(n, objectKeys)
		s := scope{object: object}
		r.declare(scope{}, s, n)
		r.contract.Objects = append(r.contract.Objects, object)
		object.Properties = r.readProperties(s, n)
	}
}

// named lists the elements under a key. One without a name becomes a broken term.
func (r *reader) named(s scope, parent *doc.Node, key string) []*doc.Node {
	var elements []*doc.Node
	for _, n := range parent.Get(key).Each() {
		if n.Word("name") != "" {
			elements = append(elements, n)
			continue
		}
		if n.Get("name").Is(doc.Scalar) {
			r.report.Forbid(n.Place, "name cannot be empty")
		}
		r.add(s, n.Place, key, check.Broken("this item of %s has no name, so nothing in it is checked", key))
	}
	return elements
}

func (r *reader) declare(parent, s scope, n *doc.Node) {
	r.nodes[s] = n
	r.names.add(parent, s)
}

func (r *reader) readElement(n *doc.Node) Element {
	e := Element{
		Pos: r.position(n.Place), ID: n.Word("id"), Name: n.Get("name").String(),
		Description: n.Word("description"), Deprecated: n.Get("deprecated").True(),
	}
	if physical := n.Get("physicalName").String(); physical != e.Name {
		e.PhysicalName = physical
	}
	e.Tags, _ = n.Get("tags").Texts()
	return e
}

func (r *reader) readProperties(parent scope, n *doc.Node) []*Property {
	var properties []*Property
	for _, member := range r.named(parent, n, "properties") {
		properties = append(properties, r.readProperty(parent, member, r.readElement(member)))
	}
	if parent.property == nil {
		return properties
	}
	for _, part := range []struct {
		name, key string
		node      *doc.Node
	}{
		{rule.Items, "items", n.Get("items")},
		{rule.Keys, "key", n.Get("map").Get("key")},
		{rule.Values, "value", n.Get("map").Get("value")},
	} {
		if part.node.Is(doc.Mapping) {
			e := r.readElement(part.node)
			e.Name, e.PhysicalName = part.name, ""
			properties = append(properties, r.readProperty(parent, part.node, e))
		} else if !part.node.Is(doc.Null) {
			r.add(parent, part.node.Place, part.key, check.Broken("%s must be a mapping, such as {logicalType: string}", part.key))
		}
	}
	return properties
}

func (r *reader) readProperty(parent scope, n *doc.Node, e Element) *Property {
	liftSettings(n, func(key string) bool { return slices.Contains(dcs.LiftedKeys, key) })
	e.Tags, _ = n.Get("tags").Texts()
	e.Details = r.propertyDetails(n)
	options, semantic := n.Get("logicalTypeOptions"), n.Word("semanticType")
	p := &Property{
		Element: e, Parent: parent.property,
		LogicalType: r.logicalType(n), PhysicalType: n.Word("physicalType"),
		Format: cmp.Or(options.Word("format"), customProperty(n, "format").String()), Timezone: options.Word("defaultTimezone"),
		Classification: n.Word("classification"), Partitioned: n.Get("partitioned").True(),
		Computed: semantic == "measure" || semantic == "dimension" && n.Word("transformLogic") != "",
	}
	if p.SourceType = customProperty(n, dcs.TypeProperty).String(); p.SourceType == "" && r.translation != nil {
		p.SourceType = string(p.LogicalType)
	}
	if zoned, ok := options.Get("timezone").Bool(); ok {
		p.Zoned = &zoned
	}
	isPII := func(label string) bool { return strings.EqualFold(label, "pii") }
	p.Personal = isPII(p.Classification) || slices.ContainsFunc(p.Tags, isPII) || cmp.Or(n.Get("pii"), customProperty(n, "pii")).True()
	s := scope{parent.object, p}
	r.declare(parent, s, n)
	p.Properties = r.readProperties(s, n)
	return p
}

func (r *reader) logicalType(n *doc.Node) LogicalType {
	switch written := strings.ToLower(n.Word("logicalType")); {
	case written == "date" && r.minor == 0:
		return TypeTemporal
	case slices.Contains(shape.LogicalTypes, written):
		return LogicalType(written)
	case written == "" && strings.EqualFold(n.Word("physicalType"), "bytes"):
		return TypeBytes // ODCS has no logical type for it.
	}
	return ""
}

// isPart reports whether the property is an array's items, or a map's keys or values.
func (p *Property) isPart() bool {
	return p.Parent != nil && (p.Name == rule.Items || p.Name == rule.Keys || p.Name == rule.Values)
}

// steps is the property's path from its object down.
func (p *Property) steps() rule.Path {
	if p == nil {
		return nil
	}
	return append(p.Parent.steps(), p.Name)
}
