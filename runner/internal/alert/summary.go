package alert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/segment"
)

// verb is what a message says has happened to a check.
type verb string

const (
	verbBroke      verb = "broke"
	verbRecovered  verb = "recovered"
	verbNextWindow verb = "passed in the next window, which is no repair"
	verbExcepted   verb = "got an exception"
	verbRemoved    verb = "left the contract"
	verbEnded      verb = "ended"
)

func (c Change) verb() verb {
	switch {
	case c.ClosedBy == history.NextWindow:
		return verbNextWindow
	case c.Step == Resolved:
		return verbRecovered
	case c.Step == Excepted:
		return verbExcepted
	case c.endsSegment():
		return verbEnded
	case c.Step == Removed:
		return verbRemoved
	}
	return verbBroke
}

// summarize starts with the finding of an empty table or window, if there is one, since the rest follows from it.
func (a *Alert) summarize(empty *Finding) {
	byVerb := map[verb][]Change{}
	for _, change := range a.Checks {
		byVerb[change.verb()] = append(byVerb[change.verb()], change)
	}
	broken, removed := byVerb[verbBroke], byVerb[verbRemoved]
	var parts []string
	say := func(changes []Change, phrase verb, alone map[string]string) {
		if len(changes) == 1 && alone[changes[0].CheckID] != "" {
			parts = append(parts, alone[changes[0].CheckID])
		} else if len(changes) > 0 {
			parts = append(parts, named(changes)+" "+string(phrase))
		}
	}
	others := a.Open - len(broken)
	if empty == nil {
		parts, broken = emptySegmentsIn(broken)
	}
	all := func(holds func(Change) bool) bool {
		return !slices.ContainsFunc(broken, func(c Change) bool { return !holds(c) })
	}
	switch {
	case empty != nil:
		parts = append(parts, emptiness(*empty, broken))
	case all(func(c Change) bool { return c.Status == compiler.Error }):
		say(broken, "could not be checked", map[string]string{history.OutageCheck: "the data could not be read", history.OverdueCheck: "its next run is overdue"})
	case all(func(c Change) bool { return c.GrewFrom != nil }):
		say(broken, "got at least ten times worse", nil)
	default:
		say(broken, verbBroke, nil)
	}
	say(byVerb[verbRecovered], verbRecovered, map[string]string{history.OutageCheck: "the data can be read again", history.OverdueCheck: "it is checked again"})
	say(byVerb[verbNextWindow], verbNextWindow, nil)
	say(byVerb[verbExcepted], verbExcepted, nil)
	if len(removed) > 0 && removed[0].Message == contractRetired {
		parts = append(parts, contractRetired)
	} else {
		say(removed, verbRemoved, nil)
	}
	say(byVerb[verbEnded], verbEnded, nil)
	if others > 0 {
		parts = append(parts, fmt.Sprintf("%d still open", others))
	}
	place := a.ContractID
	if a.Server != "" {
		place += " on " + a.Server
	}
	if a.Event == EventEscalated {
		place = "Not yet fixed: " + place
	}
	if a.Summary = oneLine(place + ": " + strings.Join(parts, ", ")); a.Cause != "" {
		a.Summary += "; likely cause: " + oneLine(a.Cause)
	}
}

func emptiness(empty Finding, broken []Change) string {
	text := empty.EmptyObject + " has no rows"
	if empty.Window != "" {
		text += " in its window"
	}
	text += " (" + empty.CheckID + ")"
	if others := slices.DeleteFunc(slices.Clone(broken), func(c Change) bool { return c.CheckID == empty.CheckID }); len(others) > 0 {
		text += ", and " + named(others) + " broke with it"
	}
	return text
}

// emptySegmentsIn says which segments have no rows, and gives the changes that this does not explain.
func emptySegmentsIn(broken []Change) (parts []string, others []Change) {
	for _, t := range topicsOf(broken) {
		if t.kind != emptySegments {
			others = append(others, slices.Concat(t.items...)...)
			continue
		}
		text := t.CheckID + clip(t.items[0][0].suffix(), longestLabels)
		if more := len(t.items) - 1; more > 0 {
			text += " and " + english.Plural(more, "more segment", "") + " have no rows"
		} else {
			text += " has no rows"
		}
		if t.Window != "" {
			text += " in the window"
		}
		parts = append(parts, text)
	}
	return parts, others
}

// longestLabels leaves room in a subject line for what happened.
const longestLabels = 80

// named counts the whole checks and the segments, and names the first segment, which is the worst.
func named(changes []Change) string {
	var wholes, parts []string
	var worst string
	segments := map[string]bool{}
	for _, change := range changes {
		whole, suffix := segment.Split(change.CheckID)
		if suffix == "" {
			wholes = append(wholes, whole)
		} else if segments[suffix] = true; worst == "" {
			worst = whole + clip(suffix, longestLabels)
		}
	}
	if len(wholes) == 1 {
		parts = wholes
	} else if len(wholes) > 1 {
		parts = []string{fmt.Sprintf("%d checks", len(wholes))}
	}
	switch more := len(changes) - len(wholes) - 1; {
	case len(segments) > 1:
		parts = append(parts, worst, english.Plural(len(segments)-1, "more segment", ""))
	case more > 0:
		parts = append(parts, worst, english.Plural(more, "more check", "")+" of that segment")
	case worst != "":
		parts = append(parts, worst)
	}
	return english.WordSeries(parts, "and")
}

// addAffected names the contracts downstream whose incidents are folded into this alert.
func (a *Alert) addAffected(folded []history.Notice) {
	for _, notice := range folded {
		a.Affected = append(a.Affected, notice.ContractID)
	}
	const mostNamed = 3
	if a.Affected = distinct(a.Affected); len(a.Affected) > mostNamed {
		a.Summary += fmt.Sprintf("; affects %d contracts downstream", len(a.Affected))
	} else if len(a.Affected) > 0 {
		a.Summary += "; affects " + oneLine(english.WordSeries(a.Affected, "and"))
	}
}
