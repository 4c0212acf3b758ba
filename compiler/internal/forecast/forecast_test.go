package forecast

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

var monday = time.Date(2026, 1, 5, 2, 0, 0, 0, time.UTC)

// shape is the value of a series on a day, without noise. Day 0 is a Monday.
type shape func(day int) float64

func weekly(factors ...float64) shape {
	return func(day int) float64 { return 1000 * factors[day%7] }
}

var shapes = map[string]shape{
	"flat":            func(int) float64 { return 1000 },
	"growing":         func(day int) float64 { return 1000 * math.Pow(1.03, float64(day)) },
	"growing in line": func(day int) float64 { return 1000 + 40*float64(day) },
	"weekly":          weekly(1, 1, 1, 1, 1, 0.5, 0.5),
	"weekly, uneven":  weekly(1.3, 1.1, 1, 1, 0.8, 0.4, 0.3),
	"weekly, growing": func(day int) float64 { return weekly(1, 1, 1, 1, 1, 0.6, 0.6)(day) * math.Pow(1.02, float64(day)) },
}

// rangeAfter is the range at a moment, for a value like the one before.
func rangeAfter(past []Point, at time.Time) (low, high float64, lacking int) {
	s, next := New(Options{Zone: time.UTC}), Point{At: at}
	for _, p := range past {
		s.Add(p)
		next.Value = p.Value
	}
	v := s.Judge(next)
	return v.Low, v.High, v.Lacking
}

// trial makes a history, and the moment and ordinary value that follow it.
type trial func(r *rand.Rand) (past []Point, next Point)

func nightly(days int, value func(r *rand.Rand, day int) float64) trial {
	return func(r *rand.Rand) ([]Point, Point) {
		first, points := r.IntN(7), make([]Point, days+1)
		for i := range points {
			points[i] = Point{At: monday.AddDate(0, 0, first+i), Value: value(r, first+i)}
		}
		return points[:days], points[days]
	}
}

func (s shape) noisy(noise float64) func(*rand.Rand, int) float64 {
	return func(r *rand.Rand, day int) float64 { return math.Round(s(day) * (1 + noise*r.NormFloat64())) }
}

func (t trial) withOutlier() trial {
	return func(r *rand.Rand) ([]Point, Point) {
		past, next := t(r)
		past[r.IntN(len(past))].Value *= []float64{0, 0.1, 0.5, 2, 10}[r.IntN(5)]
		return past, next
	}
}

// rates gives the percentages of ordinary values, and of spoilt ones, that fall outside the range.
func (t trial) rates(test *testing.T, trials int, spoil ...func(float64) float64) (falseAlarms, caught float64) {
	r := rand.New(rand.NewPCG(1, 2))
	for range trials {
		past, next := t(r)
		low, high, lacking := rangeAfter(past, next.At)
		if lacking > 0 || math.IsNaN(low+high) || low > high {
			test.Fatalf("got %v to %v, lacking %d, for %v", low, high, lacking, past)
		}
		if next.Value < low || next.Value > high {
			falseAlarms += 100 / float64(trials)
		}
		for _, spoilt := range spoil {
			if value := spoilt(next.Value); value < low || value > high {
				caught += 100 / float64(trials*len(spoil))
			}
		}
	}
	return falseAlarms, caught
}

func halved(v float64) float64  { return v / 2 }
func doubled(v float64) float64 { return v * 2 }
func flooded(v float64) float64 { return 5*v + 50 }

func (t trial) meets(test *testing.T, name string, spoil ...func(float64) float64) {
	test.Helper()
	falseAlarms, caught := t.rates(test, 1000, spoil...)
	test.Logf("%-58s %4.1f%% false alarms, %5.1f%% caught", name, falseAlarms, caught)
	if falseAlarms > 1.001 || spoil != nil && caught < 95 {
		test.Errorf("%s misses the targets of 1%% and 95%%", name)
	}
}

