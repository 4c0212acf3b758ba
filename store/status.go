package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
)

// State is what is true now of a contract on a server.
type State string

// The states.
const (
	StateOverdue State = "overdue" // Its runs have stopped.
	StateFailing State = "failing"
	StateError   State = "error"
	StateWarning State = "warning"
	StatePassing State = "passing"
	StateRetired State = "retired"
)

// States lists the states, worst first.
func States() []State {
	return []State{StateOverdue, StateFailing, StateError, StateWarning, StatePassing, StateRetired}
}

// ContractStatus is a row of the status view, with what lies behind it.
type ContractStatus struct {
	ContractID string `db:"contract_id"`
	Server     string `db:"server"`
	State      State  `db:"state"`
	// LastRun is the as_of of the newest run that decides the state. RunID, Version, Owner and the contract's text are that run's.
	LastRun time.Time `db:"last_run_at"`
	// OverdueAt is nil for a contract that is retired, or has neither a schedule nor a rhythm.
	OverdueAt     *time.Time `db:"overdue_at"`
	OpenIncidents int        `db:"open_incidents"`
	RunID         string     `db:"run_id"`
	Version       string     `db:"contract_version"`
	Owner         string     `db:"owner"`
	ContractPath  string     `db:"path"`
	ContractText  string     `db:"text"`

	Upstream []string      `db:"-"` // The ids of the contracts that it depends on directly.
	Checks   []CheckStatus `db:"-"` // The series that the contract now has.
	Open     []Incident    `db:"-"` // The open incidents of those and of an outage, oldest first.
}

// CheckStatus is a series' newest status in a run that decides the state.
type CheckStatus struct {
	CheckID string          `db:"check_id"`
	Window  string          `db:"window_length"`
	Status  compiler.Status `db:"status"`
	// Exception is the reason of the one that made it a warning, if any did.
	Exception string `db:"exception"`
}

func (c ContractStatus) key() history.Contract {
	return history.Contract{ID: c.ContractID, Server: c.Server}
}

// since is how long its state has needed attention, as far as the order goes.
func (c ContractStatus) since() time.Time {
	switch {
	case c.State == StateOverdue:
		return c.LastRun
	case len(c.Open) == 0:
		return time.Time{}
	}
	return slices.MinFunc(c.Open, func(a, b Incident) int { return history.Compare(a.Status, b.Status) }).OpenedAt
}

// Status gives the state of the contracts with those ids, or else of all, worst and oldest
// first. Causes are looked for among those. A contract has no state on a server where it has had
// only backfills and one-off runs.
func (s *Store) Status(ctx context.Context, contractIDs ...string) (statuses []ContractStatus, err error) {
	err = s.read(ctx, func(db session) error {
		statuses, err = readStatuses(ctx, db, contractIDs)
		return err
	})
	return statuses, err
}

func readStatuses(ctx context.Context, db session, contractIDs []string) ([]ContractStatus, error) {
	where, args := amongContracts(contractIDs)
	rows, err := selectRows[struct {
		ContractStatus
		UpstreamJSON string `db:"upstream"`
	}](ctx, db, `
		SELECT
		  s.contract_id, server, state, last_run_at, overdue_at, open_incidents, run_id, s.contract_version, owner, upstream,
		  COALESCE(t.path, '') AS path, COALESCE(t.text, '') AS text
		FROM (SELECT * FROM {{table "status"}} AS v WHERE `+where+`) AS s
		LEFT JOIN {{table "contract_texts"}} AS t ON t.contract_hash = s.contract_hash
		QUALIFY ROW_NUMBER() OVER (PARTITION BY s.contract_id, server ORDER BY t.first_run_at) = 1`, args...)
	if err != nil {
		return nil, err
	}
	statuses, of := make([]ContractStatus, len(rows)), map[history.Contract]*ContractStatus{}
	for i, row := range rows {
		row.LastRun, row.OverdueAt = row.LastRun.UTC(), inUTC(row.OverdueAt)
		_ = json.Unmarshal([]byte(row.UpstreamJSON), &row.Upstream) // Empty in a run from format 1.
		statuses[i], of[row.key()] = row.ContractStatus, &statuses[i]
	}
	if err := addChecks(ctx, db, of, where, args); err != nil {
		return nil, err
	}
	if err := addOpenIncidents(ctx, db, of, where, args); err != nil {
		return nil, err
	}
	statuses = slices.DeleteFunc(statuses, func(c ContractStatus) bool {
		return len(contractIDs) > 0 && !slices.Contains(contractIDs, c.ContractID)
	})
	slices.SortFunc(statuses, func(a, b ContractStatus) int {
		return cmp.Or(slices.Index(States(), a.State)-slices.Index(States(), b.State), a.since().Compare(b.since()),
			cmp.Compare(a.ContractID, b.ContractID), cmp.Compare(a.Server, b.Server))
	})
	return statuses, nil
}

func addChecks(ctx context.Context, db session, of map[history.Contract]*ContractStatus, where string, args []any) error {
	checks, err := selectRows[struct {
		CheckStatus
		ContractID string `db:"contract_id"`
		Server     string `db:"server"`
	}](ctx, db, `SELECT * FROM {{query "current_checks"}} AS c WHERE `+where+` ORDER BY check_id, window_length`, args...)
	for _, check := range checks {
		if status := of[history.Contract{ID: check.ContractID, Server: check.Server}]; status != nil {
			status.Checks = append(status.Checks, check.CheckStatus)
		}
	}
	return err
}

func addOpenIncidents(ctx context.Context, db session, of map[history.Contract]*ContractStatus, where string, args []any) error {
	lineage, anyOpen := history.Lineage{}, false
	for key, status := range of {
		if anyOpen = anyOpen || status.OpenIncidents > 0; status.State != StateRetired {
			lineage[key] = history.Dependent{Upstream: status.Upstream}
		}
	}
	if !anyOpen {
		return nil
	}
	open, err := selectRows[struct {
		Incident
		DetectedAt time.Time  `db:"detected_at"`
		RunBefore  *time.Time `db:"run_before"`
	}](ctx, db, withRunBefore(`SELECT `+incidentColumns+`, detected_at FROM {{query "open_incidents"}} AS o WHERE NOT backfilled AND `+where)+
		` ORDER BY opened_at, check_id, window_length`, args...)
	for _, i := range open {
		key := history.Contract{ID: i.ContractID, Server: i.Server}
		dependent, live := lineage[key]
		if !live || i.CheckID != history.OutageCheck &&
			!slices.ContainsFunc(of[key].Checks, func(c CheckStatus) bool { return c.CheckID == i.CheckID && c.Window == i.Window }) {
			continue
		}
		onset := history.Onset{Contract: key, Status: string(i.Status), At: i.DetectedAt, RunBefore: *cmp.Or(i.RunBefore, &time.Time{})}
		i.OpenedAt, dependent.Open = i.OpenedAt.UTC(), append(dependent.Open, onset)
		of[key].Open, lineage[key] = append(of[key].Open, i.Incident), dependent
	}
	for key, dependent := range lineage {
		if len(dependent.Open) == 0 {
			continue
		}
		upstream := lineage.Upstream(key)
		for n, onset := range dependent.Open {
			if causes := lineage.Causes(upstream, onset); len(causes) > 0 {
				of[key].Open[n].Cause = causes[0].Contract.ID
			}
		}
	}
	return err
}
