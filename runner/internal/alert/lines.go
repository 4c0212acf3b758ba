package alert

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/segment"
)

// longestLine is in bytes.
const longestLine = 600

// line is one of a message, and the number of changes that it stands for.
type line struct {
	text    string
	changes int
}

// lines gives the first so many lines on the changes, and counts the rest. It names fewer segments before it leaves out a check.
func (a *Alert) lines(most int) []string {
	topics := topicsOf(a.Checks)
	all := a.linesOf(topics, history.FewSegments)
	for few := history.FewSegments - 1; few > 0 && len(all) > most; few-- {
		all = a.linesOf(topics, few)
	}
	var texts []string
	rest := len(a.Checks)
	for _, l := range all[:min(most, len(all))] {
		texts, rest = append(texts, clip(oneLine(l.text), longestLine)), rest-l.changes
	}
	if rest > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", rest))
	}
	return texts
}

func (a *Alert) linesOf(topics []topic, few int) (lines []line) {
	for _, t := range topics {
		rest := 0
		for n, i := range t.items {
			if n < few {
				lines = append(lines, line{a.describe(i), len(i)})
			} else {
				rest += len(i)
			}
		}
		if rest > 0 {
			lines = append(lines, line{t.rest(few), rest})
		}
	}
	return lines
}

func (a *Alert) describe(i item) string {
	change := i[0]
	label, since := string(change.Status), change.OpenedAt.UTC().Format("2006-01-02 15:04 UTC")
	detail := cmp.Or(change.Message, "no detail")
	switch {
	case change.ClosedBy == history.NextWindow:
		label, detail = "next window", "open since "+since+"; the window moved on, so what was wrong may still be in the table"
	case change.Step == Excepted:
		label = string(change.Step)
	case change.endsSegment():
		label, detail = string(change.Step), "open since "+since+"; "+detail
	case change.Step.closes():
		label, detail = string(change.Step), "open since "+since
	case change.Expected != "":
		detail += " (expected " + change.Expected + ")"
	}
	if change.GrewFrom != nil {
		detail += ", up from " + humanize.Commaf(*change.GrewFrom) + " at the last alert"
	}
	if a.Event == EventEscalated && !change.Step.closes() {
		detail += ", since " + since
	}
	if len(i) > 1 {
		var others []string
		for _, other := range i[1:] {
			others = append(others, strings.TrimSuffix(other.CheckID, other.suffix()))
		}
		detail += "; the segment has no rows, and " + english.WordSeries(others, "and") + " broke with it"
	}
	whole, labels := segment.Split(change.CheckID)
	return fmt.Sprintf("%s %s%s: %s %s", strings.ToUpper(label), whole, clip(labels, longestLine/2), detail, change.Source)
}
