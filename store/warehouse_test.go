package store

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/assay/assay/internal/standin"
)

func TestWarehouses(t *testing.T) {
	for _, kind := range standin.Types {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			runBackendSuite(t, func(t *testing.T) backend { return newWarehouse(standin.New(t, kind).Connection, t.TempDir()) })
		})
	}
}

// storeWithFaults is a store that holds one run, in a stand-in.
func storeWithFaults(t *testing.T, w *standin.Warehouse, retries int) *Store {
	if w.Wire == nil {
		t.Skip("a real account takes no faults")
	}
	w.Connection.Retries = &retries
	s := New(Options{StateDir: t.TempDir(), Warehouse: &w.Connection})
	save(t, s, nightly(1, "a=pass"))
	return s
}

func wantOnceEach(t *testing.T, s *Store, runs int) {
	t.Helper()
	for _, table := range []string{"results", "runs"} {
		wantRows(t, s, `SELECT COUNT(*), COUNT(DISTINCT run_id) FROM {{table "`+table+`"}}`, fmt.Sprint(runs, "|", runs))
	}
}

func TestALostReplyDoublesNothing(t *testing.T) {
	standin.Each(t, func(t *testing.T, w *standin.Warehouse) {
		s := storeWithFaults(t, w, 1)
		w.Wire.Inject(standin.Fault{On: "INSERT INTO", Times: 1, LoseReply: true})
		save(t, s, nightly(2, "a=pass"))
		wantOnceEach(t, s, 2)

		w.Wire.Inject(standin.Fault{On: "COMMIT", LoseReply: true})
		wantPending(t, s, nightly(3, "a=pass"), "")
		w.Wire.ClearFaults()
		save(t, s, nightly(4, "a=pass"))
		wantOnceEach(t, s, 4)
	})
}

func TestACommitThatOutlivesItsProcessDoublesNothing(t *testing.T) {
	server := standin.NewBigQuery(t)
	s := storeWithFaults(t, server.Warehouse(t), 0)
	release := server.Hold("COMMIT")
	server.Inject(standin.Fault{On: "GET .*/jobs/", Status: http.StatusServiceUnavailable})
	wantPending(t, s, nightly(2, "a=pass"), "503")
	server.ClearFaults()

	polls, saved := len(server.Seen("GET .*/jobs/")), make(chan error, 1)
	go func() { saved <- s.Save(t.Context(), nightly(3, "a=pass")) }()
	for len(saved) == 0 && len(server.Seen("GET .*/jobs/")) < polls+2 {
		time.Sleep(5 * time.Millisecond)
	}
	if err := errors.Join(release(), <-saved); err != nil {
		t.Fatal(err)
	}
	wantOnceEach(t, s, 3)
}

func TestAWarehouseTakesResultsWhereThereCanBeNoOutbox(t *testing.T) {
	standin.Each(t, func(t *testing.T, w *standin.Warehouse) {
		file := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		s := New(Options{StateDir: file, Warehouse: &w.Connection})
		save(t, s, nightly(1, "a=pass"))
		wantOnceEach(t, s, 1)
	})
}

func TestReplacedViewsKeepTheirGrantsOnSnowflake(t *testing.T) {
	w := standin.New(t, "snowflake")
	s := storeWithFaults(t, w, 0)
	w.Run(t, "UPDATE "+w.Table("assay_format")+" SET views_revision = 0")
	save(t, s, nightly(2, "a=pass"))
	if kept := len(w.Wire.Seen("COPY GRANTS")); kept != len(views) {
		t.Errorf("%d views kept their grants", kept)
	}
}

func TestTheOutboxCoversAWarehousesOutage(t *testing.T) {
	standin.Each(t, func(t *testing.T, w *standin.Warehouse) {
		s := storeWithFaults(t, w, 0)
		w.Wire.Inject(standin.Fault{On: "(?i)INSERT INTO [^ ]*run_log", Status: http.StatusServiceUnavailable})
		wantPending(t, s, nightly(2, "a=pass"), "503")
		wantOnceEach(t, s, 1)
		w.Wire.ClearFaults()
		var deliveries sync.WaitGroup
		for range 3 {
			deliveries.Go(func() {
				if err := s.Deliver(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		deliveries.Wait()
		wantOnceEach(t, s, 2)
	})
}

func TestRunsLargerThanARequest(t *testing.T) {
	standin.Each(t, func(t *testing.T, w *standin.Warehouse) {
		kind := w.Connection.Type
		s := storeWithFaults(t, w, 0)
		small := s.backend.(warehouseSchema)
		small.sql.StatementBytes = 3000
		s.backend = small

		var checks []string
		for n := range 120 {
			checks = append(checks, fmt.Sprint("c", n, "=pass"))
		}
		w.Wire.Inject(standin.Fault{On: "(?i)INSERT INTO [^ ]*run_log", Status: http.StatusServiceUnavailable})
		wantPending(t, s, nightly(2, checks...), "503")
		w.Wire.ClearFaults()
		wantOnceEach(t, s, 1)
		save(t, s, nightly(3, "a=pass"), nightly(4, "a=pass"))
		if staged := len(w.Wire.Seen("DROP TABLE [^ ]*assay_staging_")); kind == "bigquery" && staged != 2 {
			t.Errorf("%d staging tables were dropped", staged)
		}
		wantRows(t, s, `SELECT COUNT(*) FROM {{table "runs"}}`, "4")
		wantRows(t, s, `SELECT COUNT(*) FROM {{table "results"}}`, "123")
		if all, err := s.History(t.Context(), Filter{}); err != nil || len(all) != 121 {
			t.Errorf("got %d series, %v", len(all), err)
		}
	})
}
