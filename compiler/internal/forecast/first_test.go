package forecast

import "testing"

func TestAStepInTheFirstDaysIsNoTrend(t *testing.T) {
	for _, name := range []string{"flat", "weekly"} {
		for _, factor := range []float64{0.1, 0.5, 3, 100} {
			for at := 2; at <= 12; at++ {
				f := newFeed(t, plain, shapes[name], 0.02)
				f.expect(Normal, at, factor)
				f.expect(Normal, minDays-at, 1)
				level := 1.0
				if at >= 7 {
					level = factor
				}
				f.expect(Normal, 30, level)
				f.expect(Change, 1, level/2)
			}
		}
	}
}

func TestAFaultFromTheSecondWeekKeepsFailing(t *testing.T) {
	for factor, want := range map[float64]Finding{0: FellToZero, 0.01: FarOff, 100: FarOff} {
		f := newFeed(t, plain, shapes["weekly"], 0.02)
		f.expect(Normal, 10, 1)
		f.expect(Normal, 4, factor)
		f.expect(want, 30, factor)
		f.expect(Normal, 30, 1)
	}
}

func TestDaysBeforeTheFirstRowsDoNotCount(t *testing.T) {
	options := plain
	options.Rows = true
	for empty := 3; empty < minDays; empty++ {
		f := newFeed(t, options, shapes["weekly"], 0.02)
		f.expect(Normal, empty, 0)
		if v := f.expect(Normal, minDays, 1); v.Lacking != 1 {
			t.Errorf("%d empty days and 13 others give %+v", empty, v)
		}
		f.expect(Change, 1, 0.5)
		f.expect(Normal, 30, 1)
	}
}

func TestHolidaysInTheFirstDaysDoNotHideAWeekend(t *testing.T) {
	for _, weekend := range []float64{0, 0.1, 0.4} {
		for start := range 365 {
			f := newFeed(t, withHolidays(t, "US"), weekly(1, 1, 1, 1, 1, weekend, weekend), 0.01)
			f.day = start
			for range 45 {
				if v := f.times(1); v.Finding != Normal {
					t.Fatalf("weekends at %v from day %d: day %d gives %+v", weekend, start, f.day-1, v)
				}
			}
		}
	}
}

func TestARateIsConstantDespiteHolidaysInTheFirstDays(t *testing.T) {
	options := withHolidays(t, "US")
	options.Kind = Percent
	f := newFeed(t, options, func(int) float64 { return 50 }, 0)
	f.expect(Normal, minDays, 1)
	f.expect(LeftConstant, 30, 1.2)
}
