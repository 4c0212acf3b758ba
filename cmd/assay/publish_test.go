package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/catalogtest"
	"github.com/assay/assay/internal/standardtest"
)

// publishing is a deployment with two catalogs and no alert route.
type publishing struct {
	*deployment
	lineage *catalogtest.OpenLineage
	hub     *catalogtest.DataHub
}

func newPublishing(t *testing.T) publishing {
	d := publishing{newDeployment(t), catalogtest.NewOpenLineage(t), catalogtest.NewDataHub(t)}
	d.write("assay.yaml", "publish:\n  - openlineage: "+d.lineage.URL+"\n  - datahub: "+d.hub.URL+"\n")
	return d
}

func (d publishing) setFault(fault catalogtest.Fault) {
	d.lineage.SetFault(fault)
	d.hub.SetFault(fault)
}

// wantAllPublished holds both catalogs to the runs in the store. An event may have come twice.
func (d publishing) wantAllPublished(atLeast int) {
	d.Helper()
	const ran = " FROM runs WHERE status <> 'missed'"
	runs := strings.Fields(d.answer("SELECT string_agg(run_id, ' ' ORDER BY run_id)" + ran))
	if got := slices.Compact(slices.Sorted(slices.Values(d.lineage.Ended()))); !slices.Equal(got, runs) || len(runs) < atLeast {
		d.Errorf("the events end the runs\n%q, and the store has\n%q", got, runs)
	}
	want := "(urn:li:dataPlatform:duckdb,data.main.orders,PROD) [status] orders.status.required " +
		d.answer("SELECT string_agg(CASE status WHEN 'pass' THEN 'SUCCESS' WHEN 'fail' THEN 'FAILURE' ELSE 'ERROR' END, ' ' ORDER BY started_at)"+ran)
	if !slices.Contains(d.hub.Shown(), want) {
		d.Errorf("DataHub has\n%s\nand not\n%s", strings.Join(d.hub.Shown(), "\n"), want)
	}
	if left, _ := filepath.Glob(filepath.Join(d.dir, ".assay/publish/*/*/queue/*.json")); len(left) > 0 {
		d.Errorf("%q are still queued", left)
	}
}

func TestCatalogsThatAreDownLoseNothingAndChangeNoExitCode(t *testing.T) {
	t.Parallel()
	d := newPublishing(t)
	d.wantExit(2, "run", ".") // There is no database yet.
	d.load(good)
	d.setFault(catalogtest.Drop)
	began := time.Now()
	if said := d.wantExit(0, "run", "."); strings.Count(said, "it stays queued for the next run") != 2 || time.Since(began) > 30*time.Second {
		t.Errorf("after %v it said:\n%s", time.Since(began), said)
	}
	d.setFault(nil)
	d.run(bad)
	d.wantAllPublished(3)
	validate := standardtest.OpenLineage(t)
	for _, event := range d.lineage.Events() {
		d.check(validate(event.JSON))
	}
}

func TestAKillWhilePublishingLosesNothing(t *testing.T) {
	t.Parallel()
	d := newPublishing(t)
	for n, server := range []*catalogtest.Server{&d.lineage.Server, &d.hub.Server, &d.lineage.Server, &d.hub.Server} {
		d.load([]string{good, bad}[n%2])
		arrived, killed := make(chan struct{}, 10), make(chan struct{})
		server.SetFault(func(http.ResponseWriter, *http.Request, []byte) bool {
			arrived <- struct{}{}
			<-killed
			return n < 2 // Later ones take the request, and Assay never learns of it.
		})
		victim := d.command("run", ".")
		d.check(victim.Start())
		<-arrived
		d.check(victim.Process.Kill())
		_ = victim.Wait()
		close(killed)
		server.SetFault(nil)
	}
	d.run(good)
	d.wantAllPublished(3)
}

func TestTheSchedulerPublishes(t *testing.T) {
	t.Parallel()
	d := newPublishing(t)
	d.configure("  - {name: locked, datahub: 'http://127.0.0.1', token: '${NO_SUCH_TOKEN}'}")
	d.load(bad)
	d.setFault(catalogtest.Answer(http.StatusServiceUnavailable))
	scheduler, log := d.startScheduler("--cron", "@every 1s", "--listen", "127.0.0.1:0")
	d.await(log, "a report to locked was not delivered: the variable NO_SUCH_TOKEN is not set", 1)
	if metrics := d.page(log, "/metrics"); !strings.Contains(metrics, "\nassay_publish_queue_depth ") || strings.Contains(metrics, "\nassay_publish_queue_depth 0") {
		t.Errorf("no backlog is shown:\n%s", metrics)
	}
	d.setFault(nil)
	d.await(log, "results published", 2)
	d.stop(scheduler)
	d.write("assay.yaml", fmt.Sprintf("publish: [{openlineage: %q}, {datahub: %q}, {name: locked, datahub: %[2]q}]", d.lineage.URL, d.hub.URL))
	d.run(good)
	d.wantAllPublished(2)
}
