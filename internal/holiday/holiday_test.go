package holiday

import (
	"strings"
	"testing"
	"time"
)

func TestOccasions(t *testing.T) {
	for _, c := range []struct{ entries, date, want string }{
		{"us", "2026-07-04", "Independence Day"},
		{"US", "2026-07-03", "Independence Day"}, // Observed on the Friday.
		{"US", "2026-07-02", "the day before Independence Day"},
		{"US", "2026-11-27", "the day after Thanksgiving Day"},
		{"US", "2021-12-31", "New Year's Day"},
		{"US", "2026-12-22", "the end of the year"},
		{"US", "2026-01-02", "the end of the year"},
		{"US", "2026-03-02", ""},
		{"UK", "2026-04-03", "Good Friday"},
		{"US 2026-03-02", "2026-03-02", "the holiday on 2026-03-02"},
		{"2026-03-02", "2026-03-03", "the day after the holiday on 2026-03-02"},
		{"2026-03-02", "2026-12-23", ""},
	} {
		calendar, err := New(strings.Fields(c.entries))
		if err != nil {
			t.Fatal(err)
		}
		date, _ := time.Parse(time.DateOnly, c.date)
		if day := DayOf(date); calendar.On(day).String() != c.want || day.String() != c.date || day.Weekday() != date.Weekday() {
			t.Errorf("%+v: %s is a %s, and %q", c, day, day.Weekday(), calendar.On(day))
		}
	}
}

func TestEveryCountryHasHolidaysInAnyYear(t *testing.T) {
	for country := range countries {
		calendar, err := New([]string{country})
		if err != nil {
			t.Fatal(err)
		}
		for _, year := range []int{1960, 2026, 2100} {
			found := 0
			for day := dayOn(year, 1, 1); day < dayOn(year+1, 1, 1); day++ {
				if calendar.On(day).IsHoliday() {
					found++
				}
			}
			if found < 3 || found > 45 {
				t.Errorf("%s has %d holidays in %d", country, found, year)
			}
		}
	}
}

func TestBadEntries(t *testing.T) {
	for entry, want := range map[string]string{"USA": "one of AR, AT", "": "no calendar", "2026-02-30": "not a date", "03/02/2026": "not a date"} {
		if _, err := New([]string{"US", entry}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", entry, err)
		}
	}
}
