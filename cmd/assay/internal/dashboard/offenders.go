package dashboard

import (
	"cmp"
	"strings"
	"time"

	"github.com/assay/assay/cmd/assay/internal/shell"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/store"
)

// exportCommand writes the rows behind a result, from the same place and window.
func exportCommand(path, server string, term *contracts.Term, result store.Point) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	words := append([]string{"assay", "export", path}, serverFlag(server)...)
	words = append(words, "--select", result.CheckID, "--as-of", result.AsOf.Format(time.RFC3339))
	if term == nil || term.Object != nil && rule.WindowLabel(term.Object.Settings.Window) != result.Window {
		words = append(words, "--window", cmp.Or(result.Window, rule.NoWindow))
	}
	return shell.Command(append(words, "--output", "failing-rows.csv")...)
}

// serverFlag undoes the name that results give a server.
func serverFlag(server string) []string {
	if file, isFile := strings.CutPrefix(server, "db:"); isFile {
		return []string{"--db", file}
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(server, "connection:"), "@")
	return []string{"--server", name}
}
