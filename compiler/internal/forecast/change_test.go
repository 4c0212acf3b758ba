package forecast

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestAFaultFailsUntilItIsFixed(t *testing.T) {
	for factor, want := range map[float64]Finding{0: FellToZero, 0.1: FarOff, 100: FarOff} {
		for _, name := range []string{"flat", "weekly", "weekly, uneven"} {
			f := newFeed(t, plain, shapes[name], 0.03)
			before := f.expect(Normal, 70, 1)
			since := f.today().Format(time.DateOnly)
			last := f.expect(want, 210, factor)
			if last.Since != since || last.High/last.Low > 1.1*before.High/before.Low {
				t.Errorf("%s, times %v since %s: %+v, and before it was %+v", name, factor, since, last, before)
			}
			f.expect(Normal, 30, 1)
			f.expect(Change, 1, 0.6)
		}
	}
}

func TestATrendMayGoOnDuringAFault(t *testing.T) {
	for _, name := range []string{"growing", "growing in line", "weekly, growing"} {
		f := newFeed(t, plain, shapes[name], 0.01)
		f.expect(Normal, 40, 1)
		f.expect(FellToZero, 60, 0)
		f.expect(Normal, 30, 1)
	}
}

func TestADeadFeedStaysAFaultOverQuietWeekends(t *testing.T) {
	f := newFeed(t, plain, weekly(1, 1, 1, 1, 1, 0, 0), 0.03)
	f.expect(Normal, 28, 1)
	for range 12 {
		f.expect(FellToZero, 5, 0)
		f.expect(Normal, 2, 0)
	}
	f.expect(Normal, 7, 1)
	f.expect(Change, 5, 0.5)
	f.expect(Normal, 14, 0.5)
}

func TestASmallFeedThatStaysEmptyIsAFault(t *testing.T) {
	f := newFeed(t, plain, func(int) float64 { return 3 }, 0.3)
	f.expect(Normal, 40, 1)
	f.expect(Normal, 2, 0)
	f.expect(FellToZero, 100, 0)
	f.expect(Normal, 20, 1)
}

func TestShortFaultsDoNotWidenTheRange(t *testing.T) {
	f := newFeed(t, plain, shapes["flat"], 0.02)
	before := f.expect(Normal, 60, 1)
	for _, factor := range slices.Repeat([]float64{0.5, 0, 0.7, 100}, 5) {
		if v := f.times(factor); v.Finding == Normal {
			t.Fatalf("times %v gives %+v", factor, v)
		}
		f.expect(Normal, 3, 1)
	}
	if after := f.times(1); after.High/after.Low > 1.1*before.High/before.Low {
		t.Errorf("%+v, and before it was %+v", after, before)
	}
}

func TestASmallerChangeIsNormalAfterAWeek(t *testing.T) {
	for _, factor := range []float64{0.3, 0.6, 2, 4} {
		forEachShape(t, func(t *testing.T, f *feed) {
			since := f.today().Format(time.DateOnly)
			f.expect(Change, 7, factor)
			if v := f.expect(Normal, 1, factor); v.Since != since {
				t.Errorf("the change of %s gives %+v", since, v)
			}
			f.expect(Change, 1, factor/2)
			if v := f.expect(Normal, 20, factor); v.Since != "" {
				t.Errorf("an old change gives %+v", v)
			}
		})
	}
}

func TestAChangeOnOneWeekday(t *testing.T) {
	f := newFeed(t, plain, shapes["weekly"], 0.02)
	f.expect(Normal, 34, 1)
	for _, want := range []Finding{Change, Change, Change, Normal, Normal} {
		f.expect(want, 1, 0.5)
		f.expect(Normal, 6, 1)
	}
	for range 10 {
		f.expect(FellToZero, 1, 0)
		f.expect(Normal, 6, 1)
	}
	f.value(0, true)
	for range 5 {
		f.expect(Normal, 6, 1)
		f.expect(Normal, 1, 0)
	}
}

func TestARateThatLeavesAConstant(t *testing.T) {
	for _, c := range []struct {
		kind            Kind
		constant, fault float64
	}{{Percent, 0, 0.1}, {Percent, 0, 2}, {Percent, 100, 97}, {Offenders, 0, 1}, {Amount, 0, 0.02}, {Amount, 1, 0.95}, {Amount, 0, 40}} {
		f := newFeed(t, Options{Zone: time.UTC, Kind: c.kind}, nil, 0)
		nights := func(n int, value float64, want Finding) {
			for range n {
				if v := f.value(value, false); v.Finding != want {
					t.Fatalf("%+v: day %d gives %+v", c, f.day, v)
				}
			}
		}
		nights(20, c.constant, Normal)
		nights(100, c.fault, LeftConstant)
		nights(1, c.constant, Normal)
		nights(3, c.fault, LeftConstant)
		f.value(c.fault, true)
		nights(30, c.fault, Normal)
	}
}

