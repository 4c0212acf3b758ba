package profile

import (
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/internal/draft"
)

const (
	// leastHistory is how many days an anomaly rule needs.
	leastHistory = 14
	// mostEmptyPercent keeps the rule from tables that are often empty for a day, since an empty window warns.
	mostEmptyPercent = 10
)

// findVolume proposes an anomaly rule on the rows per day, if they have come daily up to yesterday.
func (p *Profiler) findVolume(t *table) error {
	// A time of change moves rows from one day to another.
	c := t.arrivalColumn(func(c *column) bool { return !modifiedName.MatchString(words(c.Name)) })
	if c == nil || t.rows == 0 {
		return nil
	}
	days, err := p.daysWithRows(t, c)
	if err != nil {
		return err
	}
	first, filled := dailyStretch(days, p.today()-1)
	if filled < leastHistory {
		return nil
	}
	name := t.Name + "_daily"
	for slices.ContainsFunc(p.tables, func(other *table) bool { return words(other.Name) == words(name) }) {
		name += "_rows"
	}
	t.Volume = &draft.Volume{
		Name: name, Column: c.Property, From: time.UnixMicro(first * day.Microseconds()).UTC(),
		Evidence: fmt.Sprintf("rows on %d of the last %d days", filled, p.today()-first),
	}
	return nil
}

// dailyStretch finds the longest run of days up to last of which few are empty. days is in order.
func dailyStretch(days []int64, last int64) (first int64, filled int) {
	end, found := slices.BinarySearch(days, last)
	for i := 0; found && i <= end; i++ {
		span, filled := last-days[i]+1, end-i+1
		if (span-int64(filled))*100 <= span*mostEmptyPercent {
			return days[i], filled
		}
	}
	return 0, 0
}
