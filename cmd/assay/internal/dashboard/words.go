package dashboard

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

var words = template.FuncMap{
	"date": date, "moment": moment, "value": figure.Of, "short": figure.Short, "expected": expected,
	"label": func(s compiler.Status) string { return labels[s] }, "plural": plural, "join": strings.Join, "window": windowName,
	"lower": strings.ToLower, "comma": humanize.Comma,
	"legend": func() []strip { return legend },
}

var (
	worstFirst = history.WorstFirst[compiler.Status]()
	labels     = map[compiler.Status]string{
		compiler.Error: "Error", compiler.Fail: "Failing", compiler.Warn: "Warning", store.Missed: "Missed", compiler.Skipped: "Skipped", compiler.Pass: "Passing",
	}
)

type count struct {
	Status compiler.Status
	N      int
}

func tally(statuses []compiler.Status) (counts []count) {
	for _, status := range worstFirst {
		if n := len(slices.DeleteFunc(slices.Clone(statuses), func(s compiler.Status) bool { return s != status })); n > 0 {
			counts = append(counts, count{status, n})
		}
	}
	return counts
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return humanize.Comma(int64(n)) + " " + noun + "s"
}

func date(t time.Time) string   { return t.UTC().Format("2 Jan") }
func moment(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04") }

func span(d time.Duration) string {
	switch {
	case d >= 2*day:
		return fmt.Sprintf("%d days", d/day)
	case d >= time.Hour:
		return fmt.Sprintf("%d h", d/time.Hour)
	case d >= time.Minute:
		return fmt.Sprintf("%d min", d/time.Minute)
	}
	return "<1 min"
}

func ago(t, now time.Time) string {
	switch age := now.Sub(t); {
	case age < -time.Minute:
		return "in " + span(-age)
	case age < time.Minute:
		return "just now"
	default:
		return span(age) + " ago"
	}
}

func windowName(window string) string {
	if window == "" {
		return "whole table"
	}
	return "window " + window
}

// expected sets an expectation such as ">= 10 and <= 20" for reading. Only times are rounded.
func expected(text, unit string) string {
	parts := strings.Fields(text)
	for i, part := range parts {
		switch number, err := strconv.ParseFloat(part, 64); {
		case err != nil:
			parts[i] = strings.NewReplacer("<=", "≤", ">=", "≥", "!=", "≠", "<>", "≠").Replace(part)
		case unit == "seconds":
			parts[i] = figure.Short(number, unit)
		case unit == "percent":
			parts[i] += "%"
		case math.Abs(number) < 1e15:
			parts[i] = humanize.Commaf(number)
		}
	}
	if len(parts) == 5 && parts[0] == "≥" && parts[2] == "and" && parts[3] == "≤" {
		return parts[1] + " to " + parts[4]
	}
	return strings.Join(parts, " ")
}
