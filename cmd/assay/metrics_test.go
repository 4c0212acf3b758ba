package main

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

func TestReleasedMetricsAndHealth(t *testing.T) {
	stats := runner.ScheduleStats{Loaded: 2, BadFiles: 3, PendingRuns: 4, PendingAlerts: 5, PendingReports: 6, LastPoll: time.Now(), Contracts: []runner.ContractStats{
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
		"status_readable 0", "contracts 2", "bad_contract_files 3", "outbox_depth 4", "alert_queue_depth 5", "publish_queue_depth 6", `runs_total{contract="a",server="s",status="pass"} 9`,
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

func TestEveryViewOfTheStateAgrees(t *testing.T) {
	d := newDeployment(t)
	d.addContract("stopped")
	d.load("NULL")
	for days := 5; days > 2; days-- {
		d.wantExit(1, "run", "stopped.odcs.yaml", "--as-of", time.Now().AddDate(0, 0, -days).Format(time.RFC3339))
	}
	d.check(os.Remove(filepath.Join(d.dir, "stopped.odcs.yaml")))
	d.wantExit(1, "run", ".")
	if got := d.answer("SELECT string_agg(contract_id || ' ' || state || ' ' || open_incidents, '; ' ORDER BY contract_id) FROM status"); got != "shop failing 1; stopped overdue 1" {
		t.Errorf("the view has %s", got)
	}
	if said := d.wantExit(2, "status"); !regexp.MustCompile(`(?s)^OVERDUE  stopped.*FAILING  shop.*1 overdue, 1 failing`).MatchString(said) {
		t.Error(said)
	}

	scheduler, log := d.startScheduler("--cron", "@yearly", "--listen", "0")
	server, serverLog := d.command("serve", "--listen", "0"), &logBuffer{}
	server.Stderr = serverLog
	d.check(server.Start())
	for _, process := range []*exec.Cmd{scheduler, server} {
		defer func() { _, _ = process.Process.Kill(), process.Wait() }()
	}
	d.await(serverLog.String, "Ctrl-C", 1)
	served := func() string {
		return "address=" + regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(serverLog.String())
	}
	for _, metrics := range []string{d.page(log, "/metrics"), d.page(served, "/metrics")} {
		for _, want := range []string{
			`contract_state{contract="shop",server="prod",state="failing"} 1`, `contract_state{contract="stopped",server="prod",state="overdue"} 1`,
			`contract_state{contract="stopped",server="prod",state="failing"} 0`, `open_incidents{contract="shop",server="prod"} 1`, "outbox_depth 0",
		} {
			if !strings.Contains(metrics, "\nassay_"+want+"\n") {
				t.Errorf("the metrics lack %s", want)
			}
		}
	}
	if page := d.page(served, "/"); !strings.Contains(page, "1 overdue") || !strings.Contains(page, "1 failing") {
		t.Errorf("the dashboard shows other states:\n%s", page[strings.Index(page, "<main>"):])
	}
}
