package dashboard

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/dialects"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/store"
)

type checkPage struct {
	store.CheckDetail
	Contract            *contractPage
	Anchor, Description string
	Attainment          *float64
	Failed              int
	BudgetShare         float64 // The percentage that is left.
	Chart               chart
	Incidents           []incident
	Runs                []store.Point // Newest first.
	SQL                 string
}

func (s site) check(c *contractPage, record store.CheckDetail) checkPage {
	r := record.Newest
	p := checkPage{CheckDetail: record, Contract: c, Anchor: address{c.ID, c.Server, r.CheckID, r.Window}.id(), Chart: chartOf(record.Recent, r.Unit)}
	if record.Measured > 0 {
		p.Attainment, p.Failed = new(100*float64(record.Passed)/float64(record.Measured)), int(record.Measured-record.Passed)
	}
	if p.BudgetShare = 100; record.Budget > 0 {
		p.BudgetShare = math.Floor(100 * (record.BudgetLeft / record.Budget))
	}
	for _, i := range c.all {
		if i.CheckID == r.CheckID && i.Window == r.Window && len(p.Incidents) < listedIncidents {
			i.Title, i.Link = "", ""
			p.Incidents = append(p.Incidents, i)
		}
	}
	p.Runs = slices.Clone(record.Recent[max(0, len(record.Recent)-stripRuns):])
	slices.Reverse(p.Runs)
	if i := slices.IndexFunc(c.Terms, func(t *contracts.Term) bool { return t.CheckID == r.CheckID }); i >= 0 {
		if p.Description = c.Terms[i].Description; r.FailingSQL == "" {
			p.SQL = compiled(c, c.Terms[i], r)
		}
	}
	return p
}

// compiled is the SQL of one term on its own. A run shares its statements among many.
func compiled(c *contractPage, term *contracts.Term, newest store.Point) string {
	options := compiler.Options{
		Dialect: dialects.DuckDB(), AsOf: newest.AsOf, Window: cmp.Or(newest.Window, rule.NoWindow),
		Select: func(t *contracts.Term) bool { return t == term },
	}
	name, _, _ := strings.Cut(c.Server, "@")
	for _, server := range c.Servers {
		if dialect, err := dialects.ByName(server.Type); err == nil && server.Name == name {
			options.Dialect, options.Schema = dialect, cmp.Or(server.Dataset, server.Schema)
		}
	}
	plan, err := compiler.Compile(c.Contract, options)
	if err != nil {
		return ""
	}
	var texts []string
	for _, statement := range plan.Statements {
		if slices.Contains(statement.Checks, term.CheckID) {
			texts = append(texts, statement.SQL)
		}
	}
	return strings.Join(texts, ";\n\n")
}
