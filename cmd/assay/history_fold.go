package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/store"
)

// foldHistory puts what matters first in each contract, and lets checks that have
// nothing to show but the same statuses share one entry.
func foldHistory(all []historyEntry) (folded []historyEntry) {
	for _, contract := range byContract(all, func(e historyEntry) store.Series { return e.Series }) {
		var entries []historyEntry
		var quiet []store.Series
		for _, entry := range contract {
			if interestOf(entry.Series) > uneventful || entry.command != "" {
				entries = append(entries, entry)
			} else {
				quiet = append(quiet, entry.Series)
			}
		}
		for _, series := range shareEntries(quiet) {
			entries = append(entries, historyEntry{Series: series})
		}
		slices.SortStableFunc(entries, func(a, b historyEntry) int { return int(b.urgency() - a.urgency()) })
		folded = append(folded, entries...)
	}
	return folded
}

func (e historyEntry) urgency() interest {
	if e.segments != nil {
		return max(urgencyOf(e.Series), urgencyOf(e.segments[0]))
	}
	return urgencyOf(e.Series)
}

type interest int

const (
	uneventful interest = iota // Never broken, and with no value but 0.
	hasValues
	wasBroken
	isError
	isBroken
)

func interestOf(series store.Series) (level interest) {
	for _, point := range series.Points {
		switch {
		case point.Status == compiler.Skipped, point.Status == compiler.Error: // An outage befalls all checks alike.
		case point.Status != compiler.Pass:
			level = isBroken
		case level == isBroken:
			level = wasBroken
		case point.Value != nil && *point.Value != 0:
			level = max(level, hasValues)
		}
	}
	return level
}

func urgencyOf(series store.Series) interest {
	if newestOf(series).Status == compiler.Error {
		return max(interestOf(series), isError)
	}
	return interestOf(series)
}

func shareEntries(checks []store.Series) (entries []store.Series) {
	const mostNamed = 20
	var names [][]string
	alike := func(a, b store.Point) bool { return a.RunID == b.RunID && a.Status == b.Status }
	for _, check := range checks {
		at := slices.IndexFunc(entries, func(e store.Series) bool {
			return e.Window == check.Window && slices.EqualFunc(e.Points, check.Points, alike)
		})
		if at < 0 {
			check.Points = slices.Clone(check.Points)
			for i := range check.Points {
				check.Points[i].Value = nil
			}
			at, entries, names = len(entries), append(entries, check), append(names, nil)
		}
		names[at] = append(names[at], check.CheckID)
	}
	for i, ids := range names {
		if entries[i].CheckID = strings.Join(ids[:min(len(ids), mostNamed)], ", "); len(ids) > mostNamed {
			entries[i].CheckID += fmt.Sprintf(" and %d more", len(ids)-mostNamed)
		}
	}
	return entries
}
