package forecast

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/assay/assay/internal/holiday"
)

var plain = Options{Zone: time.UTC}

func withHolidays(t testing.TB, entries ...string) Options {
	calendar, err := holiday.New(entries)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Zone: time.UTC, Holidays: calendar}
}

// feed gives a series one noisy value a night, from a Monday on.
type feed struct {
	*Series
	t     *testing.T
	shape shape
	noise float64
	r     *rand.Rand
	day   int
}

func newFeed(t *testing.T, options Options, s shape, noise float64) *feed {
	return &feed{Series: New(options), t: t, shape: s, noise: noise, r: rand.New(rand.NewPCG(5, 6))}
}

func (f *feed) today() time.Time { return monday.AddDate(0, 0, f.day) }

func (f *feed) value(value float64, accepted bool) Verdict {
	defer func() { f.day++ }()
	return f.Judge(Point{f.today(), value, accepted})
}

func (f *feed) usualTimes(factor float64) float64 {
	return math.Round(factor * f.shape.noisy(f.noise)(f.r, f.day))
}

// times judges a multiple of tonight's usual value.
func (f *feed) times(factor float64) Verdict { return f.value(f.usualTimes(factor), false) }

// expect requires the same finding on some nights, and gives the last verdict.
func (f *feed) expect(want Finding, nights int, factor float64) (v Verdict) {
	f.t.Helper()
	for range nights {
		today := f.today().Format("Mon 2006-01-02")
		if v = f.times(factor); v.Finding != want || v.Lacking > 0 && f.day > 2*minDays {
			f.t.Fatalf("%s: %v times the usual value gives %+v, and not the finding %d", today, factor, v, want)
		}
	}
	return v
}

// until requires normal nights up to a date.
func (f *feed) until(date string) {
	f.t.Helper()
	end, err := time.Parse(time.DateOnly, date)
	if err != nil {
		f.t.Fatal(err)
	}
	f.expect(Normal, int(holiday.DayOf(end)-holiday.DayOf(f.today())), 1)
}

// forEachShape runs a test on a short and on a long history of each shape.
func forEachShape(t *testing.T, test func(t *testing.T, f *feed)) {
	for name, s := range shapes {
		t.Run(name, func(t *testing.T) {
			for _, days := range []int{16, 90} {
				f := newFeed(t, plain, s, 0.02)
				f.expect(Normal, days, 1)
				test(t, f)
			}
		})
	}
}
