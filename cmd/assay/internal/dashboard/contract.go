package dashboard

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

// listedIncidents bounds a page's list of incidents.
const listedIncidents = 20

type contractPage struct {
	*contracts.Contract
	Anchor, Link, Home, Server string
	Status                     compiler.Status
	LastRun                    time.Time
	Ago                        string
	Tally                      []count
	Groups                     []*group
	Incidents                  []incident
	Earlier                    int // Incidents that are not listed.

	all []incident
}

// group is the checks of one object, or the service levels.
type group struct {
	Title, Description string
	Rows               []checkRow
	Routine            []checkRow // Checks of structure that always passed, which are folded away.
	Omitted            int        // Checks that always passed, which a brief report only counts.
	Retired            bool
}

type checkRow struct {
	store.Point
	Name, Link string
	// Note tells a series from another of its check, or says that the last run lacked it.
	Note  string
	Strip strip
}

// parse reads the stored text alone: the files that it refers to may be on another machine.
func parse(d store.ContractDetail) *contracts.Contract {
	contract, err := contracts.LoadWith(d.ContractPath, func(path string) ([]byte, error) {
		if path != d.ContractPath {
			return nil, fs.ErrNotExist
		}
		return []byte(d.ContractText), nil
	})
	if err != nil {
		contract = &contracts.Contract{}
	}
	contract.ID = d.ContractID
	return contract
}

func (s site) contract(d store.ContractDetail) *contractPage {
	at := address{contract: d.ContractID, server: d.Server}
	p := &contractPage{Contract: parse(d), Anchor: at.id(), Link: s.link(at), Home: s.home(), Server: d.Server, all: s.incidents(d.Incidents)}
	p.Incidents, p.Earlier = p.all[:min(len(p.all), listedIncidents)], max(0, len(p.all)-listedIncidents)
	for _, record := range d.Checks {
		for n, i := range p.Incidents {
			if i.CheckID == record.Newest.CheckID && i.Window == record.Newest.Window && !s.hasPage(record) {
				p.Incidents[n].Link = ""
			}
		}
		if record.Newest.AsOf.After(p.LastRun) {
			p.LastRun, p.Version = record.Newest.AsOf, record.Newest.ContractVersion
		}
	}
	p.Ago = ago(p.LastRun, s.now)
	p.Groups = s.groups(p, d.Checks)

	var statuses, current []compiler.Status
	for _, record := range d.Checks {
		if record.Retired {
			continue
		}
		if statuses = append(statuses, record.Newest.Status); record.Newest.AsOf.Equal(p.LastRun) {
			current = append(current, record.Newest.Status)
		}
	}
	for _, i := range p.all {
		if i.IsOpen() {
			current = append(current, i.Status)
		}
	}
	p.Tally, p.Status = tally(statuses), history.Summary(current...)
	return p
}

func (s site) groups(p *contractPage, records []store.CheckDetail) []*group {
	levels, retired := &group{Title: "Service levels"}, &group{Title: "No longer in the contract", Retired: true}
	groups, byObject := []*group{levels}, map[string]*group{}
	groupOf := func(object string) *group {
		if byObject[object] == nil {
			byObject[object] = &group{Title: object}
			groups = append(groups, byObject[object])
		}
		return byObject[object]
	}
	for _, object := range p.Objects {
		groupOf(object.Name).Description = object.Description
	}
	place, series := map[string]int{}, map[string]int{}
	for i, term := range p.Terms {
		place[term.CheckID] = i - len(p.Terms)
	}
	for _, record := range records {
		series[record.Newest.CheckID]++
	}
	records = slices.SortedStableFunc(slices.Values(records), func(a, b store.CheckDetail) int {
		return cmp.Or(history.Compare(a.Newest.Status, b.Newest.Status), place[a.Newest.CheckID]-place[b.Newest.CheckID])
	})
	for _, record := range records {
		row := s.checkRow(p, record, series[record.Newest.CheckID] > 1)
		switch {
		case record.Retired:
			retired.Rows = append(retired.Rows, row)
		case row.Object == "" || row.Dimension == "timeliness":
			levels.Rows = append(levels.Rows, row)
		case s.brief && isSteady(record):
			groupOf(row.Object).Omitted++
		default:
			g := groupOf(row.Object)
			if row.Name = strings.TrimPrefix(row.Name, row.Object+"."); isSteady(record) && slices.Contains([]string{"exists", "type", "window"}, row.Kind) {
				g.Routine = append(g.Routine, row)
			} else {
				g.Rows = append(g.Rows, row)
			}
		}
	}
	return slices.DeleteFunc(append(groups, retired), func(g *group) bool { return len(g.Rows)+len(g.Routine)+g.Omitted == 0 })
}

func (s site) checkRow(p *contractPage, record store.CheckDetail, oneOfSeveral bool) checkRow {
	row := checkRow{Point: record.Newest, Name: record.Newest.CheckID}
	if s.hasPage(record) {
		row.Link = s.link(address{p.ID, p.Server, row.CheckID, row.Window})
	}
	var notes []string
	if oneOfSeveral {
		notes = append(notes, windowName(row.Window))
	}
	if p.LastRun.Sub(row.AsOf) > day {
		notes = append(notes, "last checked "+date(row.AsOf))
	}
	statuses := make([]compiler.Status, stripRuns)
	for i, point := range record.Recent {
		if at := stripRuns - len(record.Recent) + i; at >= 0 {
			statuses[at] = point.Status
		}
	}
	row.Note, row.Strip = strings.Join(notes, ", "), stripOf(statuses, "run")
	return row
}
