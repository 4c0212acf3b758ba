package dashboard

import (
	"cmp"
	"slices"
	"time"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

// listedIncidents bounds a page's list of incidents that are not open.
const listedIncidents = 20

type incident struct {
	store.Incident
	Link, Lasted string
	// Title is empty on the page of its own check.
	Title    string
	CausedBy reference
	// IsOpen does not hold for what only a backfill or a one-off run saw, or for a series that has ended.
	IsOpen, IsMuted, IsExcepted bool
	// More counts the incidents of other segments that this one stands for, and Whole is their check.
	More  int
	Whole reference
}

func (i incident) series() history.Series { return seriesOf(i.CheckID, i.Window) }

// incidentList is the incidents that a page has room for. Shown includes those that they stand for.
type incidentList struct {
	Listed       []incident
	Shown, Total int
}

func (s *site) incident(stored store.Incident) incident {
	i := incident{Incident: stored, Lasted: figure.Elapsed(cmp.Or(stored.ClosedAt, &s.now).Sub(stored.OpenedAt)), Title: "The data could not be read"}
	if i.CheckID != history.OutageCheck {
		i.Title = i.CheckID
	}
	return i
}

// openIncidents are those of a status, which may be nil, worst and oldest first.
func (s *site) openIncidents(status *store.ContractStatus) (open []incident) {
	if status == nil {
		return nil
	}
	excepted := map[string]bool{}
	for _, c := range status.Checks {
		excepted[c.CheckID] = excepted[c.CheckID] || c.Exception != ""
	}
	for _, stored := range status.Open {
		i := s.incident(stored)
		i.IsOpen, i.IsMuted, i.IsExcepted = true, s.isMuted(i.ContractID, i.CheckID), excepted[i.CheckID]
		if i.Cause != "" {
			i.CausedBy = s.referTo(i.Cause, i.Server)
		}
		open = append(open, i)
	}
	slices.SortStableFunc(open, func(a, b incident) int { return history.Compare(a.Status, b.Status) })
	return open
}

// incidents puts the open ones first, and then the others, newest first.
func (s *site) incidents(stored []store.Incident, p *contractPage) []incident {
	all := s.openIncidents(p.Current)
	for _, i := range slices.Backward(stored) {
		if _, isOpen := p.open[seriesOf(i.CheckID, i.Window)]; i.ClosedAt != nil || !isOpen {
			all = append(all, s.incident(i))
		}
	}
	return all
}

// foldSegments names a few segments of each check, and lets the last of them stand for the rest.
func foldSegments(incidents []incident, linkTo func(history.Series) string) (folded []incident) {
	for _, check := range history.ByCheck(incidents, incident.series) {
		few, rest := history.Few(check.Segments)
		for _, i := range slices.Concat(check.Whole, few) {
			if i.Title != "" && i.CheckID != history.OutageCheck {
				i.Link = linkTo(i.series())
			}
			folded = append(folded, i)
		}
		last := &folded[len(folded)-1]
		last.More, last.Whole = len(rest), reference{check.CheckID, linkTo(check.Series)}
	}
	return folded
}

// listOf keeps every open incident. Those that are not open are folded with the others that began in their run.
func listOf(all []incident, linkTo func(history.Series) string) incidentList {
	began := func(i incident) time.Time {
		if i.IsOpen {
			return time.Time{}
		}
		return i.OpenedAt
	}
	list := incidentList{Total: len(all)}
	for len(all) > 0 && len(list.Listed) < listedIncidents {
		end := slices.IndexFunc(all, func(i incident) bool { return !began(i).Equal(began(all[0])) })
		if end < 0 {
			end = len(all)
		}
		together := slices.SortedStableFunc(slices.Values(all[:end]), func(a, b incident) int { return history.Compare(a.Status, b.Status) })
		for _, i := range foldSegments(together, linkTo) {
			if i.IsOpen || len(list.Listed) < listedIncidents {
				list.Listed, list.Shown = append(list.Listed, i), list.Shown+1+i.More
			}
		}
		all = all[end:]
	}
	return list
}
