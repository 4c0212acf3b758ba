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

// run is the days since a series left its range on one side. Nothing is learnt from them while it lasts.
type run struct {
	side   int // 0 if there is no run.
	since  day
	newest []outcome // Of ordinary days, up to a week's worth.
}

// last is the newest day of the run, or nil.
func (r *run) last() *outcome {
	if len(r.newest) == 0 {
		return nil
	}
	return &r.newest[len(r.newest)-1]
}

// resembles reports whether a value in the range is nearer to the run's level than to the normal one.
func (r *run) resembles(o *outcome) bool {
	last := r.last()
	if last == nil || last.finding > Change || !last.usual.relative || !o.usual.relative || o.usual.growth != 1 {
		return false
	}
	level := medianOf(r.newest, func(o outcome) float64 { return o.ratio() })
	return math.Log(o.ratio())/math.Log(level) > 0.5
}

// hiddenOn reports whether a day is too quiet to show if the run goes on.
func (r *run) hiddenOn(o *outcome) bool {
	last := r.last()
	if last == nil || o.usual.relative || last.usual.centre == 0 {
		return false
	}
	_, busiest := o.usual.weekdays.extremes()
	shifted := o.usual.centre * last.ratio()
	return o.usual.weekdays[0] <= busiest/3 && shifted >= o.low && shifted <= o.high
}

// keepOut stops the allowances for a trend or a holiday from reaching a fault that is under way.
func (r *run) keepOut(o *outcome) {
	last := r.last()
	if last == nil || last.finding <= Change || last.usual.centre <= 0 || o.usual.centre <= 0 {
		return
	}
	halfway := o.usual.centre * math.Sqrt(max(last.ratio(), 1.0/400))
	if r.side < 0 {
		o.low = max(o.low, min(o.usual.low, halfway))
	} else {
		o.high = min(o.high, max(o.usual.high, halfway))
	}
}

func (m *model) extendRun(o *outcome) {
	if o.side != 0 && o.side != m.run.side {
		m.endRun()
		m.run.side, m.run.since = o.side, o.day
	}
	if o.isOrdinary() {
		m.run.newest = keepLast(m.run.newest, *o, settlingDays)
	}
}

// endRun learns what it can from a run that did not last.
func (m *model) endRun() {
	ended := m.run
	m.run = run{}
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

// settle makes the run's level normal if it has lasted a week and is no fault.
func (m *model) settle(today day) {
	r := m.run
	if len(r.newest) < settlingValues || today-r.since < settlingDays {
		return
	}
	// Noise may take a day or two of a change beyond the limit for faults.
	changed := slices.DeleteFunc(slices.Clone(r.newest), m.isFault)
	if len(changed) < len(r.newest)-len(r.newest)/4 {
		return
	}
	s := shiftOf(changed)
	m.apply(s)
	for _, o := range changed {
		if s.factor == 0 || math.Abs(math.Log(o.ratio()/s.factor)) <= o.usual.width {
			m.learn(o.sample)
		}
	}
	m.settled.since, m.settled.until = r.since, today+settlingDays
}

// shift moves a series to a new level.
type shift struct {
	sample // The new level on one day.
	// factor multiplies the samples. If it is 0, they say nothing about the new level and are replaced.
	factor float64
	// oneWeekday leaves the other weekdays as they are.
	oneWeekday bool
}

// shiftOf is the shift to the level of some days.
func shiftOf(days []outcome) shift {
	last := days[len(days)-1]
	var ratios []float64
	for _, o := range days {
		if o.usual.relative && o.ratio() > 0 {
			ratios = append(ratios, o.ratio())
		}
	}
	s := shift{sample: last.sample, factor: median(ratios)}
	if s.factor != 0 && last.usual.relative {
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
	alike := slices.DeleteFunc(slices.Clone(m.run.newest), func(earlier outcome) bool {
		return !(math.Abs(math.Log(earlier.ratio()/o.ratio())) <= tolerance)
	})
	s = shiftOf(append(alike, o))
	// It is about one weekday if only that one keeps failing, or if it is too quiet to speak for the others.
	if len(m.run.newest) <= 1 {
		misses := m.misses[today.Weekday()]
		_, busiest := o.usual.weekdays.extremes()
		repeated := len(misses) > 1 && misses[0].side == o.side && misses[len(misses)-1].finding == o.finding
		quiet := s.factor == 0 && o.usual.weekdays[0] < busiest/faultFactor && busiest > smallCount
		s.oneWeekday = repeated || quiet
	}
	return s, true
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
		m.misses[s.day.Weekday()], m.run = nil, run{}
		return
	}
	m.run, m.misses, m.settled.until = run{}, [7][]outcome{}, 0
	if s.factor != 0 {
		m.closeGap(m.gapBefore(s.day), s.factor)
		m.largest *= s.factor
		return
	}
	m.samples, m.errors, m.emptied, m.largest, m.whole = m.samples[:0], nil, nil, 0, -1
	clear(m.occasions)
	clear(m.peaks)
	m.learn(s.sample)
}
