package forecast

import (
	"math"
	"slices"

	"github.com/assay/assay/internal/holiday"
)

// observeFirst learns from one of the first days, which have no range.
func (m *model) observeFirst(s sample) {
	if m.first = append(m.first, s); m.Rows && len(m.first) == minDays {
		m.first = sinceFirstRows(m.first)
	}
	if m.ready = m.lacking() == 0; !m.ready {
		return
	}
	ordinary := m.ordinaryFirst()
	if kept := withoutStep(ordinary); len(kept) < len(ordinary) && (!m.Rows || countZeros(kept) < len(kept)) {
		ordinary, m.first = kept, kept
	}
	for _, s := range ordinary {
		m.learn(s)
	}
	m.judged = 0
	m.findFirstPeak()
}

func (m *model) ordinaryFirst() []sample {
	return slices.DeleteFunc(slices.Clone(m.first), func(s sample) bool { return m.Holidays.On(s.day) != holiday.Occasion{} })
}

// sinceFirstRows drops the days before a table had rows, unless a weekly pattern may explain them.
func sinceFirstRows(days []sample) []sample {
	const weekend = 2
	start := slices.IndexFunc(days, func(s sample) bool { return !isZero(s) })
	if start >= 7 || start > weekend && countZeros(days[start:]) <= (len(days)-start+1)/7*weekend {
		return days[start:]
	}
	return days
}

// withoutStep keeps the longer side of a lasting step. With two values for each weekday, a fit
// would take the step for a steep trend, and no later value would be in range to correct it.
func withoutStep(days []sample) []sample {
	for at := 2; at <= len(days)-2; at++ {
		longer := days[:at]
		if at < len(days)-at {
			longer = days[at:]
		}
		if len(longer) >= minDays/2 && isStep(days, at) {
			return longer
		}
	}
	return days
}

// isStep reports whether all weekdays change alike across an index, and none changes on either side of it.
func isStep(days []sample, at int) bool {
	var across, daily []float64
	noise := 0.0
	for i, a := range days {
		if i > 0 && i != at && a.value*days[i-1].value > 0 {
			daily = append(daily, math.Log(a.value/days[i-1].value))
		}
		for j := i + 1; j < len(days); j++ {
			b := days[j]
			if a.day.Weekday() != b.day.Weekday() || isZero(a) && isZero(b) {
				continue
			}
			if change := math.Log(b.value / a.value); i < at && j >= at {
				across = append(across, change)
			} else {
				noise = max(noise, math.Abs(change))
			}
		}
	}
	if len(across) < 2 || len(daily) < minDays/4 {
		return false
	}
	least, most := slices.Min(across), slices.Max(across)
	if least != most {
		noise = max(noise, most-least)
	}
	size := max(least, -most)
	// A trend changes from day to day too.
	return size > max(minWidth, 3*noise) && math.Abs(median(daily)) < size/14
}

// allowForRareWeekday is for a weekday that holidays left with fewer than two samples. If it was quiet
// on all of the first days, it may be so again.
func (m *model) allowForRareWeekday(o *outcome) {
	if !o.usual.rareWeekday || m.allJudged() {
		return
	}
	busiest := math.Inf(-1)
	for _, s := range m.first {
		if s.day.Weekday() == o.day.Weekday() {
			busiest = max(busiest, s.value)
		}
	}
	if busiest >= 0 && busiest < o.low && !o.usual.constant {
		o.allow(busiest, usualWidth)
	}
}
