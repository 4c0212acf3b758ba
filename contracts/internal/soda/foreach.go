package soda

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/glob"
)

// forEach is the key of a section about several tables, and the name that stands for each.
var forEach = regexp.MustCompile(`^for each (?:dataset|table)\s+(\w+)$`)

// readForEach gives its checks to each table that a section lists. A pattern
// matches the contract's tables, since the contract says nothing of others.
func readForEach(entry doc.Entry, tables []string, sections map[section]*doc.Node) []check.Check {
	o := check.NewOptions(entry.Value.Pairs())
	written, list := o.NeedList("datasets", "tables"), o.Get("checks")
	chosen, alias := choose(written, tables), forEach.FindStringSubmatch(entry.Key)[1]
	if len(chosen) == 0 || len(list.Each()) == 0 {
		o.Fail(check.Unmeasurable("%s has no checks, or matches no object in the contract", entry.Key))
	}
	if reason := o.Verify(nil); reason != nil {
		return []check.Check{{Place: entry.Place, Kind: snake(entry.Key), Wording: entry.Value.Canonical(), Identity: entry.Key, Rule: reason}}
	}
	var checks []check.Check
	for _, name := range chosen {
		own := doc.Entry{Value: withVariables(list, []doc.Entry{{Key: alias, Value: doc.Text(entry.Place, name)}})}
		for _, c := range readSection(section{kind: "checks for", table: name}, own, sections) {
			// The prefix keeps it apart from a like check that the table has of its own.
			c.ID = cmp.Or(c.ID, "for_each."+strings.TrimPrefix(c.Column+"."+c.Kind, "."))
			checks = append(checks, c)
		}
	}
	return checks
}

func choose(written, tables []string) (chosen []string) {
	var excluded []string
	matches := func(pattern, name string) bool {
		return glob.Match(strings.ToLower(strings.ReplaceAll(pattern, "%", "*")), strings.ToLower(name))
	}
	for _, item := range written {
		pattern, excludes := strings.CutPrefix(item, "exclude ")
		switch pattern = unquote(strings.TrimPrefix(pattern, "include ")); {
		case excludes:
			excluded = append(excluded, pattern)
		case strings.ContainsAny(pattern, "%*") || slices.ContainsFunc(tables, func(name string) bool { return matches(pattern, name) }):
			chosen = append(chosen, slices.DeleteFunc(slices.Clone(tables), func(name string) bool { return !matches(pattern, name) })...)
		default:
			chosen = append(chosen, pattern)
		}
	}
	slices.Sort(chosen)
	return slices.DeleteFunc(slices.Compact(chosen), func(name string) bool {
		return slices.ContainsFunc(excluded, func(pattern string) bool { return matches(pattern, name) })
	})
}

var variable = regexp.MustCompile(`\$\{\s*(\w+)\s*\}`)

// withVariables is a copy of a tree with the values of SodaCL's own variables
// written in. Any other ${NAME} is left for the environment.
func withVariables(n *doc.Node, variables []doc.Entry) *doc.Node {
	values := &doc.Node{Kind: doc.Mapping, Entries: variables}
	fill := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(reference string) string {
			if value := values.Get(variable.FindStringSubmatch(reference)[1]); value.Is(doc.Scalar) && len(value.Text) <= longestVariable {
				return value.Text
			}
			return reference
		})
	}
	filled := *n
	filled.Text, filled.Items, filled.Entries = fill(n.Text), nil, nil
	for _, item := range n.Items {
		filled.Items = append(filled.Items, withVariables(item, variables))
	}
	for _, entry := range n.Entries {
		filled.Entries = append(filled.Entries, doc.Entry{Place: entry.Place, Key: fill(entry.Key), Value: withVariables(entry.Value, variables)})
	}
	return &filled
}

// longestVariable keeps references from multiplying a text without limit.
const longestVariable = 1000
