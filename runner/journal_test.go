package runner

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/store"
)

// crashRig is a pipeline whose one route selects by the contract's tags, which a run does not hold.
// It also publishes to a folder.
type crashRig struct {
	*Pipeline
	contract *contracts.Contract
	events   chan string
}

func newCrashRig(t *testing.T) crashRig {
	rig, dir := crashRig{events: make(chan string, 10)}, t.TempDir()
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var alert struct{ Event string }
		_ = json.NewDecoder(r.Body).Decode(&alert)
		rig.events <- alert.Event
	}))
	t.Cleanup(receiver.Close)
	t.Chdir(dir)
	route := config.Route{Channel: map[string]config.Words{"webhook": {receiver.URL}}, Tag: config.Words{"retail"}}
	var openErr, parseErr error
	rig.Pipeline, openErr = OpenPipeline(PipelineOptions{Runner: New(&config.Config{Notify: []config.Route{route}, Publish: []config.Catalog{{File: "events"}}}), Warn: func(err error) { t.Error(err) }})
	rig.contract, parseErr = contracts.Parse("shop.yaml", []byte(`{apiVersion: v3.1.0, kind: DataContract, id: shop, version: 1.0.0, status: active, tags: [retail],
  servers: [{server: prod, type: local, path: orders.csv, format: csv}], schema: [{name: orders, properties: [{name: id, unique: true}]}]}`))
	if err := errors.Join(openErr, parseErr); err != nil {
		t.Fatal(err)
	}
	return rig
}

func (rig crashRig) request(t *testing.T, runID, rows string) Request {
	if err := os.WriteFile("orders.csv", []byte("id\n"+rows), 0o644); err != nil {
		t.Fatal(err)
	}
	return Request{Contract: rig.contract, Options: Options{RunID: runID}}
}

// wantOneIncident makes a passing run, and wants the store and the route to agree on one closed incident.
func (rig crashRig) wantOneIncident(t *testing.T) {
	t.Helper()
	if _, err := rig.Run(t.Context(), rig.request(t, "", "1\n2\n")); err != nil {
		t.Fatal(err)
	}
	close(rig.events)
	var events []string
	for event := range rig.events {
		events = append(events, event)
	}
	answer, err := rig.Store().Query(t.Context(), "SELECT closed_by FROM incidents")
	if err != nil || len(answer.Rows) != 1 || answer.Rows[0][0] != "pass" || !slices.Equal(events, []string{"opened", "resolved"}) {
		t.Errorf("the store has %v (%v), and the route got %q", answer, err, events)
	}
	if left := durable.List(rig.journal.dir, ""); len(left) > 0 {
		t.Errorf("the journal still has %q", left)
	}
}

func TestACrashAtAnyStepOfRecordingLosesNothing(t *testing.T) {
	for name, untilTheCrash := range map[string]func(crashRig, []entry) error{
		"before the outbox": func(rig crashRig, entries []entry) error { rig.journal.add(entries); return nil },
		"before the sinks": func(rig crashRig, entries []entry) error {
			runs, _ := rig.record(entries)
			err := rig.results.Enqueue(runs...)
			return errors.Join(err, rig.results.Deliver(t.Context())) // As any other command would.
		},
		"before the end": func(rig crashRig, entries []entry) error {
			err := rig.recordNow(t.Context(), entries)
			rig.journal.add(entries)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			rig := newCrashRig(t)
			failed := rig.options.Runner.check(t.Context(), rig.request(t, "slot", "1\n1\n"), &recall{p: rig.Pipeline})
			if err := untilTheCrash(rig, rig.entriesOf([]Request{{Contract: rig.contract}}, failed.Runs...)); err != nil {
				t.Fatal(err)
			}
			// The slot is run again and passes, which neither the store nor a sink may count.
			if _, err := rig.Run(t.Context(), rig.request(t, "slot", "1\n2\n")); err != nil || len(rig.events) != 1 {
				t.Fatalf("%d alerts, and %v", len(rig.events), err)
			}
			rig.wantOneIncident(t)
			wantPublished(t, publishedFailure, publishedPass)
		})
	}
}

const publishedFailure, publishedPass = "orders.csv [id] orders.id.unique error false", "orders.csv [id] orders.id.unique error true"

func TestTheSampleOfEachJournalFormatIsRecorded(t *testing.T) {
	for format, published := range map[string][]string{"1": {publishedPass}, "2": {publishedFailure, publishedPass}} {
		t.Run(format, func(t *testing.T) {
			sample, err := os.ReadFile("../testdata/state/format-" + format + "-journal.json")
			rig := newCrashRig(t)
			if err := errors.Join(err, durable.WriteFile(rig.journal.path(store.Run{ID: "sample", StartedAt: time.Date(2026, 1, 10, 2, 0, 1, 0, time.UTC)}), sample)); err != nil {
				t.Fatal(err)
			}
			rig.wantOneIncident(t)
			wantPublished(t, published...)
		})
	}
}

func TestAJournalFileStaysUntilTheSinksHaveAllItsRuns(t *testing.T) {
	j := journal{t.TempDir()}
	release := j.add([]entry{{run: store.Run{ID: "a"}}, {run: store.Run{ID: "b"}}})
	for _, want := range []int{1, 0} {
		if release(); len(j.left(func(err error) { t.Error(err) })) != want {
			t.Errorf("want %d files", want)
		}
	}
}
