package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/assay/assay/internal/lineage"
	"github.com/assay/assay/internal/segment"
)

// Onset is when an open incident began.
type Onset struct {
	Contract Contract
	Series   Series
	Status   string
	// At is the run that found it, and RunBefore the contract's regular run before that, if it had one.
	At, RunBefore time.Time
}

// CanCause holds for a fail and an error.
func (o Onset) CanCause() bool { return Worse(o.Status, Warn) }

// beganWith reports whether this incident was found by its contract's first run since the other's
// was. So a long failure upstream explains no new one. A contract's first run looks back a day.
func (o Onset) beganWith(upstream Onset) bool {
	return upstream.At.After(cmp.Or(o.RunBefore, o.At.Add(-24*time.Hour))) && !upstream.At.After(o.At)
}

// Lineage holds what causes are worked out from, for each contract and server that is checked.
type Lineage map[Contract]Dependent

// Dependent is a contract's direct upstream ids, and its open incidents.
type Dependent struct {
	Upstream []string
	Open     []Onset
}

// Upstream lists all that a contract depends on, farthest first.
func (l Lineage) Upstream(of Contract) (upstream []Contract) {
	if len(l[of].Upstream) == 0 {
		return nil
	}
	graph, servers := lineage.Graph{}, map[string][]string{}
	for contract, dependent := range l {
		graph[contract.ID] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(graph[contract.ID], dependent.Upstream))))
		servers[contract.ID] = append(servers[contract.ID], contract.Server)
	}
	for _, id := range graph.Ancestors(of.ID) {
		// Contracts may name one place differently, but staging must not explain production.
		switch theirs := servers[id]; {
		case slices.Contains(theirs, of.Server):
			upstream = append(upstream, Contract{id, of.Server})
		case len(theirs) == 1 && !slices.Contains(servers[of.ID], theirs[0]):
			upstream = append(upstream, Contract{id, theirs[0]})
		}
	}
	return upstream
}

// CausesAmong gives the rule for likely causes: the fails and errors upstream that an incident began with,
// farthest first. A few segments stand for all those of a check, since thousands may break on both sides.
func (l Lineage) CausesAmong(upstream []Contract) func(effect Onset) []Onset {
	known := map[[2]time.Time][]Onset{}
	return func(effect Onset) []Onset {
		times := [2]time.Time{effect.At, effect.RunBefore}
		if _, found := known[times]; !found {
			known[times] = l.causes(upstream, effect)
		}
		return known[times]
	}
}

func (l Lineage) causes(upstream []Contract, effect Onset) (causes []Onset) {
	for _, contract := range upstream {
		taken := map[string]int{}
		for _, onset := range l[contract].Open {
			if !onset.CanCause() || !effect.beganWith(onset) {
				continue
			}
			group := segment.GroupOf(onset.Series.CheckID)
			if taken[group]++; group == "" || taken[group] <= FewSegments {
				causes = append(causes, onset)
			}
		}
	}
	return causes
}
