package dashboard

import (
	"cmp"
	"slices"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

const day = 24 * time.Hour

type overviewPage struct {
	// Live contracts have a state and are counted. The others are listed apart.
	Live, Stateless, Retired listing
	Tally                    []stateCount
	NotPassing, Waiting      int
	Owners                   []string
	Brief                    bool
	// InDoubt is set if runs that do not count may have found something.
	InDoubt bool
}

type stateCount struct {
	State store.State
	N     int
}

type listing struct {
	Title, About      string
	FirstDay, LastDay time.Time
	Rows              []overviewRow
}

type overviewRow struct {
	store.ContractSummary
	Name, Link, Ago string
	Strip           strip
	Incidents       []incident
	More            int // Open incidents that are not listed.
	Mutes           []mute
}

func (s *site) overview(summaries []store.ContractSummary) overviewPage {
	p := overviewPage{Brief: s.brief, Waiting: s.waiting}
	p.Live = listing{FirstDay: s.now.Add(-time.Duration(len(store.ContractSummary{}.Days)-1) * day), LastDay: s.now}
	p.Stateless, p.Retired = p.Live, p.Live
	p.Stateless.Title, p.Stateless.About = "One-off runs and backfills", "These have a last result, and no state."
	p.Retired.Title, p.Retired.About = "Retired", "These are no longer checked."
	for _, summary := range summaries {
		row := s.overviewRow(summary)
		p.Owners = append(p.Owners, row.Owner)
		switch {
		case summary.Current == nil:
			p.Stateless.Rows = append(p.Stateless.Rows, row)
			p.InDoubt = p.InDoubt || history.IsBroken(summary.Status)
		case summary.Current.State == store.StateRetired:
			p.Retired.Rows = append(p.Retired.Rows, row)
		default:
			p.Live.Rows = append(p.Live.Rows, row)
			p.count(summary.Current.State)
			p.InDoubt = p.InDoubt || summary.Current.OneOffRuns+summary.Current.OpenIncidents > 0
		}
	}
	slices.Sort(p.Owners)
	p.Owners = slices.Compact(p.Owners)
	return p
}

// count relies on the contracts coming in the order of their states.
func (p *overviewPage) count(state store.State) {
	if len(p.Tally) == 0 || p.Tally[len(p.Tally)-1].State != state {
		p.Tally = append(p.Tally, stateCount{State: state})
	}
	if p.Tally[len(p.Tally)-1].N++; state != store.StatePassing {
		p.NotPassing++
	}
}

func (s *site) overviewRow(summary store.ContractSummary) overviewRow {
	const listed = 4
	for i, status := range summary.Days {
		summary.Days[i] = cmp.Or(status, noRun)
	}
	summary.Owner = cmp.Or(summary.Owner, "No owner")
	all := s.openIncidents(summary.Current)
	open := foldSegments(all, func(series history.Series) string {
		return s.link(address{summary.ContractID, summary.Server, series.CheckID, series.Window})
	})
	if at := slices.IndexFunc(open, func(i incident) bool { return i.Status == compiler.Error }); at >= listed {
		open[listed-1] = open[at] // It is what makes the state an error.
	}
	return overviewRow{
		ContractSummary: summary, Name: s.names.of(summary.ContractID, summary.ContractPath, summary.ContractText),
		Link: s.link(address{contract: summary.ContractID, server: summary.Server}),
		Ago:  ago(summary.LastRun, s.now), Strip: stripOf(summary.Days[:], "day"),
		Incidents: open[:min(len(open), listed)], More: len(all) - min(len(open), listed), Mutes: s.mutesOf(summary.ContractID),
	}
}
