package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/segment"
	"github.com/assay/assay/store"
)

type statusRecord struct {
	ContractID    string           `json:"contract_id"`
	Server        string           `json:"server"`
	State         store.State      `json:"state"`
	LastRunAt     time.Time        `json:"last_run_at"`
	OverdueAt     *time.Time       `json:"overdue_at"`
	OpenIncidents int              `json:"open_incidents"`
	OneOffRuns    int              `json:"one_off_runs"`
	Owner         string           `json:"owner"`
	Version       string           `json:"contract_version"`
	Incidents     []incidentRecord `json:"incidents"`
}

type incidentRecord struct {
	CheckID  string             `json:"check_id"`
	Window   string             `json:"window,omitempty"`
	Segment  map[string]*string `json:"segment,omitempty"`
	Status   compiler.Status    `json:"status"`
	Message  string             `json:"message"`
	OpenedAt time.Time          `json:"opened_at"`
	Cause    string             `json:"likely_cause,omitempty"`
	// MutedUntil is the end of the longest mute that holds now.
	MutedUntil time.Time `json:"muted_until,omitzero"`
}

func mutedUntil(mutes []history.Mute, now time.Time, contractID, checkID string) (end time.Time) {
	for _, m := range mutes {
		if m.IsActive(now) && m.Covers(contractID, checkID) && m.EndsAt.After(end) {
			end = m.EndsAt.UTC()
		}
	}
	return end
}

func statusJSON(statuses []store.ContractStatus, mutes []history.Mute, now time.Time) []statusRecord {
	records := make([]statusRecord, len(statuses))
	for n, c := range statuses {
		records[n] = statusRecord{c.ContractID, c.Server, c.State, c.LastRun, c.OverdueAt, c.OpenIncidents, c.OneOffRuns, c.Owner, c.Version, []incidentRecord{}}
		for _, i := range c.Open {
			_, suffix := segment.Split(i.CheckID)
			records[n].Incidents = append(records[n].Incidents, incidentRecord{
				i.CheckID, i.Window, segment.Parse(suffix).Object(), i.Status, i.Message, i.OpenedAt, i.Cause, mutedUntil(mutes, now, c.ContractID, i.CheckID),
			})
		}
		slices.SortStableFunc(records[n].Incidents, func(a, b incidentRecord) int { return history.Compare(a.Status, b.Status) })
	}
	return records
}

func mutedNote(end time.Time) string {
	if end.IsZero() {
		return ""
	}
	return "; muted until " + end.Format(minuteLayout) + " UTC"
}

// incidentLines names the first few checks, each with its few worst segments, and counts the rest.
func incidentLines(incidents []incidentRecord, allMutedUntil time.Time) (lines []string) {
	const mostListed = 5
	checks := history.ByCheck(incidents, func(i incidentRecord) history.Series { return history.Series{CheckID: i.CheckID, Window: i.Window} })
	more := len(incidents)
	for _, check := range checks[:min(len(checks), mostListed)] {
		few, rest := history.Few(check.Segments)
		for _, i := range slices.Concat(check.Whole, few) {
			text := fmt.Sprintf("%s %s, since %s", statusLabels[i.Status], i.CheckID, i.OpenedAt.Format(minuteLayout))
			if i.Cause != "" {
				text += "; likely cause: " + i.Cause
			}
			if !i.MutedUntil.Equal(allMutedUntil) {
				text += mutedNote(i.MutedUntil)
			}
			lines = append(lines, text)
		}
		if more -= len(check.Whole) + len(check.Segments); len(rest) > 0 {
			lines = append(lines, "and "+quantity(len(rest), "more segment")+" of "+check.CheckID)
		}
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return lines
}

var stateColors = map[store.State]compiler.Status{
	store.StateOverdue: compiler.Error, store.StateError: compiler.Error, store.StateFailing: compiler.Fail,
	store.StateWarning: compiler.Warn, store.StatePassing: compiler.Pass,
}

func statusTable(statuses []store.ContractStatus, mutes []history.Mute, now time.Time, colors palette) string {
	const indent = "         "
	var out strings.Builder
	counts := map[store.State]int{}
	for _, c := range statusJSON(statuses, mutes, now) {
		counts[c.State]++
		facts := "last run " + figure.Elapsed(now.Sub(c.LastRunAt)) + " ago"
		if now.Sub(c.LastRunAt) < time.Minute {
			facts = "last run just now"
		}
		if c.Owner != "" {
			facts = c.Owner + ", " + facts
		}
		allMutedUntil := mutedUntil(mutes, now, c.ContractID, "") // Only a mute of every check covers the empty id.
		line := wrap(fmt.Sprintf("%s on %s (%s)%s", c.ContractID, c.Server, facts, mutedNote(allMutedUntil)), indent)
		out.WriteString(colors.status(stateColors[c.State], strings.ToUpper(string(c.State))) + line[len(c.State):])
		if c.OneOffRuns > 0 && c.State != store.StateRetired {
			out.WriteString(wrap("Not counted: "+quantity(c.OneOffRuns, "later run")+" with --select, --tag or --window", indent+"  "))
		}
		for _, text := range incidentLines(c.Incidents, allMutedUntil) {
			out.WriteString(colors.faint(strings.TrimSuffix(wrap(text, indent+"  "), "\n")) + "\n")
		}
	}
	var tally []string
	for _, state := range store.States() {
		if counts[state] > 0 {
			tally = append(tally, colors.status(stateColors[state], fmt.Sprint(counts[state], " ", strings.Replace(string(state), "error", "in error", 1))))
		}
	}
	if tally != nil {
		out.WriteString("\n" + strings.Join(tally, ", ") + "\n")
	}
	return out.String()
}
