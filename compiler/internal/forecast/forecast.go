// Package forecast says in what range the next value of a series is expected.
package forecast

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"time"
)

// Point is one value of a series.
type Point struct {
	At    time.Time
	Value float64
}

const (
	// minDays gives each weekday of a nightly series two values.
	minDays = 14
	// maxDays lets the forecast follow a change of pace.
	maxDays = 28
	// smallCount is the count up to which chance alone may halve or double it.
	smallCount = 20
	// steadyCount is the count from which a series can show a trend or a weekly pattern.
	steadyCount = 12
)

// sample is the value of one earlier day.
type sample struct {
	day   int // From the forecast's day, so below 0.
	value float64
}

// weekday is 0 for the forecast's own.
func (s sample) weekday() int { return (s.day%7 + 7) % 7 }

// Range is where the value at a moment is expected, given earlier points. Days
// are those of the moment's zone. With too few days it says how many more it needs.
func Range(past []Point, at time.Time) (low, high float64, lacking int) {
	samples := daily(past, at)
	if len(samples) < minDays {
		return 0, 0, minDays - len(samples)
	}
	values := valuesOf(samples)
	counts := !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
	switch like, sparse := similarDays(samples, counts); {
	case sparse:
		low, high = envelope(valuesOf(like), counts)
		if l, h, steady := smallButSteady(like); steady && h-l < high-low {
			low, high = l, h
		}
	case slices.Min(values) < 0:
		size := median(magnitudes(like))
		r := project(rescaled(like, func(v float64) float64 { return v / size }), 0)
		low, high = r.low*size, r.high*size
	default:
		// An occasional zero is treated as an outlier.
		r := projectLogs(slices.DeleteFunc(like, isZero), counts)
		low, high = math.Exp(r.low), math.Exp(r.high)
	}
	if slices.Min(values) >= 0 {
		low = max(low, 0)
	}
	if counts && high-low > 1 {
		return math.Floor(roundOutward(low, -1)), math.Ceil(roundOutward(high, 1)), 0
	}
	return roundOutward(low, -1), roundOutward(high, 1), 0
}

// daily keeps, of each recent day, the run nearest to the moment's time of day.
func daily(past []Point, at time.Time) []sample {
	local := func(t time.Time) (day, second int) {
		t = t.In(at.Location())
		midnight := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
		return int(midnight.Unix() / 86400), t.Hour()*3600 + t.Minute()*60 + t.Second()
	}
	today, now := local(at)
	values, distances := map[int]float64{}, map[int]int{}
	for _, p := range past {
		day, second := local(p.At)
		distance := max(second-now, now-second)
		if nearest, seen := distances[day]; day < today && (!seen || distance <= nearest) {
			values[day], distances[day] = p.Value, distance
		}
	}
	var samples []sample
	for _, day := range slices.Sorted(maps.Keys(values)) {
		samples = append(samples, sample{day - today, values[day]})
	}
	return samples[max(0, len(samples)-maxDays):]
}

// similarDays separates quiet weekdays from busy ones, and returns the samples of the
// forecast day's kind. sparse means that they are too small to fit a trend.
func similarDays(samples []sample, counts bool) (like []sample, sparse bool) {
	small, quiet := 0.0, 0.0
	if counts {
		// Among small counts, chance alone makes some weekdays look quiet.
		usual := slices.Sorted(slices.Values(magnitudes(samples)))[len(samples)*3/4]
		if small, quiet = smallCount, min(smallCount, usual/3); usual < steadyCount {
			quiet = -1
		}
	}
	week := byWeekday(samples)
	isQuiet := func(s sample) bool {
		return len(week[s.weekday()]) > 1 && median(magnitudes(week[s.weekday()])) <= quiet
	}
	isSparse := func(samples []sample) bool {
		zeros := len(samples) - len(slices.DeleteFunc(slices.Clone(samples), isZero))
		return median(magnitudes(samples)) <= small || zeros > len(samples)/7
	}
	busy := slices.DeleteFunc(slices.Clone(samples), isQuiet)
	switch {
	case len(busy) < minDays/2:
		return samples, isSparse(samples)
	case isQuiet(sample{}):
		return slices.DeleteFunc(samples, func(s sample) bool { return !isQuiet(s) }), true
	}
	return busy, isSparse(busy)
}

// projectLogs forecasts the logarithm of positive values, so that noise is relative. They
// may grow by a factor each day, or by a fixed amount, as an append-only table does.
func projectLogs(samples []sample, counts bool) projection {
	chance := 0.0
	if counts {
		chance = 3.3 / math.Sqrt(median(valuesOf(samples))) // The relative random variation of a count.
	}
	byFactor := project(rescaled(samples, math.Log), chance)

	slope := medianSlope(byWeekday(samples))
	levels := make([]float64, len(samples))
	for i, s := range samples {
		levels[i] = s.value - slope*float64(s.day)
	}
	today := median(levels)
	var ratios []sample
	for _, s := range samples {
		// The days on which the line is still near 0 say little about today.
		if then := today + slope*float64(s.day); today > 0 && then > today/4 {
			ratios = append(ratios, sample{s.day, math.Log(s.value * today / then)})
		}
	}
	if len(ratios) <= len(samples)/2 {
		return byFactor
	}
	// On a noisy series, one fit may be narrower just by chance.
	byAmount := project(ratios, chance)
	if byAmount.stdError < usualWidth/5 && byAmount.high-byAmount.low < 0.9*(byFactor.high-byFactor.low) {
		return byAmount
	}
	return byFactor
}

// smallButSteady forecasts small counts that follow a trend much more closely than random
// counts would.
func smallButSteady(samples []sample) (low, high float64, steady bool) {
	values := valuesOf(samples)
	if len(values) < minDays || slices.Min(values) <= 0 || slices.Max(values) < steadyCount {
		return 0, 0, false
	}
	r := projectLogs(samples, true)
	return math.Exp(r.low), math.Exp(r.high), r.stdError < 0.2/math.Sqrt(median(values))
}

// envelope is the span of the values, less their two extremes, widened by its own width.
func envelope(values []float64, counts bool) (low, high float64) {
	slices.Sort(values)
	if len(values) >= minDays/2 {
		values = values[1 : len(values)-1]
	}
	low, high = values[0], values[len(values)-1]
	margin := max(high-low, minWidth*math.Abs(high))
	if counts && (low != high || high == 0) {
		margin = max(margin, 2) // One or two of a rare event are not an anomaly.
	}
	return low - margin, high + margin
}

func isZero(s sample) bool { return s.value == 0 }

func byWeekday(samples []sample) (week [7][]sample) {
	for _, s := range samples {
		week[s.weekday()] = append(week[s.weekday()], s)
	}
	return week
}

func rescaled(samples []sample, scale func(float64) float64) []sample {
	scaled := make([]sample, len(samples))
	for i, s := range samples {
		scaled[i] = sample{s.day, scale(s.value)}
	}
	return scaled
}

func valuesOf(samples []sample) []float64 {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = s.value
	}
	return values
}

func magnitudes(samples []sample) []float64 { return valuesOf(rescaled(samples, math.Abs)) }

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2
}

// roundOutward rounds to four digits in a direction, since more would only look precise.
func roundOutward(value, direction float64) float64 {
	finite := func(v float64) float64 { return max(-math.MaxFloat64, min(v, math.MaxFloat64)) }
	if math.IsNaN(value) {
		return direction * math.MaxFloat64
	}
	if value = finite(value); value == math.Trunc(value) && math.Abs(value) < 1e4 {
		return value
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value+direction*math.Abs(value)/2000, 'g', 4, 64), 64)
	return finite(rounded)
}
