package store

import (
	"context"
	"strings"
	"time"

	"github.com/assay/assay/compiler"
)

const (
	incidentColumns = "contract_id, server, check_id, window_length, kind, severity, owner, status, message, opened_at, closed_at, backfilled"
	incidentOrder   = " ORDER BY contract_id, server, opened_at, check_id, window_length"
)

// Incident is a stretch of time in which a check failed, warned or errored.
type Incident struct {
	ContractID string `db:"contract_id"`
	Server     string `db:"server"`
	CheckID    string `db:"check_id"` // "(outage)" when the data could not be read.
	Window     string `db:"window_length"`

	// These are from the newest run in which the check was broken.
	Kind     string          `db:"kind"`
	Severity string          `db:"severity"`
	Owner    string          `db:"owner"`
	Status   compiler.Status `db:"status"`
	Message  string          `db:"message"`

	OpenedAt   time.Time  `db:"opened_at"`
	ClosedAt   *time.Time `db:"closed_at"`
	Backfilled bool       `db:"backfilled"` // Only backfill has seen it.
}

func incidentsOf(ctx context.Context, db session, contractID, server string) ([]Incident, error) {
	return selectRows[Incident](ctx, db,
		`SELECT `+incidentColumns+` FROM {{table "incidents"}} WHERE contract_id = ? AND server = ?`+incidentOrder, contractID, server)
}

// OpenIncidents returns the open incidents of every contract.
func (s *Store) OpenIncidents(ctx context.Context) (incidents []Incident, err error) {
	err = s.read(ctx, func(db session) error {
		incidents, err = openIncidents(ctx, db)
		return err
	})
	return incidents, err
}

// openResults is the few results that open incidents are made of: each series'
// broken ones since its last pass, and that pass if one of them shares its time.
// Finding them by series_id spares reading and sorting the text of all others.
const openResults = `
WITH last_passes AS (
  SELECT series_id, MAX(CASE WHEN status = 'pass' THEN {{time "r"}} END) AS last_pass
  FROM {{table "results"}} AS r WHERE status <> 'skipped' AND NOT in_outage
  GROUP BY series_id
  HAVING MAX(CASE WHEN status <> 'pass' THEN {{time "r"}} END) = MAX({{time "r"}})
), since_then AS (
  SELECT r.*, p.last_pass FROM {{table "results"}} AS r JOIN last_passes AS p ON p.series_id = r.series_id
  WHERE r.status IN ('fail', 'warn', 'error') AND (p.last_pass IS NULL OR {{time "r"}} >= p.last_pass)
), open_results AS (
  SELECT * FROM since_then
  UNION ALL
  SELECT r.*, r.as_of FROM {{table "results"}} AS r
  JOIN (SELECT DISTINCT series_id, last_pass FROM since_then AS s WHERE {{time "s"}} = last_pass) AS tie
    ON tie.series_id = r.series_id AND tie.last_pass = {{time "r"}}
  WHERE r.status = 'pass'
)
`

func openIncidents(ctx context.Context, db session) ([]Incident, error) {
	narrowed := strings.ReplaceAll(viewSQL("incidents"), `{{table "results"}}`, "open_results")
	return selectRows[Incident](ctx, db,
		openResults+"SELECT "+incidentColumns+" FROM (\n"+narrowed+") AS narrowed WHERE closed_at IS NULL"+incidentOrder)
}
