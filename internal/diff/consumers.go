package diff

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

// touches reports whether a change affects the element with a name such as orders.amount.
func (c *Change) touches(name string) bool {
	within := func(inner, outer string) bool {
		rest, found := strings.CutPrefix(strings.ToLower(inner), strings.ToLower(outer))
		return found && (rest == "" || strings.ContainsRune(".[{", rune(rest[0])))
	}
	changed := subject(c.object, c.property)
	return changed == "" || within(name, changed) || within(changed, name)
}

// consumers lists those of either version, so that a change cannot hide one by removing it.
func (c *comparison) consumers(change *Change) []string {
	var names []string
	for _, object := range c.Old.Objects {
		if change.object != nil && change.object != object {
			continue
		}
		registered := slices.Concat(c.Old.Settings.Consumers, c.New.Settings.Consumers, object.Settings.Consumers)
		if successor := c.objects[object]; successor != nil {
			registered = append(registered, successor.Settings.Consumers...)
		}
		for _, consumer := range registered {
			uses := func(name string) bool {
				isOwn := func(p *contracts.Property) bool { return strings.EqualFold(p.Name, name) }
				return change.touches(name) || slices.ContainsFunc(object.Properties, isOwn) && change.touches(object.Name+"."+name)
			}
			if len(consumer.Uses) == 0 || slices.ContainsFunc(consumer.Uses, uses) {
				names = append(names, consumer.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// AddDependent notes the breaking changes that touch what another contract's
// foreign keys and reconciliations refer to. That contract should have been read
// while the file at path held the old version.
func (r *Report) AddDependent(other *contracts.Contract, path string) {
	for _, term := range other.Terms {
		var ref rule.Ref
		switch measure := term.Rule.(type) {
		case rule.ForeignKey:
			ref = measure.Parent
		case rule.Reconcile:
			ref = measure.With
		}
		if ref.File == "" || filepath.Clean(ref.File) != filepath.Clean(path) {
			continue
		}
		for i := range r.Changes {
			change := &r.Changes[i]
			touched := slices.ContainsFunc(ref.Columns, func(column rule.Path) bool { return change.touches(ref.Object + "." + column.Name()) })
			if change.Impact == Breaking && touched && !slices.Contains(change.Dependents, other.ID) {
				change.Dependents = append(change.Dependents, other.ID)
			}
		}
	}
}
