package forecast

import (
	"math"
	"slices"
)

// Distances are in logarithms, or in shares of a series' usual size.
const (
	// minWidth keeps a very steady series from raising an alarm over a few percent.
	minWidth = 0.15
	// usualWidth is a factor of 1.5. Only a noisy series gets a wider range.
	usualWidth = 0.41
	// minOutlierDistance is how far from its weekday an earlier value must lie to be left out.
	minOutlierDistance = 0.35
	// settlingDays is how long a new level must last to be expected too.
	settlingDays = 7
)

// projection is the range for day 0, and the standard error behind it.
type projection struct{ low, high, stdError float64 }

// project fits a linear trend with a level for each weekday. chance is the expected random
// variation, and widens the range unless the series is clearly steadier than that.
func project(samples []sample, chance float64) projection {
	week, alternatives := withoutOutliers(samples)
	line := simplestLine(week)
	var expected []float64
	if len(week[0]) > 0 {
		expected = append(expected, line.levels[0])
	}
	for _, s := range alternatives {
		expected = append(expected, s.value-line.slope*float64(s.day))
	}
	width := max(minWidth, line.width(), min(chance, max(usualWidth, 10*line.stdError)))
	low, high := slices.Min(expected)-width, slices.Max(expected)+width
	shift := line.shift(samples[max(0, len(samples)-settlingDays):], week)
	return projection{min(low, low+shift), max(high, high+shift), line.stdError}
}

// width is seven standard errors for a steady series, since a few weeks give only a rough
// estimate of the noise. It is capped at usualWidth so that a halving is still caught,
// unless the noise is clearly too large for that.
func (l line) width() float64 {
	return max(min(7*l.stdError, usualWidth), 7*l.stdError-1.6*usualWidth, 2.5*l.stdError)
}

// withoutOutliers drops outliers, using medians because outliers do not affect them. If
// the forecast's weekday has too few values to decide, alternatives holds other values
// that it may resemble.
func withoutOutliers(samples []sample) (week [7][]sample, alternatives []sample) {
	all := byWeekday(samples)
	slope := medianSlope(all)
	level := func(s sample) float64 { return s.value - slope*float64(s.day) }
	far := max(minOutlierDistance, 4*median(overPairs(all, func(a, b sample) float64 { return math.Abs(level(a) - level(b)) })))

	for weekday, own := range all {
		levels := make([]float64, len(own))
		for i, s := range own {
			levels[i] = level(s)
		}
		if len(own) > 2 || len(own) == 2 && math.Abs(levels[0]-levels[1]) <= far {
			week[weekday] = slices.DeleteFunc(slices.Clone(own), func(s sample) bool { return math.Abs(level(s)-median(levels)) > far })
			if weekday == 0 && len(week[0]) == 0 {
				alternatives = own
			}
			continue
		}
		// One value, or two that disagree: keep the one that the neighbouring days confirm.
		neighbours := slices.Concat(all[(weekday+1)%7], all[(weekday+6)%7])
		confirmed := slices.DeleteFunc(slices.Clone(own), func(s sample) bool {
			return !slices.ContainsFunc(neighbours, func(n sample) bool { return math.Abs(level(n)-level(s)) <= far/2 })
		})
		switch {
		case len(confirmed) == 1:
			week[weekday] = confirmed
		case weekday != 0:
		case len(own) == 2:
			alternatives = own
		case len(own) == 1:
			alternatives = slices.Concat(own, neighbours)
		default:
			alternatives = samples
		}
	}
	return week, alternatives
}

func medianSlope(week [7][]sample) float64 {
	return median(overPairs(week, func(a, b sample) float64 { return (b.value - a.value) / float64(b.day-a.day) }))
}

// overPairs applies f to each two samples of one weekday.
func overPairs(week [7][]sample, f func(a, b sample) float64) (results []float64) {
	for _, own := range week {
		for i, a := range own {
			for _, b := range own[i+1:] {
				results = append(results, f(a, b))
			}
		}
	}
	return results
}

// line is a trend, with each weekday's level on day 0.
type line struct {
	slope    float64
	levels   [7]float64
	noise    float64
	stdError float64 // Of a new value on day 0.
}

// simplestLine lets similar weekdays share a level, which improves its estimate. It tries
// one level for all, then one for busy days and one for slow days.
func simplestLine(week [7][]sample) line {
	full := leastSquares(week, [7]int{0, 1, 2, 3, 4, 5, 6})
	var seen []float64
	for weekday, own := range week {
		if len(own) > 0 {
			seen = append(seen, full.levels[weekday])
		}
	}
	if len(week[0]) == 0 {
		return full
	}
	var busy [7]int
	for weekday, level := range full.levels {
		if level > slices.Min(seen)/2+slices.Max(seen)/2 {
			busy[weekday] = 1
		}
	}
	for _, groupOf := range [][7]int{{}, busy} {
		if shared := leastSquares(week, groupOf); shared.noise <= 1.3*full.noise {
			return shared
		}
	}
	return full
}

// leastSquares fits one slope, and a level for each group of weekdays.
func leastSquares(week [7][]sample, groupOf [7]int) (l line) {
	var groups [7][]sample
	for weekday, own := range week {
		groups[groupOf[weekday]] = append(groups[groupOf[weekday]], own...)
	}
	var meanDay, meanValue [7]float64
	var xx, xy, yy float64
	degreesOfFreedom := -1
	for g, group := range groups {
		for _, s := range group {
			meanDay[g] += float64(s.day) / float64(len(group))
			meanValue[g] += s.value / float64(len(group))
		}
		for _, s := range group {
			x, y := float64(s.day)-meanDay[g], s.value-meanValue[g]
			xx, xy, yy = xx+x*x, xy+x*y, yy+y*y
		}
		degreesOfFreedom += max(0, len(group)-1)
	}
	l.noise, l.stdError = usualWidth/3, usualWidth/3
	if own := groupOf[0]; degreesOfFreedom > 0 {
		l.slope = xy / xx
		l.noise = math.Sqrt(max(0, yy-l.slope*xy) / float64(degreesOfFreedom))
		l.stdError = l.noise * math.Sqrt(1+1/float64(max(1, len(groups[own])))+meanDay[own]*meanDay[own]/xx)
	}
	for weekday, g := range groupOf {
		l.levels[weekday] = meanValue[g] - l.slope*meanDay[g]
	}
	return l
}

// shift is how far the newest samples lie from the line, if all lie on one side of it.
func (l line) shift(newest []sample, week [7][]sample) float64 {
	var residuals []float64
	for _, s := range newest {
		if len(week[s.weekday()]) > 0 {
			residuals = append(residuals, s.value-l.levels[s.weekday()]-l.slope*float64(s.day))
		}
	}
	if len(residuals) < settlingDays || slices.Min(residuals) <= 0 && slices.Max(residuals) >= 0 {
		return 0
	}
	return median(residuals)
}
