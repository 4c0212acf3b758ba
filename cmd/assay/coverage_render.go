package main

import (
	"fmt"
	"strings"

	"github.com/assay/assay/internal/coverage"
)

type coverageRecord struct {
	// Percent is rounded down, so that 100 means all. It is nil if anything could not be read.
	Percent      *float64           `json:"percent"`
	Tables       int                `json:"tables"`
	WithContract int                `json:"with_contract"`
	NoContract   []string           `json:"no_contract"`
	Undeclared   []undeclaredRecord `json:"undeclared_columns"`
	NoFreshness  []string           `json:"no_freshness"`
	NoVolume     []string           `json:"no_volume"`
	NotInCatalog []string           `json:"not_in_catalog"`
	Errors       []string           `json:"errors"`
}

type undeclaredRecord struct {
	Table   string   `json:"table"`
	Columns []string `json:"columns"`
}

func coverageJSON(report *coverage.Report) coverageRecord {
	r := coverageRecord{
		Tables: len(report.Tables), NoContract: []string{}, Undeclared: []undeclaredRecord{}, NoFreshness: []string{}, NoVolume: []string{},
		NotInCatalog: append([]string{}, report.Missing...), Errors: append([]string{}, report.Unread...),
	}
	for _, table := range report.Tables {
		if !table.HasContract {
			r.NoContract = append(r.NoContract, table.Name)
			continue
		}
		r.WithContract++
		if len(table.Undeclared) > 0 {
			r.Undeclared = append(r.Undeclared, undeclaredRecord{table.Name, table.Undeclared})
		}
		if !table.HasFreshness {
			r.NoFreshness = append(r.NoFreshness, table.Name)
		}
		if !table.HasVolume {
			r.NoVolume = append(r.NoVolume, table.Name)
		}
	}
	if r.Tables > 0 && len(r.Errors) == 0 {
		r.Percent = new(float64(1000*r.WithContract/r.Tables) / 10)
	}
	return r
}

func coverageTable(r coverageRecord, colors palette) string {
	var out strings.Builder
	section := func(title string, count int, lines []string) {
		if count > 0 {
			fmt.Fprintf(&out, "%s\n%s\n", colors.bold(fmt.Sprintf("%s (%d)", title, count)), strings.Join(lines, ""))
		}
	}
	names := func(title string, names []string) {
		lines := make([]string, len(names))
		for i, name := range names {
			lines[i] = "  " + printable(name) + "\n"
		}
		section(title, len(names), lines)
	}
	names("No contract", r.NoContract)
	var lines []string
	var columns int
	for _, table := range r.Undeclared {
		lines = append(lines, "  "+printable(table.Table)+"\n"+wrap(strings.Join(table.Columns, ", "), "    "))
		columns += len(table.Columns)
	}
	section("Undeclared columns", columns, lines)
	names("No freshness term", r.NoFreshness)
	names("No volume term", r.NoVolume)
	names("In a contract, and not in the catalog", r.NotInCatalog)
	switch tally := fmt.Sprintf("Tables with a contract: %d of %d", r.WithContract, r.Tables); {
	case r.Percent != nil:
		fmt.Fprintf(&out, "%s (%v%%)\n", tally, *r.Percent)
	case r.Tables > 0:
		fmt.Fprintf(&out, "%s (incomplete)\n", tally)
	}
	return out.String()
}
