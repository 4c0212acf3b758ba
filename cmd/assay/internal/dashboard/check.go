package dashboard

import (
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/segment"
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
	Segments    segmentList
	Whole       reference // The check, on the page of one of its segments.
	Incidents   incidentList
	Runs        []store.Point // Newest first.
	// SQL and Export each list the offending rows.
	SQL, Export string
}

func (s *site) check(c *contractPage, series checkSeries, shown *store.CheckDetail) checkPage {
	record, r := *shown, shown.Regular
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
	if whole := series.whole.Regular; shown == series.whole {
		p.Segments = s.segmentList(c, series)
	} else {
		p.Whole = reference{whole.CheckID, c.linkTo(seriesOf(whole.CheckID, whole.Window))}
	}
	p.Incidents = listOf(c.incidentsOf(r), c.linkTo)
	p.Runs = points[max(0, len(points)-stripRuns):]
	slices.Reverse(p.Runs)
	p.SQL, p.IsStale = c.pasteableSQL(r), s.now.Sub(record.Newest.AsOf) > 2*day
	// An export has the offending rows of the whole.
	if r.FailingSQL != "" && r.Segment == nil && (r.Status == compiler.Fail || r.Status == compiler.Warn) && (p.Counted || !record.Retired) {
		p.Export = c.exportCommand(r)
	}
	return p
}

// incidentsOf gives those of a result's series and of its segments.
func (p *contractPage) incidentsOf(r store.Point) (own []incident) {
	for n := range p.incidents {
		i := &p.incidents[n]
		if i.Window != r.Window || !strings.HasPrefix(i.CheckID, r.CheckID) {
			continue
		}
		if i.CheckID == r.CheckID {
			own = append(own, *i)
			own[len(own)-1].Title = ""
		} else if whole, _ := segment.Split(i.CheckID); whole == r.CheckID {
			own = append(own, *i)
		}
	}
	return own
}
