package history

import (
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

// Groups gives the groups of segments that a contract declares for each of its terms that has any.
func Groups(contract *contracts.Contract) map[*contracts.Term][]string {
	splits := map[*contracts.Object][]rule.Split{}
	for _, term := range contract.Terms {
		if segments, is := term.Rule.(rule.Segments); is {
			splits[term.Object] = segments.Splits
		}
	}
	groups := map[*contracts.Term][]string{}
	for _, term := range contract.Terms {
		for _, split := range splits[term.Object] {
			if split.Covers(term.Object.Name, term.CheckID) {
				groups[term] = append(groups[term], split.Group(term.CheckID))
			}
		}
	}
	return groups
}
