// Package lineage answers which contracts are upstream of which.
package lineage

import (
	"maps"
	"slices"
)

// Graph maps a contract's id to the ids directly upstream of it. It may have
// cycles, and upstream ids that are not among its keys.
type Graph map[string][]string

// Ancestors lists all that is upstream of id, and never id itself. Each comes
// after its own upstream, except where a cycle makes that impossible.
func (g Graph) Ancestors(id string) []string {
	var ancestors []string
	seen := map[string]bool{id: true}
	var visit func(string)
	visit = func(from string) {
		for _, upstream := range g.sorted(from) {
			if !seen[upstream] {
				seen[upstream] = true
				visit(upstream)
				ancestors = append(ancestors, upstream)
			}
		}
	}
	visit(id)
	return ancestors
}

// Acyclic is a copy without the edges that close cycles. The same edges are
// dropped whatever order they were listed in.
func (g Graph) Acyclic() Graph {
	kept, onPath := make(Graph, len(g)), map[string]bool{}
	var visit func(string)
	visit = func(id string) {
		_, known := g[id]
		if _, visited := kept[id]; visited || !known {
			return
		}
		kept[id], onPath[id] = nil, true
		for _, upstream := range g.sorted(id) {
			if !onPath[upstream] {
				kept[id] = append(kept[id], upstream)
				visit(upstream)
			}
		}
		onPath[id] = false
	}
	for _, id := range slices.Sorted(maps.Keys(g)) {
		visit(id)
	}
	return kept
}

// Path is a shortest way upstream from one id to another, with both ends, or nil if there is none.
func (g Graph) Path(from, to string) []string {
	paths := map[string][]string{from: {from}}
	for queue := []string{from}; len(queue) > 0 && paths[to] == nil; queue = queue[1:] {
		for _, upstream := range g.sorted(queue[0]) {
			if paths[upstream] == nil {
				paths[upstream] = append(slices.Clip(paths[queue[0]]), upstream)
				queue = append(queue, upstream)
			}
		}
	}
	return paths[to]
}

func (g Graph) sorted(id string) []string { return slices.Compact(slices.Sorted(slices.Values(g[id]))) }
