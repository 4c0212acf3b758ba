package compiler

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/internal/badrows"
	sql "github.com/assay/assay/internal/sqltree"
)

// namesTables matches an author's SQL that may read a table by its bare name.
var namesTables = regexp.MustCompile(`(?i)\b(from|table)\b`)

// readInSessionZone are the functions that take a time with no offset to be in the session's zone.
var readInSessionZone = []sql.Func{sql.AsInstant, sql.EpochMicros, sql.TextAsInstant, sql.TextAsLocal, sql.ParseInstant, sql.AsText}

// failingSQL is the query that lists the offenders, with what it needs of the session that runs it.
func (k *check) failingSQL(offenders *scan.Violation, isBroken bool) string {
	var needsUTC, needsSchema bool
	printer := sql.Printer{Dialect: k.Dialect, Hide: k.Inputs.Variables.Hide, Visit: func(e sql.Expr) {
		switch e := e.(type) {
		case sql.Authored:
			needsUTC, needsSchema = true, needsSchema || namesTables.MatchString(e.SQL)
		case sql.Call:
			needsUTC = needsUTC || slices.Contains(readInSessionZone, e.Func)
		}
	}}
	query, traits := printer.Select(offenders.Select()), k.Dialect.Traits()
	if k.readsFiles() {
		// The SQL that reads files is too long to store with every pass.
		whole, complete := k.withReaders(query, &printer)
		if !isBroken || !complete || needsSchema {
			return badrows.OnlyInTheRun(query)
		}
		query, needsUTC = whole, true
	}
	var setup []string
	if needsUTC {
		setup = append(setup, traits.UseUTC)
	}
	if needsSchema && k.Database != "" && k.Schema != "" {
		setup = append(setup, traits.UseSchema(printer.Name(k.Database), printer.Name(k.Schema))...)
	}
	return badrows.After(setup, query)
}

func (k *check) readsFiles() bool {
	for _, t := range k.tables {
		if t.stored != nil && t.stored.View != nil {
			return true
		}
	}
	return false
}

// withReaders makes a query read the files itself. It reports false if one of its tables cannot be read that way.
func (k *check) withReaders(query string, printer *sql.Printer) (_ string, complete bool) {
	var definitions []string
	for _, t := range k.tables {
		if t.stored == nil {
			continue
		}
		name := printer.Table(t.stored.Path[len(t.stored.Path)-1:])
		renamed := strings.NewReplacer(printer.Table(t.stored.Path), name, printer.Table(t.authorsPath()), name).Replace(query)
		if renamed == query {
			continue
		}
		if t.stored.Reader == "" {
			return "", false
		}
		query, definitions = renamed, append(definitions, name+" AS ("+printer.Name(t.stored.Reader)+")")
	}
	slices.Sort(definitions)
	return "WITH " + strings.Join(definitions, ",\n") + "\n" + query, definitions != nil
}
