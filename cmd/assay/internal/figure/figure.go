// Package figure formats measured values briefly, for display.
package figure

import (
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
)

// Of is Short for a value that may be absent, and names rows too.
func Of(value *float64, unit string) string {
	switch {
	case value == nil:
		return ""
	case unit == "rows" && *value == 1:
		return "1 row"
	case unit == "rows":
		return Short(*value, "") + " rows"
	}
	return Short(*value, unit)
}

// Short has about four digits, and the sign of a percentage or a time.
func Short(value float64, unit string) string {
	size := math.Abs(value)
	switch {
	case unit == "percent":
		return Short(value, "") + "%"
	case unit == "seconds" && size >= 2*86400:
		return humanize.CommafWithDigits(value/86400, 1) + " d"
	case unit == "seconds" && size >= 2*3600:
		return humanize.CommafWithDigits(value/3600, 1) + " h"
	case unit == "seconds":
		return Short(value, "") + " s"
	case size >= 1000 && size < 1e15:
		return humanize.Comma(int64(math.Round(value)))
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}
