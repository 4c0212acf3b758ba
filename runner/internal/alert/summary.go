package alert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
)

// summarize starts with the finding of an empty table or window, if there is one, since the rest follows from it.
func (a *Alert) summarize(empty *Finding) {
	var broken, recovered, movedOn, excepted, removed []Change
	for _, change := range a.Checks {
		switch {
		case change.ClosedBy == history.NextWindow:
			movedOn = append(movedOn, change)
		case change.Step == Resolved:
			recovered = append(recovered, change)
		case change.Step == Excepted:
			excepted = append(excepted, change)
		case change.Step == Removed:
			removed = append(removed, change)
		default:
			broken = append(broken, change)
		}
	}
	var parts []string
	say := func(changes []Change, phrase string, alone map[string]string) {
		if len(changes) == 1 && alone[changes[0].CheckID] != "" {
			parts = append(parts, alone[changes[0].CheckID])
		} else if len(changes) > 0 {
			parts = append(parts, named(changes)+" "+phrase)
		}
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
		say(broken, "broke", nil)
	}
	say(recovered, "recovered", map[string]string{history.OutageCheck: "the data can be read again", history.OverdueCheck: "it is checked again"})
	say(movedOn, "passed in the next window, which is no repair", nil)
	say(excepted, "got an exception", nil)
	if len(removed) > 0 && removed[0].Message == contractRetired {
		parts = append(parts, contractRetired)
	} else {
		say(removed, "left the contract", nil)
	}
	if others := a.Open - len(broken); others > 0 {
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

func named(changes []Change) string {
	if len(changes) == 1 {
		return changes[0].CheckID
	}
	return fmt.Sprintf("%d checks", len(changes))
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
