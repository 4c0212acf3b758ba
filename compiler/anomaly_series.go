package compiler

import (
	"cmp"
	"slices"
	"time"

	"github.com/assay/assay/compiler/internal/forecast"
	"github.com/assay/assay/internal/history"
)

// watchedSeries is the whole or one segment, up to the last day that was judged.
type watchedSeries struct {
	*forecast.Series
	// unmatched holds the acceptances that are of no stored value.
	unmatched []time.Time
	day       int
	verdict   forecast.Verdict
}

// judge must get the days of a backfill in order.
func (w *watch) judge(at values, value float64) forecast.Verdict {
	now := history.Point{AsOf: w.own.AsOf, Value: value}
	if w.watched.windowed {
		if now.WindowEnd = w.watched.table.window.edges[at.Day+1]; w.own.backfilling() {
			now.AsOf = now.WindowEnd
		}
	}
	s := w.bySegment[at.Segment]
	if s == nil {
		s = w.recall(at, momentOf(now))
		w.bySegment[at.Segment] = s
	} else if s.day == at.Day {
		return s.verdict
	}
	accepted := slices.ContainsFunc(s.unmatched, func(asOf time.Time) bool { return w.isResultAt(now, asOf) })
	s.day, s.verdict = at.Day, s.Judge(forecast.Point{At: momentOf(now), Value: value, Accepted: accepted})
	return s.verdict
}

// momentOf is when a value was true. For a window that is its last moment, and not the day after it.
func momentOf(p history.Point) time.Time {
	if p.WindowEnd.IsZero() {
		return p.AsOf
	}
	return p.WindowEnd.Add(-time.Nanosecond)
}

// recall starts a series with its stored values up to a moment.
func (w *watch) recall(at values, until time.Time) *watchedSeries {
	h := cmp.Or(w.own.Inputs.History, &history.History{})
	own, watched := w.own.seriesAt(w.own.term, at), w.own.seriesAt(w.watched.term, at)
	// The watched check may not be stored for a segment, and the rule may be newer than the check.
	points := slices.DeleteFunc(slices.Clone(h.Values[own]), func(p history.Point) bool { return w.watched.windowed && p.WindowEnd.IsZero() })
	points = slices.DeleteFunc(append(points, h.Values[watched]...), func(p history.Point) bool { return momentOf(p).After(until) })
	slices.SortFunc(points, func(a, b history.Point) int {
		return cmp.Or(momentOf(a).Compare(momentOf(b)), b.AsOf.Compare(a.AsOf), cmp.Compare(a.Value, b.Value))
	})
	points = slices.CompactFunc(points, func(a, b history.Point) bool { return momentOf(a).Equal(momentOf(b)) })

	s, accepted := &watchedSeries{Series: forecast.New(w.options)}, map[int]bool{}
	for _, asOf := range slices.Concat(h.Accepted[own], h.Accepted[watched]) {
		i := len(points) - 1
		for i >= 0 && !w.isResultAt(points[i], asOf) {
			i--
		}
		if accepted[i] = true; i < 0 {
			s.unmatched = append(s.unmatched, asOf)
		}
	}
	replayed := make([]forecast.Point, len(points))
	for i, p := range points {
		replayed[i] = forecast.Point{At: momentOf(p), Value: p.Value, Accepted: accepted[i]}
	}
	// Only a segment's newer values are read, and they may begin in the middle of an old fault.
	failed := map[int64]bool{}
	for _, p := range h.Values[own] {
		if p.Broken {
			failed[momentOf(p).UnixNano()] = true
		}
	}
	for _, p := range replayed[forecast.ReplayStart(replayed, func(i int) bool { return failed[replayed[i].At.UnixNano()] }):] {
		s.Add(p)
	}
	return s
}

// isResultAt reports whether a run at a moment measured the point. A window keeps only its newest
// value, which may have another as-of than the one that was accepted.
func (w *watch) isResultAt(p history.Point, asOf time.Time) bool {
	if p.AsOf.Equal(asOf) || p.WindowEnd.IsZero() || !w.watched.windowed {
		return p.AsOf.Equal(asOf)
	}
	edges := w.watched.table.window.edges
	return !asOf.Before(p.WindowEnd) && asOf.Sub(p.WindowEnd) < min(edges[1].Sub(edges[0]), oneDay)
}
