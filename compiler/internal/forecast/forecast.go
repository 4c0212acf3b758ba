// Package forecast says in what range the next value of a series is expected.
package forecast

import (
	"time"

	"github.com/assay/assay/internal/holiday"
)

type day = holiday.Day

// Kind is what a series' values are.
type Kind int

// The kinds of value.
const (
	Amount    Kind = iota // Anything else, such as a row count or a sum.
	Offenders             // A count of bad rows.
	Percent
)

// Options say how a series is judged.
type Options struct {
	Zone     *time.Location // Whose days count.
	Holidays *holiday.Calendar
	Kind     Kind
	// Rows marks a row count, whose zeros before its first rows are no level to keep.
	Rows bool
	// Segment marks one of many series of a check, among which the small ones get more room.
	Segment bool
	// Scale multiplies the range's width. 0 means 1.
	Scale float64
	// IgnoreFalls and IgnoreRises let any value on that side pass.
	IgnoreFalls, IgnoreRises bool
}

// Point is one value of a series.
type Point struct {
	At    time.Time
	Value float64
	// Accepted makes the value's level normal from this point on, if it is an anomaly.
	Accepted bool
}

// ReplayStart is the index from which a series whose beginning is lost can be replayed. The first
// days of a replay are taken as normal, so they must hold no value that was accepted or failed.
func ReplayStart(points []Point, failed func(index int) bool) int {
	start := 0
	for i, p := range points {
		switch {
		case p.Accepted || failed(i):
			start = i + 1
		case p.At.Sub(points[start].At) >= (minDays-1)*24*time.Hour:
			return start
		}
	}
	return 0
}

// Finding is what a value turned out to be.
type Finding int

// The findings.
const (
	Normal Finding = iota
	// Change is an anomaly that becomes normal if it lasts a week.
	Change
	// The others are faults, which never become normal by themselves.
	FellToZero
	LeftConstant
	FarOff // By more than a factor of five.
)

// Verdict is the range for a point, and what follows from it.
type Verdict struct {
	// Lacking is how many more days the series needs. Unless it is 0, nothing else is set.
	Lacking   int
	Low, High float64
	Finding   Finding
	// Since is the first day of the anomaly, if that is an earlier day. For a normal value, it is
	// the first day of a change that became normal in the last week. Otherwise it is empty.
	Since string
	// Allowance names the holiday or the peak that the range allows for.
	Allowance string
}

// Series judges points from those before them. Points must come in the order of time.
type Series struct {
	options  Options
	points   []point
	accepted []acceptance
	replay   *replay // Kept, so that judging day after day takes linear time.
}

type point struct {
	day    day
	second int // Of the day.
	value  float64
}

// acceptance is a shift that applies from one of the points on.
type acceptance struct {
	from int
	shift
}

// replay is a model that has seen, of each day, the point nearest to one time of day.
type replay struct {
	*model
	second           int
	points, accepted int // How many of each it has passed.
}

// New starts a series with no points.
func New(options Options) *Series {
	if options.Scale == 0 {
		options.Scale = 1
	}
	return &Series{options: options}
}

// Add records a point without judging it.
func (s *Series) Add(p Point) {
	at := p.At.In(s.options.Zone)
	hour, minute, second := at.Clock()
	added := point{holiday.DayOf(at), hour*3600 + minute*60 + second, p.Value}
	s.points = append(s.points, added)
	if !p.Accepted {
		return
	}
	if shift, needed := s.before(added).shiftTo(added.day, added.value); needed {
		s.accepted = append(s.accepted, acceptance{len(s.points) - 1, shift})
	}
}

// Judge records a point, and judges it from earlier days.
func (s *Series) Judge(p Point) Verdict {
	s.Add(p)
	added := s.points[len(s.points)-1]
	return s.before(added).judge(added.day, added.value)
}

// before is the model of the days before the newest point, with every acceptance applied.
func (s *Series) before(newest point) *model {
	if s.replay == nil || s.replay.second != newest.second {
		s.replay = &replay{model: newModel(s.options), second: newest.second}
	}
	r := s.replay
	acceptUpTo := func(index int) {
		for ; r.accepted < len(s.accepted) && s.accepted[r.accepted].from <= index; r.accepted++ {
			r.apply(s.accepted[r.accepted].shift)
		}
	}
	distance := func(i int) int { return max(s.points[i].second-r.second, r.second-s.points[i].second) }
	for s.points[r.points].day < newest.day {
		nearest := r.points
		for ; s.points[r.points].day == s.points[nearest].day; r.points++ {
			if distance(r.points) <= distance(nearest) {
				nearest = r.points
			}
		}
		acceptUpTo(nearest)
		r.observe(s.points[nearest].day, s.points[nearest].value)
	}
	if r.accepted < len(s.accepted) && r.points < len(s.points)-1 {
		s.replay = nil // Tomorrow's replay may choose a point of today from before the acceptance.
	}
	acceptUpTo(len(s.points))
	return r.model
}
