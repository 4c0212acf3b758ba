// Package backtest says, from a contract's results on past days, whether each term would have held.
package backtest

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/store"
)

// defaultObjective is that of the slo view.
const defaultObjective = 95

// Row is how one term, or one segment of it, did.
type Row struct {
	ContractID string             `json:"contract_id"`
	Server     string             `json:"server,omitempty"`
	CheckID    string             `json:"check_id"`
	Segment    map[string]*string `json:"segment,omitempty"`
	Unit       string             `json:"unit"`
	Expected   string             `json:"expected"` // Empty if each day had its own.

	// These count days. Excepted ones are measured, and have not passed.
	Measured int `json:"measured"`
	Passed   int `json:"passed"`
	Excepted int `json:"excepted"`
	Skipped  int `json:"skipped"`
	Errored  int `json:"errored"`

	Objective *float64 `json:"objective"`
	// Held is nil if no day was measured, or if any could not be checked. Reason then says why.
	Held     *bool     `json:"held"`
	Reason   string    `json:"reason,omitempty"`
	WorstDay *WorstDay `json:"worst_day"`
	// Tightest is nil if there is no such threshold. NoTightest then says why, for a term that was measured.
	Tightest   *Threshold `json:"tightest"`
	NoTightest string     `json:"no_tightest,omitempty"`
}

// WorstDay is the day that was furthest beyond its limits, or else nearest to them.
type WorstDay struct {
	Date     string          `json:"date"`
	Status   compiler.Status `json:"status"`
	Value    *float64        `json:"value"`
	Expected string          `json:"expected"`
	Message  string          `json:"message"`
}

// Term is the row of a whole check, and those of its segments, worst first.
type Term struct {
	Row
	Segments []Row
}

// Judge gives the terms in the order of the runs, and then those that the scan left out.
// The runs are those of each day from the date first on.
func Judge(contract *contracts.Contract, first time.Time, runs []store.Run, leftOut []string) []Term {
	written := map[string]*contracts.Term{}
	for _, term := range contract.Terms {
		written[term.CheckID] = term
	}
	blank := Row{ContractID: contract.ID}
	if len(runs) > 0 {
		blank.Server = runs[0].Server
	}
	unmeasured := func(id string) Row {
		row := blank
		row.CheckID, row.Reason = id, whyLeftOut(written[id])
		return row
	}
	// On a day when an object's segments could not be judged, they have no results.
	refused := map[string]Series{}
	checks := ByCheck(runs)
	for _, check := range checks {
		for _, day := range check.Whole {
			if day.Kind == "segments" && day.Status == compiler.Error {
				refused[day.Object] = append(refused[day.Object], day)
			}
		}
	}
	var terms []Term
	for _, check := range checks {
		term := Term{Row: unmeasured(check.ID)}
		if check.Whole != nil {
			term.Row = check.Whole.judge(blank, written[check.ID], first)
		}
		for _, s := range check.Segments {
			term.Segments = append(term.Segments, s.withGapsFrom(refused[s[0].Object]).judge(blank, written[check.ID], first))
		}
		slices.SortStableFunc(term.Segments, func(a, b Row) int {
			return cmp.Or(cmp.Compare(a.Outcome(), b.Outcome()), cmp.Compare(b.Measured-b.Passed, a.Measured-a.Passed))
		})
		terms = append(terms, term)
	}
	for _, id := range leftOut {
		if !slices.ContainsFunc(terms, func(t Term) bool { return t.CheckID == id }) {
			terms = append(terms, Term{Row: unmeasured(id)})
		}
	}
	return terms
}

// Outcome is the answer for one row. The worst sorts first.
type Outcome int

// The outcomes.
const (
	Errored Outcome = iota
	Missed
	Held
	NotMeasured
)

// Outcome sums a row up.
func (r Row) Outcome() Outcome {
	switch {
	case r.Errored > 0:
		return Errored
	case r.Held == nil:
		return NotMeasured
	case *r.Held:
		return Held
	}
	return Missed
}

func whyLeftOut(term *contracts.Term) string {
	const general = "it sees the whole table, or its object has no window column"
	if term == nil {
		return general
	}
	switch r := term.Rule.(type) {
	case rule.Unmeasurable:
		return r.Reason
	case rule.Broken:
		return r.Reason
	case rule.Exists, rule.Type, rule.NoExtraColumns, rule.Columns, rule.TypeAmong, rule.ColumnCount:
		return "it is about the table's structure, which is known only as it is now"
	case rule.Query:
		return "a SQL rule gives one value, and not one for each day"
	case rule.Anomaly:
		return "the check that it watches is not measured by day"
	}
	if term.Rule.Traits().FromHistory {
		return "it is about runs, and not about rows"
	}
	return general
}

// judge completes a row. The term is nil for a check that Assay adds by itself.
func (s Series) judge(row Row, term *contracts.Term, first time.Time) Row {
	counts := s.Statuses()
	row.CheckID, row.Segment, row.Unit = s[0].CheckID, s[0].Segment, s[0].Unit
	row.Passed, row.Skipped, row.Errored = counts[compiler.Pass], counts[compiler.Skipped], counts[compiler.Error]
	row.Objective = cmp.Or(s[0].Objective, new(float64(defaultObjective)))
	measured := slices.DeleteFunc(slices.Clone(s), func(d Day) bool { return d.Status == compiler.Skipped || d.Status == compiler.Error })
	row.Measured = len(measured)
	// The allowance keeps 99.9% of 1,000 days from being 999.0000000000001.
	needed := int(math.Ceil(*row.Objective*float64(row.Measured)/100 - 1e-9))
	switch {
	case row.Errored > 0:
		row.Reason = s.Last(compiler.Error).Message
	case row.Measured == 0:
		row.Reason = s.Last(compiler.Skipped).Message
	default:
		row.Held = new(row.Passed >= needed)
	}
	if row.Measured == 0 {
		return row
	}
	for _, day := range measured {
		if day.Exception != "" {
			row.Excepted++
		}
	}
	limits := limitsOf(term, measured)
	worst := slices.MaxFunc(measured, func(a, b Day) int {
		return cmp.Or(history.Compare(b.Status, a.Status), cmp.Compare(limits.excess(a), limits.excess(b)))
	})
	row.WorstDay = &WorstDay{first.AddDate(0, 0, worst.Number).Format(time.DateOnly), worst.Status, worst.Value, worst.Expected, worst.Message}
	if !s.HasDailyRange() {
		row.Expected = worst.Expected
	}
	row.Tightest, row.NoTightest = limits.tightest(measured, needed)
	return row
}
