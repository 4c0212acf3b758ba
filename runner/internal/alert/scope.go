package alert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
)

// scope is what routes select by, and who is affected. An outage has that of all its checks.
type scope struct {
	Tiers      []string `json:"tiers,omitempty"`
	Tags       []string `json:"tags,omitempty"`
	Severities []string `json:"severities,omitempty"`
	Consumers  []string `json:"consumers,omitempty"`
}

func scopeOf(contract *contracts.Contract, results []compiler.Result) *scope {
	r := &scope{Tags: slices.Clone(contract.Tags)}
	for _, result := range results {
		settings := contract.Settings
		if at := slices.IndexFunc(contract.Objects, func(o *contracts.Object) bool { return o.Name == result.Object }); at >= 0 {
			settings, r.Tags = contract.Objects[at].Settings, append(r.Tags, contract.Objects[at].Tags...)
		}
		r.Tiers = append(r.Tiers, cmp.Or(settings.Tier, contract.Settings.Tier, "standard"))
		r.Tags, r.Severities = append(r.Tags, result.Tags...), append(r.Severities, cmp.Or(result.Severity, "error"))
		for _, consumer := range slices.Concat(contract.Settings.Consumers, settings.Consumers) {
			if len(consumer.Uses) == 0 || slices.ContainsFunc(consumer.Uses, func(use string) bool { return touches(use, result) }) {
				r.Consumers = append(r.Consumers, consumer.Name)
			}
		}
	}
	return &scope{distinct(r.Tiers), distinct(r.Tags), distinct(r.Severities), distinct(r.Consumers)}
}

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

// touches reports whether a result is about what is used, a part of it, or something that holds it.
func touches(use string, result compiler.Result) bool {
	steps := strings.NewReplacer("[]", "", "{", ".{")
	path := func(text string) string { return strings.TrimSuffix(strings.ToLower(steps.Replace(text)), ".") + "." }
	used, checked := path(use), path(result.Object+"."+result.Property)
	// A service level on a timestamp speaks for the whole object.
	if result.Unit == "seconds" {
		checked = path(result.Object)
	}
	return result.Object == "" || strings.HasPrefix(used, checked) || strings.HasPrefix(checked, used) ||
		result.Property != "" && used == path(result.Property)
}
