package backtest

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

// Threshold includes its ends, since a strict one could always be made tighter.
type Threshold struct {
	Expected string   `json:"expected"`
	Low      *float64 `json:"low,omitempty"`
	High     *float64 `json:"high,omitempty"`
	Unit     string   `json:"unit"`
}

// limits is the form of a term's threshold.
type limits struct {
	lower, upper bool
	// tolerated is the share of offenders that mostly allows, or 0. The limit is then on that share.
	tolerated float64
	// none says why no limits can take the threshold's place.
	none string
}

func limitsOf(term *contracts.Term, days Series) (l limits) {
	switch {
	case term == nil:
		return limits{none: "the check is not one that the contract sets"}
	case days.HasDailyRange():
		return limits{none: "an anomaly rule sets its own range each day"}
	case term.Expect.Mostly != "":
		share, err := strconv.ParseFloat(term.Expect.Mostly, 64)
		if err != nil {
			return limits{none: "mostly is a variable"}
		}
		return limits{upper: true, tolerated: 1 - share}
	}
	thresholds := slices.Concat(term.Expect.Must, term.Expect.Warn)
	if len(thresholds) == 0 {
		l.lower, l.upper = days[0].Low != nil, days[0].High != nil
	}
	for _, t := range thresholds {
		for _, c := range t.All {
			if t.Negate {
				c.Op = c.Op.Negated()
			}
			if c.Op == rule.NotEqual || t.Negate && len(t.All) > 1 {
				return limits{none: "the term excludes values, and sets no limit"}
			}
			l.lower, l.upper = l.lower || !c.Op.Holds(-1), l.upper || !c.Op.Holds(1)
		}
	}
	// A count that must be 0 cannot be too low, nor a percentage that must be 100 too high.
	if d := days[0]; d.Low != nil && d.High != nil && *d.Low == *d.High {
		l.lower = l.lower && (*d.Low != 0 || d.Unit == "" && !term.Rule.Traits().CountsOffenders)
		l.upper = l.upper && (*d.High != 100 || d.Unit != "percent")
	}
	if !l.lower && !l.upper {
		l.none = "the term has no limit"
	}
	return l
}

// value is what the limits apply to, for a day that has a value.
func (l limits) value(d Day) float64 {
	if l.tolerated == 0 || d.High == nil || *d.Value == 0 {
		return *d.Value
	}
	return 100 * *d.Value / math.Round(*d.High/l.tolerated)
}

// excess is how far a day was beyond its limits. It is negative within them.
func (l limits) excess(d Day) float64 {
	switch {
	case d.Value == nil && d.Status != compiler.Pass:
		return math.Inf(1)
	case d.Value == nil:
		return math.Inf(-1)
	case l.tolerated > 0:
		return l.value(d)
	}
	excess := math.Inf(-1)
	if d.Low != nil {
		excess = *d.Low - *d.Value
	}
	if d.High != nil {
		excess = max(excess, *d.Value-*d.High)
	}
	return excess
}

// tightest gives the narrowest threshold that the needed number of days meet, or says why there is none.
func (l limits) tightest(days Series, needed int) (_ *Threshold, whyNone string) {
	var values []float64
	for _, day := range days {
		if day.Value != nil {
			values = append(values, l.value(day))
		} else if day.Status == compiler.Pass {
			needed--
		}
	}
	slices.Sort(values)
	switch {
	case l.none != "":
		return nil, l.none
	case needed > len(values):
		return nil, "too many days had no value, which meets no threshold"
	case needed <= 0:
		return nil, "any threshold would meet the objective"
	}
	start := 0
	for i := range len(values) - needed + 1 {
		if !l.upper || l.lower && values[i+needed-1]-values[i] < values[start+needed-1]-values[start] {
			start = i
		}
	}
	t := &Threshold{Unit: days[0].Unit}
	var parts []string
	if l.lower {
		t.Low = new(0 - roundUp(-values[start]))
		parts = append(parts, ">= "+digits(*t.Low))
	}
	if l.upper {
		t.High = new(roundUp(values[start+needed-1]))
		parts = append(parts, "<= "+digits(*t.High))
	}
	if t.Expected = strings.Join(parts, " and "); l.tolerated > 0 {
		t.Expected, t.Unit = t.Expected+"% of the values", "percent"
	}
	return t, ""
}

func digits(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// roundUp gives a limit that the exact value does not exceed. A value such as a third has
// lost digits on its way here, and verdicts are exact.
func roundUp(value float64) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 12, 64), 64)
	switch size := math.Abs(value); {
	case size >= 1<<53:
		return math.Nextafter(value, math.MaxFloat64)
	case short == value || value == math.Trunc(value):
		return value
	default:
		scale := math.Pow(10, max(2, 5-math.Floor(math.Log10(size))))
		return max(value, math.Ceil(value*scale)/scale)
	}
}
