package forecast

import (
	"math"
	"slices"
)

const (
	// settlingDays is how long a change must last to become normal.
	settlingDays = 7
	// settlingValues is how many values must show a change, if it is on one weekday or runs are rare.
	settlingValues = 3
)

// streak is the days since a series left its range on one side. Nothing is learnt from them while it lasts.
type streak struct {
	side   int // 0 if there is no streak.
	since  day
	newest []outcome // Of ordinary days, up to a week's worth.
}

// last is the newest day of the streak, or nil.
func (s *streak) last() *outcome {
	if len(s.newest) == 0 {
		return nil
	}
	return &s.newest[len(s.newest)-1]
}

// resembles reports whether a value in the range is nearer to the streak's level than to the normal one.
func (s *streak) resembles(o *outcome) bool {
	last := s.last()
	if last == nil || last.finding > Change || !last.usual.relative || !o.usual.relative || o.usual.growth != 1 {
		return false
	}
	level := medianOf(s.newest, func(o outcome) float64 { return o.ratio() })
	return math.Log(o.ratio())/math.Log(level) > 0.5
}

// continuesFault reports whether a value is like those of a streak that is mostly beyond the limit for
// faults. Noise or a trend may take such a value within the limit, though nothing has been fixed.
func (s *streak) continuesFault(o *outcome) bool {
	if o.side != s.side || len(s.newest) < settlingValues || !o.usual.relative {
		return false
	}
	var ratios []float64
	for _, earlier := range s.newest {
		if earlier.finding == FarOff {
			ratios = append(ratios, earlier.ratio())
		}
	}
	return 2*len(ratios) > len(s.newest) && math.Abs(math.Log(o.ratio()/median(ratios))) < usualWidth
}

// hiddenOn reports whether a day is too quiet to show if the streak goes on.
func (s *streak) hiddenOn(o *outcome) bool {
	last := s.last()
	if last == nil || o.usual.relative || last.usual.centre == 0 {
		return false
	}
	_, busiest := o.usual.weekdays.extremes()
	shifted := o.usual.centre * last.ratio()
	return o.usual.weekdays[0] <= busiest/3 && shifted >= o.low && shifted <= o.high
}

// limitAllowances stops the allowances for a trend or a holiday from reaching a fault that is under way.
func (s *streak) limitAllowances(o *outcome) {
	last := s.last()
	if last == nil || last.finding <= Change || last.usual.centre <= 0 || o.usual.centre <= 0 {
		return
	}
	halfway := o.usual.centre * math.Sqrt(max(last.ratio(), 1.0/400))
	if s.side < 0 {
		o.low = max(o.low, min(o.usual.low, halfway))
	} else {
		o.high = min(o.high, max(o.usual.high, halfway))
	}
}

func (m *model) extendStreak(o *outcome) {
	if o.side != 0 && o.side != m.streak.side {
		m.endStreak()
		m.streak.side, m.streak.since = o.side, o.day
	}
	if o.isOrdinary() {
		m.streak.newest = keepLast(m.streak.newest, *o, settlingDays)
	}
}

// endStreak learns what it can from a streak that did not last.
func (m *model) endStreak() {
	ended := m.streak
	m.streak = streak{}
	for i := range ended.newest {
		o := &ended.newest[i]
		switch {
		case ended.last().day-ended.since >= settlingDays:
		case o.side == 0:
			m.learn(o.sample)
		default:
			if o.side > 0 && len(ended.newest) <= peakDays {
				m.recordPeak(o)
			}
			m.recordMiss(o)
		}
	}
}

// recordMiss makes a change on one weekday normal once it has been seen often enough.
func (m *model) recordMiss(o *outcome) {
	weekday := o.day.Weekday()
	misses := m.misses[weekday]
	if len(misses) > 0 && misses[0].side != o.side {
		misses = nil
	}
	misses = keepLast(misses, *o, settlingValues)
	if m.misses[weekday] = misses; len(misses) == settlingValues && !slices.ContainsFunc(misses, m.isFault) {
		s := shiftOf(misses)
		s.oneWeekday = true
		m.apply(s)
		m.learn(sample{o.day, s.value})
		m.settled.since, m.settled.until = misses[0].day, o.day+settlingDays+1
		return
	}
	// A weekday that keeps failing must not run out of samples.
	if len(misses) > 1 && m.allJudged() {
		m.learn(sample{o.day, o.usual.rounded()})
	}
}

func (e *estimate) rounded() float64 {
	if e.counts {
		return math.Round(e.centre)
	}
	return e.centre
}

func (m *model) isFault(o outcome) bool { return o.finding > Change && !m.ignores(o.side) }

