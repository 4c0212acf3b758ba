package schedule

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/store"
)

const hourly = "schedule: '@hourly'"

func TestAYearWithBothClockChangesAndDowntime(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig) {
		r.options.Poll = 12 * time.Hour
		r.write("a", contract("a", "schedule: '30 2 * * *', timezone: Europe/Berlin", ""))
		r.start()
		r.until("06-10 12:00")
		r.stop()
		r.until("06-14 12:00")
		r.start()
		r.until("12-31 12:00")

		berlin, runs, ids := must(time.LoadLocation("Europe/Berlin")), r.stored(), map[string]bool{}
		var odd []string
		for i, run := range runs {
			local := run.AsOf.In(berlin)
			if local.YearDay() != i+1 || ids[run.ID] {
				t.Fatalf("record %d is of %v, with the id %s", i+1, local, run.ID)
			}
			if ids[run.ID] = true; run.Missed > 0 || local.Format("15:04") != "02:30" {
				odd = append(odd, fmt.Sprint(local.Format("01-02 15:04 "), run.Status))
			}
		}
		if want := []string{"03-26 03:00 pass", "06-11 02:30 missed", "06-12 02:30 missed", "06-13 02:30 missed"}; len(runs) != 366 || !slices.Equal(odd, want) {
			t.Errorf("%d records, with these out of the ordinary: %q", len(runs), odd)
		}
	})
}

func TestTermsDueTogetherShareARunAndEachScheduleIsCaughtUp(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, r *rig) {
		r.options.Defaults.Cron = "0 2,4 * * *"
		r.write("a", contract("a", "", "@hourly"))
		r.start()
		r.until("01-01 02:30")
		r.stop()
		r.until("01-01 06:30")
		r.start()
		r.want("a", "15", "01 pass 1", "02 pass 2", "03 missed 1", "04 pass 2", "05 missed 1", "06 pass 1")
	})
}

func TestADeadlineIsASlotAndOtherTermsAreReported(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, r *rig) {
		r.write("a", contract("a", "", "")+`    properties: [{name: at}]
slaProperties: [{property: timeOfAvailability, value: "09:15-08:00", element: t.at}]
`)
		r.start()
		r.until("01-02 18:00")
		r.want("a", "02 15:04", "01 17:15 pass 1", "02 17:15 pass 1")
		r.wantLog("terms have no schedule", "t.rowCount")
	})
}

func TestAContractNeverOverlapsItself(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, r *rig) {
		r.options.Timeout = 24 * time.Hour
		r.during = func(context.Context, *contracts.Contract) string {
			if time.Now().Hour() == 1 {
				time.Sleep(150 * time.Minute)
			}
			return ""
		}
		r.write("a", contract("a", hourly, ""))
		r.start()
		r.until("01-01 04:30")
		r.want("a", "15", "01 pass 2", "02 missed 2", "03 pass 2", "04 pass 2")
	})
}

func TestALongDowntimeIsCountedInFull(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig) {
		r.write("a", contract("a", "schedule: '@every 10s'", ""))
		r.start()
		r.stop()
		r.until("01-02 00:00")
		r.start()
		var missed int64
		for _, run := range r.stored() {
			missed += run.Missed
		}
		if records := len(r.stored()); missed != 8639 || records != missedSingly+2 {
			t.Errorf("%d slots missed, in %d records", missed, records)
		}
	})
}

func TestAnInterruptedSlotIsRunAgain(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, r *rig) {
		r.during = func(ctx context.Context, _ *contracts.Contract) string {
			if time.Now().Hour() == 1 {
				<-ctx.Done()
			}
			return ""
		}
		r.write("a", contract("a", hourly, ""))
		r.start()
		r.until("01-01 01:01")
		r.stop()
		r.want("a", "15")
		r.until("01-01 03:30")
		r.start()
		r.want("a", "15", "01 pass 2", "02 missed 2", "03 pass 2")
	})
}

func TestLostStateIsLearntFromTheStore(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig) {
		r.write("a", contract("a", hourly, ""))
		r.start()
		r.until("01-01 01:30")
		r.stop()
		r.options.StateDir = t.TempDir()
		r.until("01-01 03:30")
		r.start()
		r.want("a", "15", "01 pass 2", "02 missed 2", "03 pass 2")
	})
}

