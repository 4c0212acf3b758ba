package forecast

import "math"

const (
	// smallSegment is the count below which a segment may be empty on any day.
	smallSegment = 10
	// largeSegment is the count from which empty days are faults, however often they come.
	largeSegment = 100
	// A smaller one that has been empty on emptySpells separate occasions within emptyDays is intermittent.
	emptySpells = 3
	emptyDays   = 56
)

// allowForSmallSegment gives room to the segments that would otherwise raise most alarms.
func (m *model) allowForSmallSegment(e *estimate, w *week, usual float64) {
	if m.isIntermittent(w, usual) {
		// The samples may hold none of the days on which it has rows.
		e.small, e.low, e.high = true, 0, max(e.high, m.largest*(1+m.Scale))
		if e.counts && m.hasStopped() {
			e.low = 1
		}
	}
	if e.counts && usual < smallSegment {
		e.small, e.low, e.high = true, 0, max(e.high, usual+3*math.Sqrt(usual+1)*m.Scale)
	}
}

// isIntermittent reports whether a segment is empty on days that no weekly pattern explains.
func (m *model) isIntermittent(w *week, usual float64) bool {
	mixed, zeros := 0, 0
	for _, own := range w {
		n := countZeros(own)
		if zeros += n; n > 0 && n < len(own) {
			mixed++
		}
	}
	// A spell that is still a fault does not count until it is over.
	emptiedOften := len(m.emptied) == emptySpells && m.newest.day-m.emptied[0] < emptyDays && m.streak.side >= 0
	return mixed > 1 || zeros > len(m.samples)*6/7 || emptiedOften && usual < largeSegment
}

// hasStopped reports whether an intermittent segment that has rows on most days has been empty for a week.
func (m *model) hasStopped() bool {
	before := len(m.samples) - settlingDays
	return before >= minDays/2 && countZeros(m.samples[before:]) == settlingDays && countZeros(m.samples[:before]) <= before/4
}

// recordIntermittence notes what a segment does on an ordinary day, even if that is an anomaly.
func (m *model) recordIntermittence(o *outcome) {
	if o.value == 0 && m.newest.value != 0 && o.usual.weekdays[0] > 0 {
		m.emptied = keepLast(m.emptied, o.day, emptySpells)
	}
	// Its first rows may have been a single delivery.
	if last := m.streak.last(); o.value == 0 && last != nil && m.largest == 0 {
		m.largest = last.value
	}
}
