package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
)

// ContractSummary is how one contract is doing on one server.
type ContractSummary struct {
	ContractID, Server, Version, Owner string
	LastRun                            time.Time
	// Status sums up the last run and the open incidents.
	Status compiler.Status
	// Days sums up the runs of each of 30 UTC days, oldest first, and is empty for a day with none.
	Days [30]compiler.Status
	Open []Incident
}

// newestRuns returns the last run that took place of each contract on each
// server, unless it has been retired there since.
func newestRuns(ctx context.Context, db session) ([]runRow, error) {
	return selectRows[runRow](ctx, db, `
		SELECT n.* FROM (
		  SELECT contract_id, server, contract_version, owner, {{time "l"}} AS as_of, status FROM {{table "run_log"}} AS l WHERE missed = 0
		  QUALIFY ROW_NUMBER() OVER (PARTITION BY contract_id, server ORDER BY {{newestFirst "l"}}) = 1
		) AS n
		LEFT JOIN {{table "retirements"}} AS r ON r.contract_id = n.contract_id AND r.server = n.server AND r.as_of >= n.as_of
		WHERE r.contract_id IS NULL ORDER BY n.contract_id, n.server`)
}

// Overview sums up every contract that is not retired, worst first, with Days ending on lastDay.
func (s *Store) Overview(ctx context.Context, lastDay time.Time) ([]ContractSummary, error) {
	const day = 24 * time.Hour
	end := lastDay.UTC().Truncate(day).Add(day)
	start := end.Add(-time.Duration(len(ContractSummary{}.Days)) * day)
	var newest, days []runRow
	var open []Incident
	err := s.read(ctx, func(db session) (err error) {
		if newest, err = newestRuns(ctx, db); err != nil {
			return err
		}
		if open, err = openIncidents(ctx, db); err != nil {
			return err
		}
		days, err = selectRows[runRow](ctx, db, `
			SELECT contract_id, server, status, MIN(r.as_of) AS as_of FROM {{table "run_log"}} AS r WHERE r.as_of >= ? AND r.as_of < ?
			GROUP BY contract_id, server, status, {{day "r.as_of"}}`, start, end)
		return err
	})
	summaries, of := make([]ContractSummary, len(newest)), map[[2]string]*ContractSummary{}
	for i, run := range newest {
		summaries[i] = ContractSummary{
			ContractID: run.ContractID, Server: run.Server, Version: run.ContractVersion, Owner: run.Owner,
			LastRun: run.AsOf.UTC(), Status: compiler.Status(run.Status),
		}
		of[[2]string{run.ContractID, run.Server}] = &summaries[i]
	}
	for _, run := range days {
		if summary := of[[2]string{run.ContractID, run.Server}]; summary != nil {
			status := &summary.Days[run.AsOf.Sub(start)/day]
			*status = history.Summary(*status, compiler.Status(run.Status))
		}
	}
	for _, incident := range open {
		if summary := of[[2]string{incident.ContractID, incident.Server}]; summary != nil && !incident.Backfilled {
			summary.Open = append(summary.Open, incident)
			summary.Status = history.Summary(summary.Status, incident.Status)
		}
	}
	slices.SortStableFunc(summaries, func(a, b ContractSummary) int {
		return cmp.Or(history.Compare(a.Status, b.Status), len(b.Open)-len(a.Open))
	})
	return summaries, err
}
