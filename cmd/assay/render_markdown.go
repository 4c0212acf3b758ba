package main

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/assay/assay/store"
)

func renderMarkdown(runs []store.Run, sampled samples, all bool) []byte {
	var out bytes.Buffer
	for _, run := range runs {
		fmt.Fprintf(&out, "## %s\n\n%s\n\n", markdownText(runTitle(run)), tally(countStatuses(run.Results), false))
		if count := segmentTally(run.Results); count != "" {
			out.WriteString(count + "\n\n")
		}
		groups := listed(run.Results, all)
		if len(groups) == 0 {
			continue
		}
		out.WriteString("| Status | Check | Finding | Value | Expected | Source |\n| --- | --- | --- | --- | --- | --- |\n")
		for _, group := range groups {
			r := group.results[0]
			cells := []string{string(r.Status), namesOf(group.results, all), r.Message, valueAndUnit(r), expectation(r), r.Source}
			for i, cell := range cells {
				cells[i] = markdownText(cell)
			}
			for _, line := range sampled.lines(run, r) {
				cells[2] += "<br>" + markdownText(line)
			}
			out.WriteString("| " + strings.Join(cells, " | ") + " |\n")
			for _, count := range group.rest {
				out.WriteString("| | " + count + " | | | | |\n")
			}
		}
		out.WriteString("\n")
	}
	return out.Bytes()
}

// An underscore inside a word, as in most column names, marks nothing up.
var markup = regexp.MustCompile("[\\\\`*\\[\\]|~#$]|\\b_+|_+\\b")

// markdownText keeps text from becoming markup, HTML, a link or a mention.
func markdownText(text string) string {
	text = markup.ReplaceAllStringFunc(oneLine(text), func(marks string) string {
		return `\` + strings.Join(strings.Split(marks, ""), `\`)
	})
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@&#8203;", "://", "&#8203;://", "www.", "www&#8203;.").Replace(text)
}
