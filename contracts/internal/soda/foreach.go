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
	chosen, unmatched := choose(written, tables)
	if len(chosen)+len(unmatched) == 0 || len(list.Each()) == 0 {
		o.Fail(check.Unmeasurable("%s has no checks, or no tables", entry.Key))
	}
	whole := check.Check{Place: entry.Place, Kind: snake(entry.Key), Wording: entry.Value.Canonical(), Identity: entry.Key, Rule: o.Verify(nil)}
	if whole.Rule != nil {
		return []check.Check{whole}
	}
	var checks []check.Check
	if len(unmatched) > 0 {
		whole.Rule = check.Unmeasurable("under %s, %s matches no object in the contract", entry.Key, strings.Join(unmatched, " or "))
		checks = append(checks, whole)
	}
	for _, name := range chosen {
		alias := doc.Entry{Key: forEach.FindStringSubmatch(entry.Key)[1], Value: doc.Text(entry.Place, name)}
		for _, c := range readSection(section{kind: "checks for", table: name}, doc.Entry{Value: withVariables(list, []doc.Entry{alias})}, sections) {
			// The prefix keeps its id apart from a check of the same kind on the table itself.
			c.ID = "for_each." + cmp.Or(c.ID, strings.TrimPrefix(c.Column+"."+c.Kind, "."))
			checks = append(checks, c)
		}
	}
	return checks
}

func choose(written, tables []string) (chosen, unmatched []string) {
	var excluded []string
	matches := func(pattern, name string) bool {
		return glob.Match(strings.ToLower(strings.ReplaceAll(pattern, "%", "*")), strings.ToLower(name))
	}
	for _, item := range written {
		pattern, excludes := strings.CutPrefix(item, "exclude ")
		pattern = unquote(strings.TrimPrefix(pattern, "include "))
		switch found := slices.DeleteFunc(slices.Clone(tables), func(name string) bool { return !matches(pattern, name) }); {
		case excludes:
			excluded = append(excluded, pattern)
		case len(found) == 0:
			unmatched = append(unmatched, pattern)
		default:
			chosen = append(chosen, found...)
		}
	}
	slices.Sort(chosen)
	return slices.DeleteFunc(slices.Compact(chosen), func(name string) bool {
		return slices.ContainsFunc(excluded, func(pattern string) bool { return matches(pattern, name) })
	}), unmatched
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
