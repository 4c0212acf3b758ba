package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// Otherwise a write past the limit by one of DuckDB's threads kills the process, which a full disk does not.
func init() { signal.Ignore(unix.SIGXFSZ) }

// setDiskFull limits the size of a process's files to nothing. As on a full disk,
// it can then make a file and write nothing to it. Unlike a mount, it needs no privilege.
func (d *deployment) setDiskFull(process *exec.Cmd, full bool) {
	limit := unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}
	if full {
		limit.Cur = 0
	}
	d.check(unix.Prlimit(process.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
}

func (d *deployment) runOnFullDisk() string {
	cmd := exec.CommandContext(d.Context(), "sh", "-c", "ulimit -f 0; exec assay run .")
	cmd.Dir = d.dir
	said, _ := cmd.CombinedOutput()
	return string(said)
}

func TestAFullDiskLosesNoAlert(t *testing.T) {
	d := newDeployment(t)
	d.load(good)
	scheduler, log := d.startScheduler("--cron", "@every 1s")
	d.await(log, "run finished", 1)
	// Slots begin on the second, so the next one finds both bad data and a full disk.
	d.setDiskFull(scheduler, true)
	d.load(bad)
	d.await(log, "status=fail error=", 1)
	d.load(good)
	d.setDiskFull(scheduler, false)
	d.await(log, "alert sent", 2)
	d.stop(scheduler)
	d.wantAgreement(1)
}

func TestAFullDiskRepeatsNoAlert(t *testing.T) {
	d := newDeployment(t)
	d.load(bad)
	d.refuse(1000)
	scheduler, log := d.startScheduler("--cron", "@every 1s")
	d.await(log, "not delivered", 1)
	d.setDiskFull(scheduler, true)
	d.refuse(0)
	d.await(log, "cannot be recorded yet", 1)
	d.stop(scheduler)
	if said := d.runOnFullDisk(); !strings.Contains(said, "neither the store") {
		t.Error(said)
	}
	d.run(bad)
	d.wantEvents(openedAndResolved[0])
	if got := d.answer("SELECT count(*) FROM alerts"); got != "1" {
		t.Errorf("the store has %s alerts", got)
	}
}

func TestTheMemoryLimitHoldsForAllOfASchedulersRuns(t *testing.T) {
	d := newDeployment(t)
	d.configure("limits: {memory: 200MB}")
	d.load(good)
	for n := range 4 {
		d.addRule(fmt.Sprint("large", n), spillingQuery)
	}
	scheduler, log := d.startScheduler("--cron", "@every 1s", "--timeout", "2s")
	d.await(log, "timed out", 2)
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", scheduler.Process.Pid))
	d.check(err)
	d.stop(scheduler)
	if peak, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1])); peak > 500<<10 {
		t.Errorf("the peak is %d MB", peak>>10)
	}
}
