package calendar

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSlots(t *testing.T) {
	for _, c := range []struct{ cron, zone, from, want string }{
		{"30 2 * * *", "Europe/Berlin", "2026-03-28 00:00", "03-28 01:30, 03-29 01:00, 03-30 00:30"},
		{"30 2 * * *", "Europe/Berlin", "2026-10-24 00:00", "10-24 00:30, 10-25 00:30, 10-26 01:30"},
		{"30 2 * * *", "Europe/Berlin", "2026-10-25 01:10", "10-26 01:30"},
		{"CRON_TZ=America/New_York 30 1 * * *", "Europe/Berlin", "2026-11-01 00:00", "11-01 05:30, 11-02 06:30"},
		{"@daily", "America/Santiago", "2026-09-05 00:00", "09-05 04:00, 09-06 04:00, 09-07 03:00"},
		{"15 2 * * *", "Australia/Lord_Howe", "2026-10-03 00:00", "10-03 15:30, 10-04 15:15"},
		{"@hourly", "Europe/Berlin", "2026-10-24 23:30", "10-25 00:00, 10-25 01:00, 10-25 02:00"},
		{"30 * * * *", "Europe/Berlin", "2026-03-29 00:00", "03-29 00:30, 03-29 01:30, 03-29 02:30"},
		{"0 * * * *", "Asia/Kolkata", "2026-01-01 00:00", "01-01 00:30, 01-01 01:30"},
		{"0 * * * *", "Europe/Berlin", "2040-12-30 22:30", "12-30 23:00, 12-31 00:00, 12-31 01:00"},
		{"@every 15m", "", "2026-01-01 00:07", "01-01 00:15, 01-01 00:30"},
		{" 0  6 * *\tMON ", "", "2026-01-01 00:00", "01-05 06:00, 01-12 06:00"},
		{"0 6 * * 7", "", "2026-01-01 00:00", "01-04 06:00, 01-11 06:00"},
		{"0 6 * * 6-7", "", "2026-01-01 00:00", "01-03 06:00, 01-04 06:00, 01-10 06:00"},
	} {
		calendar, at := must(Parse(c.cron, c.zone)), must(time.Parse("2006-01-02 15:04", c.from))
		for want := range strings.SplitSeq(c.want, ", ") {
			if at = calendar.Next(at); at.Format("01-02 15:04") != want {
				t.Errorf("%s in %s from %s: got %v, want %s", c.cron, c.zone, c.from, at, want)
			}
		}
	}
}

func TestBadSchedulesAreRefused(t *testing.T) {
	for _, text := range []string{"", "nightly", "0 2 * *", "0 0 30 2 *", "TZ=UTC", "TZ=Mars/Base 0 2 * * *", "TZ=UTC TZ=UTC", "@every 0s", "@every 1500ms", "@every soon"} {
		if _, err := Parse(text, ""); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestLongestGap(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"30 2 * * *": day, "* * * * *": time.Minute, "0 9-17 * * 1-5": 64 * time.Hour, "@monthly": 31 * day, "@every 90s": 90 * time.Second,
		"0 1,23 * * *": 22 * time.Hour,
	} {
		if got := must(Parse(text, "Europe/Berlin")).LongestGap(); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
