package runner

import (
	"slices"

	"github.com/assay/assay/internal/lineage"
)

// group is the requests that are recorded as one run.
type group struct {
	contractID string
	requests   []int
	// upstream holds the groups that are checked, and reach the sinks, before this one.
	upstream           []*group
	checked, published chan struct{}
}

// sortUpstreamFirst also links each group to those upstream of it. It returns the ids of all that
// the requests depend on directly, whether or not they are among them.
func sortUpstreamFirst(groups []*group, requests []Request) (upstreamIDs []string) {
	graph, byID := lineage.Graph{}, map[string][]*group{}
	for _, g := range groups {
		byID[g.contractID] = append(byID[g.contractID], g)
	}
	for _, request := range requests {
		upstream := request.Contract.Upstream()
		graph[request.Contract.ID], upstreamIDs = append(graph[request.Contract.ID], upstream...), append(upstreamIDs, upstream...)
	}
	graph = graph.Acyclic()
	for _, g := range groups {
		for _, id := range graph.Ancestors(g.contractID) {
			g.upstream = append(g.upstream, byID[id]...)
		}
	}
	// A group has more groups upstream than any of those has.
	slices.SortStableFunc(groups, func(a, b *group) int { return len(a.upstream) - len(b.upstream) })
	return upstreamIDs
}

func (g *group) upstreamIDs() (ids []string) {
	for _, upstream := range g.upstream {
		ids = append(ids, upstream.contractID)
	}
	return ids
}