func TestReload(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, r *rig) {
		r.start()
		r.write("a", contract("a", hourly, ""))
		for hour, bad := range []string{"", "not: a contract", contract("a", "schedule: often", ""), contract("a", hourly, "") + "shema: []\n"} {
			r.until(fmt.Sprintf("01-01 %02d:30", hour+1))
			r.write("a", bad)
		}
		r.until("01-01 05:40")
		r.write("a", contract("a", "schedule: '30 * * * *'", ""))
		r.write("b", contract("b", hourly, ""))
		r.write("0-copy", contract("c", hourly, ""))
		r.until("01-01 05:50")
		r.write("0-copy", contract("b", "schedule: '* * * * *'", ""))
		r.until("01-01 06:40")
		_ = os.Remove(filepath.Join(r.dir, "a.yaml"))
		r.until("01-01 07:50")
		r.want("a", "15:04", "01:00 pass 2", "02:00 pass 2", "03:00 pass 2", "04:00 pass 2", "05:00 pass 2", "06:30 pass 2", "07:10 retired 0")
		r.want("b", "15:04", "06:00 pass 2", "07:00 pass 2")
		r.want("c", "15:04", "06:20 retired 0")
		r.wantLog("last good version", "is empty", "often", "shema", "contract removed", "same contract id")
	})
}

func TestOutagesAreRetried(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig) {
		var tries atomic.Int32
		r.options.Retries = 2
		r.during = func(context.Context, *contracts.Contract) string {
			if tries.Add(1) == 2 {
				return ""
			}
			return "down"
		}
		r.write("a", contract("a", hourly, ""))
		r.start()
		r.until("01-01 02:30")
		r.want("a", "15", "01 pass 2", "02 error 2")
		if tries.Load() != 5 {
			t.Errorf("%d tries", tries.Load())
		}
	})
}

func TestAPanicTouchesNoOtherContract(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig) {
		r.options.Concurrency = 1
		r.during = func(_ context.Context, c *contracts.Contract) string {
			if c.ID == "panics" {
				panic("a cell")
			}
			return ""
		}
		for _, id := range []string{"panics", "works"} {
			r.write(id, contract(id, hourly, ""))
		}
		r.start()
		r.until("01-01 02:30")
		r.want("works", "15", "01 pass 2", "02 pass 2")
		r.want("panics", "15", "01 error 2", "02 error 2")
		if r.wantLog("scheduler_test.go"); strings.Contains(r.log.String(), "a cell") {
			t.Error("the panic's value is in the log")
		}

		stats := r.scheduler.Stats()
		panics := stats.Contracts[slices.IndexFunc(stats.Contracts, func(c ContractStats) bool { return c.ContractID == "panics" })]
		if stats.Loaded != 2 || time.Since(stats.LastPoll) > time.Minute || panics.Runs["error"] != 2 || !panics.LastSuccess.IsZero() {
			t.Errorf("got %+v", stats)
		}
	})
}

func TestConcurrencyIsBounded(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig) {
		var mu sync.Mutex
		now, most := map[string]int{}, map[string]int{}
		count := func(server string, by int) {
			mu.Lock()
			defer mu.Unlock()
			for _, key := range []string{server, "all"} {
				now[key] += by
				most[key] = max(most[key], now[key])
			}
		}
		r.options.Concurrency, r.options.PerServer = 3, 2
		r.during = func(_ context.Context, c *contracts.Contract) string {
			count(c.ID[:1], 1)
			defer count(c.ID[:1], -1)
			time.Sleep(time.Minute)
			return ""
		}
		for i := range 10 {
			id := fmt.Sprint("ab"[i%2:i%2+1], i)
			r.write(id, contract(id, hourly, ""))
		}
		r.start()
		r.until("01-01 01:30")
		if len(r.stored()) != 10 || most["all"] != 3 || max(most["a"], most["b"]) != 2 {
			t.Errorf("%d runs, at most %v at once", len(r.stored()), most)
		}
	})
}

