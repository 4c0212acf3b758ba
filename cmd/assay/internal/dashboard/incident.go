package dashboard

import (
	"cmp"
	"slices"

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
}

// incidentList is the incidents that a page has room for.
type incidentList struct {
	Listed []incident
	Total  int
}

func (s *site) incident(stored store.Incident) incident {
	i := incident{Incident: stored, Lasted: figure.Elapsed(cmp.Or(stored.ClosedAt, &s.now).Sub(stored.OpenedAt)), Title: "The data could not be read"}
	if i.CheckID != history.OutageCheck {
		i.Title, i.Link = i.CheckID, s.link(address{i.ContractID, i.Server, i.CheckID, i.Window})
	}
	return i
}

// openIncidents are those of a status, which may be nil, worst and oldest first.
func (s *site) openIncidents(status *store.ContractStatus) (open []incident) {
	if status == nil {
		return nil
	}
	for _, stored := range status.Open {
		i := s.incident(stored)
		i.IsOpen, i.IsMuted = true, s.isMuted(i.ContractID, i.CheckID)
		i.IsExcepted = slices.ContainsFunc(status.Checks, func(c store.CheckStatus) bool { return c.CheckID == i.CheckID && c.Exception != "" })
		if i.Cause != "" {
			i.CausedBy = s.referTo(i.Cause, i.Server)
		}
		open = append(open, i)
	}
	slices.SortStableFunc(open, func(a, b incident) int { return history.Compare(a.Status, b.Status) })
	return open
}

// incidents puts the open ones first, and then the others, newest first.
func (s *site) incidents(stored []store.Incident, status *store.ContractStatus) []incident {
	open := s.openIncidents(status)
	all := slices.Clone(open)
	for _, i := range slices.Backward(stored) {
		if i.ClosedAt != nil || !slices.ContainsFunc(open, func(o incident) bool { return o.CheckID == i.CheckID && o.Window == i.Window }) {
			all = append(all, s.incident(i))
		}
	}
	return all
}

// listOf keeps every open incident.
func listOf(all []incident) incidentList {
	end := min(len(all), listedIncidents)
	for end < len(all) && all[end].IsOpen {
		end++
	}
	return incidentList{all[:end], len(all)}
}
