// Package vars resolves ${VAR} and ${VAR:-default} references.
package vars

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var reference = regexp.MustCompile(`\$\{([A-Za-z_][A-Za-z0-9_]*)(:-[^}]*)?\}`)

// Has reports whether text refers to a variable.
func Has(text string) bool { return reference.MatchString(text) }

// First is the first reference in text, or empty.
func First(text string) string { return reference.FindString(text) }

// UnsetError names a variable that has no value and no default.
type UnsetError string

func (name UnsetError) Error() string { return "the variable " + string(name) + " is not set" }

// Resolver expands references, and remembers their values so that they can be removed from
// messages. It is safe for concurrent use. A nil Resolver knows no variables.
type Resolver struct {
	lookup  func(name string) (string, bool)
	allowed []string
	// KeepUnset leaves a reference to an unset variable as it is, for SQL that is only shown.
	KeepUnset bool

	mu   sync.Mutex
	used []variable
}

// New makes a Resolver over lookup. If allowed is not nil, only names that
// match one of its globs may be used.
func New(lookup func(name string) (string, bool), allowed []string) *Resolver {
	return &Resolver{lookup: lookup, allowed: allowed}
}

// Expand replaces each reference in text. As in a shell, a default also stands
// in for an empty value.
func (r *Resolver) Expand(text string) (string, error) {
	var expanded strings.Builder
	var failure error
	done := 0
	for _, at := range reference.FindAllStringSubmatchIndex(text, -1) {
		name, fallback := text[at[2]:at[3]], text[at[3]:at[1]-1]
		value, isOwn, err := r.value(name, fallback)
		if failure = cmp.Or(failure, err); isOwn {
			r.remember(name, value, text[:at[0]], text[at[1]:])
		}
		expanded.WriteString(text[done:at[0]] + value)
		done = at[1]
	}
	return expanded.String() + text[done:], failure
}

// value also reports whether it is the variable's own, and not text from the reference.
func (r *Resolver) value(name, fallback string) (value string, isOwn bool, err error) {
	if r != nil {
		if !r.allows(name) {
			return "", false, fmt.Errorf("the variable %s is not among those that assay.yaml lets contracts use", name)
		}
		value, isOwn = r.lookup(name)
	}
	switch {
	case value == "" && fallback != "":
		return strings.TrimPrefix(fallback, ":-"), false, nil
	case !isOwn && r != nil && r.KeepUnset:
		return "${" + name + "}", false, nil
	case !isOwn:
		return "", false, UnsetError(name)
	}
	return value, true, nil
}

func (r *Resolver) allows(name string) bool {
	return r.allowed == nil || slices.ContainsFunc(r.allowed, func(glob string) bool {
		matched, _ := path.Match(glob, name)
		return matched
	})
}
