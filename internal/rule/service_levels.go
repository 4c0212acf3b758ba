package rule

// Period is a length of time as written: a number and a unit, or one text such
// as "25h", "24 hours" or "P1D" with no unit.
type Period struct{ Value, Unit string }

// Freshness limits the age of the property's newest value.
type Freshness struct {
	Limit Period // Empty when the term's Expect judges the age, in seconds.
	// SQL is measured in place of the property, when it is set.
	SQL string
	// DateIsMidnight reads a DATE as its start, not its end.
	DateIsMidnight bool
}

func (r Freshness) Traits() Traits {
	return Traits{Dimension: Timeliness, NeedsProperty: r.SQL == "", AboutObject: true, Opaque: true}
}

// Deadline demands that each period's data has arrived by a time of day.
type Deadline struct {
	At    string // "06:00", or with an offset "09:00-08:00".
	Every Period // The element's frequency; empty for one day.
}

func (Deadline) Traits() Traits {
	return Traits{Dimension: Timeliness, AboutObject: true, Opaque: true}
}

// Retention limits the age of the property's oldest value.
type Retention struct{ Limit Period }

func (Retention) Traits() Traits { return Traits{Dimension: Timeliness, AboutObject: true} }

// Lag limits, in every row, the property's time minus the time in Since.
type Lag struct {
	Since Path
	Limit Period
}

func (Lag) Traits() Traits { return Traits{Dimension: Timeliness, AboutObject: true} }

// Expiry demands that a date has not passed.
type Expiry struct {
	At       string
	WarnOnly bool
}

func (Expiry) Traits() Traits { return Traits{Dimension: Timeliness, NoFilter: true} }

// Availability is the least percentage of runs in which the data could be read.
type Availability struct{ Percent string }

func (Availability) Traits() Traits {
	return Traits{Dimension: Timeliness, FromHistory: true, NoFilter: true}
}

// TimeToDetect limits the gaps in the contract's schedule.
type TimeToDetect struct{ Limit Period }

func (TimeToDetect) Traits() Traits {
	return Traits{Dimension: Timeliness, FromHistory: true, NoFilter: true}
}

// TimeToNotify limits how long an open incident waits for its alert.
type TimeToNotify struct{ Limit Period }

func (TimeToNotify) Traits() Traits {
	return Traits{Dimension: Timeliness, FromHistory: true, NoFilter: true}
}

// TimeToRepair limits how long an incident stays open.
type TimeToRepair struct{ Limit Period }

func (TimeToRepair) Traits() Traits {
	return Traits{Dimension: Timeliness, FromHistory: true, NoFilter: true}
}
