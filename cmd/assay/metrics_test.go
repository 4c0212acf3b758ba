package main

import (
	"context"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

func TestReleasedMetricsAndHealth(t *testing.T) {
	stats := runner.ScheduleStats{Loaded: 2, BadFiles: 3, PendingRuns: 4, PendingAlerts: 5, LastPoll: time.Now(), Contracts: []runner.ContractStats{
		{ContractID: "new", Server: "s"},
		{
			ContractID: "a", Server: "s", Runs: map[compiler.Status]int64{compiler.Fail: 1, compiler.Error: 2, compiler.Pass: 9}, MissedSlots: 6,
			LastRun: time.Unix(70, 0), LastSuccess: time.Unix(60, 0), LastDuration: 1500 * time.Millisecond,
		},
	}}
	get := func(path string) *httptest.ResponseRecorder {
		page := httptest.NewRecorder()
		monitoring(func() runner.ScheduleStats { return stats }, func(context.Context) ([]store.ContractStatus, error) { return nil, os.ErrClosed }).ServeHTTP(page, httptest.NewRequest("GET", path, nil))
		return page
	}
	const a, page = `{contract="a",server="s"} `, "/metrics"
	for _, want := range []string{
		"status_readable 0", "contracts 2", "bad_contract_files 3", "outbox_depth 4", "alert_queue_depth 5", `runs_total{contract="a",server="s",status="pass"} 9`,
		"run_failures_total" + a + "3", "missed_slots_total" + a + "6", "last_run_timestamp_seconds" + a + "70", "last_run_duration_seconds" + a + "1.5",
		"last_success_timestamp_seconds" + a + "60", `last_success_timestamp_seconds{contract="new",server="s"} 0`,
	} {
		if !strings.Contains(get(page).Body.String(), "\nassay_"+want+"\n") {
			t.Errorf("%s lacks %s", page, want)
		}
	}
	healthy := get("/healthz").Code
	if stats.LastPoll = time.Now().Add(-time.Hour); healthy != 200 || get("/healthz").Code != 503 {
		t.Errorf("health is %d, and then %d once stalled", healthy, get("/healthz").Code)
	}
}
