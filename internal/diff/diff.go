// Package diff compares two versions of a contract by what they promise, whatever
// their format, order and spelling.
package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/assay/assay/contracts"
)

// Impact is what a change means for consumers.
type Impact string

// The impacts.
const (
	Breaking Impact = "breaking" // Something that they could rely on is gone.
	Review   Impact = "review"   // The meaning may have changed, and only a person can tell.
	Safe     Impact = "safe"
)

// Bump is a step from one semantic version to another.
type Bump string

// The bumps. None also stands for a step back, and for versions that are not semantic.
const (
	None  Bump = "none"
	Patch Bump = "patch"
	Minor Bump = "minor"
	Major Bump = "major"
)

func (b Bump) rank() int { return slices.Index([]Bump{None, Patch, Minor, Major}, b) }

// Change is one difference in meaning.
type Change struct {
	Impact Impact
	// Subject is an object, a property, a check id, or a part of the contract such as "owner".
	Subject string
	Message string
	// Pos is in the new version, or in the old one if Removed is set. Its Line is 0
	// for a change to the contract as a whole.
	Pos     contracts.Position
	Removed bool

	// Unannounced marks the removal of an element that was not deprecated first.
	Unannounced bool
	// Consumers holds the registered consumers that a breaking change touches.
	Consumers []string
	// Dependents holds the ids of other contracts that refer to what it touches.
	Dependents []string

	needs Bump
	// object and property are what it touches, by their old names. Nil is everything.
	object   *contracts.Object
	property *contracts.Property
}

// Report is the outcome of a comparison.
type Report struct {
	Old, New *contracts.Contract
	// Changes holds the breaking changes, then those to review, then the safe ones.
	Changes []Change
	// Needs is the bump that the changes call for, and Has the one between the versions.
	Needs, Has Bump
}

// Versioned reports whether the new version has the bump that it needs.
func (r *Report) Versioned() bool { return r.Has.rank() >= r.Needs.rank() }

// Blocked reports whether there is a breaking change without a major version bump.
func (r *Report) Blocked() bool { return r.Needs == Major && !r.Versioned() }

// comparison builds a Report.
type comparison struct {
	*Report
	// objects and properties map the old version's elements to the new one's.
	objects    map[*contracts.Object]*contracts.Object
	properties map[*contracts.Property]*contracts.Property
}

// Compare classifies the changes from one version of a contract to the next.
func Compare(before, after *contracts.Contract) *Report {
	c := comparison{
		Report:     &Report{Old: before, New: after, Needs: None, Has: bump(before.Version, after.Version)},
		objects:    map[*contracts.Object]*contracts.Object{},
		properties: map[*contracts.Property]*contracts.Property{},
	}
	c.compareFundamentals()
	c.compareObjects()
	c.compareTerms()
	for i := range c.Changes {
		change := &c.Changes[i]
		if change.Impact == Breaking {
			change.Consumers = c.consumers(change)
		}
		if change.needs.rank() > c.Needs.rank() {
			c.Needs = change.needs
		}
	}
	order := []Impact{Breaking, Review, Safe}
	slices.SortStableFunc(c.Changes, func(a, b Change) int {
		return cmp.Or(slices.Index(order, a.Impact)-slices.Index(order, b.Impact), cmp.Compare(a.Subject, b.Subject))
	})
	return c.Report
}

// add records a change to what about names.
func (c *comparison) add(about Change, impact Impact, format string, args ...any) {
	about.Impact, about.Message = impact, fmt.Sprintf(format, args...)
	about.needs = cmp.Or(about.needs, map[Impact]Bump{Breaking: Major, Safe: Minor, Review: Patch}[impact])
	c.Changes = append(c.Changes, about)
}

func bump(before, after string) Bump {
	from, fromErr := semver.NewVersion(before)
	to, toErr := semver.NewVersion(after)
	switch {
	case fromErr != nil || toErr != nil || !to.GreaterThan(from):
		return None
	case to.Major() > from.Major():
		return Major
	case to.Minor() > from.Minor():
		return Minor
	}
	return Patch
}

// match pairs the items that share a key, trying each key in turn on those that
// are left. An empty key matches nothing. It returns the pairs and the leftovers.
func match[T any](before, after []T, keys ...func(T) string) (pairs [][2]T, removed, added []T) {
	for _, key := range keys {
		waiting := map[string][]int{}
		for i, item := range after {
			waiting[key(item)] = append(waiting[key(item)], i)
		}
		taken := make([]bool, len(after))
		removed, added = nil, nil
		for _, item := range before {
			name := key(item)
			if queue := waiting[name]; name != "" && len(queue) > 0 {
				pairs = append(pairs, [2]T{item, after[queue[0]]})
				taken[queue[0]], waiting[name] = true, queue[1:]
			} else {
				removed = append(removed, item)
			}
		}
		for i, item := range after {
			if !taken[i] {
				added = append(added, item)
			}
		}
		before, after = removed, added
	}
	return pairs, removed, added
}
