package runner

import (
	"errors"

	"github.com/assay/assay/internal/badrows"
	"github.com/assay/assay/store"
)

// A warehouse's answer is held in memory, because it may have to be fetched again.
const mostInProcess, mostFromAWarehouse = 1_000_000_000, 1_000_000

// list fetches offending rows once the verdicts are in, so that a failure here
// changes none of them. The run is charged for the statements, and gets no rows.
func (s *session) list(run *store.Run, want badrows.Want) []badrows.Table {
	if want == (badrows.Want{}) {
		return nil
	}
	if want.All == badrows.AsManyAsFit {
		want.All = mostInProcess
		if !s.target.traits.InProcess {
			want.All = mostFromAWarehouse
		}
	}
	listed := s.plan.List(want)
	s.execute()
	run.Queries = append([]store.Query{}, s.queries...)
	tables := listed()
	for i, table := range tables {
		if table.Err != nil {
			tables[i].Err = errors.New(s.variables.Hide(table.Err.Error()))
		}
	}
	return tables
}
