package store

import (
	"context"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
)

// Books is what Store.Books gives.
//
// Deprecated: Use the methods of Store.
type Books interface {
	Overview(ctx context.Context, lastDay time.Time) ([]ContractSummary, error)
	OpenIncidents(ctx context.Context) ([]Incident, error)
	Prune(ctx context.Context, cutoff time.Time) error

	Incidents(ctx context.Context, contractID, server string) ([]Incident, error)
	Dossiers(ctx context.Context, contractID, server string, last int) ([]dossier, error)
	Before(ctx context.Context, cutoff time.Time) (Amount, error)
	Recall(ctx context.Context, contract *contracts.Contract, server string, asOf time.Time) *history.History
	LastSlots(ctx context.Context) ([]history.LastSlot, error)
	OpenNotices(ctx context.Context) ([]history.Notice, error)
	EnqueueNotices(notices []history.Notice) error
}

// Books forwards to the store.
//
// Deprecated: Use Overview, ContractDetails, OpenIncidents, CountBefore and Prune.
func (s *Store) Books() Books { return books{internalStore{s}} }

// internalStore has the methods of history.Store, which Store does not export.
type internalStore struct{ *Store }

var _ history.Store = internalStore{}

type books struct{ internalStore }

// These are ContractDetail, CheckDetail and Point with the trigger as plain text, as Dossiers has it.
type (
	dossier struct {
		ContractDetail
		Checks []dossierCheck
	}
	dossierCheck struct {
		CheckDetail
		Newest dossierPoint
		Recent []dossierPoint
	}
	dossierPoint struct {
		Point
		Trigger string
	}
)

func (b books) Dossiers(ctx context.Context, contractID, server string, last int) ([]dossier, error) {
	details, err := b.ContractDetails(ctx, contractID, server, last)
	all := make([]dossier, len(details))
	for i, detail := range details {
		all[i].ContractDetail = detail
		for _, check := range detail.Checks {
			converted := dossierCheck{CheckDetail: check, Newest: dossierPoint{check.Newest, string(check.Newest.Trigger)}}
			for _, point := range check.Recent {
				converted.Recent = append(converted.Recent, dossierPoint{point, string(point.Trigger)})
			}
			all[i].Checks = append(all[i].Checks, converted)
		}
	}
	return all, err
}

func (b books) Before(ctx context.Context, cutoff time.Time) (Amount, error) {
	return b.CountBefore(ctx, cutoff)
}

func (b books) Incidents(ctx context.Context, contractID, server string) (incidents []Incident, err error) {
	err = b.read(ctx, func(db session) error {
		incidents, err = incidentsOf(ctx, db, contractID, server)
		return err
	})
	return incidents, err
}

func (b books) OpenNotices(ctx context.Context) (notices []history.Notice, err error) {
	err = b.lookUp(ctx, func(db session) error {
		notices, err = openNotices(ctx, db)
		return err
	})
	return notices, err
}

func (b books) EnqueueNotices(notices []history.Notice) error {
	_, err := b.outbox.put(nil, notices...)
	return err
}
