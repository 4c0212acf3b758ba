package contracts

import (
	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/rule"
)

// addCheck adds the term of a rule that is written in the scope s, looking up the
// names that it uses.
func (r *reader) addCheck(s scope, c check.Check) *draft {
	written := s
	if c.Table != "" {
		if table, ok := r.names.child(scope{}, c.Table); !ok {
			c.Rule = check.Broken("%s names no object in the contract", c.Table)
		} else if table.object != s.object {
			s, written = table, table
		}
	}
	_, isColumns := c.Rule.(rule.Columns)
	if c.Column != "" && check.IsMeasured(c.Rule) && !isColumns {
		s.property = r.column(s.object, c.Column, r.position(c.Place))
	}
	// A rule that is not measured on its column is still named after it.
	under := s
	if found, ok := r.names.find(scope{object: s.object}, c.Column); ok {
		if under = found; !isColumns {
			s = found
		}
	} else if c.Column != "" {
		under.property = &Property{Element: Element{Name: c.Column}}
	}
	if s.property == nil && c.Rule.Traits().NeedsProperty {
		c.Rule = check.Broken("%s is about one property; name it, or move the rule under it", c.Kind)
	}
	d := r.add(s, c.Place, c.Kind, r.bind(s.object, c.Rule))
	d.ID, d.Expect, d.Where, d.identity = c.ID, c.Expect, c.Where, c.Identity
	if when := c.Expect.When; when != nil {
		d.Expect.When = new(when.Renamed(func(path rule.Path) rule.Path { return r.paths(s.object, path)[0] }))
	}
	if _, unmeasurable := c.Rule.(rule.Unmeasurable); unmeasurable {
		d.Wording = c.Wording
	}
	if d.under = under; c.ID != "" {
		d.under = written
	}
	return d
}

// bind replaces the names in a rule with the contract's logical ones.
func (r *reader) bind(object *Object, measure rule.Rule) rule.Rule {
	switch m := measure.(type) {
	case rule.Duplicates:
		m.Columns = r.paths(object, m.Columns...)
		return m
	case rule.Pair:
		sides := r.paths(object, m.Left, m.Right)
		m.Left, m.Right = sides[0], sides[1]
		return m
	case rule.Reconcile:
		other, column, err := r.resolve(m.With.Object)
		if err != nil {
			return check.Broken("%v", err)
		}
		m.With, m.Keys = rule.Ref{File: other.File, Object: other.Name, Columns: []rule.Path{column}}, r.paths(object, m.Keys...)
		return m
	case rule.ForeignKey:
		m.Columns = r.paths(object, m.Columns...)
		if parent, ok := r.names.child(scope{}, m.Parent.Object); ok {
			m.Parent = rule.Ref{Object: parent.object.Name, Columns: r.paths(parent.object, m.Parent.Columns...)}
		}
		return m
	case rule.RowCountGap:
		if other, ok := r.names.child(scope{}, m.Other.Object); ok {
			m.Other.Object = other.object.Name
		}
		return m
	}
	return measure
}
