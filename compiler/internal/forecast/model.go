package forecast

import (
	"math"
	"slices"

	"github.com/assay/assay/internal/holiday"
)

const (
	// minDays gives each weekday of a nightly series two values.
	minDays = 14
	// maxDays lets the forecast follow a change of pace.
	maxDays = 28
	// faultFactor is how far from the centre a value must lie never to become normal by itself.
	faultFactor = 5
)

// model is what a series has shown so far, at one value a day.
type model struct {
	Options
	first  []sample // The days before it was ready, with the holidays among them. A new level clears them.
	newest sample
	ready  bool // It has enough days to judge.

	samples   []sample // The newest normal values of ordinary days.
	judged    int      // How many of the newest samples were in a range.
	whole     int      // How many of the newest samples were whole numbers, or -1 if all were.
	largest   float64  // Of all samples so far.
	errors    []pastError
	emptied   []day // The first days of the newest spells of unexpected zeros.
	occasions map[holiday.Occasion][]occurrence
	peaks     map[monthDay]peak

	streak  streak
	misses  [7][]outcome // For each weekday, the anomalies since it was last normal.
	settled struct{ since, until day }
	former  *profile // The levels before a fault on an ignored side became normal.

	compared *outcome // Of the value that was judged last, which a backfill observes next.
}

func newModel(options Options) *model {
	return &model{Options: options, whole: -1, occasions: map[holiday.Occasion][]occurrence{}, peaks: map[monthDay]peak{}}
}

// outcome is a day's value beside what was expected.
type outcome struct {
	sample
	usual     estimate
	low, high float64 // With the allowances for the day.
	occasion  holiday.Occasion
	peak      bool // The range allows for a monthly peak.
	side      int  // -1 below the range, 1 above it, and otherwise 0.
	finding   Finding
}

func (o *outcome) isOrdinary() bool { return o.occasion == holiday.Occasion{} }

// ratio is the value as a multiple of the centre.
func (o *outcome) ratio() float64 { return o.value / o.usual.centre }

// compare finds where a value lies. It also settles a change that has lasted until today.
func (m *model) compare(today day, value float64) outcome {
	if m.compared != nil && m.compared.sample == (sample{today, value}) {
		return *m.compared
	}
	o := m.place(today, value)
	if m.settle(&o) {
		return m.place(today, value)
	}
	return o
}

func (m *model) place(today day, value float64) outcome {
	counts := m.Kind != Percent && isWhole(value) && (m.whole < 0 || m.whole >= maxDays)
	o := outcome{sample: sample{today, value}, usual: m.estimate(today, counts), occasion: m.Holidays.On(today)}
	o.low, o.high = o.usual.low, o.usual.high
	if o.usual.growth != 1 {
		o.allow(o.usual.centre*o.usual.growth, o.usual.width)
	}
	if !o.usual.constant {
		m.allowForOccasion(&o)
	}
	m.allowForPeak(&o)
	m.allowForRareWeekday(&o)
	m.allowForNewLevel(&o)
	m.streak.limitAllowances(&o)
	o.round()
	switch {
	case value < o.low:
		o.side = -1
	case value > o.high:
		o.side = 1
	}
	o.finding = m.classify(&o)
	return o
}

// allow stretches the range over a value, and a width around it.
func (o *outcome) allow(value, width float64) {
	a, b := value*math.Exp(-width), value*math.Exp(width)
	o.low, o.high = min(o.low, a, b), max(o.high, a, b)
}

func (o *outcome) round() {
	low, high := roundOutward(o.low, -1), roundOutward(o.high, 1)
	if o.usual.counts && o.high-o.low > 1 {
		low, high = math.Floor(low), math.Ceil(high)
		if o.low > 0 && o.usual.low >= 1 {
			low = max(low, 1) // Rounding must not let a dead feed pass.
		}
	}
	o.low, o.high = low, high
}

func (m *model) classify(o *outcome) Finding {
	e := &o.usual
	switch {
	case o.side == 0:
		return Normal
	case m.isReturn(o):
		return Change
	case e.constant:
		return LeftConstant
	case o.value == 0:
		return FellToZero
	case e.small && e.counts && o.value < smallSegment:
		return Change
	case e.centre == 0 && e.size == 0:
		return LeftConstant
	case math.Abs(o.value) > faultFactor*max(math.Abs(e.centre), e.size),
		(e.relative || e.low > 0) && o.ratio() < 1.0/faultFactor,
		m.streak.continuesFault(o):
		return FarOff
	}
	return Change
}

