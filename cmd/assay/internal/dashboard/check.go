package dashboard

import (
	"math"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

type checkPage struct {
	store.CheckDetail
	Contract    *contractPage
	Anchor      string
	Judged      checkRow
	Counted     bool
	IsStale     bool // Its 30 days ended some time ago.
	Attainment  string
	Failed      int
	BudgetShare float64 // The percentage that is left.
	Mutes       []mute
	Charts      []chart
	Incidents   incidentList
	Runs        []store.Point // Newest first.
	// SQL and Export each list the offending rows.
	SQL, Export string
}

func (s *site) check(c *contractPage, record store.CheckDetail) checkPage {
	r := record.Regular
	points := slices.Clone(record.Recent)
	for i := range points {
		points[i].Kind = r.Kind
	}
	p := checkPage{
		CheckDetail: record, Contract: c, Anchor: address{c.ID, c.Server, r.CheckID, r.Window}.id(),
		Judged: c.judged(record), Counted: c.counts(record), Charts: chartsOf(points),
		Mutes: s.mutesWhere(func(m history.Mute) bool { return m.Covers(c.ID, r.CheckID) }),
	}
	if record.Measured > 0 {
		attained := compiler.Result{Value: new(100 * float64(record.Passed) / float64(record.Measured)), Unit: "percent"}
		p.Attainment, p.Failed = figure.Of(attained), int(record.Measured-record.Passed)
	}
	if p.BudgetShare = 100; record.Budget > 0 {
		p.BudgetShare = math.Floor(100 * (record.BudgetLeft / record.Budget))
	}
	var own []incident
	for _, i := range c.incidents {
		if i.CheckID == r.CheckID && i.Window == r.Window {
			i.Title, i.Link = "", ""
			own = append(own, i)
		}
	}
	p.Incidents = listOf(own)
	p.Runs = points[max(0, len(points)-stripRuns):]
	slices.Reverse(p.Runs)
	p.SQL, p.IsStale = c.pasteableSQL(r), s.now.Sub(record.Newest.AsOf) > 2*day
	if r.FailingSQL != "" && (r.Status == compiler.Fail || r.Status == compiler.Warn) && (p.Counted || !record.Retired) {
		p.Export = c.exportCommand(r)
	}
	return p
}
