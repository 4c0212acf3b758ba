package dashboard

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
)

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

// valueTicks picks round numbers around the values, and 0 too unless they lie close together far from it.
func valueTicks(low, high float64, unit string, shown figure.Unit) (up scale, ticks []tick) {
	if low > 0 && (high-low > high/4 || low == high) {
		low = 0
	}
	if high <= low {
		high = max(1, low+1)
	}
	step := roundStep((high/4 - low/4) / shown.Size)
	if unit == "rows" {
		step = max(step, 1)
	}
	bottom, top := math.Floor(low/shown.Size/step), math.Ceil(high/shown.Size/step)
	up = scale{bottom * step * shown.Size, top * step * shown.Size, 94, 6}
	// Past 1e14 steps from 0, a float cannot tell one tick from the next.
	if !(top-bottom <= 10 && math.Abs(top) < 1e14) || math.IsInf(up.high-up.low, 0) {
		sign := figure.UnitOf(compiler.Result{Unit: unit}).Sign
		return scale{low, high, up.from, up.to}, []tick{{up.from, fmt.Sprint(low) + sign}, {up.to, fmt.Sprint(high) + sign}}
	}
	for n := range int(top-bottom) + 1 {
		value := (bottom + float64(n)) * step
		ticks = append(ticks, tick{up.at(value * shown.Size), tickLabel(value, step) + shown.Sign})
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

// tickLabel has every digit down to the step's, so that no two ticks read alike.
func tickLabel(value, step float64) string {
	digits := func(n float64) float64 { // Without the noise of multiplying floats.
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
		return n
	}
	switch size := math.Abs(value); {
	case size == 0:
		return "0"
	case size >= 1e15 || size < 1e-4:
		return fmt.Sprint(digits(value))
	case size >= 1e9 && step >= 1e6:
		return humanize.Commaf(digits(value/1e9)) + "B"
	case size >= 1e6 && step >= 1e3:
		return humanize.Commaf(digits(value/1e6)) + "M"
	}
	return humanize.Commaf(digits(value))
}

// timeTicks are few enough for a phone, and name the day or the year where they would otherwise repeat.
func timeTicks(first, last time.Time, across scale) (ticks []tick) {
	const most = 5
	length, layout := last.Sub(first), "2 Jan"
	step := (length/day/most + 1) * day
	switch {
	case length < day:
		steps := []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour}
		step, layout = steps[slices.IndexFunc(steps, func(d time.Duration) bool { return length < most*d })], "15:04"
	case length >= 365*day:
		layout = "Jan 2006"
	}
	for at := last.Truncate(min(step, day)); !at.Before(first) && len(ticks) < most; at = at.Add(-step) {
		ticks = append(ticks, tick{across.at(float64(at.UnixMilli())), at.Format(layout)})
	}
	if ticks == nil || length == 0 {
		return []tick{{50, last.Format("2 Jan, 15:04")}}
	}
	return ticks
}
