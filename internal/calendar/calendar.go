// Package calendar says when each of a contract's terms is due.
package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/assay/assay/internal/rule"
)

const day = 24 * time.Hour

// Calendar is a set of slots: the moments at which something is due.
type Calendar struct {
	text  string
	zone  *time.Location
	every time.Duration
	times *cron.SpecSchedule // Nil when every is set.
}

var zonePrefix = regexp.MustCompile(`^(?:CRON_)?TZ=(\S*)\s*`)

// Parse reads a cron expression. Its times are in the zone that it
// names, else in the one given, else in UTC.
func Parse(expression, zoneName string) (*Calendar, error) {
	text := strings.Join(strings.Fields(expression), " ")
	if prefix := zonePrefix.FindStringSubmatch(text); prefix != nil {
		text, zoneName = text[len(prefix[0]):], prefix[1]
	}
	zone, known := rule.Zone(zoneName)
	if !known {
		return nil, fmt.Errorf("%q is not a time zone; name one like Europe/Berlin", zoneName)
	}
	c, err := calendarIn(text, zone)
	if err != nil {
		return nil, fmt.Errorf("%q is not a schedule (%w); write it like '0 2 * * *', @daily or '@every 15m'", expression, err)
	}
	return c, nil
}

func calendarIn(text string, zone *time.Location) (*Calendar, error) {
	c := &Calendar{text: text, zone: zone}
	if interval, found := strings.CutPrefix(text, "@every "); found {
		var err error
		if c.every, err = time.ParseDuration(interval); err == nil && (c.every < time.Second || c.every%time.Second != 0) {
			err = errors.New("the interval must be a whole number of seconds")
		}
		return c, err
	}
	if strings.Contains(text, "TZ=") {
		return nil, errors.New("it has a time zone out of place")
	}
	parsed, err := cron.ParseStandard(rule.Cron(text))
	if err != nil {
		return nil, err
	}
	c.times = parsed.(*cron.SpecSchedule)
	if c.times.Location = time.UTC; c.times.Next(leapCycle).IsZero() {
		return nil, errors.New("no date matches it")
	}
	return c, nil
}

// leapCycle starts the four years over which a calendar's dates are examined.
var leapCycle = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

// String is the expression with its zone. It is also the calendar's identity.
func (c *Calendar) String() string {
	if c.times == nil {
		return c.text
	}
	return c.text + " " + c.zone.String()
}

// Zone is the one that its times are in.
func (c *Calendar) Zone() *time.Location { return c.zone }

// Next is the first slot after t.
//
// A time of day that the clocks skip is due when they jump, and one that they
// repeat is due the first time. A calendar for every hour follows the clocks,
// and an interval ignores them: it is counted from a fixed origin, so that a
// restart does not move its slots.
func (c *Calendar) Next(t time.Time) time.Time {
	if c.times == nil {
		return t.Truncate(c.every).Add(c.every).UTC()
	}
	const allHours = 1<<24 - 1
	if c.times.Hour&allHours == allHours {
		return c.nextByClock(t)
	}
	for wall := t.UTC().Add(c.offset(t)); ; {
		wall = c.nextWall(wall)
		if slot := c.instant(wall); slot.After(t) {
			return slot
		}
	}
}

// nextWall takes and gives readings of a clock, written as UTC.
func (c *Calendar) nextWall(wall time.Time) time.Time {
	// The library looks five years ahead, and two 29ths of February can be eight apart.
	return cmp.Or(c.times.Next(wall), c.times.Next(wall.AddDate(4, 0, 0)))
}

func (c *Calendar) nextByClock(t time.Time) time.Time {
	for from := t; ; {
		offset := c.offset(from.Add(time.Second))
		slot := c.nextWall(from.UTC().Add(offset)).Add(-offset)
		_, change := from.Add(time.Second).In(c.zone).ZoneBounds()
		if change.IsZero() || slot.Before(change) || !change.After(from.Add(time.Second)) {
			return slot
		}
		from = change.Add(-time.Second)
	}
}

func (c *Calendar) offset(t time.Time) time.Duration {
	_, seconds := t.In(c.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// instant is the first moment at which the zone's clocks show wall, or have passed it.
func (c *Calendar) instant(wall time.Time) time.Time {
	before, after := c.offset(wall.Add(-day)), c.offset(wall.Add(day))
	for _, offset := range []time.Duration{before, after} {
		if t := wall.Add(-offset); c.offset(t) == offset {
			return t
		}
	}
	jump, _ := wall.Add(-before).In(c.zone).ZoneBounds()
	return jump.UTC()
}

// LongestGap is the longest wait between two slots by the clock on the wall, so
// that a nightly calendar has 24 hours all year.
func (c *Calendar) LongestGap() time.Duration {
	if c.times == nil {
		return c.every
	}
	// Every day that has slots has the same ones.
	first := c.nextWall(leapCycle.Add(-time.Second))
	last, longest := first, time.Duration(0)
	for next := c.nextWall(last); next.Truncate(day).Equal(first.Truncate(day)); next = c.nextWall(last) {
		last, longest = next, max(longest, next.Sub(last))
	}
	for busy := last.Sub(first); last.Before(leapCycle.AddDate(4, 0, 0)); {
		next := c.nextWall(last)
		last, longest = next.Add(busy), max(longest, next.Sub(last))
	}
	return longest
}
