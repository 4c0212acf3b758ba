package forecast

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestAQuietSeriesIsWatchedClosely(t *testing.T) {
	large := func(day int) float64 { return 100 * shapes["weekly"](day) }
	for noise, want := range map[float64]Finding{0.01: Change, 0.08: Normal} {
		f := newFeed(t, plain, large, noise)
		f.expect(Normal, 91, 1)
		if v := f.value(0.9*large(f.day), false); v.Finding != want {
			t.Errorf("a loss of a tenth at a noise of %v gives %+v", noise, v)
		}
	}
}

// alarms is the percentage of a year's nights that raise one, over twenty series.
func alarms(options Options, value func(r *rand.Rand, day int) float64) (percent float64) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 20 {
		s := New(options)
		for day := range minDays + 365 {
			if s.Judge(Point{At: monday.AddDate(0, 0, day), Value: value(r, day)}).Finding != Normal {
				percent += 100.0 / 20 / 365
			}
		}
	}
	return percent
}

func TestAlarmsStayRareOverAYear(t *testing.T) {
	for _, noise := range []float64{0.01, 0.03, 0.1, 0.15, 0.3, 0.6} {
		percent := alarms(plain, scattered(noise))
		if t.Logf("noise %v: %.2f%% false alarms", noise, percent); percent > 1 {
			t.Error("that is over 1%")
		}
	}
	for _, mean := range []float64{0.05, 0.3, 1, 3, 8, 12, 20, 30, 100} {
		counts := func(r *rand.Rand, _ int) float64 { return poisson(r, mean) }
		whole, segment := alarms(plain, counts), alarms(segmentOptions, counts)
		if t.Logf("counts around %v: %.2f%% false alarms, and %.2f%% in a segment", mean, whole, segment); whole > 1 || segment > 0.5 {
			t.Error("that is over 1%, or over 0.5% in a segment")
		}
	}
}

var segmentOptions = Options{Zone: time.UTC, Segment: true}

func TestIntermittentSegmentsRaiseFewAlarms(t *testing.T) {
	// A segment that is seldom empty looks like one that has faults, until it has been so three times.
	for share, most := range map[float64]float64{0.05: 0.5, 0.2: 0.5, 0.5: 0.5, 0.8: 0.5, 0.9: 2} {
		percent := alarms(segmentOptions, func(r *rand.Rand, _ int) float64 {
			if r.Float64() > share {
				return 0
			}
			return poisson(r, 60)
		})
		if t.Logf("rows on a share of %v of the days: %.2f%% alarms", share, percent); percent > most {
			t.Errorf("that is over %v%%", most)
		}
	}
}

func TestAnEmptySegmentIsAnAnomalyUnlessItIsSmall(t *testing.T) {
	for level, want := range map[float64]Finding{1: Normal, 4: Normal, 8: Normal, 15: FellToZero, 40: FellToZero, 500: FellToZero} {
		f := newFeed(t, segmentOptions, func(int) float64 { return level }, 0.08)
		f.expect(Normal, 40, 1)
		f.expect(want, 28, 0)
		f.expect(Normal, 5, 1)
	}
}

func TestScaleChangesTheWidth(t *testing.T) {
	width := func(scale float64) float64 {
		f := newFeed(t, Options{Zone: time.UTC, Scale: scale}, shapes["flat"], 0.03)
		v := f.expect(Normal, 60, 1)
		return math.Log(v.High / v.Low)
	}
	if ratio := width(1.5) / width(1); ratio < 1.4 || ratio > 1.6 {
		t.Errorf("a scale of 1.5 makes the range %v times as wide", ratio)
	}
}

func BenchmarkThreeYears(b *testing.B) {
	const days = 3 * 365
	for name, s := range map[string]shape{"weekly": shapes["weekly"], "growing": shapes["growing in line"], "small": func(int) float64 { return 5 }} {
		points, next := nightly(days, s.noisy(0.05))(rand.New(rand.NewPCG(1, 2)))
		options := withHolidays(b, "US")
		// A run judges only its own day, and a backfill each one.
		for mode, each := range map[string]func(*Series, Point){"run": (*Series).Add, "backfill": func(s *Series, p Point) { s.Judge(p) }} {
			b.Run(name+"/"+mode, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					series := New(options)
					for _, p := range points {
						each(series, p)
					}
					series.Judge(next)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*days), "µs/day")
			})
		}
	}
}

func TestASteadyCountIsWatchedClosely(t *testing.T) {
	for _, s := range []shape{shapes["flat"], func(day int) float64 { return float64(300 + day%3) }} {
		for _, days := range []int{30, 90} {
			f := newFeed(t, plain, s, 0)
			f.expect(Normal, days, 1)
			f.expect(Change, 1, 0.9)
			f.expect(Normal, 1, 1.04)
		}
	}
}

func TestOutagesDoNotMakeASegmentIntermittent(t *testing.T) {
	for level, lastOutage := range map[float64]Finding{500: FellToZero, 50: Normal} {
		f := newFeed(t, segmentOptions, func(int) float64 { return level }, 0.03)
		f.expect(Normal, 30, 1)
		for range 3 {
			f.expect(FellToZero, 2, 0)
			f.expect(Normal, 6, 1)
		}
		f.expect(lastOutage, 7, 0)
		f.expect(FellToZero, 60, 0)
	}
}
