package dashboard

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

const day = 24 * time.Hour

// readOverview ends the strips today or, in a store that has had no run for a week, on the day of its last run.
func readOverview(ctx context.Context, results *store.Store, now time.Time) (summaries []store.ContractSummary, lastDay time.Time, err error) {
	if summaries, err = results.Overview(ctx, now); err != nil || len(summaries) == 0 {
		return summaries, now, err
	}
	nearest := slices.MinFunc(summaries, func(a, b store.ContractSummary) int {
		return cmp.Compare(now.Sub(a.LastRun).Abs(), now.Sub(b.LastRun).Abs())
	})
	if now.Sub(nearest.LastRun).Abs() < 7*day {
		return summaries, now, nil
	}
	summaries, err = results.Overview(ctx, nearest.LastRun)
	return summaries, nearest.LastRun, err
}

type overviewPage struct {
	Rows              []overviewRow
	Tally             []count
	NotPassing        int
	FirstDay, LastDay time.Time
	Brief             bool
}

type overviewRow struct {
	store.ContractSummary
	Link, Ago string
	Strip     strip
	Incidents []incident
	More      int // Open incidents that are not listed.
}

func (s site) overview(summaries []store.ContractSummary, lastDay time.Time) overviewPage {
	const listed = 4
	p := overviewPage{FirstDay: lastDay.Add(-time.Duration(len(store.ContractSummary{}.Days)-1) * day), LastDay: lastDay, Brief: s.brief}
	var statuses []compiler.Status
	for _, summary := range summaries {
		row := overviewRow{
			ContractSummary: summary, Link: s.link(address{contract: summary.ContractID, server: summary.Server}),
			Ago: ago(summary.LastRun, s.now), Strip: stripOf(summary.Days[:], "day"), More: max(0, len(summary.Open)-listed),
		}
		row.Incidents = s.incidents(summary.Open)[:len(summary.Open)-row.More]
		if p.Rows, statuses = append(p.Rows, row), append(statuses, summary.Status); summary.Status != compiler.Pass {
			p.NotPassing++
		}
	}
	p.Tally = tally(statuses)
	return p
}

type incident struct {
	store.Incident
	Link, Lasted string
	// Title is empty on the page of its own check.
	Title string
}

// incidents puts the open ones first, worst and oldest first, and then the others, newest first.
func (s site) incidents(stored []store.Incident) []incident {
	all := make([]incident, len(stored))
	for n, i := range stored {
		all[n] = incident{Incident: i, Lasted: span(cmp.Or(i.ClosedAt, &s.now).Sub(i.OpenedAt)), Title: "The data could not be read"}
		if i.CheckID != history.OutageCheck {
			all[n].Title, all[n].Link = i.CheckID, s.link(address{i.ContractID, i.Server, i.CheckID, i.Window})
		}
	}
	slices.SortStableFunc(all, func(a, b incident) int {
		switch {
		case a.IsOpen() && b.IsOpen():
			return cmp.Or(history.Compare(a.Status, b.Status), a.OpenedAt.Compare(b.OpenedAt))
		case a.IsOpen():
			return -1
		case b.IsOpen():
			return 1
		}
		return b.OpenedAt.Compare(a.OpenedAt)
	})
	return all
}

// IsOpen does not hold for what only a backfill saw, which nobody was alerted to.
func (i incident) IsOpen() bool { return i.ClosedAt == nil && !i.Backfilled }
