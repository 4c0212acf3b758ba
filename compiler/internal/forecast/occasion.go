package forecast

import "math"

const (
	// keptOccurrences is how many years of a holiday count.
	keptOccurrences = 3
	// nearFactor is how far a day beside a holiday may be from the centre, until it has been seen.
	nearFactor = 3
	// unusualWidth is the least width around what a holiday or a peak did before, since that is little to go by.
	unusualWidth = 0.25
)

// occurrence is what a series did on an unusual day.
type occurrence struct {
	value, centre float64
	busiest       float64 // The level of the busiest weekday.
}

func occurrenceOf(o *outcome) occurrence {
	_, busiest := o.usual.weekdays.extremes()
	return occurrence{o.value, o.usual.centre, busiest}
}

// repeated is the value if it came again: at the same ratio to its weekday, or to the whole week.
func (c occurrence) repeated(e *estimate) (toWeekday, toWeek float64) {
	toWeek = c.value
	if _, busiest := e.weekdays.extremes(); c.busiest > 0 {
		toWeek *= busiest / c.busiest
	}
	if c.centre == 0 || e.centre == 0 {
		return toWeek, toWeek
	}
	return c.value * (e.centre / c.centre), toWeek
}

// allowForOccasion stretches the range over what the occasion did before, or over what any might do.
func (m *model) allowForOccasion(o *outcome) {
	if o.isOrdinary() {
		return
	}
	e, before := &o.usual, m.occasions[o.occasion]
	if len(before) == 0 || !e.relative {
		o.allowForUnseen()
	}
	width := max(0.8*e.width, unusualWidth*m.Scale)
	o.allow(e.centre, width)
	quietest, busiest := e.weekdays.extremes()
	for _, c := range before {
		toWeekday, toWeek := c.repeated(e)
		// A holiday is about as quiet whichever weekday it falls on.
		fellOnBusier := c.centre/c.busiest > 1.25*e.centre/busiest
		fellOnQuieter := c.centre/c.busiest < 0.8*e.centre/busiest
		switch {
		case fellOnBusier:
			o.allow(min(toWeek, max(toWeekday, e.centre)), width)
			o.allow(math.Sqrt(toWeekday*e.centre), width)
			if o.occasion.IsHoliday() {
				o.allow(toWeekday, width) // Some series lose the same share of a quiet day.
			}
		case fellOnQuieter && o.occasion.IsHoliday():
			o.allow(toWeek, width)
		case fellOnQuieter:
			o.allow(toWeekday, width)
			o.allow(math.Sqrt(quietest*e.centre), width)
		default:
			o.allow(toWeekday, width)
		}
	}
}

// allowForUnseen allows anything short of a fault, and a day like the quietest of the week.
func (o *outcome) allowForUnseen() {
	e := &o.usual
	factor := float64(nearFactor)
	if o.occasion.IsHoliday() {
		factor = faultFactor
	}
	o.allow(e.centre*factor, minWidth)
	o.allow(e.centre/factor, minWidth)
	if quietest, _ := e.weekdays.extremes(); e.centre > 0 {
		o.allow(quietest/factor*2, usualWidth)
	}
}

// recordOccasion remembers a holiday's value, unless it is part of a lasting change, or a fault.
func (m *model) recordOccasion(o *outcome) {
	plausible := *o
	plausible.allowForUnseen()
	if len(m.streak.newest) == 0 && o.usual.relative && o.value >= plausible.low && o.value <= plausible.high {
		m.occasions[o.occasion] = keepLast(m.occasions[o.occasion], occurrenceOf(o), keptOccurrences)
	}
}
