package store

import (
	"context"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/books"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/past"
)

// Books forwards to the store.
//
// Deprecated: Use Overview, ContractDetails, OpenIncidents, CountBefore and Prune.
func (s *Store) Books() books.Books[ContractSummary, Incident, dossier, Amount] {
	return forwarder{internalStore{s}}
}

type forwarder struct{ internalStore }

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

func (f forwarder) Dossiers(ctx context.Context, contractID, server string, last int) ([]dossier, error) {
	details, err := f.ContractDetails(ctx, contractID, server, last)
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

func (f forwarder) Before(ctx context.Context, cutoff time.Time) (Amount, error) {
	return f.CountBefore(ctx, cutoff)
}

func (f forwarder) Incidents(ctx context.Context, contractID, server string) (incidents []Incident, err error) {
	err = f.read(ctx, func(db session) error {
		incidents, err = incidentsOf(ctx, db, contractID, server)
		return err
	})
	return incidents, err
}

func (f forwarder) OpenNotices(ctx context.Context) (notices []history.Notice, err error) {
	err = f.lookUp(ctx, func(db session) error {
		notices, err = openNotices(ctx, db)
		return err
	})
	return notices, err
}

func (f forwarder) EnqueueNotices(notices []history.Notice) error {
	_, err := f.outbox.put(outboxBatch{notices: notices})
	return err
}

func (f forwarder) Recall(ctx context.Context, contract *contracts.Contract, server string, asOf time.Time) *past.History {
	return (*past.History)(f.HistoryBefore(ctx, contract, server, asOf))
}
