package contracts

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/shape"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

func (r *reader) readTerms() {
	for _, entry := range r.root.Entries {
		switch entry.Key {
		case "schema":
			for _, object := range r.contract.Objects {
				r.readObjectTerms(scope{object: object})
			}
		case "slaProperties":
			r.readServiceLevels(entry.Value.Each())
		}
	}
	r.addUnknownKeys(scope{}, r.root)
}

func (r *reader) readObjectTerms(s scope) {
	n := r.nodes[s]
	r.add(s, n.Place, "exists", rule.Exists{})
	r.addAdditionalProperties(s)
	r.addSubject(s)
	r.addUnknownKeys(s, n)
	for _, entry := range n.Entries {
		switch entry.Key {
		case "properties":
			r.readPropertyTerms(s, s.object.Properties)
			r.addPrimaryKey(s)
		case "relationships":
			r.readRelationships(s, entry.Value)
		case "quality":
			r.readQuality(s, entry.Value)
		}
	}
	r.addSegments(s)
}

func (r *reader) readPropertyTerms(parent scope, properties []*Property) {
	for _, p := range properties {
		if p.Undeclared {
			continue
		}
		s := scope{parent.object, p}
		n := r.nodes[s]
		if !p.isPart() {
			r.add(s, n.Place, "exists", rule.Exists{})
		}
		r.addType(s, n)
		r.addRequired(s, n)
		for _, entry := range n.Entries {
			r.readPropertyKey(s, entry)
		}
		r.addDigits(s, n)
		r.addUnknownKeys(s, n)
		r.readPropertyTerms(s, p.Properties)
	}
}

func (r *reader) readPropertyKey(s scope, entry doc.Entry) {
	switch entry.Key {
	case "unique":
		if r.flag(s, entry) {
			r.add(s, entry.Place, entry.Key, rule.Duplicates{})
		}
	case "enum":
		r.add(s, entry.Place, entry.Key, enum(entry.Value))
	case "logicalTypeOptions":
		r.readOptions(s, entry)
	case "map":
		r.requireMapping(s, entry)
		r.addUnknownKeys(s, entry.Value)
	case "relationships":
		r.readRelationships(s, entry.Value)
	case "quality":
		r.readQuality(s, entry.Value)
	}
}

// flag reads a key that switches a term on. A value that is neither true nor
// false becomes a broken term.
func (r *reader) flag(s scope, entry doc.Entry) bool {
	value, ok := entry.Value.Bool()
	if !ok && entry.Value != nil {
		r.add(s, entry.Place, entry.Key, check.Broken("%s must be true or false", entry.Key))
	}
	return value
}

func (r *reader) requireMapping(s scope, entry doc.Entry) {
	if !entry.Value.Is(doc.Mapping) && !entry.Value.Is(doc.Null) {
		r.add(s, entry.Place, entry.Key, check.Broken("%s must be a mapping of keys to values", entry.Key))
	}
}

func (r *reader) addType(s scope, n *doc.Node) {
	p := s.property
	logical, _ := n.Entry("logicalType")
	physical, _ := n.Entry("physicalType")
	switch {
	case !logical.Value.Is(doc.Null) && p.LogicalType == "":
		written := logical.Value.String()
		r.add(s, logical.Place, "type", check.Broken("the type %q is unknown%s", written, doc.Hint(written, shape.LogicalTypes)))
	case physical.Value.Is(doc.List) || physical.Value.Is(doc.Mapping):
		r.add(s, physical.Place, "type", check.Broken("physicalType must be text"))
	case p.LogicalType != "" || p.PhysicalType != "" || p.Zoned != nil:
		r.add(s, cmp.Or(logical.Place, physical.Place, n.Place), "type", rule.Type{})
	}
}

// addRequired adds the term that required asks for and a primary key implies.
func (r *reader) addRequired(s scope, n *doc.Node) {
	required, _ := n.Entry("required")
	key, _ := n.Entry("primaryKey")
	if _, ok := required.Value.Bool(); r.flag(s, required) {
		r.add(s, required.Place, "required", rule.Missing{})
	} else if key.Value.True() && (ok || required.Value == nil) {
		r.add(s, key.Place, "required", rule.Missing{})
	}
}

func (r *reader) addPrimaryKey(s scope) {
	parts := r.keyParts(s.object, s.object.Properties)
	if len(parts) == 0 {
		return
	}
	at := parts[0].Place
	slices.SortStableFunc(parts, func(a, b keyPart) int { return cmp.Compare(a.position, b.position) })
	var key rule.Duplicates
	for _, part := range parts {
		if !part.Value.True() {
			r.add(s, part.Place, "primaryKey", check.Broken("primaryKey must be true or false"))
			return
		}
		key.Columns = append(key.Columns, part.path)
	}
	r.add(s, at, "primaryKey", key)
}

// keyPart is a property's primaryKey entry that does not say false.
type keyPart struct {
	doc.Entry
	path     rule.Path
	position float64
}

func (r *reader) keyParts(object *Object, properties []*Property) []keyPart {
	var parts []keyPart
	for _, p := range properties {
		n := r.nodes[scope{object, p}]
		entry, has := n.Entry("primaryKey")
		if isKey, ok := entry.Value.Bool(); has && (isKey || !ok) {
			position, _ := n.Get("primaryKeyPosition").Number()
			if position <= 0 {
				position = math.Inf(1)
			}
			parts = append(parts, keyPart{entry, p.steps(), position})
		}
		parts = append(parts, r.keyParts(object, p.Properties)...)
	}
	return parts
}
