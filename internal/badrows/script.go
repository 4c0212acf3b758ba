package badrows

import (
	"strings"

	"github.com/assay/assay/internal/vars"
)

// A result's failing SQL stays one query, so that it can be a subquery. What it
// needs beyond that is said in comments above it, which Script reads back.
const (
	firstRun = "-- First run: "
	onlyHere = "-- This reads Assay's temporary copy of the files. To get the rows, use assay export.\n"
)

// After notes the statements that set a session up as the query expects.
func After(statements []string, query string) string {
	var notes strings.Builder
	for _, statement := range statements {
		for line := range strings.FieldsFuncSeq(statement+";", func(r rune) bool { return r == '\n' || r == '\r' }) {
			notes.WriteString(firstRun + line + "\n")
		}
	}
	return notes.String() + query
}

// OnlyInTheRun notes that the query's tables are gone once the run has ended.
func OnlyInTheRun(query string) string { return onlyHere + query }

// Script is a result's failing SQL as statements to paste into any session. It is
// empty if none would work.
func Script(failingSQL string) string {
	if strings.HasPrefix(failingSQL, onlyHere) || vars.Has(failingSQL) {
		return ""
	}
	var setup strings.Builder
	for strings.HasPrefix(failingSQL, firstRun) {
		var statement string
		statement, failingSQL, _ = strings.Cut(failingSQL[len(firstRun):], "\n")
		setup.WriteString(statement + "\n")
	}
	return setup.String() + failingSQL
}
