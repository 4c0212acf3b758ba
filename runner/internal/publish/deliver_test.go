package publish

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay/assay/internal/catalogtest"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/durable"
)

func newLineageRig(t *testing.T) (*rig, *catalogtest.OpenLineage) {
	receiver := catalogtest.NewOpenLineage(t)
	return newRig(t, config.Catalog{OpenLineage: receiver.URL}), receiver
}

// answerRun is a fault for the events of one run.
func answerRun(runID string, status int) catalogtest.Fault {
	return func(w http.ResponseWriter, r *http.Request, body []byte) bool {
		return bytes.Contains(body, []byte(runID)) && catalogtest.Answer(status)(w, r, body)
	}
}

func TestAReceiverThatIsDownLosesNothing(t *testing.T) {
	r, receiver := newLineageRig(t)
	var want []string
	faults := []catalogtest.Fault{catalogtest.Drop}
	for _, status := range []int{302, 401, 403, 404, 429, 500, 503} {
		faults = append(faults, catalogtest.Answer(status))
	}
	for day, fault := range faults {
		receiver.SetFault(fault)
		r.publish(reportOf("shop", day+1, bad))
		r.want(day+1, "it stays queued")
		if want = append(want, runID("shop", day+1)); receiver.Requests() != 1 {
			t.Errorf("fault %d: later reports were tried before the first", day)
		}
	}
	receiver.SetFault(nil)
	r.publish()
	r.want(0)
	wantLines(t, receiver.Ended(), want...)
}

func TestWrongSettingsKeepReportsAndShowNoSecret(t *testing.T) {
	r, receiver := newLineageRig(t)
	t.Setenv("TOKEN", "s3cret")
	receiver.SetFault(func(w http.ResponseWriter, request *http.Request, _ []byte) bool {
		given := request.Header.Get("Authorization")
		if given != "Bearer s3cret" {
			http.Error(w, given+" is wrong", http.StatusUnauthorized)
		}
		return given != "Bearer s3cret"
	})
	r.check(r.Enqueue(reportOf("shop", 1, bad)))
	for warning, entry := range map[string]config.Catalog{
		"NO_SUCH_TOKEN is not set": {OpenLineage: receiver.URL, Token: "${NO_SUCH_TOKEN}"},
		"must be a URL":            {OpenLineage: "catalog/${TOKEN}"},
		"401":                      {OpenLineage: receiver.URL + "?key=${TOKEN}", Token: "old-${TOKEN}"},
		"invalid header":           {OpenLineage: receiver.URL, Token: "${TOKEN}\nmore"},
	} {
		r.open(entry)
		if r.publish(); strings.Contains(fmt.Sprint(r.warnings), "s3cret") {
			t.Errorf("the token is in %q", r.warnings)
		}
		r.want(1, warning)
	}
	r.open(config.Catalog{OpenLineage: receiver.URL, Token: "${TOKEN}"})
	r.publish()
	wantLines(t, receiver.Ended(), runID("shop", 1))
}

func TestARejectedReportIsSetAsideAndCanBeSentAgain(t *testing.T) {
	r, receiver := newLineageRig(t)
	receiver.SetFault(answerRun(runID("shop", 1), http.StatusUnprocessableEntity))
	r.publish(reportOf("shop", 1, bad), reportOf("shop", 2, good))
	r.want(0, "422 Unprocessable Entity; they are kept in "+r.rejected.dir)
	receiver.SetFault(nil)
	path := r.rejected.files()[0]
	r.check(os.Rename(path, filepath.Join(r.queue.dir, filepath.Base(path))))
	r.publish()
	wantLines(t, receiver.Ended(), runID("shop", 2), runID("shop", 1))
}

func TestARefusedReportHoldsBackOnlyItsContractAndNotForEver(t *testing.T) {
	r, receiver := newLineageRig(t)
	first := reportOf("shop", 1, bad)
	receiver.SetFault(answerRun(first.RunID, http.StatusForbidden))
	r.check(r.queue.add([]*Report{first, reportOf("shop", 2, good), reportOf("till", 3, good)}, ""))
	r.publish()
	r.want(2, "403")
	wantLines(t, receiver.Ended(), runID("till", 3))

	known := r.readSent(first)
	known.RefusedSince = known.RefusedSince.Add(-insistFor)
	r.writeSent(first, known)
	receiver.SetFault(catalogtest.Answer(http.StatusForbidden))
	r.publish()
	r.want(2, "403") // A catalog that takes nothing is at fault itself.

	receiver.SetFault(answerRun(first.RunID, http.StatusForbidden))
	r.publish()
	r.want(0, "rejected the results of 1 run")
	wantLines(t, receiver.Ended(), runID("till", 3), runID("shop", 2))
}

