package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts/diff"
)

// diffReport is a comparison, and where its two sides came from.
type diffReport struct {
	*diff.Report
	sides [2]diffSide
}

var diffFormats = map[string]func(*diffReport, palette) string{
	"table": (*diffReport).table, "json": (*diffReport).json, "markdown": (*diffReport).markdown,
}

var impacts = []struct {
	impact  diff.Impact
	heading string
	color   compiler.Status
}{
	{diff.Breaking, "Breaking", compiler.Fail},
	{diff.Review, "Worth a look", compiler.Warn},
	{diff.Safe, "Safe", compiler.Pass},
}

func (r *diffReport) with(impact diff.Impact) []diff.Change {
	var changes []diff.Change
	for _, change := range r.Changes {
		if change.Impact == impact {
			changes = append(changes, change)
		}
	}
	return changes
}

func (r *diffReport) source(change diff.Change) string {
	if change.Removed {
		return r.sides[0].source(change.Pos)
	}
	return r.sides[1].source(change.Pos)
}

func (r *diffReport) versions() string {
	return cmp.Or(r.Old.Version, "no version") + " → " + cmp.Or(r.New.Version, "no version")
}

func (r *diffReport) verdict() string {
	switch {
	case len(r.Changes) == 0:
		return "No change in meaning."
	case r.Versioned():
		return fmt.Sprintf("This needs a %s version bump, and %s has it.", r.Needs, r.versions())
	}
	return fmt.Sprintf("This needs a %s version bump, and %s does not have it.", r.Needs, r.versions())
}

func affected(change diff.Change) []string {
	var lines []string
	if len(change.Consumers) > 0 {
		lines = append(lines, "consumers: "+strings.Join(change.Consumers, ", "))
	}
	if len(change.Dependents) > 0 {
		lines = append(lines, "contracts that refer to it: "+strings.Join(change.Dependents, ", "))
	}
	return lines
}

func (r *diffReport) table(colors palette) string {
	var out strings.Builder
	out.WriteString(colors.bold(wrap(r.New.ID+" "+r.versions(), "")))
	for _, group := range impacts {
		changes := r.with(group.impact)
		if len(changes) > 0 {
			fmt.Fprintf(&out, "\n%s\n", colors.status(group.color, fmt.Sprintf("%s (%d)", group.heading, len(changes))))
		}
		for _, change := range changes {
			subject, source, gap := flatCell(change.Subject), flatCell(r.source(change)), "  "
			if len(subject)+len(source)+4 > lineWidth {
				gap = "\n    "
			}
			fmt.Fprintf(&out, "  %s%s%s\n", colors.bold(subject), gap, colors.faint(source))
			for _, line := range append([]string{change.Message}, affected(change)...) {
				out.WriteString(wrap(line, "    "))
			}
		}
	}
	return out.String() + "\n" + wrap(r.verdict(), "")
}

func (r *diffReport) markdown(palette) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s %s\n\n**%s**\n", markdownText(r.New.ID), markdownText(r.versions()), markdownText(r.verdict()))
	for _, group := range impacts {
		changes := r.with(group.impact)
		if len(changes) > 0 {
			fmt.Fprintf(&out, "\n### %s (%d)\n\n| What | Change | Where |\n| --- | --- | --- |\n", group.heading, len(changes))
		}
		for _, change := range changes {
			text := markdownText(change.Message)
			for _, line := range affected(change) {
				text += "<br>" + markdownText(line)
			}
			fmt.Fprintf(&out, "| %s | %s | %s |\n", markdownText(change.Subject), text, markdownText(r.source(change)))
		}
	}
	return out.String()
}

func (r *diffReport) json(palette) string {
	type change struct {
		Impact      diff.Impact `json:"impact"`
		Subject     string      `json:"subject"`
		Message     string      `json:"message"`
		Source      string      `json:"source"`
		Unannounced bool        `json:"unannounced"`
		Consumers   []string    `json:"consumers"`
		Dependents  []string    `json:"dependents"`
	}
	changes := []change{}
	for _, c := range r.Changes {
		changes = append(changes, change{c.Impact, c.Subject, c.Message, r.source(c), c.Unannounced,
			append([]string{}, c.Consumers...), append([]string{}, c.Dependents...)})
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	// Text and flags always encode.
	_ = encoder.Encode(struct {
		ContractID   string    `json:"contract_id"`
		OldVersion   string    `json:"old_version"`
		NewVersion   string    `json:"new_version"`
		BumpNeeded   diff.Bump `json:"bump_needed"`
		BumpMade     diff.Bump `json:"bump_made"`
		Versioned    bool      `json:"versioned"`
		NoticePeriod string    `json:"notice_period"`
		Changes      []change  `json:"changes"`
	}{r.New.ID, r.Old.Version, r.New.Version, r.Needs, r.Has, r.Versioned(), r.Old.Settings.NoticePeriod, changes})
	return out.String()
}
