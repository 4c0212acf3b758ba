package forecast

import (
	"math"
	"slices"
)

const (
	// smallCount is the count up to which chance alone may halve or double it.
	smallCount = 20
	// steadyCount is the count from which a series can show a trend or a weekly pattern.
	steadyCount = 12
	// fewRows is by how much even the steadiest count may vary.
	fewRows = 6
	// unlikely is the chance below which a spell of zeros is a fault. It is that of one zero among counts of 8.
	unlikely = 0.0004
)

// estimate is what is expected on a day, if it is an ordinary one.
type estimate struct {
	centre, low, high float64
	// width is the distance from the centre to the ends, in logarithms.
	width float64
	// noise is how far chance may take a value, in logarithms. It may be more than width.
	noise float64
	// growth is the factor by which a clear trend would have moved the centre over a gap in the samples.
	growth float64
	// size is a usual magnitude, for a centre that says little because it is near 0.
	size float64

	weekdays profile
	counts   bool
	// relative means that the values are large, and of one sign, so that their ratios mean something.
	relative bool
	inLogs   bool // The centre was fitted to logarithms.
	constant bool
	// rareWeekday means that the day's weekday has fewer than two samples.
	rareWeekday bool
	small       bool // It is a small or intermittent segment.
}

// profile is the median magnitude of each weekday, starting with the forecast's. It is NaN for one without values.
type profile [7]float64

func (p profile) extremes() (quietest, busiest float64) {
	quietest = math.Inf(1)
	for _, level := range p {
		if !math.IsNaN(level) {
			quietest, busiest = min(quietest, level), max(busiest, level)
		}
	}
	return quietest, busiest
}

// estimate forecasts a day from the samples. counts says that the values are whole numbers.
func (m *model) estimate(today day, counts bool) estimate {
	gap := m.gapBefore(today)
	var room, sorted [maxDays]sample
	samples := room[:len(m.samples)]
	lowest, highest := m.samples[0].value, m.samples[0].value
	for i, s := range m.samples {
		samples[i] = sample{s.day + gap - today, s.value}
		lowest, highest = min(lowest, s.value), max(highest, s.value)
	}
	e := estimate{counts: counts, growth: 1, width: usualWidth}
	w := byWeekday(samples, &sorted)
	e.rareWeekday = len(w[0]) < 2
	for weekday, own := range w {
		if e.weekdays[weekday] = medianOf(own, magnitude); len(own) == 0 {
			e.weekdays[weekday] = math.NaN()
		}
	}
	if lowest == highest && m.keepsConstant(lowest, counts) {
		e.centre, e.low, e.high, e.constant = lowest, lowest, lowest, true
		return e
	}

	like, sparse := similarDays(samples, &w, e.weekdays, counts)
	zeros, usual := countZeros(like), medianOf(like, magnitude)
	needsRows := counts && (zeros == 0 || m.Kind == Amount) && chanceOfAnotherZero(like) < unlikely
	switch {
	case sparse:
		m.envelope(&e, like)
		if zeros == 0 && lowest > 0 && highest >= steadyCount && len(like) >= minDays {
			m.narrowIfSteady(&e, like, today, gap)
		}
	case lowest < 0:
		m.fitSigned(&e, like, usual)
		e.relative = highest < 0
	default:
		// An occasional zero is treated as an outlier.
		m.fitLogs(&e, slices.DeleteFunc(like, isZero), today, gap)
	}
	if lowest >= 0 {
		e.low = max(e.low, 0)
		if needsRows {
			e.low = max(e.low, 1)
		}
		if m.Segment && m.Kind == Amount {
			m.allowForSmallSegment(&e, &w, usual)
		}
	}
	return e
}

// chanceOfAnotherZero is the chance that counts end in as many zeros as they do, and one more.
func chanceOfAnotherZero(samples []sample) float64 {
	before := samples
	for len(before) > 0 && isZero(before[len(before)-1]) {
		before = before[:len(before)-1]
	}
	if len(before) <= len(samples)/2 {
		return 1 // Too few are left to tell.
	}
	once := max(math.Exp(-medianOf(before, magnitude)), float64(countZeros(before))/float64(len(before)))
	return math.Pow(once, float64(len(samples)-len(before)+1))
}

// keepsConstant reports whether a series that has had just one value is expected to keep it exactly.
func (m *model) keepsConstant(value float64, counts bool) bool {
	switch {
	case value != 0 && len(m.samples) < minDays && m.first == nil:
		return false
	case counts:
		return value == 0 && m.Kind == Offenders && !m.Segment
	}
	return m.Kind == Percent || value >= 0 && value <= 1
}

// similarDays separates quiet weekdays from busy ones, and returns the samples of the
// forecast day's kind, in place. sparse means that they are too small to fit a trend.
func similarDays(samples []sample, w *week, weekdays profile, counts bool) (like []sample, sparse bool) {
	small, quiet := 0.0, 0.0
	if counts {
		// Among small counts, chance alone makes some weekdays look quiet.
		magnitudes := make([]float64, 0, maxDays)
		for _, s := range samples {
			magnitudes = append(magnitudes, magnitude(s))
		}
		usual := nth(magnitudes, len(samples)*3/4)
		if small, quiet = smallCount, min(smallCount, usual/3); usual < steadyCount {
			quiet = -1
		}
	}
	var isQuiet [7]bool
	busy := 0
	for weekday, own := range w {
		// One quiet value may be an outlier, unless it is half of a weekend.
		confirmed := len(own) > 1 || weekdays[(weekday+1)%7] <= quiet || weekdays[(weekday+6)%7] <= quiet
		if isQuiet[weekday] = confirmed && weekdays[weekday] <= quiet; !isQuiet[weekday] {
			busy += len(own)
		}
	}
	if like = samples; busy >= min(minDays/2, len(samples)/2+1) {
		if like = slices.DeleteFunc(samples, func(s sample) bool { return isQuiet[s.weekday()] != isQuiet[0] }); isQuiet[0] {
			return like, true
		}
	}
	return like, medianOf(like, magnitude) <= small || countZeros(like) > len(like)/7
}

