package forecast

import (
	"testing"
	"time"
)

func TestAHolidayIsAllowedForAndStillJudged(t *testing.T) {
	for factor, want := range map[float64]Finding{0.2: Normal, 0.5: Normal, 1: Normal, 3: Normal, 0: FellToZero, 0.01: FarOff, 100: FarOff} {
		for _, name := range []string{"flat", "weekly"} {
			f := newFeed(t, withHolidays(t, "US"), shapes[name], 0.03)
			f.until("2026-05-25")
			if v := f.expect(want, 1, factor); v.Allowance != "Memorial Day" {
				t.Errorf("got %+v", v)
			}
			f.until("2026-06-01")
			f.expect(Change, 1, 0.75) // The Monday after it is watched as closely as any.
		}
	}
}

func TestAHolidayIsWatchedMoreCloselyOnceSeen(t *testing.T) {
	for factor, want := range map[float64]Finding{0.6: Normal, 1: Normal, 0.3: Change} {
		f := newFeed(t, withHolidays(t, "US"), shapes["weekly"], 0.03)
		f.until("2026-05-25")
		f.expect(Normal, 1, 0.6)
		f.until("2027-05-31")
		f.expect(want, 1, factor)
	}
}

func TestAHolidayMayBeEmptyIfWeekendsAre(t *testing.T) {
	f := newFeed(t, withHolidays(t, "2026-03-02"), weekly(1, 1, 1, 1, 1, 0, 0), 0.03)
	f.until("2026-03-02")
	f.expect(Normal, 1, 0)
	f.until("2026-03-09")
	f.expect(FellToZero, 1, 0)
}

func TestAFaultDoesNotPassOnAHoliday(t *testing.T) {
	for _, factor := range []float64{0.15, 6} {
		f := newFeed(t, withHolidays(t, "US"), shapes["weekly"], 0.01)
		f.until("2026-11-16")
		f.expect(FarOff, 70, factor)
		f.expect(Normal, 10, 1)
	}
}

func TestAMonthlyPeakIsAllowedForOnceSeen(t *testing.T) {
	for name, isPeak := range map[string]func(time.Time) bool{
		"the first":    func(d time.Time) bool { return d.Day() == 1 },
		"the 25th":     func(d time.Time) bool { return d.Day() == 25 },
		"the last":     func(d time.Time) bool { return d.AddDate(0, 0, 1).Day() == 1 },
		"the last two": func(d time.Time) bool { return d.AddDate(0, 0, 2).Day() <= 2 },
		"the last working day": func(d time.Time) bool {
			ahead := map[time.Weekday]int{time.Monday: 1, time.Tuesday: 1, time.Wednesday: 1, time.Thursday: 1, time.Friday: 3}[d.Weekday()]
			return d.AddDate(0, 0, ahead).Month() != d.Month()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFeed(t, plain, shapes["weekly"], 0.03)
			for f.day < 400 {
				switch {
				case !isPeak(f.today()) && f.day%45 == 44:
					f.expect(Change, 1, 0.6)
				case !isPeak(f.today()):
					f.expect(Normal, 1, 1)
				case f.day < 30:
					f.expect(Change, 1, 3)
				case f.today().Month() == time.June:
					f.expect(FarOff, 1, 100)
				default:
					f.expect(Normal, 1, 3)
				}
			}
		})
	}
}

func TestAPeakInTheFirstDaysCounts(t *testing.T) {
	f := newFeed(t, plain, shapes["weekly"], 0.03)
	f.until("2026-01-15")
	f.times(3)
	f.until("2026-02-15")
	f.expect(Normal, 1, 3)
}

func TestALargePeakMustComeTwiceUnlessTheMonthTurns(t *testing.T) {
	f := newFeed(t, plain, shapes["flat"], 0.03)
	for _, c := range []struct {
		date string
		want Finding
	}{{"2026-01-20", FarOff}, {"2026-01-31", FarOff}, {"2026-02-20", FarOff}, {"2026-02-28", Normal}, {"2026-03-20", Normal}} {
		f.until(c.date)
		f.expect(c.want, 1, 10)
	}
}

func TestAUnitErrorIsNoMonthlyPeak(t *testing.T) {
	f := newFeed(t, plain, shapes["flat"], 0.03)
	f.until("2026-01-31")
	f.expect(FarOff, 1, 100)
	f.until("2026-02-28")
	f.expect(Change, 1, 2)
}

func TestAHolidayMayLowerAWeekendToo(t *testing.T) {
	f := newFeed(t, withHolidays(t, "US"), shapes["weekly"], 0.03)
	f.until("2026-07-03")
	f.expect(Normal, 2, 0.3) // Observed on the Friday.
}
