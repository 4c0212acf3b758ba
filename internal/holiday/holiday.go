// Package holiday says which days are holidays, or are near enough to one to be unusual.
package holiday

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rickar/cal/v2"
)

// Day is a date, as the number of days since 1 January 1970.
type Day int

const secondsPerDay = 86400

// DayOf is the date of a moment, in the moment's zone.
func DayOf(t time.Time) Day { return dayOn(t.Date()) }

func dayOn(year int, month time.Month, day int) Day {
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// Time is the day's start in UTC.
func (d Day) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Weekday is the day of the week.
func (d Day) Weekday() time.Weekday { return time.Weekday((d%7 + 11) % 7) }

func (d Day) String() string { return d.Time().Format(time.DateOnly) }

// Occasion is why a day is unusual. It is the same from year to year, and zero on an ordinary day.
type Occasion struct {
	Name string
	// Offset is -1 on the day before the holiday, and 1 on the day after it.
	Offset int
	// YearEnd marks the days from 22 December to 2 January that are no holidays themselves.
	YearEnd bool
}

// IsHoliday reports whether the day is itself a holiday.
func (o Occasion) IsHoliday() bool { return o.Name != "" && o.Offset == 0 && !o.YearEnd }

func (o Occasion) String() string {
	switch {
	case o.YearEnd:
		return "the end of the year"
	case o.Offset < 0:
		return "the day before " + o.Name
	case o.Offset > 0:
		return "the day after " + o.Name
	}
	return o.Name
}

// Calendar is some countries' holidays and some dates. It is not safe for concurrent use.
type Calendar struct {
	holidays []*cal.Holiday
	dates    []Day
	years    map[int]map[Day]Occasion
}

// New reads entries that are each a country code or a date.
func New(entries []string) (*Calendar, error) {
	c := &Calendar{years: map[int]map[Day]Occasion{}}
	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		if holidays, known := countries[strings.ToUpper(entry)]; known {
			c.holidays = append(c.holidays, holidays...)
			continue
		}
		date, err := time.Parse(time.DateOnly, entry)
		switch {
		case err == nil:
			c.dates = append(c.dates, DayOf(date))
		case strings.ContainsAny(entry, "0123456789"):
			return nil, fmt.Errorf("%q is not a date like 2026-03-02", entry)
		default:
			return nil, fmt.Errorf("there is no calendar for %q; use dates, or one of %s", entry, strings.Join(slices.Sorted(maps.Keys(countries)), ", "))
		}
	}
	return c, nil
}

// On is the occasion of a day. A nil Calendar has none.
func (c *Calendar) On(day Day) Occasion {
	if c == nil {
		return Occasion{}
	}
	year := day.Time().Year()
	if c.years[year] == nil {
		c.years[year] = c.around(year)
	}
	return c.years[year][day]
}

// around covers the adjacent years too, since a holiday may be observed in one of them.
func (c *Calendar) around(year int) map[Day]Occasion {
	names := map[Day]string{}
	for _, day := range c.dates {
		names[day] = "the holiday on " + day.String()
	}
	for y := year - 1; y <= year+1; y++ {
		for _, h := range c.holidays {
			if actual, observed := h.Calc(y); !actual.IsZero() {
				names[DayOf(actual)], names[DayOf(observed)] = h.Name, h.Name
			}
		}
	}
	// Where occasions meet, the later ones below count.
	occasions := map[Day]Occasion{}
	for _, offset := range []int{-1, 1} {
		for day, name := range names {
			occasions[day+Day(offset)] = Occasion{Name: name, Offset: offset}
		}
	}
	if len(c.holidays) > 0 {
		for _, y := range []int{year - 1, year} {
			for day := dayOn(y, time.December, 22); day <= dayOn(y+1, time.January, 2); day++ {
				occasions[day] = Occasion{Name: day.Time().Format("2 January"), YearEnd: true}
			}
		}
	}
	for day, name := range names {
		occasions[day] = Occasion{Name: name}
	}
	return occasions
}
