package scalar

import (
	"strings"
	"time"

	sql "github.com/assay/assay/internal/sqltree"
)

const clockLayout = "15:04:05.999999"

var layouts = func() []string {
	all := []string{"2006-1-2"}
	for _, date := range []string{"2006-1-2T", "2006-1-2 ", ""} {
		for _, clock := range []string{"15:04:05", "15:04"} {
			for _, offset := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700"} {
				all = append(all, date+clock+offset)
			}
		}
	}
	for _, clock := range []string{"150405", "1504"} {
		for _, offset := range []string{"", "Z0700", "Z07"} {
			all = append(all, "20060102T"+clock+offset)
		}
	}
	return all
}()

// Moment reads a date, a time of day or both, in ISO 8601 or else in layout,
// which may be empty. Text with no offset is read in zone. A time of day alone
// has the year 0.
func Moment(text, layout string, zone *time.Location) (time.Time, bool) {
	text = strings.TrimSpace(text)
	if layout != "" {
		if moment, err := time.ParseInLocation(layout, text, zone); err == nil {
			return moment, true
		}
	}
	text = strings.Replace(strings.ToUpper(text), " UTC", "Z", 1)
	for _, layout := range layouts {
		if moment, err := time.ParseInLocation(layout, text, zone); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

// At is the constant of a date or time type for a moment, rounded down. Types
// that have no zone take the wall clock of zone.
func At(moment time.Time, of sql.Type, zone *time.Location) sql.Literal {
	text := moment.In(zone).Format(time.DateOnly + " " + clockLayout)
	switch of.Kind {
	case sql.Date:
		text = moment.In(zone).Format(time.DateOnly)
	case sql.Time:
		if strings.HasSuffix(of.Base, "WITH TIME ZONE") {
			moment = moment.UTC()
		}
		text = moment.Format(clockLayout)
	case sql.Instant:
		text = moment.UTC().Format(time.DateOnly + " " + clockLayout)
	}
	return sql.Literal{Type: of, Text: text}
}

// Midnight is the first moment of a day in a zone. The day may be out of range.
func Midnight(year int, month time.Month, day int, zone *time.Location) time.Time {
	noon := time.Date(year, month, day, 12, 0, 0, 0, zone)
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if start.Day() != noon.Day() {
		// The clocks skipped midnight, and time.Date settled on the evening before.
		_, start = start.ZoneBounds()
	}
	return start
}

// InZone reinterprets a wall-clock time that was parsed as UTC as a time in zone.
func InZone(wall time.Time, zone *time.Location) time.Time {
	wall = wall.UTC()
	return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone)
}
