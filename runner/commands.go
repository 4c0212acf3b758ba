package runner

import (
	"context"
	"strings"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/badrows"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/runner/internal/schemas"
	"github.com/assay/assay/store"
)

// Commands gives the steps of Assay's own commands, whose types are internal.
//
// Deprecated: Use Run, or a Pipeline.
func (r *Runner) Commands() commands { return commands{r} }

type commands struct{ *Runner }

// Backfill checks each day from the date of first to that of last, and stores nothing.
func (c commands) Backfill(ctx context.Context, contract *contracts.Contract, first, last time.Time, options Options) (runs []store.Run, leftOut []string, err error) {
	return c.backfill(ctx, contract, first, last, options)
}

// RunAndList is Run, and then fetches rows that broke checks.
func (c commands) RunAndList(ctx context.Context, contract *contracts.Contract, options Options, want badrows.Want) (store.Run, []badrows.Table, error) {
	found, err := c.runAndList(ctx, contract, options, want)
	return found.run, found.offenders, err
}

// Server gives the name that a run with these options is stored under, and a key for its place.
func (c commands) Server(contract *contracts.Contract, options Options) (name, key string, err error) {
	return c.server(contract, options)
}

// Import drafts a contract from the schema in a file, or in registry:SUBJECT. The server may be empty.
func (c commands) Import(ctx context.Context, from string, server contracts.Server) (*draft.Contract, error) {
	if subject, inRegistry := strings.CutPrefix(from, "registry:"); inRegistry {
		return c.registry.Draft(ctx, subject, server)
	}
	return schemas.Read(from, server)
}

// Manifest is the dbt manifest of a schema.yml, or of a folder of them. The notes say what it leaves out.
func (commands) Manifest(from string, server contracts.Server) (manifest []byte, notes []string, err error) {
	return schemas.Manifest(from, server)
}