func TestAcceptingANewLevel(t *testing.T) {
	for _, factor := range []float64{0.1, 0.5, 100} {
		for _, nights := range []int{0, 3} {
			forEachShape(t, func(t *testing.T, f *feed) {
				for range nights {
					f.times(factor)
				}
				if v := f.value(f.usualTimes(factor), true); v.Finding != Normal {
					t.Errorf("the accepted value gives %+v", v)
				}
				f.expect(Change, 1, factor/2)
				f.expect(Normal, 30, factor)
			})
		}
	}
}

func TestAcceptingZeroAndThenRowsAgain(t *testing.T) {
	f := newFeed(t, plain, shapes["flat"], 0.03)
	f.expect(Normal, 30, 1)
	f.expect(FellToZero, 40, 0)
	f.value(0, true)
	f.expect(Normal, 20, 0)
	f.expect(LeftConstant, 10, 1)
	f.value(1000, true)
	f.expect(Change, 1, 0.5)
	f.expect(Normal, 30, 1)
}

func TestAcceptingANormalValueChangesNothing(t *testing.T) {
	a, b := newFeed(t, plain, shapes["weekly"], 0.03), newFeed(t, plain, shapes["weekly"], 0.03)
	for day := range 60 {
		if got, want := a.value(a.usualTimes(1), day%9 == 0), b.times(1); got != want {
			t.Fatalf("day %d: %+v, and without acceptances %+v", day, got, want)
		}
	}
}

func TestAnAcceptanceHoldsAtEveryTimeOfDay(t *testing.T) {
	s := New(plain)
	const faultFrom, acceptedAt = 20*4 + 2, 20*4 + 2
	for i := range 30 * 4 {
		value := []float64{200, 1000, 3000, 800}[i%4]
		if i >= faultFrom {
			value *= 100
		}
		if v := s.Judge(Point{monday.Add(time.Duration(6*i) * time.Hour), value, i == acceptedAt}); v.Finding != Normal {
			t.Fatalf("run %d gives %+v", i, v)
		}
	}
}

func TestAnIgnoredSidePassesAndIsLearnt(t *testing.T) {
	f := newFeed(t, Options{Zone: time.UTC, IgnoreRises: true}, shapes["flat"], 0.03)
	f.expect(Normal, 30, 1)
	f.expect(Normal, 10, 20)
	f.expect(Change, 1, 10)
}

// A backfill judges day after day, and a nightly run replays all of them.
func TestReplayingGivesTheSameVerdicts(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for trial := range 12 {
		options := withHolidays(t, "US")
		options.Segment = trial%2 == 0
		stepwise, at, level := New(options), monday, []float64{3, 30, 1000}[trial%3]
		var points []Point
		for range 150 {
			if r.IntN(15) == 0 {
				level = []float64{0, 3, 30, 500, 1000, 1e5}[r.IntN(6)]
			}
			at = at.Add([]time.Duration{24, 24, 24, 24, 24, 48, 12, 240}[r.IntN(8)] * time.Hour)
			p := Point{at, shapes["weekly"].noisy(0.05)(r, int(at.Weekday())) * level / 1000, r.IntN(20) == 0}
			fresh := New(options)
			for _, earlier := range points {
				fresh.Add(earlier)
			}
			if got, want := stepwise.Judge(p), fresh.Judge(p); got != want {
				t.Fatalf("trial %d, %v: %+v, and replayed %+v", trial, p, got, want)
			}
			points = append(points, p)
		}
	}
}

func TestNeitherATrendNorNoiseEndsAFault(t *testing.T) {
	f := newFeed(t, plain, func(day int) float64 { return 1000 + 10*float64(day) }, 0.03)
	f.expect(Normal, 20, 1)
	f.expect(FarOff, 90, 1.0/6)
}

func TestAChangeThatEndsAfterAWeekIsNotLearnt(t *testing.T) {
	forEachShape(t, func(t *testing.T, f *feed) {
		f.expect(Change, 7, 0.5)
		f.expect(Normal, 14, 1)
		f.expect(Change, 6, 0.5)
		f.expect(FellToZero, 3, 0)
		f.expect(Normal, 14, 1)
	})
}

func TestTheEndOfAnIgnoredFaultIsNoFault(t *testing.T) {
	for factor, options := range map[float64]Options{100: {Zone: time.UTC, IgnoreRises: true}, 0: {Zone: time.UTC, IgnoreFalls: true}} {
		f := newFeed(t, options, shapes["flat"], 0.03)
		f.expect(Normal, 30, 1)
		f.expect(Normal, 10, factor)
		f.expect(Change, 7, 1)
		f.expect(Normal, 30, 1)
	}
}

func TestAnAcceptedRateKeepsItsSpread(t *testing.T) {
	f := newFeed(t, Options{Zone: time.UTC, Kind: Percent}, nil, 0)
	rates := []float64{0.6, 1.5, 0.9, 1.2, 0.5}
	for day := range 60 {
		value := 0.0
		if day >= 20 {
			value = rates[day%len(rates)]
		}
		if v := f.value(value, day == 29); (v.Finding == LeftConstant) != (day >= 20 && day < 29) || v.Finding == Change {
			t.Fatalf("day %d gives %+v", day, v)
		}
	}
}
