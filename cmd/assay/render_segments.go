package main

import (
	"slices"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
)

// checkResults is one check's results in a run.
type checkResults struct {
	id string
	// named is the whole and the segments to list, and counted the other segments. Segments are worst first.
	named, counted []compiler.Result
	segments       int
}

// byCheck names the few worst of each check's broken segments, or else all of its segments.
func byCheck(results []compiler.Result, all bool) (checks []checkResults) {
	for _, check := range history.Ranked(results, figure.Standing) {
		n := len(check.Segments)
		if !all {
			few, _ := history.Few(check.Segments)
			n = len(brokenOf(few))
		}
		c := checkResults{id: check.CheckID, named: slices.Concat(check.Whole, check.Segments[:n]), counted: check.Segments[n:]}
		for _, r := range check.Segments {
			if !r.Ended {
				c.segments++
			}
		}
		checks = append(checks, c)
	}
	return checks
}

func brokenOf(results []compiler.Result) []compiler.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r compiler.Result) bool { return !history.IsBroken(r.Status) })
}

// foldSegments gives the results to list and, by the id of the last segment that each check
// names, the count of its other broken ones.
func foldSegments(results []compiler.Result, all bool) (named []compiler.Result, rest map[string]string) {
	rest = map[string]string{}
	for _, check := range byCheck(results, all) {
		named = append(named, check.named...)
		if broken := brokenOf(check.counted); len(broken) > 0 {
			rest[named[len(named)-1].CheckID] = figure.Segments(countStatuses(broken), check.segments, true)
		}
	}
	return named, rest
}

// segmentTally says how much of a run's tally is that of segments. It is empty if none is.
func segmentTally(results []compiler.Result) string {
	counts := map[compiler.Status]int{}
	for i := range results {
		if results[i].Segment != nil {
			counts[results[i].Status]++
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return "Of these, for segments: " + tally(counts, false)
}
