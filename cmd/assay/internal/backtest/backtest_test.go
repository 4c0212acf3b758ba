package backtest

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/store"
)

var january = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// runsOf reads days such as "pass:3 fail skipped", each a status and perhaps a value.
func runsOf(like compiler.Result, days string) (runs []store.Run) {
	for day := range strings.FieldsSeq(days) {
		status, text, _ := strings.Cut(day, ":")
		r := like
		r.CheckID, r.Status, r.Message = "t.x", compiler.Status(status), status
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			r.Value = &value
		}
		runs = append(runs, store.Run{Results: []compiler.Result{r}})
	}
	return runs
}

func must(ops ...rule.Op) rule.Expect {
	var t rule.Threshold
	for _, op := range ops {
		t.All = append(t.All, rule.Comparison{Op: op})
	}
	return rule.Expect{Must: []rule.Threshold{t}}
}

func TestJudge(t *testing.T) {
	type result = compiler.Result
	zero, five, ten := new(0.0), new(5.0), new(10.0)
	notBetween := must(rule.Greater, rule.Less)
	notBetween.Must[0].Negate = true
	for name, c := range map[string]struct {
		expect     rule.Expect
		like       result
		days, want string
	}{
		"a strict upper limit":  {must(rule.Less), result{High: five}, "pass:1 fail:9 fail:5 pass:2", "2/4 missed, day 02, <= 5"},
		"a lower limit":         {must(rule.GreaterOrEqual), result{Low: five}, "pass:7 pass:6 fail:-1 pass:9", "3/4 held, day 03, >= 6"},
		"a lower limit of 0":    {must(rule.Greater), result{Low: zero}, "fail:0", "0/1 missed, day 01, >= 0"},
		"the narrowest range":   {must(rule.Greater, rule.Less), result{Low: five, High: ten}, "fail:1 pass:9 fail:11 pass:8", "2/4 missed, day 01, >= 8 and <= 11"},
		"a count of 0":          {rule.Expect{}, result{Low: zero, High: zero, Unit: "rows"}, "fail:3 fail:2 fail:7 fail:1", "0/4 missed, day 03, <= 3"},
		"an average of 0":       {must(rule.Equal), result{Low: zero, High: zero}, "fail:-1 pass:0 fail:1 fail:8", "1/4 missed, day 04, >= -1 and <= 1"},
		"all of the rows":       {must(rule.Equal), result{Low: new(100.0), High: new(100.0), Unit: "percent"}, "fail:98 fail:99", "0/2 missed, day 01, >= 98"},
		"all passed":            {must(rule.Less), result{High: ten}, "pass:1 pass:4 pass:2 pass:3", "4/4 held, day 02, <= 3"},
		"a warning is no pass":  {must(rule.Less), result{High: five}, "warn:9 fail:6 pass:1 pass:1", "2/4 missed, day 02, <= 6"},
		"skipped days":          {must(rule.Less), result{High: five}, "skipped skipped:99 fail:6", "0/1 missed, day 03, <= 6"},
		"a day with no value":   {must(rule.Less), result{High: five}, "fail:8 fail pass:1 pass:2", "2/4 missed, day 02, <= 8"},
		"too many with none":    {must(rule.Less), result{High: five}, "fail fail pass:1 pass:2", "2/4 missed, day 01, too many days had no value"},
		"an error":              {must(rule.Less), result{High: five}, "pass:1 error", "1/1 errored"},
		"nothing measured":      {must(rule.Less), result{High: five}, "skipped skipped", "0/0 not measured"},
		"not equal":             {must(rule.NotEqual), result{}, "pass:1 fail:0", "1/2 missed, day 02, the term excludes values"},
		"not between":           {notBetween, result{}, "pass:1", "1/1 held, day 01, the term excludes values"},
		"an anomaly rule":       {rule.Expect{}, result{Kind: "anomaly", Low: five, High: ten}, "pass:6 fail:1", "1/2 missed, day 02, an anomaly rule"},
		"mostly, of 200 values": {rule.Expect{Mostly: "0.95"}, result{High: ten}, "fail:14 pass:2 fail:30 pass:0", "2/4 missed, day 03, <= 7% of the values"},
	} {
		c.like.Objective = new(75.0)
		contract := &contracts.Contract{Terms: []*contracts.Term{{CheckID: "t.x", Rule: rule.Aggregate{}, Expect: c.expect}}}
		row := Judge(contract, january, runsOf(c.like, c.days), nil)[0].Row
		got := fmt.Sprintf("%d/%d %s", row.Passed, row.Measured, [...]string{"errored", "missed", "held", "not measured"}[row.Outcome()])
		if row.WorstDay != nil {
			got += ", day " + row.WorstDay.Date[8:] + ", " + row.NoTightest
		}
		if row.Tightest != nil {
			got += row.Tightest.Expected
		}
		if got += ","; !strings.HasPrefix(got, c.want+",") && (row.NoTightest == "" || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestSegmentsAreGroupedByID(t *testing.T) {
	of := func(country string, status compiler.Status) compiler.Result {
		return compiler.Result{CheckID: `t.x{c="` + country + `"}`, Segment: map[string]*string{"c": &country}, Status: status}
	}
	terms := Judge(&contracts.Contract{}, january, []store.Run{
		{Results: []compiler.Result{of("DE", compiler.Pass), of("FR", compiler.Fail)}},
		{Results: []compiler.Result{of("AT", compiler.Fail)}},
		{Results: []compiler.Result{of("AT", compiler.Fail), of("FR", compiler.Pass)}},
	}, []string{"t.x"})
	var got []string
	for _, term := range terms {
		for _, row := range append([]Row{term.Row}, term.Segments...) {
			got = append(got, fmt.Sprintf("%s %d/%d", row.CheckID, row.Passed, row.Measured))
		}
	}
	if want := `t.x 0/0, t.x{c="AT"} 0/2, t.x{c="FR"} 1/2, t.x{c="DE"} 1/1`; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestLimitsAreRoundedOutwards(t *testing.T) {
	for value, want := range map[float64]float64{
		0: 0, 0.1: 0.1, 123456789012345: 123456789012345, 100.0 / 3: 33.3334, -100.0 / 3: -33.3333, 1e7 / 3: 3333333.34, 1 << 60: math.Nextafter(1<<60, math.Inf(1)),
	} {
		if got := roundUp(value); got != want {
			t.Errorf("%v gave %v, want %v", value, got, want)
		}
	}
}
