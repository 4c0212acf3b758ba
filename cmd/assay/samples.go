package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

// mostSamples is more than anyone reads. Beyond it there is the export command.
const mostSamples = 1000

// samples holds the offending rows that --samples asked for. They are kept apart
// from the runs, which go to the store and into alerts. Nil holds none.
type samples map[sampleKey]runner.Sample

type sampleKey struct{ runID, contractPath, checkID string }

func sampleKeyOf(run store.Run, checkID string) sampleKey {
	return sampleKey{run.ID, run.ContractPath, checkID}
}

// lines spells each of a check's samples, such as id=7 status="on hold".
func (s samples) lines(run store.Run, r compiler.Result) (lines []string) {
	table := s[sampleKeyOf(run, r.CheckID)]
	for _, row := range table.Rows {
		pairs := make([]string, len(row))
		for i, cell := range row {
			pairs[i] = oneLine(table.Columns[i]) + "=" + sampleCell(cell)
		}
		lines = append(lines, strings.Join(pairs, "  "))
	}
	return lines
}

// sampleCell quotes what would otherwise hide its fault, such as a trailing space.
func sampleCell(cell *string) string {
	const widest = 60
	if cell == nil {
		return "NULL"
	}
	shown := fmt.Sprintf("%.*s", 2*widest, *cell)
	if shown == "" || shown == "NULL" || strings.ContainsFunc(shown, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
		shown = strconv.Quote(shown)
	}
	return text.Snip(shown, widest, "…")
}

// sampledRun is a run as JSON shows it.
type sampledRun struct {
	store.Run
	Results []sampledResult `json:"results"`
}

type sampledResult struct {
	compiler.Result
	Samples []map[string]*string `json:"samples,omitempty"`
}

func (s samples) into(runs []store.Run) []sampledRun {
	all := make([]sampledRun, len(runs))
	for i, run := range runs {
		all[i] = sampledRun{run, make([]sampledResult, len(run.Results))}
		for j, r := range run.Results {
			result, table := sampledResult{Result: r}, s[sampleKeyOf(run, r.CheckID)]
			for _, row := range table.Rows {
				sample := map[string]*string{}
				for c, cell := range row {
					sample[table.Columns[c]] = cell
				}
				result.Samples = append(result.Samples, sample)
			}
			all[i].Results[j] = result
		}
	}
	return all
}
