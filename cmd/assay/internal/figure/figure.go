// Package figure formats measured values for display: briefly, but with as many
// digits as it takes to see on which side of a limit they lie.
package figure

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/assay/assay/compiler"
)

// limitIn finds the numbers of an expectation such as ">= 10 and <= 20".
var limitIn = regexp.MustCompile(`([<>=] )([-+]?[\d.]+(?:[eE][-+]?\d+)?)($|[ )])`)

// Judged spells a result's value and what was expected of it, both in one unit.
func Judged(r compiler.Result) (value, expected string) {
	s := styleOf(r)
	if r.Value != nil {
		value = s.spell(*r.Value)
	}
	return value, limitIn.ReplaceAllStringFunc(r.Expected, func(comparison string) string {
		match := limitIn.FindStringSubmatch(comparison)
		limit, err := strconv.ParseFloat(match[2], 64)
		switch {
		case err != nil:
			return comparison
		case !s.isTime: // Only times are rounded, since only they are converted.
			return match[1] + plain(limit) + s.Sign + match[3]
		}
		return match[1] + s.spell(limit) + match[3]
	})
}

// Of is a result's value, which may be absent. It names rows too.
func Of(r compiler.Result) string {
	value, _ := Judged(r)
	switch {
	case value == "" || r.Unit != "rows":
		return value
	case value == "1":
		return "1 row"
	}
	return value + " rows"
}

// Range spells the ends of a check's values in the unit of one of its results.
func Range(r compiler.Result, low, high float64) string {
	s := styleOf(r, low, high)
	return s.spell(low) + " to " + s.spell(high)
}

// Elapsed is a length of time, to the nearest minute, hour or tenth of a day.
func Elapsed(d time.Duration) string {
	switch hours := math.Round(d.Hours()); {
	case hours >= 10*24:
		return plain(math.Round(d.Hours()/24)) + " days"
	case hours >= 3*24:
		return plain(math.Round(d.Hours()/2.4)/10) + " days"
	case hours >= 10:
		return plain(hours) + " h"
	case math.Round(d.Minutes()) >= 60:
		return plain(math.Round(d.Hours()*10)/10) + " h"
	case d >= time.Minute:
		return plain(math.Round(d.Minutes())) + " min"
	}
	return "<1 min"
}

// Unit is what values are divided by for display, and the sign that follows them.
type Unit struct {
	Size float64
	Sign string
}

// UnitOf is the unit in which a result's figures are shown.
func UnitOf(r compiler.Result) Unit { return styleOf(r).Unit }

// unitFor gives a time the largest unit of which it has three, so that 50 h stays in hours, as does a limit of 100 h.
func unitFor(unit string, value float64) Unit {
	if unit != "seconds" {
		return Unit{1, map[string]string{"percent": "%"}[unit]}
	}
	size := math.Abs(value)
	switch {
	case size >= 10*86400 || size >= 3*86400 && math.Mod(size, 86400) == 0:
		return Unit{86400, " d"}
	case size >= 3*3600 || size > 0 && math.Mod(size, 3600) == 0:
		return Unit{3600, " h"}
	case size >= 3*60 || size > 0 && math.Mod(size, 60) == 0:
		return Unit{60, " min"}
	}
	return Unit{1, " s"}
}

// style is a unit, and how many decimals to show beyond the usual ones.
type style struct {
	Unit
	isTime bool
	more   int
}

// exact is more decimals than a float64 has.
const exact = 17

// styleOf has the fewest decimals that tell a result's limits, its value, any other numbers and 0 apart.
func styleOf(r compiler.Result, others ...float64) style {
	var numbers []float64
	for _, match := range limitIn.FindAllStringSubmatch(r.Expected, -1) {
		if limit, err := strconv.ParseFloat(match[2], 64); err == nil {
			numbers = append(numbers, limit)
		}
	}
	if r.Value != nil {
		numbers = append(numbers, *r.Value)
	}
	numbers = append(numbers, others...)
	// The limit comes first and picks the unit, so that a check's runs all read alike.
	s := style{Unit: unitFor(r.Unit, cmp.Or(numbers...)), isTime: r.Unit == "seconds"}
	numbers = append(numbers, 0)
	sorted := slices.Compact(slices.Sorted(slices.Values(numbers)))
	for s.more < exact && len(slices.CompactFunc(slices.Clone(sorted), func(a, b float64) bool { return s.round(a) == s.round(b) })) < len(sorted) {
		s.more++
	}
	return s
}

// round keeps two decimals, or three digits of a number below 1 that is no time.
func (s style) round(number float64) float64 {
	number /= s.Size
	text := strconv.FormatFloat(number, 'f', 2+s.more, 64)
	if math.Abs(number) < 1 && !s.isTime {
		text = strconv.FormatFloat(number, 'g', 3+s.more, 64)
	}
	rounded, _ := strconv.ParseFloat(text, 64)
	return rounded
}

func (s style) spell(number float64) string { return plain(s.round(number)) + s.Sign }

// plain has every digit of the number.
func plain(number float64) string {
	if size := math.Abs(number); size >= 1e18 || size > 0 && size < 1e-6 {
		return strings.Replace(strconv.FormatFloat(number, 'g', -1, 64), "e+", "e", 1)
	}
	return humanize.Commaf(number)
}
