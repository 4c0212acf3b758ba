package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/internal/segment"
)

// FewSegments is how many of a check's segments are named before the rest are counted.
const FewSegments = 3

// Standing is what a segment's result is ranked by.
type Standing struct {
	Series
	Status           string
	Value, Low, High *float64
	Rows             *int64
}

// Compare is the one order of a check's segments, worst first: by status, by how far the
// value lies outside its limits, and by size.
func (s Standing) Compare(other Standing) int {
	return cmp.Or(Compare(s.Status, other.Status), cmp.Compare(other.excess(), s.excess()),
		cmp.Compare(other.rows(), s.rows()), cmp.Compare(s.CheckID, other.CheckID))
}

// excess is the distance to the limit, times its share of the larger of the two. With a range for each segment,
// that puts a large one that vanished before a small one, and both before a larger one that is barely outside.
func (s Standing) excess() float64 {
	var limit float64
	switch {
	case s.Value == nil:
		return 0
	case s.Low != nil && *s.Value < *s.Low:
		limit = *s.Low
	case s.High != nil && *s.Value > *s.High:
		limit = *s.High
	default:
		return 0
	}
	distance := math.Abs(*s.Value - limit)
	if math.IsInf(distance, 0) {
		return distance
	}
	return distance * (distance / max(math.Abs(*s.Value), math.Abs(limit)))
}

func (s Standing) rows() int64 {
	if s.Rows == nil {
		return 0
	}
	return *s.Rows
}

// Segmented is what a list holds of one check.
type Segmented[T any] struct {
	Series          // That of the whole.
	Whole, Segments []T
}

// ByCheck gathers each check's segments with it, and otherwise keeps the order.
func ByCheck[T any](items []T, seriesOf func(T) Series) (checks []Segmented[T]) {
	places := map[Series]int{}
	for _, item := range items {
		series, suffix := seriesOf(item), ""
		series.CheckID, suffix = segment.Split(series.CheckID)
		at, known := places[series]
		if !known {
			at, places[series] = len(checks), len(checks)
			checks = append(checks, Segmented[T]{Series: series})
		}
		if check := &checks[at]; suffix == "" {
			check.Whole = append(check.Whole, item)
		} else {
			check.Segments = append(check.Segments, item)
		}
	}
	return checks
}

// Ranked is ByCheck with each check's segments worst first.
func Ranked[T any](items []T, standingOf func(T) Standing) []Segmented[T] {
	checks := ByCheck(items, func(item T) Series { return standingOf(item).Series })
	for _, check := range checks {
		slices.SortStableFunc(check.Segments, func(a, b T) int { return standingOf(a).Compare(standingOf(b)) })
	}
	return checks
}

// Few divides ranked segments into those to name and those to count.
func Few[T any](segments []T) (named, rest []T) {
	n := min(len(segments), FewSegments)
	return segments[:n:n], segments[n:]
}
