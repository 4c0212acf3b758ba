// Package dashboard renders a results store as HTML: as one file, or as live pages.
package dashboard

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/store"
)

var (
	//go:embed *.html
	files embed.FS
	//go:embed style.css
	style string
	//go:embed page.js
	script string

	templates = template.Must(template.New("").Funcs(words).ParseFS(files, "*.html"))
	// policy lets a page load nothing, and run nothing but its own style and script.
	policy = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src " + digest(style) + "; script-src " + digest(script)
)

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

const (
	// chartRuns is how many runs a chart shows, and stripRuns how many a strip does.
	chartRuns, stripRuns = 90, 30
	// manyContracts is where a report starts to leave out what is of least interest, to stay small enough to open.
	manyContracts = 50
)

// frame is what surrounds the pages.
type frame struct {
	Title, Policy string
	Style         template.CSS
	Script        template.JS
	Home          string
	Now           time.Time
	Waiting       int
}

// page is a template and what it shows.
type page struct {
	template string
	content  any
}

func (s *site) write(out io.Writer, title string, pages func(yield func(page) bool)) error {
	f := frame{title, policy, template.CSS(style), template.JS(script), s.home(), s.now, s.waiting}
	if err := templates.ExecuteTemplate(out, "top", f); err != nil {
		return err
	}
	for p := range pages {
		if err := templates.ExecuteTemplate(out, p.template, p.content); err != nil {
			return err
		}
	}
	return templates.ExecuteTemplate(out, "bottom", f)
}

// Report writes every page into one file. Ages in it are measured from now.
func Report(ctx context.Context, out io.Writer, results *store.Store, now time.Time) error {
	s := newSite(results, now, names{})
	summaries, err := s.readSummaries(ctx, results)
	if err != nil {
		return err
	}
	last := chartRuns
	if s.oneFile, s.brief = true, len(summaries) > manyContracts; s.brief {
		last = stripRuns
	}
	details, err := results.ContractDetailsFor(ctx, "", "", last, s.charted)
	if err != nil {
		return err
	}
	return s.write(out, "Assay report", func(yield func(page) bool) {
		if !yield(page{"overview", s.overview(summaries)}) {
			return
		}
		for _, detail := range details {
			c := s.contract(detail)
			if !yield(page{"contract", c}) {
				return
			}
			for _, series := range c.checks {
				for _, record := range s.paged(series) {
					if !yield(page{"check", s.check(c, series, record)}) {
						return
					}
				}
			}
		}
	})
}

func isSteady(record store.CheckDetail) bool {
	for _, p := range record.Recent {
		if p.Status != compiler.Pass {
			return false
		}
	}
	return true
}
