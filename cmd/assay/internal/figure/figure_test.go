package figure

import (
	"testing"
	"time"

	"github.com/assay/assay/compiler"
)

func TestABreachShows(t *testing.T) {
	for _, c := range []struct {
		value                float64
		unit, expected, want string
	}{
		{125000.37, "", "= 125000", "125,000.37 = 125,000"},
		{125000.0004, "", "= 125000", "125,000.0004 = 125,000"},
		{0.12344, "", ">= 0.12345", "0.1234 >= 0.12345"},
		{1.004, "", "<= 1.0035", "1.004 <= 1.0035"},
		{5.00001, "percent", "<= 5", "5.00001% <= 5%"},
		{100.0 / 3, "percent", "> 10 and < 20", "33.33% > 10% and < 20%"},
		{1e-9, "", "= 0", "1e-09 = 0"},
		{50 * 3600, "seconds", "<= 172800", "50 h <= 48 h"},
		{100 * 3600, "seconds", "<= 86400", "100 h <= 24 h"},
		{3*86400 - 5, "seconds", "<= 259200", "2.9999 d <= 3 d"},
		{30, "seconds", "<= 86400", "0.01 h <= 24 h"},
		{3601, "seconds", "<= 3600", "1.0003 h <= 1 h"},
		{50 * 3600, "seconds", "", "50 h "},
		{7, "", "(< 1 or > 2000) and != 7", "7 (< 1 or > 2,000) and != 7"},
		{3, "rows", "<= 5% of the values", "3 <= 5% of the values"},
		{3, "", ">= 2026-01-31", "3 >= 2026-01-31"},
	} {
		if value, expected := Judged(compiler.Result{Value: &c.value, Unit: c.unit, Expected: c.expected}); value+" "+expected != c.want {
			t.Errorf("%v %s reads %q and %q, want %q", c.value, c.unit, value, expected, c.want)
		}
	}
}

func TestARangeIsInOneUnit(t *testing.T) {
	if got := Range(compiler.Result{Unit: "seconds", Expected: "<= 86400"}, 5400, 100*3600); got != "1.5 h to 100 h" {
		t.Errorf("got %q", got)
	}
	if got := Range(compiler.Result{}, 125000, 125000.001); got != "125,000 to 125,000.001" {
		t.Errorf("got %q", got)
	}
}

func TestElapsedIsRoundedAndNotCut(t *testing.T) {
	const day = 24 * time.Hour
	for d, want := range map[time.Duration]string{
		time.Second: "<1 min", 119 * time.Second: "2 min", time.Hour - time.Second: "1 h", 110 * time.Minute: "1.8 h",
		50 * time.Hour: "50 h", 3*day - 5*time.Second: "3 days", 84 * time.Hour: "3.5 days", 20*day - time.Hour: "20 days",
	} {
		if got := Elapsed(d); got != want {
			t.Errorf("%v reads %q, want %q", d, got, want)
		}
	}
}
