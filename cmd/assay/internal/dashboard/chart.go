package dashboard

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
	"github.com/assay/assay/store"
)

// chart is laid out in percent from the top left, so that it stretches to any
// width while its text and marks keep their size.
type chart struct {
	HasValues          bool
	Line, Band, Limits string // Paths.
	Marks              []mark
	Values, Times      []tick
	Versions           []tick
	Statuses           []count
}

type mark struct {
	X, Y   float64
	Status compiler.Status
	Title  string
}

type tick struct {
	At    float64
	Label string
}

// scale places numbers from low to high between two percentages.
type scale struct{ low, high, from, to float64 }

func (s scale) at(value float64) float64 {
	share := 0.5
	if s.high > s.low {
		share = (value/2 - s.low/2) / (s.high/2 - s.low/2) // Halved, so that it cannot overflow.
	}
	return math.Round(100*(s.from+share*(s.to-s.from))) / 100
}

// floor is where runs without a value are marked, below every value.
const floor = 100

func chartOf(points []store.Point, unit string) (c chart) {
	if len(points) == 0 {
		return c
	}
	first, last := points[0].AsOf, points[len(points)-1].AsOf
	across := scale{float64(first.UnixMilli()), float64(last.UnixMilli()), 2, 98}
	xs := make([]float64, len(points))
	var numbers []float64
	for i, p := range points {
		xs[i], c.HasValues = across.at(float64(p.AsOf.UnixMilli())), c.HasValues || p.Value != nil
		for _, n := range []*float64{p.Value, p.Low, p.High} {
			if n != nil {
				numbers = append(numbers, *n)
			}
		}
		if i > 0 && p.ContractVersion != points[i-1].ContractVersion {
			c.Versions = addVersion(c.Versions, tick{math.Round(50*(xs[i-1]+xs[i])) / 100, "v" + strings.TrimPrefix(p.ContractVersion, "v")})
		}
	}
	c.Times = timeTicks(first, last, across)
	var up scale
	if c.HasValues {
		up, c.Values = valueTicks(slices.Min(numbers), slices.Max(numbers), unit)
		c.Band, c.Limits = expectedRange(points, xs, up)
	}
	var statuses []compiler.Status
	pen := "M"
	for i, p := range points {
		m := mark{xs[i], floor, p.Status, strings.TrimSpace(moment(p.AsOf) + " · " + labels[p.Status] + " " + figure.Of(p.Value, unit))}
		if p.Value == nil {
			pen = "M"
		} else {
			m.Y = up.at(*p.Value)
			c.Line, pen = c.Line+fmt.Sprint(pen, m.X, m.Y), "L"
		}
		c.Marks, statuses = append(c.Marks, m), append(statuses, p.Status)
	}
	c.Statuses = tally(statuses)
	return c
}

// addVersion takes the label off a change that the next one would overprint.
func addVersion(versions []tick, next tick) []tick {
	const room = 15
	if n := len(versions); n > 0 && next.At-versions[n-1].At < room {
		versions[n-1].Label = ""
	}
	return append(versions, next)
}

// expectedRange gives each run the width up to halfway to its neighbours, since a limit may change with any run.
func expectedRange(points []store.Point, xs []float64, up scale) (band, limits string) {
	for i, p := range points {
		if p.Low == nil && p.High == nil {
			continue
		}
		left, right := 0.0, 100.0
		if i > 0 {
			left = (xs[i-1] + xs[i]) / 2
		}
		if i+1 < len(xs) {
			right = (xs[i] + xs[i+1]) / 2
		}
		edges := [2]float64{floor, 0}
		for side, limit := range []*float64{p.Low, p.High} {
			if limit != nil {
				edges[side] = up.at(*limit)
				limits += fmt.Sprintf("M%.2f %vH%.2f", left, edges[side], right)
			}
		}
		band += fmt.Sprintf("M%.2f %vH%.2fV%vH%.2[1]fz", left, edges[0], right, edges[1])
	}
	return band, limits
}

// valueTicks picks round numbers around the values, and 0 too unless they lie close together far from it.
func valueTicks(low, high float64, unit string) (up scale, ticks []tick) {
	if low > 0 && (high-low > high/4 || low == high) {
		low = 0
	}
	if high <= low {
		high = max(1, low+1)
	}
	size, sign := 1.0, map[string]string{"percent": "%", "seconds": " s"}[unit]
	for _, larger := range []struct {
		seconds float64
		sign    string
	}{{60, " min"}, {3600, " h"}, {86400, " d"}} {
		if unit == "seconds" && high >= 3*larger.seconds {
			size, sign = larger.seconds, larger.sign
		}
	}
	step := roundStep((high/4 - low/4) / size)
	if unit == "rows" {
		step = max(step, 1)
	}
	bottom, top := math.Floor(low/size/step), math.Ceil(high/size/step)
	up = scale{bottom * step * size, top * step * size, 94, 6}
	if !(top-bottom <= 10) || math.IsInf(up.high-up.low, 0) {
		return scale{low, high, up.from, up.to}, []tick{{up.from, figure.Short(low, unit)}, {up.to, figure.Short(high, unit)}}
	}
	for n := range int(top-bottom) + 1 {
		value := (bottom + float64(n)) * step
		ticks = append(ticks, tick{up.at(value * size), tickLabel(value, step) + sign})
	}
	return up, ticks
}

// roundStep is the next of 1, 2, 5, 10 and so on.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

func tickLabel(value, step float64) string {
	switch size := math.Abs(value); {
	case size == 0:
		return "0"
	case size >= 1e12 || size < 1e-4:
		return fmt.Sprintf("%.3g", value)
	case size >= 1e9:
		return fmt.Sprintf("%.6gB", value/1e9)
	case size >= 1e6:
		return fmt.Sprintf("%.6gM", value/1e6)
	case step >= 1:
		return humanize.Comma(int64(math.Round(value)))
	}
	return fmt.Sprintf("%.7g", value)
}

// timeTicks are few enough for a phone.
func timeTicks(first, last time.Time, across scale) (ticks []tick) {
	const most = 5
	length, layout := last.Sub(first), "2 Jan"
	step := (length/day/most + 1) * day
	if length < 2*day {
		steps := []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour}
		step, layout = steps[slices.IndexFunc(steps, func(d time.Duration) bool { return length < most*d })], "15:04"
	}
	for at := last.Truncate(min(step, day)); !at.Before(first) && len(ticks) < most; at = at.Add(-step) {
		ticks = append(ticks, tick{across.at(float64(at.UnixMilli())), at.Format(layout)})
	}
	if ticks == nil || length == 0 {
		return []tick{{50, last.Format("2 Jan, 15:04")}}
	}
	return ticks
}
