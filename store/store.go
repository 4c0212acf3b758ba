// Package store keeps results as a time series that anyone can query with SQL.
//
// Runs go to an outbox on the local disk first, and from there to the store, so
// a store that is locked or down loses nothing.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/assay/assay/internal/config"
)

// DefaultStateDir holds the outbox and, by default, the store.
const DefaultStateDir = ".assay"

// ErrEmpty is returned on reading a store to which nothing was ever saved.
var ErrEmpty = errors.New("no results have been stored yet")

// PendingError says that runs are safe in the outbox, but not yet in the store.
type PendingError struct{ Cause error }

func (e *PendingError) Error() string { return e.Cause.Error() }
func (e *PendingError) Unwrap() error { return e.Cause }

// Options say where a store is.
type Options struct {
	StateDir string // DefaultStateDir if empty.
	Path     string // A DuckDB file; results.duckdb in StateDir if empty.
	// Warehouse, if set, is the connection that holds the store in place of a file.
	// A program names one through runner.PipelineOptions.
	Warehouse *config.Connection
	// Warn receives problems that stop nothing, such as a damaged outbox entry,
	// or changed terms under an unchanged version number.
	Warn func(error)
}

// Store is a results store and its outbox. It holds no file or connection
// between calls, and any number of goroutines and processes may share one.
type Store struct {
	backend backend
	outbox  outbox
	warn    func(error)
}

// New describes a store. Nothing is opened or made until it is used.
func New(options Options) *Store {
	stateDir := cmp.Or(options.StateDir, DefaultStateDir)
	if options.Warn == nil {
		options.Warn = func(error) {}
	}
	if options.Warehouse != nil {
		place := newWarehouse(*options.Warehouse, stateDir)
		return &Store{place, newOutbox(stateDir, place.String()), options.Warn}
	}
	file := duckFile{path: cmp.Or(options.Path, filepath.Join(stateDir, "results.duckdb")), warn: options.Warn}
	return &Store{file, newOutbox(stateDir, file.key(stateDir)), options.Warn}
}

// String names the store for a person.
func (s *Store) String() string { return s.backend.String() }

// Save stores runs, and whatever else waits in the outbox. A run whose id is
// already stored adds nothing. If the runs only reached the outbox, the error
// is a *PendingError.
func (s *Store) Save(ctx context.Context, runs ...Run) error {
	if err := validate(runs); err != nil || len(runs) == 0 {
		return err
	}
	return s.save(ctx, outboxBatch{runs: runs})
}

func (s *Store) save(ctx context.Context, b outboxBatch) error {
	entry, outboxErr := s.outbox.put(b)
	if outboxErr != nil {
		if err := s.write(ctx, func(db session) error { return s.insertBatch(ctx, db, b) }); err != nil {
			return fmt.Errorf("the results reached neither the store (%w) nor the outbox (%w)", err, outboxErr)
		}
		return nil
	}
	if err := s.Deliver(ctx); err != nil && s.outbox.holds(entry) {
		return &PendingError{Cause: err}
	}
	return nil
}

// Enqueue puts runs in the outbox without waiting for the store.
func (s *Store) Enqueue(runs ...Run) error {
	err := validate(runs)
	// A long backfill makes several entries, since each is read whole.
	for first, results, i := 0, 0, 0; i < len(runs) && err == nil; i++ {
		if results += len(runs[i].Results); results >= resultsPerDelivery || i == len(runs)-1 {
			_, err = s.outbox.put(outboxBatch{runs: runs[first : i+1]})
			first, results = i+1, 0
		}
	}
	return err
}

// Pending is the number of runs in the outbox.
func (s *Store) Pending() int { return s.outbox.depth() }

// Deliver moves what waits in the outbox to the store.
func (s *Store) Deliver(ctx context.Context) error {
	if entries, err := s.outbox.entries(); err != nil || len(entries) == 0 {
		return err
	}
	return s.write(ctx, func(db session) error {
		return s.outbox.drain(s.warn, func(b outboxBatch) error { return s.insertBatch(ctx, db, b) })
	})
}

func (s *Store) insertBatch(ctx context.Context, db session, b outboxBatch) error {
	edits, err := unversionedEdits(ctx, db, b.runs)
	if err != nil {
		return err
	}
	if err := insertRuns(ctx, db, b.runs); err != nil {
		return err
	}
	for _, edit := range edits {
		s.warn(edit)
	}
	if err := insertMutes(ctx, db, b.mutes); err != nil {
		return err
	}
	return insertNotices(ctx, db, b.notices)
}

func validate(runs []Run) error {
	for _, run := range runs {
		if run.ID == "" {
			return fmt.Errorf("a run of %s has no id", run.ContractID)
		}
	}
	return nil
}

// write runs use on a store that has been brought to the current format.
func (s *Store) write(ctx context.Context, use func(session) error) error {
	return s.named(s.backend.use(ctx, readWrite, func(db session) error {
		if err := migrate(ctx, db); err != nil {
			return err
		}
		return use(db)
	}))
}

// read runs use on a store of the current format, which it cannot change. It upgrades
// an earlier one or, if it may not, reads that as if it had.
func (s *Store) read(ctx context.Context, use func(session) error) error {
	attempt := func(lastTry bool) error {
		return s.named(s.backend.use(ctx, readOnly, func(db session) error {
			err := requireCurrent(ctx, db)
			if lastTry && errors.Is(err, errOutdated) {
				db, err = asCurrentFormat(ctx, db)
			}
			if err != nil {
				return err
			}
			return use(db)
		}))
	}
	if err := attempt(false); !errors.Is(err, errOutdated) {
		return err
	}
	_ = s.write(ctx, func(session) error { return nil })
	return attempt(true)
}

func (s *Store) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s, err)
}
