package compiler

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

// mayBeSensitive judges a column of an author's query. Where a contract has any
// sensitive property, only a column named after a harmless one is shown.
func (c *compilation) mayBeSensitive(column string) bool {
	var anySensitive, harmless bool
	for _, object := range slices.Concat(c.contract.Objects, c.contract.Foreign) {
		anySensitive = anySensitive || hasSensitiveTag(object.Tags)
		for _, p := range object.Properties {
			sensitive, named := c.isSensitive(object, p), c.isNamed(p, column)
			if sensitive && named {
				return true
			}
			anySensitive, harmless = anySensitive || sensitive, harmless || named
		}
	}
	return anySensitive && !harmless
}

// isSensitive holds for a classified or personal property, for its parts, for what
// holds it, and for a key that refers to it, which has the same values.
func (c *compilation) isSensitive(object *contracts.Object, p *contracts.Property) bool {
	if c.sensitive == nil {
		c.sensitive = c.findSensitive()
	}
	var holds func(*contracts.Property) bool
	holds = func(p *contracts.Property) bool { return c.sensitive[p] || slices.ContainsFunc(p.Properties, holds) }
	for outer := p.Parent; outer != nil; outer = outer.Parent {
		if c.sensitive[outer] {
			return true
		}
	}
	return holds(p) || hasSensitiveTag(object.Tags)
}

// isSensitive goes by the stored column, which a variable or another object may reach under another name.
func (s *subject) isSensitive() bool {
	t := s.table
	var path []string
	for p := s.property; p != nil; p = p.Parent {
		name, _ := t.expand(cmp.Or(p.PhysicalName, p.Name))
		path = slices.Insert(path, 0, name)
	}
	return t.isSensitive(t.object, s.property) || t.isSensitiveAt(path)
}

// isSensitiveAt asks each object of the table about the stored names of a column and its members.
func (t *table) isSensitiveAt(path []string) bool {
	fullName := func(object *contracts.Object) string {
		name, _ := t.expand(cmp.Or(object.PhysicalName, object.Name))
		return strings.Join(t.assumedTable(name).Path, ".")
	}
	own := fullName(t.object)
	return slices.ContainsFunc(append(slices.Clip(t.contract.Objects), t.object), func(object *contracts.Object) bool {
		var among func([]*contracts.Property, []string) bool
		among = func(properties []*contracts.Property, path []string) bool {
			return slices.ContainsFunc(properties, func(p *contracts.Property) bool {
				return t.isNamed(p, path[0]) && t.isSensitive(object, p) && (len(path) == 1 || t.sensitive[p] || among(p.Properties, path[1:]))
			})
		}
		return strings.EqualFold(fullName(object), own) && (hasSensitiveTag(object.Tags) || among(object.Properties, path))
	})
}

func (c *compilation) findSensitive() map[*contracts.Property]bool {
	found := map[*contracts.Property]bool{}
	var mark func([]*contracts.Property, bool)
	mark = func(properties []*contracts.Property, inherited bool) {
		for _, p := range properties {
			found[p] = inherited || isMarked(p)
			mark(p.Properties, found[p])
		}
	}
	objects := slices.Concat(c.contract.Objects, c.contract.Foreign)
	for _, object := range objects {
		mark(object.Properties, hasSensitiveTag(object.Tags))
	}
	// Repeat until nothing changes, since foreign keys can form a chain.
	for changed := true; changed; {
		changed = false
		for _, term := range c.contract.Terms {
			own, other := references(term)
			i := slices.IndexFunc(objects, func(o *contracts.Object) bool { return o.Name == other.Object && o.File == other.File })
			if i < 0 || len(own) != len(other.Columns) {
				continue
			}
			for n, p := range own {
				if p != nil && !found[p] && found[propertyAt(objects[i], other.Columns[n])] {
					found[p], changed = true, true
				}
			}
		}
	}
	return found
}

// references gives the properties whose values a term expects to find in others.
func references(term *contracts.Term) (own []*contracts.Property, other rule.Ref) {
	switch r := term.Rule.(type) {
	case rule.Reconcile:
		return []*contracts.Property{term.Property}, r.With
	case rule.ForeignKey:
		if len(r.Columns) == 0 {
			return []*contracts.Property{term.Property}, r.Parent
		}
		for _, path := range r.Columns {
			own = append(own, propertyAt(term.Object, path))
		}
		return own, r.Parent
	}
	return nil, other
}

// propertyAt is the innermost declared property on a path, or nil.
func propertyAt(object *contracts.Object, path rule.Path) (p *contracts.Property) {
	properties := object.Properties
	for _, name := range path {
		i := slices.IndexFunc(properties, func(p *contracts.Property) bool {
			return strings.EqualFold(p.Name, name) || strings.EqualFold(p.PhysicalName, name)
		})
		if i < 0 {
			break
		}
		p, properties = properties[i], properties[i].Properties
	}
	return p
}

var (
	sensitiveTag = regexp.MustCompile(`(?i)(^|[^a-z])(` + rule.SensitiveWords + `)($|[^a-z])`)
	deniedTag    = regexp.MustCompile(`(?i)^(no|non|not)[^a-z]|[^a-z](false|no|none)$`)
)

func isMarked(p *contracts.Property) bool {
	return p.Personal || !rule.HarmlessClass.MatchString(p.Classification) || hasSensitiveTag(p.Tags)
}

// hasSensitiveTag knows tags as catalogs write them: pii:email and PII.Sensitive, but not non-pii.
func hasSensitiveTag(tags []string) bool {
	return slices.ContainsFunc(tags, func(tag string) bool { return sensitiveTag.MatchString(tag) && !deniedTag.MatchString(tag) })
}
