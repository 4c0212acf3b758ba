package compiler

import (
	"errors"
	"slices"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

func init() { registerTableless((*check).exists) }

func (k *check) exists(rule.Exists) (judge, error) {
	t, p := k.table, k.term.Property
	k.expected = "present"
	switch {
	case p == nil && t.err == nil && t.stored == nil:
		return always(verdictf(Fail, "%v", t.usable())), nil
	case t.usable() != nil:
		return nil, t.usable()
	case p == nil && t.stored.EmptyFiles != "":
		return always(verdictf(Warn, "%s", k.Inputs.Variables.Hide(t.stored.EmptyFiles))), nil
	case p == nil:
		return always(verdictf(Pass, "the table %s exists", t.name())), nil
	}
	_, err := t.subject(p)
	if absent, ok := errors.AsType[*missingProperty](err); ok && absent.property == p {
		if p.Computed {
			return nil, skipf("%s is computed, and not stored", p.Path())
		}
		if t.stored.FromRecords && t.hasDeclaredColumn() {
			return always(k.absentKey(absent.message)), nil
		}
		return always(verdictf(Fail, "%v", err)), nil
	}
	s, err := k.subject()
	if err != nil {
		return nil, err
	}
	if s.seen != nil {
		return k.keyExists(s)
	}
	return always(verdictf(Pass, "%s exists", s.name())), nil
}

// keyExists looks in the data for a key that no catalog lists.
func (k *check) keyExists(s *subject) (judge, error) {
	scope, err := k.scope(inWindow, s.parent)
	if err != nil {
		return nil, err
	}
	seen, possible := k.presence(s, scope.rows)
	return func(v values) verdict {
		switch {
		case v.count(seen).Sign() > 0:
			return verdictf(Pass, "%s exists", s.name())
		case v.count(possible).Sign() == 0:
			return verdictf(Skipped, "there is no %s to look in", s.parent.name())
		case k.windowed:
			return verdictf(Skipped, "in this window, %s", s.neverSeen())
		}
		return k.absentKey(s.neverSeen())
	}, nil
}

// hasDeclaredColumn is false if the records have none of the contract's keys, as in an
// API's error response.
func (t *table) hasDeclaredColumn() bool {
	return slices.ContainsFunc(t.object.Properties, func(p *contracts.Property) bool { return t.columnOf(p) != "" })
}

// absentKey judges a key that no record has. JSON often omits keys with no value, so this
// only warns, unless another term needs values there.
func (k *check) absentKey(message string) verdict {
	p := k.term.Property
	needsValues := func(term *contracts.Term) bool {
		switch r := term.Rule.(type) {
		case rule.Exists, rule.Type, rule.Invalid, rule.Present, rule.ForeignKey, rule.Unmeasurable:
			return false
		case rule.Duplicates:
			return r.Ignore != rule.AnyNull && slices.ContainsFunc(r.Columns, k.isOwnPath)
		case rule.Pair:
			return r.Ignore != rule.AnyNull && (k.isOwnPath(r.Left) || k.isOwnPath(r.Right))
		}
		return term.Property == p
	}
	if slices.ContainsFunc(k.contract.Terms, func(t *contracts.Term) bool { return t.Object == k.term.Object && needsValues(t) }) || k.table.windowErr != nil {
		return verdictf(Fail, "%s", message)
	}
	return verdictf(Warn, "%s, which is optional", message)
}

func (k *check) isOwnPath(path rule.Path) bool {
	return propertyAt(k.term.Object, path) == k.term.Property
}
