package store

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/segment"
)

// Filter selects history. Its zero value selects all of it.
type Filter struct {
	// Check and Contract are globs on ids, in which * stands for any text and ?
	// for one character. One that matches a check matches its segments too.
	Check, Contract string
	Server          string
	Since, Until    time.Time // On as_of; both are included.
	Last            int       // Only this many of each series' newest points.
}

// Series is the history of one check on one server, with one window length.
type Series struct {
	ContractID string  `json:"contract_id"`
	Server     string  `json:"server"`
	CheckID    string  `json:"check_id"`
	Window     string  `json:"window,omitempty"`
	Points     []Point `json:"points"` // Oldest first.
}

// Point is a check's result in one run.
type Point struct {
	RunID           string    `json:"run_id"`
	AsOf            time.Time `json:"as_of"`
	Trigger         Trigger   `json:"trigger"`
	ContractVersion string    `json:"contract_version"`
	compiler.Result
}

// History returns the matching series, ordered by contract, server and check.
func (s *Store) History(ctx context.Context, filter Filter) ([]Series, error) {
	var rows []resultRow
	err := s.read(ctx, func(db session) (err error) {
		query, args := filter.query()
		rows, err = selectRows[resultRow](ctx, db, query, args...)
		return err
	})
	var all []Series
	for i := range rows {
		row := &rows[i]
		if len(all) == 0 || !all[len(all)-1].owns(row) {
			if !filter.matches(row) {
				continue
			}
			all = append(all, Series{ContractID: row.ContractID, Server: row.Server, CheckID: row.CheckID, Window: row.WindowLength})
		}
		series := &all[len(all)-1]
		series.Points = append(series.Points, row.point())
	}
	return all, err
}

func (s *Series) owns(row *resultRow) bool {
	return s.ContractID == row.ContractID && s.Server == row.Server && s.CheckID == row.CheckID && s.Window == row.WindowLength
}

func (f Filter) query() (string, []any) {
	conditions, args := []string{"TRUE"}, []any{}
	where := func(condition string, arg any) { conditions, args = append(conditions, condition), append(args, arg) }
	if like := looseLike.Replace(f.Check); like != "" {
		conditions, args = append(conditions, "(check_id LIKE ? OR check_id LIKE ?)"), append(args, like, like+"{%}")
	}
	if strings.ContainsAny(f.Contract, "*?") {
		where("contract_id LIKE ?", looseLike.Replace(f.Contract))
	} else if f.Contract != "" {
		where("contract_id = ?", f.Contract)
	}
	if f.Server != "" {
		where("server = ?", f.Server)
	}
	if !f.Since.IsZero() {
		where("as_of >= ?", f.Since.UTC())
	}
	if !f.Until.IsZero() {
		where("as_of <= ?", f.Until.UTC())
	}
	const series = "contract_id, server, check_id, window_length"
	matching := `{{table "results"}} AS r WHERE ` + strings.Join(conditions, " AND ")
	query := "SELECT * FROM " + matching
	if f.Last > 0 && (f.Check == "" || strings.ContainsAny(f.Check, "*?")) {
		// Finding where many series' newest points begin spares sorting the text of all the others.
		query = fmt.Sprintf(`
			SELECT r.* FROM (%s) AS r JOIN (
			  SELECT series_id AS id, MIN(run_time) AS since FROM (
			    SELECT series_id, {{time "r"}} AS run_time FROM %s QUALIFY ROW_NUMBER() OVER (PARTITION BY series_id ORDER BY {{time "r"}} DESC) <= %d
			  ) AS newest GROUP BY series_id
			) AS starts ON starts.id = r.series_id WHERE {{time "r"}} >= starts.since`, query, matching, f.Last)
		args = append(args, args...)
	}
	if f.Last > 0 {
		query += fmt.Sprintf(` QUALIFY ROW_NUMBER() OVER (PARTITION BY %s ORDER BY {{newestFirst "r"}}) <= %d`, series, f.Last)
	}
	return query + " ORDER BY " + series + `, {{time "r"}}, started_at, run_id`, args
}

// looseLike gives a LIKE pattern that matches at least what the glob does. The
// engines escape differently, so matches filters the rows again.
var looseLike = strings.NewReplacer("*", "%", "?", "_", `\`, "_")

func (f Filter) matches(row *resultRow) bool {
	return (f.Check == "" || segment.Match(f.Check, row.CheckID)) && (f.Contract == "" || glob.Match(f.Contract, row.ContractID))
}

func (r *resultRow) result() compiler.Result {
	var labels map[string]*string
	if r.Segment != nil {
		_ = json.Unmarshal([]byte(*r.Segment), &labels)
	}
	return compiler.Result{
		CheckID: r.CheckID, Object: r.Object, Property: r.Property, Kind: r.Kind, Dimension: r.Dimension,
		Severity: r.Severity, Status: compiler.Status(r.Status), Value: r.Value, Unit: r.Unit, Expected: r.Expected,
		RowCount: r.RowCount, Message: r.Message, Source: r.Source, Low: r.ExpectedLow, High: r.ExpectedHigh,
		Objective: r.Objective, Window: r.WindowLength, WindowStart: inUTC(r.WindowStart), WindowEnd: inUTC(r.WindowEnd),
		FailingSQL: r.FailingSQL, Exception: r.Exception, Tags: fromJSONArray(r.Tags),
		Segment: labels, LastRowsAt: inUTC(r.LastRowsAt), Ended: r.Ended,
	}
}

func inUTC(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.UTC())
}
