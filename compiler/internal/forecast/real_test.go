package forecast

import (
	"cmp"
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// realSeries reads daily.csv, with the columns series, day and n, from ASSAY_SERIES or from beside the checkout.
func realSeries(t *testing.T) map[string][]Point {
	folder := cmp.Or(os.Getenv("ASSAY_SERIES"), filepath.Join("..", "..", "..", "..", "shared", "series"))
	file, err := os.Open(filepath.Join(folder, "daily.csv"))
	if err != nil {
		t.Skipf("the real series are absent; set ASSAY_SERIES to their folder: %v", err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	series := map[string][]Point{}
	for _, row := range rows[1:] {
		at, dayErr := time.Parse(time.DateOnly, row[1])
		value, valueErr := strconv.ParseFloat(row[2], 64)
		if err := cmp.Or(dayErr, valueErr); err != nil {
			t.Fatal(err)
		}
		series[row[0]] = append(series[row[0]], Point{At: at, Value: value})
	}
	return series
}

// percentOutside judges each day after a series' first year, as it is and with a quarter or a half lost.
func percentOutside(series map[string][]Point, options Options) (alarms, quarters, halves float64) {
	days := 0.0
	for _, points := range series {
		s := New(options)
		for i, p := range points {
			v := s.Judge(p)
			if i < 365 {
				continue
			}
			days++
			for factor, outside := range map[float64]*float64{1: &alarms, 0.75: &quarters, 0.5: &halves} {
				if value := p.Value * factor; value < v.Low || value > v.High {
					*outside++
				}
			}
		}
	}
	return 100 * alarms / days, 100 * quarters / days, 100 * halves / days
}

func TestRealSeries(t *testing.T) {
	series := realSeries(t)
	for name, c := range map[string]struct {
		options                  Options
		alarms, quarters, halves float64
	}{
		"with holidays":    {withHolidays(t, "US"), 1.6, 45, 95},
		"without holidays": {plain, 3.2, 25, 93},
	} {
		alarms, quarters, halves := percentOutside(series, c.options)
		t.Logf("%s: %.2f%% alarms, %.1f%% of halvings and %.1f%% of quarter losses caught", name, alarms, halves, quarters)
		if !(alarms <= c.alarms && quarters >= c.quarters && halves >= c.halves) {
			t.Errorf("%s misses the targets of %v%%, %v%% and %v%%", name, c.alarms, c.halves, c.quarters)
		}
	}
}
