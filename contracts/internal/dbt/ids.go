package dbt

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/doc"
)

var notInID = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// asID keeps apart the names that lose letters, since an id in ODCS has only ASCII.
func asID(name string) string {
	id := notInID.ReplaceAllString(name, "_")
	if len(name) == utf8.RuneCountInString(name) {
		return id
	}
	hash := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x", cmp.Or(strings.Trim(id, "_"), "test"), hash[:3])
}

func (q quality) key() string { return strings.ToLower(q.column) + "." + q.name }

// portable is the implementation without what changes with dbt's target or command.
func (q quality) portable() *doc.Node {
	arguments := &doc.Node{Kind: doc.Mapping, Entries: q.implementation.Get("arguments").Without(tableArguments...)}
	n := &doc.Node{Kind: doc.Mapping, Entries: q.implementation.Without("sql", "fail_calc", "skipped")}
	return n.Set("arguments", arguments.Set("other", text(q.otherID)))
}

// nameRules gives a suffix to the rules that would share a check id, and sorts them. The suffix
// covers a rule's limits only if nothing else tells it from another. What goes into it must never change.
func nameRules(rules []quality) {
	plain := make([]string, len(rules))
	for i := range rules {
		rules[i].name = asID(rules[i].name)
		plain[i] = rules[i].name
	}
	for _, distinguish := range []func(q quality, repeat int) string{
		func(q quality, _ int) string { return identity(q.portable()) },
		func(q quality, _ int) string { return q.portable().Canonical() + q.severity },
		func(_ quality, repeat int) string { return fmt.Sprint(repeat) },
	} {
		uses, repeats := map[string]int{}, map[string]int{}
		for _, q := range rules {
			uses[q.key()]++
		}
		for i, q := range rules {
			if repeats[q.key()]++; uses[q.key()] > 1 || q.name == "exists" || q.name == "type" {
				hash := sha256.Sum256([]byte(q.name + distinguish(q, repeats[q.key()])))
				rules[i].name = fmt.Sprintf("%s-%x", plain[i], hash[:3])
			}
		}
	}
	slices.SortFunc(rules, func(a, b quality) int { return strings.Compare(a.key(), b.key()) })
}
