package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/diff"
	"github.com/assay/assay/internal/rule"
)

// compareManifests pairs contracts by their ids, and keeps the pairs that differ. If one
// side is a single contract, the manifest's others are left out.
func (a *app) compareManifests(before, after []*contracts.Contract, sides [2]diffSide) (diffReports, error) {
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
	reports, uncompared := diffReports{ofManifests: true}, 0
	for _, id := range ids {
		was, is := pairs[id][0], pairs[id][1]
		if was == nil {
			was = emptied(is)
		} else if is == nil {
			is = removed(was)
		}
		uncompared += dropHalfCompiled(was, is)
		if report := diff.Compare(was, is); len(report.Changes) > 0 {
			reports.each = append(reports.each, &diffReport{Report: report, sides: sides, ofModel: true})
		}
	}
	if uncompared > 0 {
		a.warnf("%s had compiled SQL on only one side, and could not be compared; run 'dbt compile' for both", quantity(uncompared, "test"))
	}
	return reports, nil
}

func emptied(contract *contracts.Contract) *contracts.Contract {
	empty := *contract
	empty.Objects, empty.Terms = nil, nil
	return &empty
}

// removed is what follows a model that is gone. One that had a deprecation_date may go, as with a major version.
func removed(was *contracts.Contract) *contracts.Contract {
	gone := emptied(was)
	version, err := semver.NewVersion(was.Version)
	if err == nil && slices.ContainsFunc(was.Terms, func(term *contracts.Term) bool { return term.Kind == "endOfSupport" }) {
		gone.Version = version.IncMajor().String()
		for _, object := range was.Objects {
			object.Deprecated = true
		}
	}
	return gone
}

// dropHalfCompiled leaves out, and counts, the tests that one version has as SQL and the other cannot measure.
func dropHalfCompiled(before, after *contracts.Contract) (dropped int) {
	queries, unmeasured := map[string]bool{}, map[string]bool{}
	for _, term := range slices.Concat(before.Terms, after.Terms) {
		switch term.Rule.(type) {
		case rule.Query:
			queries[term.CheckID] = true
		case rule.Unmeasurable:
			unmeasured[term.CheckID] = true
		}
	}
	isHalf := func(term *contracts.Term) bool { return queries[term.CheckID] && unmeasured[term.CheckID] }
	dropped = len(before.Terms)
	before.Terms, after.Terms = slices.DeleteFunc(before.Terms, isHalf), slices.DeleteFunc(after.Terms, isHalf)
	return dropped - len(before.Terms)
}