// fitLogs forecasts the logarithm of positive values, so that noise is relative.
func (m *model) fitLogs(e *estimate, samples []sample, today, gap day) (stdError float64) {
	var room [maxDays]sample
	logs := room[:len(samples)]
	for i, s := range samples {
		logs[i] = sample{s.day, math.Log(s.value)}
	}
	p := project(logs, m.allJudged())
	growth, trend, correction := math.Exp(p.slope*float64(gap)), p.hasTrend(), 0.0
	if m.allJudged() && len(logs) >= minDays && !math.IsNaN(e.weekdays[0]) {
		correction = p.correction(logs)
	}
	// Without much growth, it does not matter which kind it is.
	if math.Abs(p.slope*float64(samples[0].day)) > minWidth/2 {
		// On a noisy series, one fit may be narrower just by chance.
		q, share, ok := projectAmount(samples, m.allJudged())
		if ok && q.stdError < usualWidth/5 && q.span() < 0.9*p.span() {
			p, growth, correction = q, max(0, 1+share*float64(gap)), 0
		}
	}
	if trend {
		e.growth = growth
	}
	low, high := p.low+correction, p.high+correction
	e.centre, e.relative, e.inLogs = math.Exp(low/2+high/2), true, true
	down, up := m.widths(p.line, today, e.weekdays)
	if e.counts {
		// A count varies by chance, unless the series is clearly steadier than that.
		usual, least := medianOf(samples, magnitude), usualWidth
		if len(samples) >= 3*7 {
			least = min(least, fewRows/usual)
		}
		chance := min(3.3/math.Sqrt(usual), max(least, 10*p.stdError))
		down, up = max(down, chance), max(up, chance)
	}
	e.width, e.noise = down*m.Scale, 4*p.stdError
	e.low, e.high = math.Exp(low-e.width), math.Exp(high+up*m.Scale)
	return p.stdError
}

// projectAmount forecasts the logarithm of values that grow by a fixed amount each day, as
// an append-only table does. share is that amount, as a share of the forecast.
func projectAmount(samples []sample, judged bool) (p projection, share float64, ok bool) {
	var room [maxDays]sample
	slope := medianSlope(byWeekday(samples, &room))
	today := medianOf(samples, func(s sample) float64 { return s.value - slope*float64(s.day) })
	ratios := room[:0]
	for _, s := range samples {
		// The days on which the line is still near 0 say little about today.
		if then := today + slope*float64(s.day); today > 0 && then > today/4 {
			ratios = append(ratios, sample{s.day, math.Log(s.value * today / then)})
		}
	}
	if len(ratios) <= len(samples)/2 {
		return p, 0, false
	}
	return project(ratios, judged), slope / today, true
}

// fitSigned forecasts values of which some are negative, in shares of their usual size.
func (m *model) fitSigned(e *estimate, samples []sample, size float64) {
	for i := range samples {
		samples[i].value /= size
	}
	p := project(samples, false)
	e.width = max(p.width(), m.leastWidth()) * m.Scale
	e.centre, e.size = (p.low/2+p.high/2)*size, size
	e.low, e.high = (p.low-e.width)*size, (p.high+e.width)*size
}

// narrowIfSteady forecasts small counts like large ones, if they follow a trend much more
// closely than random counts would.
func (m *model) narrowIfSteady(e *estimate, samples []sample, today, gap day) {
	fitted := *e
	if stdError := m.fitLogs(&fitted, samples, today, gap); stdError < 0.2/math.Sqrt(e.centre) && fitted.high-fitted.low < e.high-e.low {
		*e = fitted
	}
}

// envelope is the span of the values, less their two extremes, widened by its own width.
func (m *model) envelope(e *estimate, samples []sample) {
	values := make([]float64, 0, maxDays)
	for _, s := range samples {
		values = append(values, s.value)
	}
	slices.Sort(values)
	if len(values) >= minDays/2 {
		values = values[1 : len(values)-1]
	}
	low, high := values[0], values[len(values)-1]
	margin := max(high-low, m.leastWidth()*math.Abs(high))
	if e.counts && (low != high || high == 0) {
		margin = max(margin, 2) // One or two of a rare event are not an anomaly.
	}
	e.centre, e.size = median(values), max(math.Abs(low), math.Abs(high))
	e.low, e.high = low-margin*m.Scale, high+margin*m.Scale
}

func isZero(s sample) bool { return s.value == 0 }

func magnitude(s sample) float64 { return math.Abs(s.value) }

func countZeros(samples []sample) (zeros int) {
	for _, s := range samples {
		if isZero(s) {
			zeros++
		}
	}
	return zeros
}
