// Package books holds two of the store's types under the names that the released API has for them.
package books

import (
	"context"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/past"
)

// Declared is a check that a contract has, with the window that it asks for.
type Declared struct {
	CheckID string `json:"check_id"`
	Window  string `json:"window,omitempty"`
}

// Books is what the deprecated Store.Books gives. Its parameters are the store's own types.
type Books[Summary, Incident, Dossier, Amount any] interface {
	Overview(ctx context.Context, lastDay time.Time) ([]Summary, error)
	Dossiers(ctx context.Context, contractID, server string, last int) ([]Dossier, error)
	Incidents(ctx context.Context, contractID, server string) ([]Incident, error)
	OpenIncidents(ctx context.Context) ([]Incident, error)
	Before(ctx context.Context, cutoff time.Time) (Amount, error)
	Prune(ctx context.Context, cutoff time.Time) error
	Recall(ctx context.Context, contract *contracts.Contract, server string, asOf time.Time) *past.History
	LastSlots(ctx context.Context) ([]history.LastSlot, error)
	OpenNotices(ctx context.Context) ([]history.Notice, error)
	EnqueueNotices(notices []history.Notice) error
}
