package forecast

import "math"

// These were chosen on real daily counts. Widths are in logarithms.
const (
	// keptErrors is 24 weeks' worth, and neededErrors how many of them must be from days like today.
	keptErrors, neededErrors = 168, 20
	// largeError is the quantile of the errors that the range follows.
	largeError = 0.97
	// quietestWidth is for a series that has next to no errors.
	quietestWidth = 0.06
	// A halving and a doubling stay outside these, unless even the typical error is large.
	widestFall, widestRise = 0.5, 0.62
	// slowDay is the share of the busiest weekday's level below which a weekday's errors count apart.
	slowDay = 0.8
)

// pastError is by how much a normal value missed its day's centre, in logarithms.
type pastError struct {
	weekday int
	size    float64
}

// leastWidth is wide while a series has less than two weeks of ordinary days.
func (m *model) leastWidth() float64 {
	if len(m.samples) < minDays {
		return usualWidth
	}
	return minWidth
}

// widths follow the series' own errors on days like this one, or the fit until there are enough of those.
func (m *model) widths(l line, today day, weekdays profile) (down, up float64) {
	_, busiest := weekdays.extremes()
	isSlow := func(level float64) bool { return level < slowDay*busiest }
	var alike [7]bool
	for ahead, level := range weekdays {
		alike[(today + day(ahead)).Weekday()] = isSlow(level) == isSlow(weekdays[0])
	}
	sizes := make([]float64, 0, keptErrors)
	for _, e := range m.errors {
		if alike[e.weekday] {
			sizes = append(sizes, e.size)
		}
	}
	if len(sizes) < neededErrors {
		width := max(l.width(), m.leastWidth())
		if len(m.samples) == maxDays {
			width = min(width, max(1.5*quietestWidth, 14*l.stdError)) // Four weeks are enough to show a quiet series.
		}
		return width, width
	}
	typical := nth(sizes, len(sizes)/2)
	large := nth(sizes[len(sizes)/2:], int(largeError*float64(len(sizes)))-len(sizes)/2)
	// Real errors have long tails, so a quiet series needs a larger multiple than a noisy one.
	generous, tight := 3.2*large, 0.11+1.2*large
	if m.Holidays == nil {
		tight = 0.1 + 1.6*large // For minor holidays, and the days beside major ones.
	}
	down = max(quietestWidth, min(generous, tight, widestFall), 4.5*typical)
	// Real counts rise for ordinary reasons more often than they fall.
	return down, max(down, min(generous, 1.6*down, widestRise))
}

func (m *model) recordError(o *outcome) {
	m.errors = keepLast(m.errors, pastError{int(o.day.Weekday()), math.Abs(math.Log(o.ratio()))}, keptErrors)
}
