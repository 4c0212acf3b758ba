package forecast

import (
	"math"
	"slices"
)

// Distances are in logarithms, or in shares of a series' usual size.
const (
	// minWidth keeps a steady series whose errors are not known yet from raising an alarm over a few percent.
	minWidth = 0.15
	// usualWidth is a factor of 1.5. Only a noisy series gets a wider range.
	usualWidth = 0.41
	// minOutlierDistance is how far from its weekday an earlier value must lie to be left out.
	minOutlierDistance = 0.35
)

// sample is the value of one earlier day. In a fit, days count from the forecast's.
type sample struct {
	day   day
	value float64
}

// weekday is 0 for the forecast's own.
func (s sample) weekday() int { return int(s.day%7+7) % 7 }

// week holds samples by their weekday.
type week [7][]sample

// byWeekday keeps the samples in room, so that a replay need not allocate.
func byWeekday(samples []sample, room *[maxDays]sample) (w week) {
	var counts [7]int
	for _, s := range samples {
		counts[s.weekday()]++
	}
	var next [7]int
	start := 0
	for weekday, n := range counts {
		w[weekday], next[weekday] = room[start:start+n:start+n], start
		start += n
	}
	for _, s := range samples {
		room[next[s.weekday()]] = s
		next[s.weekday()]++
	}
	return w
}

// projection is what a line expects on day 0. Its ends differ if it cannot tell which of some values to follow.
type projection struct {
	low, high float64
	line
}

// project fits a linear trend with a level for each weekday. judged says that every sample was in
// its day's range, so that none is an outlier.
func project(samples []sample, judged bool) projection {
	var room [maxDays]sample
	w := byWeekday(samples, &room)
	var alternatives []sample
	tolerance := 1.2
	if !judged || len(w[0]) == 0 {
		w, alternatives = withoutOutliers(samples, w)
		tolerance = 1.3 // With fewer samples, weekdays differ more by chance.
	}
	p := projection{math.Inf(1), math.Inf(-1), simplestLine(&w, tolerance, samples[len(samples)-1].day+1)}
	if len(w[0]) > 0 {
		p.low, p.high = p.levels[0], p.levels[0]
	}
	for _, s := range alternatives {
		level := s.value - p.slope*float64(s.day)
		p.low, p.high = min(p.low, level), max(p.high, level)
	}
	return p
}

// span is the distance between the ends of the range that the fit alone would give.
func (p projection) span() float64 { return p.high - p.low + 2*p.width() }

// correction allows for how real series move: a weak trend seldom goes on, and an error partly stays.
func (l line) correction(samples []sample) float64 {
	const trendDropped, errorKept = 0.6, 0.3
	dropped := 0.0
	if !l.hasTrend() {
		for _, s := range samples {
			dropped += trendDropped * l.slope * float64(s.day) / float64(len(samples))
		}
	}
	last := samples[len(samples)-1]
	return dropped + errorKept*(last.value-l.levels[last.weekday()]-l.slope*float64(last.day)-dropped)
}

// width is seven standard errors for a steady series, since a few weeks give only a rough
// estimate of the noise. It is capped at usualWidth so that a halving is still caught,
// unless the noise is clearly too large for that.
func (l line) width() float64 {
	return max(minWidth, min(7*l.stdError, usualWidth), 7*l.stdError-1.6*usualWidth, 2.5*l.stdError)
}