// settle makes the streak's level normal if it has lasted a week, goes on today, and is no fault.
func (m *model) settle(o *outcome) bool {
	since, days := m.streak.since, m.streak.newest
	if len(days) < settlingValues || o.day-since < settlingDays || m.isFault(*o) {
		return false
	}
	if o.side != m.streak.side && (o.side != 0 || !m.streak.resembles(o)) {
		return false
	}
	// Noise may take a day or two of a change beyond the limit for faults.
	changed := slices.DeleteFunc(slices.Clone(days), m.isFault)
	if len(changed) < len(days)-len(days)/4 {
		return false
	}
	if m.former = nil; changed[len(changed)-1].finding > Change {
		m.former = &o.usual.weekdays
	}
	s := shiftOf(changed)
	m.apply(s)
	for _, c := range changed {
		if math.Abs(math.Log(c.ratio()/s.factor)) <= c.usual.width {
			m.learn(c.sample)
		}
	}
	m.settled.since, m.settled.until = since, o.day+settlingDays
	return true
}

// isReturn reports whether a value is back at the level from before a fault on an ignored side.
func (m *model) isReturn(o *outcome) bool {
	if m.former == nil {
		return false
	}
	quietest, busiest := m.former.extremes()
	size := math.Abs(o.value)
	return size >= quietest/2 && size <= 2*busiest && (size > 0 || busiest == 0)
}

// shift moves a series to a new level.
type shift struct {
	sample // The new level on one day.
	// factor multiplies the samples. If it is 0, they say nothing about the new level and are replaced.
	factor float64
	// days are those that show the new level.
	days []sample
	// oneWeekday leaves the other weekdays as they are.
	oneWeekday bool
}

// shiftOf is the shift to the level of some days.
func shiftOf(days []outcome) shift {
	last := days[len(days)-1]
	s := shift{sample: last.sample}
	var ratios []float64
	for _, o := range days {
		s.days = append(s.days, o.sample)
		if o.usual.relative && o.ratio() > 0 {
			ratios = append(ratios, o.ratio())
		}
	}
	if s.factor = median(ratios); s.factor != 0 && last.usual.relative {
		s.value = last.usual.centre * s.factor
		if last.usual.counts {
			s.value = math.Round(s.value)
		}
	}
	return s
}

// shiftTo is the shift that makes a value normal, if it needs one.
func (m *model) shiftTo(today day, value float64) (s shift, needed bool) {
	if m.lacking() > 0 {
		return s, false
	}
	o := m.compare(today, value)
	if o.side == 0 || m.ignores(o.side) {
		return s, false
	}
	// The days before give a better measure of the level, if they agree. On a holiday they are the only one.
	tolerance := o.usual.width / 2
	if !o.isOrdinary() || !o.usual.relative {
		tolerance = math.Log(faultFactor)
	}
	alike := slices.DeleteFunc(slices.Clone(m.streak.newest), func(earlier outcome) bool {
		ratio := earlier.ratio() / o.ratio()
		if o.usual.centre == 0 {
			ratio = earlier.value / value
		}
		return !(math.Abs(math.Log(ratio)) <= tolerance)
	})
	s = shiftOf(append(alike, o))
	// It is about one weekday if only that one keeps failing, or if it is too quiet to speak for the others.
	if len(m.streak.newest) <= 1 {
		misses := m.misses[today.Weekday()]
		_, busiest := o.usual.weekdays.extremes()
		repeated := len(misses) > 1 && misses[0].side == o.side && misses[len(misses)-1].finding == o.finding
		quiet := s.factor == 0 && o.usual.weekdays[0] < busiest/faultFactor && busiest > smallCount
		s.oneWeekday = repeated || quiet
	}
	return s, true
}

// allowForNewLevel covers all values since the samples were replaced, until a weekday has two of its own.
func (m *model) allowForNewLevel(o *outcome) {
	if m.first != nil || len(m.samples) >= minDays || !o.usual.rareWeekday || o.usual.constant {
		return
	}
	for _, s := range m.samples {
		if s.value != 0 {
			o.allow(s.value, minWidth)
		}
	}
}

func (m *model) apply(s shift) {
	if m.compared = nil; len(m.samples) == 0 {
		return
	}
	if s.oneWeekday {
		for i, old := range m.samples {
			switch {
			case old.day.Weekday() != s.day.Weekday():
			case s.factor == 0:
				m.samples[i].value = s.value
			default:
				m.samples[i].value *= s.factor
			}
		}
		m.misses[s.day.Weekday()], m.streak = nil, streak{}
		return
	}
	m.streak, m.misses, m.settled.until = streak{}, [7][]outcome{}, 0
	if s.factor != 0 {
		m.closeGap(m.gapBefore(s.day), s.factor)
		m.largest *= s.factor
		return
	}
	m.samples, m.first, m.errors, m.emptied, m.largest, m.whole = m.samples[:0], nil, nil, nil, 0, -1
	clear(m.occasions)
	clear(m.peaks)
	m.learn(s.sample)
	for _, earlier := range s.days {
		m.learn(earlier)
	}
}
