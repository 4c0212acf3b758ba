package main

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/lineage"
)

// knownLineage is that of the linted contracts. If their dependsOn settings lead beyond them, it
// adds the contracts of assay.yaml and of the linted files' folders, so that one file can be linted alone.
func (a *app) knownLineage(linted []*contracts.Contract) lineage.Graph {
	graph := lineage.Graph{}
	for _, contract := range linted {
		graph[contract.ID] = append(graph[contract.ID], contract.Upstream()...)
	}
	isUnknown := func(id string) bool { _, known := graph[id]; return !known }
	var folders []string
	for _, contract := range linted {
		if len(contract.Dependencies) > 0 && slices.ContainsFunc(graph.Ancestors(contract.ID), isUnknown) {
			folders = append(folders, filepath.Dir(contract.Path))
		}
	}
	if len(folders) == 0 {
		return graph
	}
	// What cannot be found or read here was not asked for, and so is not reported.
	configured, _ := a.contractPaths(nil)
	nearby, _ := contracts.Find(slices.Compact(folders)...)
	for _, path := range slices.Concat(configured, nearby) {
		others, _ := contracts.LoadAll(path)
		for _, contract := range others {
			if isUnknown(contract.ID) {
				graph[contract.ID] = contract.Upstream()
			}
		}
	}
	return graph
}

// lineageProblems lists the ids in dependsOn that are unknown or lead back to the contract.
func lineageProblems(contract *contracts.Contract, graph lineage.Graph) (problems []contracts.Problem) {
	for _, upstream := range contract.Dependencies {
		var message string
		if _, known := graph[upstream.ID]; !known {
			others := slices.DeleteFunc(slices.Sorted(maps.Keys(graph)), func(id string) bool { return id == contract.ID })
			message = fmt.Sprintf("dependsOn names %q, and no known contract has that id%s", upstream.ID,
				cmp.Or(doc.Hint(upstream.ID, others), "; lint the two together, or list both under contracts in assay.yaml"))
		} else if back := graph.Path(upstream.ID, contract.ID); back != nil {
			message = "dependsOn makes a cycle: " + contract.ID + " → " + strings.Join(back, " → ")
		} else {
			continue
		}
		problems = append(problems, contracts.Problem{Pos: upstream.Pos, Message: message})
	}
	return problems
}
