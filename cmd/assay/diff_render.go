package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/diff"
)

// diffReport is a comparison, and where its two sides came from.
type diffReport struct {
	*diff.Report
	sides   [2]diffSide
	ofModel bool // In a dbt manifest.
}

// diffReports holds one report, or one for each contract that differs between two manifests.
type diffReports struct {
	each        []*diffReport
	ofManifests bool
}

var diffFormats = map[string]func(diffReports, palette) string{
	"table": inTurn((*diffReport).table), "json": diffReports.json, "markdown": inTurn((*diffReport).markdown),
}

const noChange = "No change in meaning."

func inTurn(render func(*diffReport, palette) string) func(diffReports, palette) string {
	return func(reports diffReports, colors palette) string {
		var texts []string
		for _, report := range reports.each {
			texts = append(texts, render(report, colors))
		}
		return cmp.Or(strings.Join(texts, "\n"), noChange+"\n")
	}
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
		return noChange
	case r.ofModel && r.Blocked():
		return "This breaks a promise. That takes a new version of the model, or a new major version in meta.assay.version."
	case r.ofModel && r.Needs != diff.Major:
		return "This breaks no promise."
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

type changeJSON struct {
	Impact      diff.Impact `json:"impact"`
	Subject     string      `json:"subject"`
	Message     string      `json:"message"`
	Source      string      `json:"source"`
	Unannounced bool        `json:"unannounced"`
	Consumers   []string    `json:"consumers"`
	Dependents  []string    `json:"dependents"`
}

type diffJSON struct {
	ContractID   string       `json:"contract_id"`
	OldVersion   string       `json:"old_version"`
	NewVersion   string       `json:"new_version"`
	BumpNeeded   diff.Bump    `json:"bump_needed"`
	BumpMade     diff.Bump    `json:"bump_made"`
	Versioned    bool         `json:"versioned"`
	NoticePeriod string       `json:"notice_period"`
	Changes      []changeJSON `json:"changes"`
}

func (r *diffReport) forJSON() diffJSON {
	changes := []changeJSON{}
	for _, c := range r.Changes {
		changes = append(changes, changeJSON{c.Impact, c.Subject, c.Message, r.source(c), c.Unannounced,
			append([]string{}, c.Consumers...), append([]string{}, c.Dependents...)})
	}
	return diffJSON{r.New.ID, r.Old.Version, r.New.Version, r.Needs, r.Has, r.Versioned(), r.Old.Settings.NoticePeriod, changes}
}

func (reports diffReports) json(palette) string {
	all := []diffJSON{}
	for _, report := range reports.each {
		all = append(all, report.forJSON())
	}
	if !reports.ofManifests {
		return string(indentedJSON(all[0]))
	}
	return string(indentedJSON(struct {
		Contracts []diffJSON `json:"contracts"`
	}{all}))
}
