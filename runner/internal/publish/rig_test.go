package publish

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver"
)

var orders = driver.Dataset{Platform: "snowflake", Namespace: "snowflake://acme-eu", Name: "SHOP.Sales.Orders", LowerName: true, LowerColumns: true}

const ordersURN = "(urn:li:dataPlatform:snowflake,shop.sales.orders,PROD)"

// rig is a publisher with one catalog.
type rig struct {
	*testing.T
	*Publisher
	*catalog
	stateDir string

	mu       sync.Mutex
	warnings []string
}

func newRig(t *testing.T, entry config.Catalog) *rig {
	r := &rig{T: t, stateDir: t.TempDir()}
	r.open(entry)
	return r
}

// open stands for a new process with the same state folder.
func (r *rig) open(entry config.Catalog) {
	var err error
	r.Publisher, err = New(&config.Config{Publish: []config.Catalog{entry}}, Options{Dir: r.stateDir, Log: slog.New(slog.DiscardHandler), Warn: func(err error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.warnings = append(r.warnings, err.Error())
	}})
	r.check(err)
	r.catalog = r.catalogs[0]
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// publish queues reports, and delivers as a command with no patience does.
func (r *rig) publish(reports ...*Report) {
	r.Helper()
	for _, report := range reports {
		r.check(r.Enqueue(report))
	}
	r.Start(r.Context(), false)(0)
}

// want demands a depth of the queue, and since the last call a warning with each text and no other.
func (r *rig) want(pending int, warnings ...string) {
	r.Helper()
	if r.Pending() != pending || !slices.EqualFunc(r.warnings, warnings, strings.Contains) {
		r.Fatalf("%d reports wait, and the warnings are %q; want %d and %q", r.Pending(), r.warnings, pending, warnings)
	}
	r.warnings = nil
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func runID(contract string, day int) string {
	return fmt.Sprintf("00000000-0000-4000-8000-%08x%04d", []byte(contract + "    ")[:4], day)
}

// reportOf has a check c0, c1, … on the column Id for each status.
func reportOf(contract string, day int, statuses ...compiler.Status) *Report {
	at := time.Date(2026, 1, day, 2, 0, 0, 0, time.UTC)
	r := &Report{RunID: runID(contract, day), ContractID: contract, Server: "prod", AsOf: at, StartedAt: at, EndedAt: at.Add(time.Second), Datasets: []driver.Dataset{orders}}
	for i, status := range statuses {
		r.Checks = append(r.Checks, check{
			ID: fmt.Sprint("c", i), Datasets: []int{0}, Column: "Id", Kind: "unique", Status: status, OnlyWarns: status == compiler.Warn, Message: "it is a " + string(status),
		})
	}
	return r
}

const good, bad = compiler.Pass, compiler.Fail

var everyStatus = []compiler.Status{compiler.Pass, compiler.Fail, compiler.Warn, compiler.Error, compiler.Skipped}