// withoutOutliers drops outliers, using medians because outliers do not affect them. If
// the forecast's weekday has too few values to decide, alternatives holds other values
// that it may resemble.
func withoutOutliers(samples []sample, all week) (kept week, alternatives []sample) {
	slope := medianSlope(all)
	level := func(s sample) float64 { return s.value - slope*float64(s.day) }
	far := max(minOutlierDistance, 4*medianOverPairs(all, func(a, b sample) float64 { return math.Abs(level(a) - level(b)) }))

	for weekday, own := range all {
		if len(own) > 2 || len(own) == 2 && math.Abs(level(own[0])-level(own[1])) <= far {
			usual := medianOf(own, level)
			isOutlier := func(s sample) bool { return math.Abs(level(s)-usual) > far }
			if kept[weekday] = own; slices.ContainsFunc(own, isOutlier) {
				kept[weekday] = slices.DeleteFunc(slices.Clone(own), isOutlier)
			}
			if weekday == 0 && len(kept[0]) == 0 {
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
			kept[weekday] = confirmed
		case weekday != 0:
		case len(own) == 2:
			alternatives = own
		case len(own) == 1:
			alternatives = slices.Concat(own, neighbours)
		default:
			alternatives = samples
		}
	}
	return kept, alternatives
}

func medianSlope(w week) float64 {
	return medianOverPairs(w, func(a, b sample) float64 { return (b.value - a.value) / float64(b.day-a.day) })
}

// medianOverPairs applies f to each two samples of one weekday.
func medianOverPairs(w week, f func(a, b sample) float64) float64 {
	results := make([]float64, 0, 2*maxDays)
	for _, own := range w {
		for i, a := range own {
			for _, b := range own[i+1:] {
				results = append(results, f(a, b))
			}
		}
	}
	return median(results)
}

// line is a trend, with each weekday's level on day 0.
type line struct {
	slope, slopeError float64
	levels            [7]float64
	noise             float64
	stdError          float64 // Of a new value.
}

// simplestLine lets similar weekdays share a level, which improves its estimate. It tries
// one level for all, then one for busy days and one for slow days, and takes the first that
// multiplies the noise by no more than tolerance. The standard error is that on
// the day next, so that days without samples do not widen the range.
func simplestLine(w *week, tolerance float64, next day) line {
	full := leastSquares(w, [7]int{0, 1, 2, 3, 4, 5, 6}, next)
	if len(w[0]) == 0 {
		return full
	}
	lowest, highest := full.levels[0], full.levels[0]
	for weekday, own := range w {
		if len(own) > 0 {
			lowest, highest = min(lowest, full.levels[weekday]), max(highest, full.levels[weekday])
		}
	}
	var busy [7]int
	for weekday, level := range full.levels {
		if level > lowest/2+highest/2 {
			busy[weekday] = 1
		}
	}
	for _, groupOf := range [][7]int{{}, busy} {
		if shared := leastSquares(w, groupOf, next); shared.noise <= tolerance*full.noise {
			return shared
		}
	}
	return full
}

// leastSquares fits one slope, and a level for each group of weekdays.
func leastSquares(w *week, groupOf [7]int, next day) (l line) {
	var size, meanDay, meanValue [7]float64
	for weekday, own := range w {
		g := groupOf[weekday]
		for _, s := range own {
			size[g], meanDay[g], meanValue[g] = size[g]+1, meanDay[g]+float64(s.day), meanValue[g]+s.value
		}
	}
	total, degreesOfFreedom := 0.0, -1.0
	for g, n := range size {
		if n > 0 {
			meanDay[g], meanValue[g] = meanDay[g]/n, meanValue[g]/n
			total, degreesOfFreedom = total+n, degreesOfFreedom+n-1
		}
	}
	var xx, xy, yy float64
	for weekday, own := range w {
		for _, s := range own {
			x, y := float64(s.day)-meanDay[groupOf[weekday]], s.value-meanValue[groupOf[weekday]]
			xx, xy, yy = xx+x*x, xy+x*y, yy+y*y
		}
	}
	l.noise, l.stdError = usualWidth/3, usualWidth/3
	if own := groupOf[0]; degreesOfFreedom > 0 && total >= minDays/2 {
		l.slope = xy / xx
		l.noise = math.Sqrt(max(0, yy-l.slope*xy) / degreesOfFreedom)
		l.slopeError = l.noise / math.Sqrt(xx)
		ahead := float64(next) - meanDay[own]
		l.stdError = l.noise * math.Sqrt(1+1/max(1, size[own])+ahead*ahead/xx)
	}
	for weekday, g := range groupOf {
		l.levels[weekday] = meanValue[g] - l.slope*meanDay[g]
	}
	return l
}

// hasTrend reports whether the slope is too large to be chance.
func (l line) hasTrend() bool { return math.Abs(l.slope) > 8*l.slopeError }
