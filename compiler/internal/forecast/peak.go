package forecast

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// peakDays is how long a monthly peak may last.
const peakDays = 3

// monthDay is a way to find the same day in another month.
type monthDay struct {
	number  int  // From the start of the month or, below 0, from its end.
	working bool // Counting only Monday to Friday.
}

// monthDays are the ways in which a day may recur. It appends them to room.
func monthDays(d day, room []monthDay) []monthDay {
	year, month, number := d.Time().Date()
	left := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day() - number
	if room = append(room, monthDay{number: number}); left < peakDays {
		room = append(room, monthDay{number: -1 - left})
	}
	switch weekday := d.Weekday(); {
	case weekday == time.Saturday || weekday == time.Sunday:
	case number == 1 || weekday == time.Monday && number <= 3:
		room = append(room, monthDay{1, true})
	case left == 0 || weekday == time.Friday && left <= 2:
		room = append(room, monthDay{-1, true})
	}
	return room
}

// largestPeak is the factor up to which one rise is enough to expect another. Large batches are common at a month's turn.
func (d monthDay) largestPeak() float64 {
	if d.number == 1 || d.number == -1 {
		return 12
	}
	return faultFactor
}

// peak is a short rise that may come again next month.
type peak struct {
	occurrence
	// expected is false for a rise that is large enough to be a fault, until it has come twice.
	expected bool
}

func (m *model) allowForPeak(o *outcome) {
	if len(m.peaks) == 0 {
		return
	}
	for _, d := range monthDays(o.day, make([]monthDay, 0, 3)) {
		if p := m.peaks[d]; p.expected {
			toWeekday, toWeek := p.repeated(&o.usual)
			o.high, o.peak = max(o.high, max(toWeekday, toWeek)*math.Exp(max(o.usual.width, unusualWidth*m.Scale))), true
		}
	}
}

func (m *model) recordPeak(o *outcome) {
	if o.usual.constant && m.Kind != Amount || o.usual.low < 0 {
		return
	}
	c := occurrenceOf(o)
	for _, d := range monthDays(o.day, make([]monthDay, 0, 3)) {
		before, again := m.peaks[d]
		again = again && c.value < 3*before.value && before.value < 3*c.value
		if expected := o.side == 0 || again || c.value <= d.largestPeak()*max(c.centre, c.busiest); expected || !before.expected {
			m.peaks[d] = peak{c, expected}
		}
	}
}

// forgetPeak is for a day that had none.
func (m *model) forgetPeak(today day) {
	if len(m.peaks) == 0 {
		return
	}
	for _, d := range monthDays(today, make([]monthDay, 0, 3)) {
		delete(m.peaks, d)
	}
}

// findFirstPeak looks among the first days, which had no range, for one that is far above the others.
func (m *model) findFirstPeak() {
	sorted := slices.SortedFunc(slices.Values(m.samples), func(a, b sample) int { return cmp.Compare(b.value, a.value) })
	top, rest := sorted[0], sorted[1:]
	if rest[0].value <= 0 || top.value < rest[0].value*math.Exp(usualWidth) {
		return
	}
	centre := rest[0].value
	if i := slices.IndexFunc(rest, func(s sample) bool { return s.day.Weekday() == top.day.Weekday() }); i >= 0 {
		centre = rest[i].value
	}
	m.recordPeak(&outcome{sample: top, side: 1, usual: estimate{centre: centre, weekdays: profile{rest[0].value}}})
}
