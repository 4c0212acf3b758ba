package dashboard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/cmd/assay/internal/shell"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/badrows"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/store"
)

// pasteableSQL leaves out what an earlier release stored for files, which may read tables that are gone.
func (p *contractPage) pasteableSQL(result store.Point) string {
	script := badrows.Script(result.FailingSQL)
	onFiles := slices.ContainsFunc(p.Servers, func(s contracts.Server) bool { return s.Name == p.Server && (s.Type == "local" || s.Type == "s3") })
	if onFiles && script == result.FailingSQL {
		return ""
	}
	return script
}

// exportCommand writes the rows behind a result, from the same place and window.
func (p *contractPage) exportCommand(result store.Point) string {
	path, term := p.Path, p.terms[result.CheckID]
	// A text is stored with the path of its first run, and the file may have moved since.
	if end := strings.LastIndexByte(result.Source, ':'); end > 0 && term != nil && term.Pos.File == p.Path {
		path = strings.TrimSuffix(result.Source[:end], "#"+p.ID) // That suffix marks a contract in a dbt manifest.
	}
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	words := append([]string{"assay", "export", path}, p.serverFlag()...)
	words = append(words, "--select", result.CheckID, "--as-of", result.AsOf.Format(time.RFC3339))
	if term == nil || term.Object != nil && rule.WindowLabel(term.Object.Settings.Window) != result.Window {
		words = append(words, "--window", cmp.Or(result.Window, rule.NoWindow))
	}
	return shell.Command(append(words, "--output", "failing-rows.csv")...)
}

// serverFlag undoes the name that results give a server.
func (p *contractPage) serverFlag() []string {
	if file, isFile := strings.CutPrefix(p.Server, "db:"); isFile {
		return []string{"--db", file}
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(p.Server, "connection:"), "@")
	for _, server := range p.Servers {
		if len(server.Name) > len(name) && strings.HasPrefix(p.Server+"@", server.Name+"@") {
			name = server.Name
		}
	}
	return []string{"--server", name}
}