func TestHalvingsAndDoublings(t *testing.T) {
	for name, s := range shapes {
		for _, c := range []struct {
			noise float64
			days  int
		}{{0.01, 14}, {0.03, 14}, {0.05, 14}, {0.08, 21}, {0.1, 28}, {0.05, 60}} {
			name, series := fmt.Sprintf("%s, noise %v, %d days", name, c.noise, c.days), nightly(c.days, s.noisy(c.noise))
			series.meets(t, name, halved, doubled)
			series.withOutlier().meets(t, name+", an outlier", halved, doubled)
		}
	}
}

// Two weeks are too few for the targets at this noise. These are the limits that the manual states.
func TestNoisyAndShort(t *testing.T) {
	for name, s := range shapes {
		falseAlarms, caught := nightly(14, s.noisy(0.1)).withOutlier().rates(t, 1000, halved, doubled)
		if t.Logf("%s: %.1f%% false alarms, %.1f%% caught", name, falseAlarms, caught); falseAlarms > 1.5 || caught < 75 {
			t.Error(name, "is worse than documented")
		}
	}
	if falseAlarms, _ := nightly(14, scattered(0.3)).rates(t, 1000); falseAlarms > 7 {
		t.Errorf("%.1f%% false alarms at a noise of 30%%", falseAlarms)
	}
}

func scattered(noise float64) func(*rand.Rand, int) float64 {
	return func(r *rand.Rand, _ int) float64 { return 1000 * math.Exp(noise*r.NormFloat64()) }
}

func TestNoiseWidensTheRange(t *testing.T) {
	for _, noise := range []float64{0.15, 0.3} {
		nightly(28, scattered(noise)).meets(t, fmt.Sprint("noise ", noise), func(v float64) float64 { return 20 * v })
	}
}

func poisson(r *rand.Rand, mean float64) (count float64) {
	for elapsed := r.ExpFloat64(); elapsed < mean; elapsed += r.ExpFloat64() {
		count++
	}
	return count
}

func TestSmallCounts(t *testing.T) {
	for _, mean := range []float64{0.05, 0.3, 1, 3, 10, 20, 30, 100} {
		for _, days := range []int{14, 28} {
			series := nightly(days, func(r *rand.Rand, _ int) float64 { return poisson(r, mean) })
			series.meets(t, fmt.Sprintf("counts around %v, %d days", mean, days), flooded)
		}
	}
}

func TestTablesThatAreAppendedTo(t *testing.T) {
	for name, s := range map[string]shape{
		"from nothing":     func(day int) float64 { return 1000 * float64(day+1) },
		"from a little":    func(day int) float64 { return 100 + 50*float64(day) },
		"on working days":  func(day int) float64 { return 1000 * float64(day/7*5+min(day%7+1, 5)) },
		"being worked off": func(day int) float64 { return 4200 - 100*float64(day) },
	} {
		for _, days := range []int{14, 21, 28} {
			for _, noise := range []float64{0, 0.02} {
				name, series := fmt.Sprintf("%s, noise %v, %d days", name, noise, days), nightly(days, s.noisy(noise))
				series.meets(t, name, halved, doubled)
				series.withOutlier().meets(t, name+", an outlier", halved, doubled)
			}
		}
	}
}

func TestSmallTablesThatAreSteady(t *testing.T) {
	for name, s := range map[string]shape{
		"always 25":        func(int) float64 { return 25 },
		"a row more a day": func(day int) float64 { return 5 + float64(day) },
		"50, or 2 at rest": func(day int) float64 { return []float64{50, 50, 50, 50, 50, 2, 2}[day%7] },
		"15, or 2 at rest": func(day int) float64 { return []float64{15, 15, 15, 15, 15, 2, 2}[day%7] },
	} {
		for _, days := range []int{14, 28} {
			nightly(days, s.noisy(0)).meets(t, fmt.Sprintf("%s, %d days", name, days), halved, doubled)
		}
	}
}