func TestStartIsRefused(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig) {
		wantError := func(err error, text string) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), text) {
				t.Errorf("got %v, want %q", err, text)
			}
		}
		r.start()
		_, err := New(r.options).Lock()
		wantError(err, "another scheduler")
		r.stop()

		r.write("a", contract("a", "", ""))
		wantError(New(r.options).Run(t.Context()), "--cron")

		_ = durable.WriteFile(progressPath(r.scheduler.dir, "a", "a"), []byte(`{"format": 2}`))
		_, err = New(r.options).Lock()
		wantError(err, "upgrade Assay")
	})
}

var update = flag.Bool("update", false, "write the sample of the current format")

func TestSampleOfEachFormatResumes(t *testing.T) {
	const sample = "../../../testdata/state/format-1-scheduler.json"
	for _, starts := range []int{1, mostStarts} {
		onFakeClock(t, func(t *testing.T, r *rig) {
			dir := New(r.options).dir
			if *update {
				hour := func(n time.Duration) time.Time { return time.Now().UTC().Add(n * time.Hour) }
				p := progress{ContractID: "a", Server: "a", Done: hour(1), Since: map[string]time.Time{"@hourly UTC": hour(0)}, Running: hour(2), Starts: 1, Succeeded: hour(1)}
				_ = p.write(dir)
				_ = durable.WriteFile(sample, must(os.ReadFile(progressPath(dir, "a", "a"))))
			}
			state := strings.Replace(string(must(os.ReadFile(sample))), `"starts":1`, fmt.Sprint(`"starts":`, starts), 1)
			_ = durable.WriteFile(progressPath(dir, "a", "a"), []byte(state))
			r.write("a", contract("a", hourly, ""))
			r.until("01-01 04:30")
			r.start()
			interrupted := map[int]string{1: "02 pass 2", mostStarts: "02 error 2"}[starts]
			r.want("a", "15", interrupted, "03 "+string(store.Missed)+" 2", "04 pass 2")
		})
	}
}

func TestUpstreamRunsFirstAndItsAlertWaits(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig) {
		r.write("a", contract("a", "schedule: '@daily', dependsOn: [b]", ""))
		r.write("b", contract("b", "schedule: '@daily', dependsOn: [c]", ""))
		r.write("c", contract("c", "schedule: '@daily'", ""))
		r.write("x", contract("x", "schedule: '@daily', dependsOn: [y]", ""))
		r.write("y", contract("y", "schedule: '@daily', dependsOn: [x]", ""))
		takesOnDay := map[int]time.Duration{2: time.Minute, 3: 20 * time.Minute}
		r.during = func(_ context.Context, c *contracts.Contract) string {
			if c.ID != "c" {
				fmt.Fprintln(r, "check", c.ID)
				return ""
			}
			time.Sleep(takesOnDay[time.Now().UTC().Day()])
			fmt.Fprintln(r, "check c")
			return "down"
		}
		steps := func() string {
			r.mu.Lock()
			defer r.mu.Unlock()
			defer r.log.Reset()
			return strings.Join(regexp.MustCompile(`(?m)^(check|hold|release) [abc]$`).FindAllString(r.log.String(), -1), ", ")
		}
		r.start()
		r.until("01-02 00:30")
		if got := steps(); got != "check c, hold c, check b, check a, release c" {
			t.Error(got)
		}
		r.want("x", "01-02", "01-02 pass 2")
		r.want("y", "01-02", "01-02 pass 2")

		r.until("01-03 00:30")
		if got := steps(); !strings.HasSuffix(got, "check c, hold c, release c") {
			t.Errorf("a slow contract held up those downstream: %s", got)
		}
	})
}

func TestASlowUpstreamCostsAFrequentContractNoSlot(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig) {
		r.write("a", contract("a", "schedule: '*/2 * * * *', dependsOn: [b]", ""))
		r.write("b", contract("b", "schedule: '2 * * * *'", ""))
		r.during = func(_ context.Context, c *contracts.Contract) string {
			if c.ID == "b" {
				time.Sleep(9 * time.Minute)
			}
			return ""
		}
		r.start()
		r.until("01-01 00:09")
		r.want("a", "04", "02 pass 2", "04 pass 2", "06 pass 2", "08 pass 2")
		r.until("01-01 00:13")
	})
}
