package dashboard

import (
	"html/template"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

var words = template.FuncMap{
	"date": date, "moment": moment, "value": figure.Of, "expected": expected,
	"label": func(s compiler.Status) string { return labels[s] }, "plural": plural, "join": strings.Join, "window": windowName,
	"lower": strings.ToLower, "comma": humanize.Comma, "decimal": humanize.FtoaWithDigits,
	"state": func(s store.State) string { return stateLabels[s] }, "states": store.States,
	"legend": func() []strip { return legend },
}

var (
	worstFirst = history.WorstFirst[compiler.Status]()
	labels     = map[compiler.Status]string{
		compiler.Error: "Error", compiler.Fail: "Failing", compiler.Warn: "Warning", store.Missed: "Missed", compiler.Skipped: "Skipped", compiler.Pass: "Passing",
		noRun: "No run",
	}
	stateLabels = map[store.State]string{
		store.StateOverdue: "Overdue", store.StateFailing: "Failing", store.StateError: "Error",
		store.StateWarning: "Warning", store.StatePassing: "Passing", store.StateRetired: "Retired",
	}
)

// noRun is the status of a day without one.
const noRun compiler.Status = "none"

type count struct {
	Status compiler.Status
	N      int64
}

func tally(statuses []compiler.Status) (counts []count) {
	for _, status := range worstFirst {
		if n := len(slices.DeleteFunc(slices.Clone(statuses), func(s compiler.Status) bool { return s != status })); n > 0 {
			counts = append(counts, count{status, int64(n)})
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

func ago(t, now time.Time) string {
	switch age := now.Sub(t); {
	case age < -time.Minute:
		return "in " + figure.Elapsed(-age)
	case age < time.Minute:
		return "just now"
	default:
		return figure.Elapsed(age) + " ago"
	}
}

func windowName(window string) string {
	if window == "" {
		return "whole table"
	}
	return "window " + window
}

var (
	signs     = strings.NewReplacer("<=", "≤", ">=", "≥", "!=", "≠")
	inclusive = regexp.MustCompile(`^≥ ([^<>≤≥≠=]+) and ≤ ([^<>≤≥≠=]+)$`)
)

// deadlineKind is a check that promises a time of day. Its limit on the data's age moves with the clock, and tells a reader nothing.
const deadlineKind = "timeOfAvailability"

// expected sets what a result was judged against for reading.
func expected(r compiler.Result) string {
	if r.Kind == deadlineKind {
		return ""
	}
	_, text := figure.Judged(r)
	return inclusive.ReplaceAllString(signs.Replace(text), "$1 to $2")
}

// limits sets thresholds such as ">= 10 and <= 20" for reading.
func limits(thresholds, unit string) string {
	return expected(compiler.Result{Expected: thresholds, Unit: unit})
}
