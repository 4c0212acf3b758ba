package backtest

import (
	"slices"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/store"
)

// Day is a result, and the place of its run among the days.
type Day struct {
	*compiler.Result
	Number int
}

// Series is the days on which one check id has a result. It is never empty.
type Series []Day

// Check is the series of one check: that of the whole, unless there is none, and those of its segments.
type Check struct {
	ID       string
	Whole    Series
	Segments []Series
}

// ByCheck groups the results of daily runs by their ids, since segments come and go.
func ByCheck(runs []store.Run) []Check {
	var ids []string
	series := map[string]Series{}
	for number, run := range runs {
		for i := range run.Results {
			r := &run.Results[i]
			if series[r.CheckID] == nil {
				ids = append(ids, r.CheckID)
			}
			series[r.CheckID] = append(series[r.CheckID], Day{r, number})
		}
	}
	all := make([]Series, len(ids))
	for i, id := range ids {
		all[i] = series[id]
	}
	var checks []Check
	for _, c := range history.ByCheck(all, func(s Series) history.Series { return history.Series{CheckID: s[0].CheckID} }) {
		checks = append(checks, Check{ID: c.CheckID, Whole: slices.Concat(c.Whole...), Segments: c.Segments})
	}
	return checks
}

// withGapsFrom appends the days of another series that this one lacks.
func (s Series) withGapsFrom(other Series) Series {
	own := s
	for _, day := range other {
		if _, has := slices.BinarySearchFunc(own, day, func(a, b Day) int { return a.Number - b.Number }); !has {
			s = append(s, day)
		}
	}
	return s
}

// Statuses counts the days of each status.
func (s Series) Statuses() map[compiler.Status]int {
	counts := map[compiler.Status]int{}
	for _, day := range s {
		counts[day.Status]++
	}
	return counts
}

// Last is the latest day with a status, which the series must have.
func (s Series) Last(status compiler.Status) (last Day) {
	for _, day := range s {
		if day.Status == status {
			last = day
		}
	}
	return last
}

// HasDailyRange reports whether each day was held to a range of its own.
func (s Series) HasDailyRange() bool { return s[0].Kind == rule.Anomaly{}.Key() }
