package schedule

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

// rig is all that surrounds a scheduler, on the fake clock, which starts on 1 January 2000.
type rig struct {
	t       *testing.T
	dir     string
	options Options
	// during is called inside each run, and gives its outage.
	during func(context.Context, *contracts.Contract) string

	scheduler *Scheduler
	stop      func()
	edits     int

	mu   sync.Mutex
	runs []store.Run
	log  strings.Builder
}

func onFakeClock(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, dir: t.TempDir(), stop: func() {}, during: func(context.Context, *contracts.Contract) string { return "" }}
		r.options = Options{
			Paths: []string{r.dir}, StateDir: t.TempDir(), Poll: time.Minute, Timeout: time.Hour,
			Pipeline: r, Log: slog.New(slog.NewTextHandler(r, nil)),
		}
		defer func() { r.stop() }()
		test(t, r)
	})
}

// contract has the checks t.exists and t.rowCount. Its server's name is the id's first letter.
func contract(id, settings, ruleSchedule string) string {
	text := fmt.Sprintf(`apiVersion: v3.1.0
kind: DataContract
id: %s
version: 1.0.0
status: active
customProperties: [{property: assay, value: {%s}}]
schema:
  - name: t
    quality:
      - metric: rowCount
        mustBeGreaterThan: 0
`, id, settings)
	if ruleSchedule != "" {
		text += "        schedule: '" + ruleSchedule + "'\n"
	}
	return text
}

func (r *rig) write(name, text string) {
	path := filepath.Join(r.dir, name+".yaml")
	r.edits++
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		r.t.Fatal(err)
	}
	_ = os.Chtimes(path, time.Time{}, time.Unix(int64(r.edits), 0))
}

func (r *rig) start() {
	r.scheduler = New(r.options)
	unlock := must(r.scheduler.Lock())
	ctx, cancel := context.WithCancel(r.t.Context())
	done := make(chan error)
	go func() { done <- r.scheduler.Run(ctx) }()
	r.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			r.t.Error(err)
		}
		unlock()
	})
	synctest.Wait()
}

func (r *rig) until(moment string) {
	time.Sleep(time.Until(must(time.Parse("2006-01-02 15:04", "2000-"+moment))))
	synctest.Wait()
}

// want compares a contract's records, each written as its slot, status and number of results.
func (r *rig) want(id, layout string, want ...string) {
	r.t.Helper()
	var got []string
	for _, run := range r.stored() {
		if run.ContractID == id {
			got = append(got, fmt.Sprint(run.AsOf.Format(layout), " ", run.Status, " ", len(run.Results)))
		}
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("%s:\n got %q\nwant %q", id, got, want)
	}
}

func (r *rig) wantLog(texts ...string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, text := range texts {
		if !strings.Contains(r.log.String(), text) {
			r.t.Errorf("the log lacks %q:\n%s", text, &r.log)
		}
	}
}

func (r *rig) stored() []store.Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.runs)
}

func (r *rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func (r *rig) Server(c *contracts.Contract) (name, key string, err error) {
	return c.ID[:1], c.ID[:1], nil
}

func (r *rig) Check(ctx context.Context, c *contracts.Contract, slot Slot) (store.Run, error) {
	run := store.Run{ID: slot.RunID, AsOf: slot.AsOf, Server: c.ID[:1], Status: compiler.Pass, Partial: slot.Select != nil}
	run.Describe(c)
	if run.Outage = r.during(ctx, c); run.Outage != "" {
		run.Status = compiler.Error
	}
	for _, term := range c.Terms {
		if slot.Select == nil || slot.Select(term) {
			run.Results = append(run.Results, compiler.Result{CheckID: term.CheckID, Status: run.Status})
		}
	}
	return run, ctx.Err()
}

func (r *rig) Record(_ context.Context, _ *contracts.Contract, runs ...store.Run) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.runs = append(r.runs, runs...)
	return nil
}

func (r *rig) LastSlots(context.Context) ([]history.LastSlot, error) {
	var slots []history.LastSlot
	if runs := r.stored(); len(runs) > 0 {
		last := runs[len(runs)-1]
		slots = append(slots, history.LastSlot{ContractID: last.ContractID, Server: last.Server, AsOf: last.AsOf})
	}
	return slots, nil
}

func (r *rig) StartDeliveries(context.Context) func() { return func() {} }
func (r *rig) PendingRuns() int                       { return 0 }
func (r *rig) PendingAlerts() int                     { return 0 }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) HoldAlerts(id string) func() {
	fmt.Fprintln(r, "hold", id)
	return func() { fmt.Fprintln(r, "release", id) }
}