func TestOtherSeries(t *testing.T) {
	for _, level := range []float64{0.25, 4, 12, 1e12, -300} {
		nightly(14, func(*rand.Rand, int) float64 { return level }).meets(t, fmt.Sprint("always ", level), halved, doubled)
	}
	nightly(14, shape(func(int) float64 { return -1000 }).noisy(0.03)).meets(t, "negative", halved, doubled)
	nightly(28, func(r *rand.Rand, _ int) float64 { return 5 * r.NormFloat64() }).meets(t, "around 0", func(v float64) float64 { return v + 100 })
	nightly(14, weekly(1, 1, 1, 1, 1, 0, 0).noisy(0.03)).meets(t, "nothing at weekends", func(v float64) float64 { return max(2*v, 100) })

	gappy := trial(func(r *rand.Rand) (past []Point, next Point) {
		all, next := nightly(35, shapes["weekly, growing"].noisy(0.05))(r)
		for _, p := range all {
			if r.IntN(4) > 0 {
				past = append(past, p)
			}
		}
		return past, next
	})
	gappy.meets(t, "a quarter of the nights missed", halved, doubled)

	everyThreeHours := trial(func(r *rand.Rand) ([]Point, Point) {
		points := make([]Point, 14*8+1+r.IntN(7*8))
		for i := range points {
			timeOfDay := 1 + 0.8*math.Sin(float64(i)*math.Pi/4)
			points[i] = Point{At: monday.Add(time.Duration(3*i) * time.Hour), Value: timeOfDay * shapes["weekly"].noisy(0.05)(r, i/8)}
		}
		return points[:len(points)-1], points[len(points)-1]
	})
	everyThreeHours.meets(t, "eight runs a day, with a daily rhythm", halved, doubled)
}

func nights(values ...float64) (past []Point, next time.Time) {
	for i, value := range values {
		past = append(past, Point{At: monday.AddDate(0, 0, i), Value: value})
	}
	return past, monday.AddDate(0, 0, len(values))
}

func TestTwoWeeksAreNeeded(t *testing.T) {
	past, next := nights(make([]float64, 13)...)
	sameDays := []Point{{At: next.Add(-23 * time.Hour)}, {At: next.Add(-time.Hour)}}
	if _, _, lacking := rangeAfter(append(past, sameDays...), next); lacking != 1 {
		t.Errorf("13 days lack %d", lacking)
	}
	if low, high, lacking := rangeAfter(nights(make([]float64, 14)...)); low != 0 || high != 2 || lacking != 0 {
		t.Errorf("14 zeros give %v to %v, lacking %d", low, high, lacking)
	}
}

func TestALastingChangeBecomesTheRule(t *testing.T) {
	var values []float64
	for day := range 70 {
		value := 1000.0
		if day >= 28 {
			value = 2000
		}
		low, high, _ := rangeAfter(nights(values...))
		if alarm := value < low || value > high; day >= 28 && day < 32 && !alarm || day >= 28+settlingDays && alarm {
			t.Errorf("day %d: %v, and the range is %v to %v", day, value, low, high)
		}
		values = append(values, value)
	}
}

func TestAnyHistoryGivesAFiniteRange(t *testing.T) {
	odd := []float64{0, 0, 1, -1, 1e-300, 0.5, 1000, 1e300, math.MaxFloat64, -math.MaxFloat64}
	r := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		past, at, choices := make([]Point, 14+r.IntN(20)), monday, odd[r.IntN(5):5+r.IntN(6)]
		for i := range past {
			past[i] = Point{At: at, Value: choices[r.IntN(len(choices))]}
			at = at.AddDate(0, 0, []int{1, 1, 2, 7, 30}[r.IntN(5)])
		}
		if low, high, _ := rangeAfter(past, at); math.IsNaN(low) || math.IsNaN(high) || low > high || math.IsInf(low, 0) || math.IsInf(high, 0) {
			t.Fatalf("got %v to %v for %v", low, high, past)
		}
	}
}
