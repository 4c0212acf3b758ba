package diff

import (
	"cmp"
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

func (c *comparison) compareTerms() {
	renamed := map[string]string{}
	oldObjects, oldProperties := map[*contracts.Object]*contracts.Object{}, map[*contracts.Property]*contracts.Property{}
	var walk func(object *contracts.Object, properties []*contracts.Property)
	walk = func(object *contracts.Object, properties []*contracts.Property) {
		for _, p := range properties {
			if successor := c.properties[p]; successor != nil || p.Undeclared {
				renamed[subject(object, p)], oldProperties[successor] = subject(c.objects[object], cmp.Or(successor, p)), p
				walk(object, p.Properties)
			}
		}
	}
	for object, successor := range c.objects {
		renamed[object.Name], oldObjects[successor] = successor.Name, object
		walk(object, object.Properties)
	}
	before := promisesOf(naming{c.Old, renamed}, c.objects, c.properties)
	after := promisesOf(naming{contract: c.New}, oldObjects, oldProperties)

	same, removed, added := match(before, after, func(p promise) string { return p.term.CheckID + p.signature() }, promise.signature)
	c.compareMetadata(same)
	old, current := byFamily(before), byFamily(after)
	lost := slices.DeleteFunc(slices.Clone(removed), func(p promise) bool { return p.followsFrom(current[p.family]) })
	gained := slices.DeleteFunc(slices.Clone(added), func(p promise) bool { return p.followsFrom(old[p.family]) })
	pairs, removed, added := match(removed, added,
		func(p promise) string { return p.slot() + p.term.CheckID },
		func(p promise) string { return p.slot() + fmt.Sprint(p.measure) },
		func(p promise) string { return p.slot() + p.term.ID },
	)
	isLost, isGained := signatures(lost), signatures(gained)
	for _, pair := range pairs {
		c.addEdit(pair[0], pair[1], isLost[pair[0].signature()], isGained[pair[1].signature()])
	}
	removed, added = c.addUnmeasured(removed, added)
	for _, p := range removed {
		if isLost[p.signature()] {
			c.addLoss(p)
		}
	}
	for _, p := range added {
		if isGained[p.signature()] {
			c.addGain(p)
		}
	}
}

// addUnmeasured records the terms that stay in the contract and can no longer be measured. It gives the others.
func (c *comparison) addUnmeasured(removed, added []promise) (stillRemoved, stillAdded []promise) {
	for _, before := range removed {
		at := slices.IndexFunc(added, func(after promise) bool {
			_, isNow := after.term.Rule.(rule.Unmeasurable)
			_, was := before.term.Rule.(rule.Unmeasurable)
			return isNow && !was && before.guarantees() && after.term.CheckID == before.term.CheckID
		})
		if at < 0 {
			stillRemoved = append(stillRemoved, before)
			continue
		}
		about := before.about()
		about.Pos = added[at].term.Pos
		c.add(about, Breaking, "no longer measured: %s", added[at].term.Rule.(rule.Unmeasurable).Reason)
		added = slices.Delete(added, at, at+1)
	}
	return stillRemoved, added
}

// promisesOf leaves out the terms of added and removed elements, which are already reported.
func promisesOf(n naming, objects map[*contracts.Object]*contracts.Object, properties map[*contracts.Property]*contracts.Property) []promise {
	var promises []promise
	for _, term := range n.contract.Terms {
		switch term.Rule.(type) {
		case rule.Exists, rule.Type:
			continue
		}
		unmatchedProperty := term.Property != nil && !term.Property.Undeclared && properties[term.Property] == nil
		if term.Object == nil || objects[term.Object] != nil && (!unmatchedProperty || term.Rule.Traits().AboutObject) {
			promises = append(promises, n.promises(term)...)
		}
	}
	return promises
}

func (p promise) signature() string {
	return fmt.Sprintf("%s %#v %q %s %s %t", p.family, p.measure, p.where, p.unit, p.allowed, p.warnOnly)
}

func signatures(promises []promise) map[string]bool {
	set := map[string]bool{}
	for _, p := range promises {
		set[p.signature()] = true
	}
	return set
}

// slot is the same for the promises that one edit could turn into each other.
func (p promise) slot() string {
	switch m := p.measure.(type) {
	case rule.Unmeasurable, rule.Broken:
		return p.family + p.term.Kind
	case rule.Duplicates, rule.ForeignKey:
		return p.family + p.term.Property.Path()
	case rule.Invalid:
		if len(m.Constraints) == 1 {
			return p.family + constraintSlot(m.Constraints[0])
		}
	}
	return p.family
}

func constraintSlot(constraint rule.Constraint) string {
	switch c := constraint.(type) {
	case rule.Bound:
		return fmt.Sprintf("bound %t", c.Op.Holds(1))
	case rule.Size:
		return fmt.Sprintf("%s %t", c.Of, c.Op.Holds(1))
	}
	return reflect.TypeOf(constraint).Name()
}

func byFamily(promises []promise) map[string][]promise {
	families := map[string][]promise{}
	for _, p := range promises {
		families[p.family] = append(families[p.family], p)
	}
	return families
}

// holdsForSubsets reports whether a part of a table has no more offenders than the whole.
func holdsForSubsets(measure rule.Rule) bool {
	_, needsRows := measure.(rule.Lacks)
	return measure.Traits().CountsOffenders && !needsRows
}

// followsFrom reports whether data that keeps the other promises must keep p.
func (p promise) followsFrom(others []promise) bool {
	var together allowed
	for _, other := range others {
		if other.warnOnly && !p.warnOnly || other.where != p.where && (other.where != "" || !holdsForSubsets(p.measure)) {
			continue
		}
		strong := other.measure
		if key, isKey := strong.(rule.Duplicates); isKey && other.allowsNoOffenders() {
			key.Count = p.measure.(rule.Duplicates).Count
			strong = key
		}
		if !covers(strong, p.measure) {
			continue
		}
		_, known := p.allowed.limits()
		switch alike := other.unit == p.unit; {
		case alike && other.allowed.String() == p.allowed.String() && (!known || other.where == p.where && covers(p.measure, strong)):
			return true
		case known && other.allowsNoOffenders() && p.allowed.has(new(big.Rat)):
			return true
		case alike && other.where == p.where && covers(p.measure, strong):
			together = append(together, other.allowed...)
		case alike && (other.where == p.where || p.unit == "") && other.allowed.within(p.allowed, p.domain, true):
			return true
		}
	}
	return len(together) > 0 && together.within(p.allowed, p.domain, false)
}

// compareMetadata compares the descriptions, details and schedules of terms that have the
// same meaning.
func (c *comparison) compareMetadata(pairs [][2]promise) {
	seen := map[*contracts.Term]bool{}
	for _, pair := range pairs {
		before, after := pair[0].term, pair[1].term
		if seen[before] {
			continue
		}
		seen[before] = true
		about := Change{Subject: after.CheckID, Pos: after.Pos}
		if before.Kind == after.Kind {
			c.compareDescription(about, before.Description, after.Description)
			c.compareDetails(about, before.Details, after.Details)
		}
		c.compareText(about, Review, "schedule", before.Schedule, after.Schedule)
	}
}

func (p promise) about() Change {
	about := Change{Subject: p.term.CheckID, Pos: p.term.Pos, object: p.term.Object, property: p.term.Property}
	if p.term.Rule.Traits().AboutObject {
		about.property = nil
	}
	return about
}

// guarantees is false for text rules, and for terms that are written wrongly.
func (p promise) guarantees() bool {
	switch p.measure.(type) {
	case rule.Broken:
		return false
	case rule.Unmeasurable:
		return p.term.Wording != ""
	}
	return true
}

func (c *comparison) addLoss(p promise) {
	about := p.about()
	about.Removed = true
	switch _, ends := p.measure.(rule.Expiry); {
	case ends:
		c.add(about, Safe, "the end date %s is withdrawn", p.shown)
	case !p.guarantees():
		c.add(about, Review, "removed, and was never measured")
	default:
		c.add(about, Breaking, "guarantee dropped: %s", p)
	}
}

func (c *comparison) addGain(p promise) {
	switch _, ends := p.measure.(rule.Expiry); {
	case ends:
		c.add(p.about(), Review, "the end date %s is announced", p.shown)
	case !p.guarantees():
		c.add(p.about(), Review, "added, and cannot be measured")
	default:
		c.add(p.about(), Safe, "guarantee added: %s", p)
	}
}

// addEdit records that one promise became another. lost says that the old one no
// longer holds, and gained that the new one did not hold before.
func (c *comparison) addEdit(before, after promise, lost, gained bool) {
	about := before.about()
	about.Subject, about.Pos = after.term.CheckID, after.term.Pos
	_, retention := before.measure.(rule.Retention)
	edit := describeEdit(before, after)
	switch {
	case !lost && !gained:
	case lost && after.warnOnly && !before.warnOnly:
		c.add(about, Breaking, "loosened: it now only warns; %s", edit)
	case lost && gained && certainlyLoosens(before, after):
		c.add(about, Breaking, "loosened: %s", edit)
	case lost && gained && isOpaque(before, after):
		c.add(about, Review, "changed: %s", edit)
	case retention && !lost && before.warnOnly == after.warnOnly:
		c.add(about, Breaking, "less history is kept: %s", edit)
	case retention && lost:
		c.add(about, Review, "data is kept for longer: %s", edit)
	case lost && gained:
		c.add(about, Breaking, "changed: %s", edit)
	case lost:
		c.add(about, Breaking, "loosened: %s", edit)
	default:
		c.add(about, Safe, "tightened: %s", edit)
	}
}

// certainlyLoosens reports whether a rule is certainly the same rule, and allows more values.
func certainlyLoosens(before, after promise) bool {
	_, known := slices.Concat(before.allowed, after.allowed).limits()
	return known && before.term.CheckID == after.term.CheckID && before.unit == after.unit &&
		before.allowed.within(after.allowed, before.domain, false) && !after.allowed.within(before.allowed, before.domain, false)
}

// isOpaque reports whether an edit is to text whose meaning cannot be compared:
// SQL, a pattern, a variable, or a term that is not measured.
func isOpaque(before, after promise) bool {
	_, known := slices.Concat(before.allowed, after.allowed).limits()
	if !known || before.where != after.where && before.where != "" && after.where != "" {
		return true
	}
	if before.measure.Traits().Opaque {
		return !reflect.DeepEqual(before.measure, after.measure)
	}
	switch m := before.measure.(type) {
	case rule.Missing:
		other := after.measure.(rule.Missing)
		return m.Pattern != other.Pattern && other.Pattern != "" && subset(m.Values, other.Values)
	case rule.Invalid:
		// Every old constraint that can be compared must still hold.
		other := after.measure.(rule.Invalid)
		comparableOnly := rule.Invalid{Constraints: slices.DeleteFunc(slices.Clone(m.Constraints), isText), Missing: m.Missing}
		if len(m.Constraints) == 1 && len(other.Constraints) == 1 && isText(other.Constraints[0]) {
			comparableOnly.Constraints = nil
		}
		return !covers(other, m) && covers(other, comparableOnly) && (slices.ContainsFunc(other.Constraints, isText) || len(comparableOnly.Constraints) == 0)
	}
	return false
}
