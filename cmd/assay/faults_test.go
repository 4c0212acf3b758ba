package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/assay/assay/internal/ducktest"
)

const good, bad = "'paid'", "NULL"

// run loads the data and checks it.
func (d *deployment) run(status string, flags ...string) {
	d.Helper()
	d.load(status)
	d.wantExit(map[string]int{good: 0, bad: 1}[status], append([]string{"run", "."}, flags...)...)
}

func (d *deployment) addRule(id, sql string) {
	d.write(id+".odcs.yaml", `{apiVersion: v3.1.0, kind: DataContract, id: `+id+`, version: 1.0.0, status: active,
  servers: [{server: prod, type: duckdb, database: data.duckdb}],
  schema: [{name: orders, quality: [{id: rule, type: sql, mustBe: 0, query: "`+sql+`"}]}]}`)
}

func (d *deployment) configure(more string) {
	text, err := os.ReadFile(filepath.Join(d.dir, "assay.yaml"))
	d.check(err)
	d.write("assay.yaml", string(text)+more+"\n")
}

func (d *deployment) stop(scheduler *exec.Cmd) {
	d.check(scheduler.Process.Signal(syscall.SIGTERM))
	d.check(scheduler.Wait())
}

// wantAgreement holds the alerts to the incidents view: each opening and each closing
// exactly once and in order. Only a message with an id that came before may repeat.
func (d *deployment) wantAgreement(atLeast int, flags ...string) {
	d.Helper()
	output, err := d.command(append([]string{"query", "SELECT check_id, opened_at, closed_at FROM incidents ORDER BY opened_at", "--format", "json"}, flags...)...).Output()
	d.check(err)
	var incidents []struct {
		CheckID  string     `json:"check_id"`
		OpenedAt time.Time  `json:"opened_at"`
		ClosedAt *time.Time `json:"closed_at"`
	}
	d.check(json.Unmarshal(output, &incidents))
	var want, got []string
	for _, i := range incidents {
		if want = append(want, fmt.Sprint("opened ", i.CheckID, i.OpenedAt)); i.ClosedAt != nil {
			want = append(want, fmt.Sprint("resolved ", i.CheckID, i.OpenedAt))
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	seen := map[string]bool{}
	for _, alert := range d.alerts {
		if !seen[alert.ID] {
			seen[alert.ID] = true
			got = append(got, fmt.Sprint(alert.Checks[0].Change, " ", alert.Checks[0].CheckID, alert.Checks[0].OpenedAt))
		}
	}
	if d.Logf("%d incidents, %d alerts, %d repeated", len(incidents), len(got), len(d.alerts)-len(got)); !slices.Equal(got, want) || len(incidents) < atLeast {
		d.Errorf("the route got\n%s\nand the view calls for\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAReplayedSlotDoesNotAlert(t *testing.T) {
	d := newDeployment(t)
	d.load(good)
	scheduler, log := d.startScheduler("--cron", "@every 1s")
	d.await(log, "run finished", 1)
	d.stop(scheduler)

	// As a kill leaves it: the slot is recorded, and the scheduler's state says that it is still running.
	states, _ := filepath.Glob(filepath.Join(d.dir, ".assay/scheduler/*.json"))
	state, err := os.ReadFile(states[0])
	d.check(err)
	d.check(os.WriteFile(states[0], []byte(strings.Replace(string(state), `"done":`, `"starts":1,"running":`, 1)), 0o644))
	slot := d.answer("SELECT max(as_of) FROM runs")
	d.load(bad)
	scheduler, log = d.startScheduler("--cron", "@every 1s")
	d.await(log, "slot="+strings.TrimSuffix(slot, "Z"), 1)
	d.load(good)
	d.await(log, "status=pass", 1)
	d.stop(scheduler)
	d.wantAgreement(0)
}

var kills = flag.Int("kills", 12, "how many times TestRandomKills kills Assay")

// TestRandomKills kills runs and schedulers while they record, with the data breaking and being fixed.
func TestRandomKills(t *testing.T) {
	d, random := newDeployment(t), rand.New(rand.NewPCG(7, 8))
	for n := range *kills {
		d.load([]string{good, bad}[random.IntN(2)])
		victim := d.command([][]string{{"run", "."}, {"schedule", ".", "--cron", "@every 1s"}}[n*2 / *kills]...)
		journal := func() int {
			found, _ := filepath.Glob(filepath.Join(d.dir, ".assay/journal/*/*.json"))
			return len(found)
		}
		d.check(victim.Start())
		for left, deadline := journal(), time.Now().Add(2*time.Second); time.Now().Before(deadline); time.Sleep(100 * time.Microsecond) {
			now := journal()
			if left = min(left, now); now > left {
				break
			}
		}
		time.Sleep(time.Duration(random.IntN(1<<random.IntN(17))) * time.Microsecond)
		_ = victim.Process.Kill()
		_ = victim.Wait()
	}
	d.load(good)
	scheduler, log := d.startScheduler("--cron", "@every 1s")
	d.await(log, "run finished", 2)
	d.stop(scheduler)
	d.wantAgreement(1)
}

func TestARunWithoutAlertsStillEndsAnIncident(t *testing.T) {
	for _, quiet := range [][]string{{"--no-notify"}, {"--as-of", "2099-01-01"}, {"--config", os.DevNull, "--state-dir", ".assay"}} {
		d := newDeployment(t)
		d.run(bad)
		d.run(good, quiet...)
		d.wantEvents(openedAndResolved[0])
		d.run(bad)
		d.wantAgreement(2)
	}
}

func TestALockedStoreHidesNoIncidentThatEndedWithoutAlerts(t *testing.T) {
	d := newDeployment(t)
	d.run(bad)
	shell, err := ducktest.Open(filepath.Join(d.dir, ".assay/results.duckdb"))
	d.check(err)
	d.run(good, "--no-notify")
	d.run(bad)
	d.check(shell.Close())
	d.wantAgreement(2)
}

func TestARunInAnotherStoreEndsNoIncident(t *testing.T) {
	d := newDeployment(t)
	d.run(bad)
	d.run(good, "--no-notify", "--results", "scratch.duckdb")
	d.run(bad)
	d.wantAgreement(1)
}

func TestTheEndOfAnIncidentIsNotSentWithoutTheNext(t *testing.T) {
	d := newDeployment(t)
	d.run(bad)
	d.run(good, "--no-notify")
	d.run(bad, "--no-notify")
	d.wantExit(0, "run", ".", "--select", "orders.exists")
	d.wantAgreement(2)
}

// addDailyOrders gives the shop a window of a day. Its rows are bad up to yesterday, and good today.
func (d *deployment) addDailyOrders() {
	d.write("shop.odcs.yaml", `{apiVersion: v3.1.0, kind: DataContract, id: shop, version: 1.0.0, status: active,
  servers: [{server: prod, type: duckdb, database: data.duckdb}], customProperties: [{property: assay, value: {window: 1d}}],
  schema: [{name: orders, properties: [{name: status, required: true}, {name: placed, logicalType: date, partitioned: true}]}]}`)
	d.check(ducktest.Build(filepath.Join(d.dir, "data.duckdb"),
		"CREATE TABLE orders AS SELECT current_date - range::INT AS placed, CASE WHEN range < 1 THEN 'paid' END AS status FROM range(-1, 9)"))
}

func TestAWindowThatHasNotEndedClosesNoIncident(t *testing.T) {
	d := newDeployment(t)
	d.addDailyOrders()
	d.wantExit(1, "run", ".")
	if said := d.wantExit(0, "run", ".", "--as-of", time.Now().UTC().AddDate(0, 0, 2).Format(time.DateOnly)); !strings.Contains(said, "has not ended") {
		t.Error(said)
	}
	if got := d.answer("SELECT status, (SELECT count(closed_at) FROM incidents) FROM latest WHERE kind = 'required'"); got != "fail,0" {
		t.Errorf("the latest status, and closed incidents: %s", got)
	}
}

func TestEscalationDoesNotCountBackfilledDays(t *testing.T) {
	d := newDeployment(t)
	d.addDailyOrders()
	d.configure("    after: 4h")
	for _, days := range []int{3, 6} {
		d.wantExit(0, "backfill", ".", "--from", time.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly))
		d.wantExit(1, "run", ".")
	}
	d.wantEvents()
}

func TestAnAlertThatWasSentIsNotTakenFromAnOldQueue(t *testing.T) {
	d := newDeployment(t)
	d.configure("results: shared.duckdb")
	d.refuse(1000)
	d.run(bad, "--state-dir", "A")
	d.refuse(0)
	d.run(bad, "--state-dir", "B")
	d.run(good, "--state-dir", "B")
	d.run(good, "--state-dir", "A")
	d.wantEvents(openedAndResolved...)
}

func TestTwoStateFoldersOnOneStore(t *testing.T) {
	d := newDeployment(t)
	d.configure("results: shared.duckdb")
	for _, step := range [][2]string{{"A", good}, {"B", good}, {"A", bad}, {"B", good}, {"A", bad}, {"B", bad}, {"B", good}, {"A", good}} {
		d.run(step[1], "--state-dir", step[0])
	}
	d.wantAgreement(2)
}

func TestAFutureAsOfHidesNoFailure(t *testing.T) {
	d := newDeployment(t)
	d.run(good, "--as-of", time.Now().AddDate(1, 0, 0).Format(time.RFC3339))
	d.run(bad)
	if got := d.answer(`SELECT (SELECT status FROM latest WHERE kind = 'required'), (SELECT status FROM slo WHERE check_id LIKE '%required'),
		(SELECT count(*) FROM incidents WHERE closed_at IS NULL)`); got != "fail,fail,1" {
		t.Errorf("latest, slo and open incidents: %s", got)
	}
	if said := d.wantExit(0, "history", "*.required") + d.wantExit(0, "report", "-o", "-"); !strings.Contains(said, "fail    orders") || strings.Contains(said, "in 36") {
		t.Errorf("%.500s", said)
	}
	d.wantAgreement(1)
}

func TestTwoFilesWithOneIDShareTheirIncidents(t *testing.T) {
	d := newDeployment(t)
	d.write("twin.odcs.yaml", `{apiVersion: v3.1.0, kind: DataContract, id: shop, version: 1.0.0, status: active,
  servers: [{server: prod, type: duckdb, database: data.duckdb}], schema: [{name: orders, quality: [{metric: rowCount, mustBe: 1}]}]}`)
	for _, status := range []string{bad, bad, bad, good} {
		d.run(status)
	}
	d.wantEvents(openedAndResolved...)
	if got := d.answer("SELECT count(*), max(broken_runs), (SELECT count(*) FROM results WHERE kind = 'rowCount') FROM incidents"); got != "1,3,4" {
		t.Errorf("incidents, their broken runs, and the second file's results: %s", got)
	}
}

// DuckDB cannot interrupt one call of a function, and this one takes minutes.
const slowFunction = "SELECT levenshtein(repeat('a', 400000), repeat('b', 400000))"

func TestASlowFunctionHoldsUpNothing(t *testing.T) {
	d := newDeployment(t)
	d.load(bad)
	d.addRule("slow", slowFunction)

	unlimited := d.command("run", ".")
	d.check(unlimited.Start())
	d.await(d.received, "opened orders.status.required", 1)
	d.check(unlimited.Process.Signal(syscall.SIGTERM))
	if _ = unlimited.Wait(); unlimited.ProcessState.ExitCode() != 2 {
		t.Errorf("after SIGTERM: %v", unlimited.ProcessState)
	}
	if said := d.wantExit(2, "run", ".", "--timeout", "1s"); !strings.Contains(said, "timed out after 1s") || !strings.Contains(said, "1 passed") {
		t.Error(said)
	}

	// Contracts take turns only under a limit on memory.
	d.configure("limits: {threads: 1}")
	scheduler, log := d.startScheduler("--cron", "@every 1s")
	d.await(log, "status=fail", 3)
	d.check(scheduler.Process.Kill())
	_ = scheduler.Wait()

	scheduler, log = d.startScheduler("--cron", "@every 1s", "--timeout", "1s")
	d.await(log, "cannot be interrupted", 1)
	d.stop(scheduler)
}

const spillingQuery = "SELECT count(*) FROM (SELECT DISTINCT range * 7, range * 3 FROM range(2000000000))"

func TestSpillFilesDoNotOutliveAKill(t *testing.T) {
	d, temporary := newDeployment(t), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	files := func(pattern string) func() string {
		return func() string { found, _ := filepath.Glob(filepath.Join(temporary, pattern)); return fmt.Sprint(found) }
	}
	d.configure("limits: {memory: 100MB}")
	d.load(good)
	d.addRule("shop", spillingQuery)
	killed := d.command("run", ".")
	d.check(killed.Start())
	d.await(files("*/*"), "duckdb_temp", 1)
	d.check(killed.Process.Kill())
	_ = killed.Wait()

	d.addContract("shop")
	if d.run(good); files("*")() != "[]" {
		t.Errorf("TMPDIR still has %s", files("*")())
	}
}

func TestAnEmptiedStoreIsReported(t *testing.T) {
	d := newDeployment(t)
	d.run(good)
	d.write(".assay/results.duckdb", "")
	if said := d.wantExit(2, "history") + d.wantExit(0, "run", "."); strings.Count(said, "0 bytes") != 2 || d.answer("SELECT count(*) FROM runs") != "1" {
		t.Error(said)
	}
}

func TestAStoreThatRefusesIsRetriedOnce(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	d := newDeployment(t)
	d.check(err)
	defer func() { _ = listener.Close() }()
	tries := make(chan struct{}, 100)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			tries <- struct{}{}
			_ = conn.Close()
		}
	}()
	d.write("assay.yaml", `{results: w, connections: {w: {type: snowflake, account: a, database: d, schema: s, user: u, password: p, endpoint: "http://`+listener.Addr().String()+`"}}}`)
	d.load(good)
	if said := d.wantExit(0, "run", "."); !strings.Contains(said, "safe in the outbox") || len(tries) != 2 {
		t.Errorf("%d tries: %s", len(tries), said)
	}
}
