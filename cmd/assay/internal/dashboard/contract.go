package dashboard

import (
	"cmp"
	"io/fs"
	"slices"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

type contractPage struct {
	*contracts.Contract
	Anchor, Link, Home, Server string
	// Current is nil if there have been only one-off runs and backfills. LastResult then sums up the last.
	Current    *store.ContractStatus
	LastResult compiler.Status
	LastRun    time.Time
	Ago        string
	DependsOn  []reference
	Conditions []named
	Channels   []channel
	Exceptions []contracts.Exception
	Mutes      []mute
	Tally      []count
	Groups     []*group
	Incidents  incidentList

	terms     map[string]*contracts.Term
	counted   map[history.Series]bool
	incidents []incident
}

// Title is the contract's name, if it has one.
func (p *contractPage) Title() string { return cmp.Or(p.Name, p.ID) }

// parse reads the stored text alone: the files that it refers to may be on another machine.
func parse(id, path, text string) *contracts.Contract {
	contract, err := contracts.LoadWith(path, func(wanted string) ([]byte, error) {
		if wanted != path {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	})
	if err != nil {
		contract = &contracts.Contract{Path: path}
	}
	contract.ID = id
	return contract
}

func seriesOf(checkID, window string) history.Series {
	return history.Series{CheckID: checkID, Window: window}
}

func (s *site) contract(d store.ContractDetail) *contractPage {
	at, status := address{contract: d.ContractID, server: d.Server}, s.statusOf(d.ContractID, d.Server)
	p := &contractPage{
		Anchor: at.id(), Link: s.link(at), Home: s.home(), Server: d.Server, Current: status, Mutes: s.mutesOf(d.ContractID),
		terms: map[string]*contracts.Term{}, counted: map[history.Series]bool{}, incidents: s.incidents(d.Incidents, status),
	}
	var checks []store.CheckStatus
	if status != nil {
		p.Contract = parse(d.ContractID, status.ContractPath, status.ContractText)
		p.LastRun, p.Version, p.Owner, checks = status.LastRun, status.Version, status.Owner, status.Checks
		for _, id := range status.Upstream {
			p.DependsOn = append(p.DependsOn, s.referTo(id, d.Server))
		}
	} else {
		p.Contract = parse(d.ContractID, d.ContractPath, d.ContractText)
		p.LastRun, checks = lastRun(d.Checks)
	}
	var statuses []compiler.Status
	for _, check := range checks {
		p.counted[seriesOf(check.CheckID, check.Window)], statuses = true, append(statuses, check.Status)
	}
	for _, term := range p.Terms {
		p.terms[term.CheckID] = term
	}
	p.Tally, p.LastResult, p.Ago = tally(statuses), history.Summary(statuses...), ago(p.LastRun, s.now)
	p.Conditions, p.Channels, p.Exceptions = conditions(p.Contract), channels(p.Contract), exceptions(p.Contract)
	p.Groups, p.Incidents = s.groups(p, d.Checks), listOf(p.incidents)
	for n, i := range p.Incidents.Listed {
		if !slices.ContainsFunc(d.Checks, func(r store.CheckDetail) bool {
			return r.Regular.CheckID == i.CheckID && r.Regular.Window == i.Window && s.hasPage(r)
		}) {
			p.Incidents.Listed[n].Link = ""
		}
	}
	return p
}

// lastRun gives the checks of the newest run of a contract that has no state.
func lastRun(records []store.CheckDetail) (at time.Time, checks []store.CheckStatus) {
	for _, record := range records {
		r := record.Newest
		if r.AsOf.After(at) {
			at, checks = r.AsOf, nil
		}
		if r.AsOf.Equal(at) {
			checks = append(checks, store.CheckStatus{CheckID: r.CheckID, Window: r.Window, Status: r.Status})
		}
	}
	return at, checks
}