func TestAFailureInALongDeliveryDoesNotEndIt(t *testing.T) {
	r, receiver := newLineageRig(t)
	var requests atomic.Int64
	receiver.SetFault(func(w http.ResponseWriter, request *http.Request, body []byte) bool {
		return requests.Add(1)%8 == 0 && catalogtest.Drop(w, request, body)
	})
	var want []string
	for day := 1; day <= 7; day++ {
		want = append(want, runID("shop", day))
		r.check(r.Enqueue(reportOf("shop", day, good)))
	}
	r.publish()
	r.want(0)
	wantLines(t, receiver.Ended(), want...)
}

func TestOnlyTheFirstRunWithAnIDIsPublished(t *testing.T) {
	r, receiver := newLineageRig(t)
	replay := reportOf("shop", 2, good)
	replay.RunID = runID("shop", 1)
	r.publish(replay, reportOf("shop", 1, bad))
	r.publish(replay)
	r.want(0)
	if events := receiver.Events(); len(events) != 2 || !strings.HasSuffix(events[1].Assertions()[0], "false") {
		t.Errorf("got %+v", events)
	}
}

func TestProcessesThatShareAQueueSendEachReportOnce(t *testing.T) {
	r, receiver := newLineageRig(t)
	var processes sync.WaitGroup
	for process := range 3 {
		r.open(config.Catalog{OpenLineage: receiver.URL})
		p := r.Publisher
		processes.Go(func() {
			stop := p.Start(t.Context(), false)
			var contracts sync.WaitGroup
			for i := range 40 {
				contracts.Go(func() {
					if err := p.Enqueue(reportOf(fmt.Sprint(i), process+1, good)); err != nil {
						t.Error(err)
					}
				})
			}
			contracts.Wait()
			stop(time.Second)
		})
	}
	processes.Wait()
	r.want(0)
	if ended := receiver.Ended(); len(ended) != 120 || len(slices.Compact(slices.Sorted(slices.Values(ended)))) != 120 {
		t.Errorf("%d runs ended", len(ended))
	}
}

func TestFilesThatCannotBeReadHoldNothingBack(t *testing.T) {
	r, receiver := newLineageRig(t)
	r.check(durable.WriteFile(filepath.Join(r.queue.dir, "1-1-a.json"), []byte(`{"format": 1, "reports": [{"run_id": "a", "checks": [{"datasets": [3]}]}]}`)))
	r.check(durable.WriteFile(filepath.Join(r.queue.dir, "2-1-b.json"), []byte(`{"format": 2, "reports": 7}`)))
	r.check(durable.WriteFile(r.sentPath(reportOf("shop", 1)), []byte("\x00")))
	r.check(r.Enqueue(reportOf("shop", 1, good)))
	r.check(r.deliver(t.Context()))
	r.want(1, "it is damaged", "upgrade Assay")
	wantLines(t, receiver.Ended(), runID("shop", 1))
}

func TestTheSampleOfEachFormatIsRead(t *testing.T) {
	r, hub := newDataHubRig(t)
	r.publish(reportOf("shop", 1, good, good))
	hub.Upserts()
	for sample, path := range map[string]string{"queue": filepath.Join(r.queue.dir, "1-2-a.json"), "sent": r.sentPath(reportOf("shop", 1))} {
		content, err := os.ReadFile("../../../testdata/state/format-1-publish-" + sample + ".json")
		r.check(err)
		r.check(durable.WriteFile(path, content))
	}
	r.publish()
	r.want(0)
	wantShown(t, hub, "[id] c0 SUCCESS FAILURE")
	if upserts := hub.Upserts(); upserts != 0 {
		t.Errorf("%d assertions were defined again", upserts)
	}
}