// ignores reports whether values on a side of the range pass.
func (m *model) ignores(side int) bool { return side < 0 && m.IgnoreFalls || side > 0 && m.IgnoreRises }

// lacking is how many more days are needed. Holidays count, but half must be ordinary days.
func (m *model) lacking() int {
	if m.ready {
		return 0
	}
	return max(0, minDays-len(m.first), minDays/2-len(m.ordinaryFirst()))
}

func (m *model) judge(today day, value float64) Verdict {
	if lacking := m.lacking(); lacking > 0 {
		return Verdict{Lacking: lacking}
	}
	o := m.compare(today, value)
	m.compared = &o
	v := Verdict{Low: o.low, High: o.high, Allowance: o.occasion.String()}
	if o.peak && o.isOrdinary() {
		v.Allowance = "a monthly peak"
	}
	switch {
	case o.side != 0 && !m.ignores(o.side):
		if v.Finding = o.finding; m.streak.side == o.side {
			v.Since = m.streak.since.String()
		}
	case today < m.settled.until && m.settled.until != 0:
		v.Since = m.settled.since.String()
	}
	return v
}

// observe learns from a day's value, as far as it is normal.
func (m *model) observe(today day, value float64) {
	defer func() { m.newest = sample{today, value} }()
	if !m.ready {
		m.observeFirst(sample{today, value})
		return
	}
	o := m.compare(today, value)
	if !o.isOrdinary() {
		m.recordOccasion(&o)
		if o.side != 0 {
			m.extendStreak(&o)
		} else if len(m.streak.newest) == 0 {
			m.endStreak()
		}
		return
	}
	m.recordIntermittence(&o)
	if o.side == 0 && o.peak && value > o.usual.high {
		if m.streak.side == 0 {
			m.recordPeak(&o)
		}
		return
	}
	switch {
	case o.side != 0 && !o.isNoise() || m.streak.resembles(&o):
		m.extendStreak(&o)
	case m.streak.hiddenOn(&o):
	default:
		m.endStreak()
		m.learnNormal(&o)
	}
}

// isNoise reports whether chance explains a value, though it may be outside a range that is kept
// narrow enough to catch a halving. Leaving such values out would make the series look steadier than it is.
func (o *outcome) isNoise() bool {
	return o.usual.noise > 0 && math.Abs(math.Log(o.ratio())) < min(o.usual.noise, 1.3*o.usual.width)
}

func (m *model) learnNormal(o *outcome) {
	m.misses[o.day.Weekday()] = nil
	m.forgetPeak(o.day)
	if gap := m.gapBefore(o.day); gap > 0 {
		growth := 1.0
		if o.usual.growth != 1 {
			growth = max(min(1, o.usual.growth), min(o.ratio(), max(1, o.usual.growth)))
		}
		m.closeGap(gap, growth)
	} else if o.usual.inLogs && o.value > 0 {
		m.recordError(o)
	}
	m.learn(o.sample)
}

// learn adds a sample, in the order of days.
func (m *model) learn(s sample) {
	at, known := slices.BinarySearchFunc(m.samples, s.day, func(s sample, d day) int { return int(s.day - d) })
	if known {
		return
	}
	m.samples = slices.Insert(m.samples, at, s)
	m.samples = slices.Delete(m.samples, 0, max(0, len(m.samples)-maxDays))
	m.judged, m.largest = m.judged+1, max(m.largest, s.value)
	if !isWhole(s.value) {
		m.whole = 0
	} else if m.whole >= 0 {
		m.whole++
	}
}

func (m *model) allJudged() bool { return m.judged >= len(m.samples) }

// gapBefore is the whole weeks by which a day lies beyond the reach of the samples' trend.
func (m *model) gapBefore(today day) day {
	first, last := m.samples[0].day, m.samples[len(m.samples)-1].day
	reach := max(7, (last-first)/4)
	return max(0, today-last-reach+6) / 7 * 7
}

// closeGap moves the samples up to the present, so that no trend is fitted across a long gap.
func (m *model) closeGap(gap day, growth float64) {
	for i, s := range m.samples {
		m.samples[i] = sample{s.day + gap, s.value * growth}
	}
}
