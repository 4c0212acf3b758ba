package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/diff"
)

// compareManifests pairs contracts by their ids, and keeps the pairs that differ. If one
// side is a single contract, the manifest's others are left out.
func compareManifests(before, after []*contracts.Contract, sides [2]diffSide) (diffReports, error) {
	pairs := map[string][2]*contracts.Contract{}
	for side, loaded := range [][]*contracts.Contract{before, after} {
		for _, contract := range loaded {
			pair := pairs[contract.ID]
			pair[side] = contract
			pairs[contract.ID] = pair
		}
	}
	ids := slices.Sorted(maps.Keys(pairs))
	for _, loaded := range [][]*contracts.Contract{before, after} {
		if isManifest(loaded) {
			continue
		}
		if ids = []string{loaded[0].ID}; pairs[ids[0]][0] == nil || pairs[ids[0]][1] == nil {
			return diffReports{}, fmt.Errorf("the manifest has no contract %s to compare with %s", ids[0], loaded[0].Path)
		}
	}
	reports := diffReports{ofManifests: true}
	for _, id := range ids {
		pair := pairs[id]
		empty := *cmp.Or(pair[0], pair[1])
		empty.Objects, empty.Terms = nil, nil
		if report := diff.Compare(cmp.Or(pair[0], &empty), cmp.Or(pair[1], &empty)); len(report.Changes) > 0 {
			reports.each = append(reports.each, &diffReport{Report: report, sides: sides, ofModel: true})
		}
	}
	return reports, nil
}
