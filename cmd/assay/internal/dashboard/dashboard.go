// Package dashboard renders a results store as HTML: as one file, or as live pages.
package dashboard

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/store"
)

var (
	//go:embed *.html
	files embed.FS
	//go:embed style.css
	style string
	//go:embed filter.js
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

// site is what the pages of one report, or of one request, share.
type site struct {
	now time.Time
	// oneFile makes links into fragments.
	oneFile bool
	// brief leaves out the pages of checks that pass, and the rows of those that always did.
	brief bool
}

// frame is what surrounds the pages.
type frame struct {
	Title, Policy string
	Style         template.CSS
	Script        template.JS
	Home          string
	Now           time.Time
}

// page is a template and what it shows.
type page struct {
	template string
	content  any
}

func (s site) write(out io.Writer, title string, pages func(yield func(page) bool)) error {
	f := frame{title, policy, template.CSS(style), template.JS(script), s.home(), s.now}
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
	summaries, lastDay, err := readOverview(ctx, results, now)
	if err != nil {
		return err
	}
	s, last := site{now: now, oneFile: true, brief: len(summaries) > manyContracts}, chartRuns
	if s.brief {
		last = stripRuns
	}
	details, err := results.ContractDetails(ctx, "", "", last)
	if err != nil {
		return err
	}
	return s.write(out, "Assay report", func(yield func(page) bool) {
		if !yield(page{"overview", s.overview(summaries, lastDay)}) {
			return
		}
		for _, detail := range details {
			c := s.contract(detail)
			if !yield(page{"contract", c}) {
				return
			}
			for _, record := range detail.Checks {
				if s.hasPage(record) && !yield(page{"check", s.check(c, record)}) {
					return
				}
			}
		}
	})
}

func (s site) hasPage(record store.CheckDetail) bool {
	return !s.brief || record.Newest.Status != compiler.Pass
}

func isSteady(record store.CheckDetail) bool {
	for _, p := range record.Recent {
		if p.Status != compiler.Pass {
			return false
		}
	}
	return true
}

// address names a contract's page or, with a check, that check's.
type address struct{ contract, server, check, window string }

// id is the page's fragment in a report, and stays the same from one report to the next.
func (a address) id() string {
	sum := sha256.Sum256([]byte(strings.Join([]string{a.contract, a.server, a.check, a.window}, "\x00")))
	return fmt.Sprintf("p%x", sum[:8])
}

// link is relative, so that the pages work behind a proxy under any path.
func (s site) link(a address) string {
	if s.oneFile {
		return "#" + a.id()
	}
	query := url.Values{"contract": {a.contract}, "server": {a.server}}
	if a.check != "" {
		query.Set("check", a.check)
	}
	if a.window != "" {
		query.Set("window", a.window)
	}
	return "?" + query.Encode()
}

func (s site) home() string {
	if s.oneFile {
		return "#overview"
	}
	return "./"
}
