package scan

import (
	"errors"
	"fmt"
	"slices"

	sql "github.com/assay/assay/internal/sqltree"
)

// Statement is one query, and the measures that it answers.
type Statement struct {
	SQL      string
	Shown    string // The SQL with its variables unresolved.
	Checks   []string
	Authored bool // It includes SQL from a contract.
	MaxRows  int  // More rows than this are of no use; 0 for no limit.
	Sink     Sink // If set, it takes the rows in place of Answer.

	planner  *Planner
	measures []*Measure
	answers  []*Measure // By column, after the bucket; nil for a column to ignore.
	bucketed bool
	listing  *Listing // Set in place of measures.
}

func (p *Planner) statement(measures []*Measure) *Statement {
	query, answers := p.layOut(measures)
	s := &Statement{
		SQL: p.print(query), Shown: p.Show(query),
		planner: p, measures: measures, answers: answers, bucketed: measures[0].rows.Bucket != nil,
	}
	if !s.bucketed {
		s.MaxRows = 2
	}
	listed := map[string]bool{}
	for _, m := range measures {
		m.sent = true
		s.Authored = s.Authored || m.authored
		for _, id := range m.checks {
			if !listed[id] {
				listed[id], s.Checks = true, append(s.Checks, id)
			}
		}
	}
	return s
}

// Answer records the statement's result.
func (s *Statement) Answer(rows [][]sql.Value) {
	if s.listing != nil {
		s.listing.end(nil)
		return
	}
	if err := s.checkShape(rows); err != nil {
		s.Fail(err, true)
		return
	}
	for i, m := range s.answers {
		if m == nil {
			continue
		}
		m.done = true
		if !s.bucketed {
			m.value = rows[0][i]
			continue
		}
		m.buckets = make(map[int64]sql.Value, len(rows))
		for _, row := range rows {
			if bucket := row[0].Number; bucket != nil {
				m.buckets[bucket.Num().Int64()] = row[i+1]
			}
		}
	}
}

func (s *Statement) checkShape(rows [][]sql.Value) error {
	width := len(s.answers)
	switch {
	case s.bucketed:
		width++
	case len(rows) == 0:
		return errors.New("the query returned no row; it must return one number")
	case len(rows) > 1:
		return errors.New("the query returned several rows; it must return one number")
	}
	if len(rows) > 0 && len(rows[0]) != width {
		return fmt.Errorf("the query returned %d columns; it must return %d", len(rows[0]), width)
	}
	return nil
}

// Fail records that the statement failed. If the fault may lie in one of its
// expressions, its measures are tried again in parts, within a budget.
func (s *Statement) Fail(reason error, inExpression bool) {
	if s.listing != nil {
		s.listing.end(reason)
		return
	}
	parts := split(s.measures)
	if !inExpression || len(s.measures) == 1 || len(parts) > s.planner.retryBudget {
		for _, m := range s.measures {
			m.fail(reason)
		}
		return
	}
	s.planner.retryBudget -= len(parts)
	for _, part := range parts {
		s.planner.lastBatch++
		for _, m := range part {
			m.batch, m.sent = s.planner.lastBatch, false
		}
	}
}

// split separates authors' SQL, the likeliest cause of a failure, from generated SQL.
// Otherwise it halves.
func split(measures []*Measure) [][]*Measure {
	var authored, generated []*Measure
	for _, m := range measures {
		if m.authored {
			authored = append(authored, m)
		} else {
			generated = append(generated, m)
		}
	}
	if len(authored) > 0 && len(generated) > 0 {
		return append(halves(authored), generated)
	}
	return halves(measures)
}

func halves(measures []*Measure) [][]*Measure {
	return slices.Collect(slices.Chunk(measures, (len(measures)+1)/2))
}
