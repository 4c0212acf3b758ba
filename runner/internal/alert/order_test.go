package alert

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

func TestASlowRunDoesNotOverruleALaterOne(t *testing.T) {
	n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"))
	addLate := func(began time.Duration, result string) {
		run := runOf(shop(), result)
		run.AsOf, run.StartedAt = run.AsOf.Add(began), run.StartedAt.Add(began)
		if err := n.Enqueue(t.Context(), shop(), run); err != nil {
			t.Fatal(err)
		}
	}
	observe(t, n, shop(), "a=fail")
	addLate(-time.Minute, "a=pass")
	observe(t, n, shop(), "a=fail")
	observe(t, n, shop(), "a=pass")
	addLate(-time.Minute, "a=fail")
	addLate(time.Hour, "b=fail") // The clock was wrong.
	observe(t, n, shop(), "b=pass")
	flush(t, n, 0)
	boxes[0].want(t, "opened: a opened", "resolved: a resolved", "opened: b opened", "resolved: b resolved")
}

func TestALedgerBegunWithoutTheStoreCatchesUp(t *testing.T) {
	results, second := store.New(store.Options{StateDir: t.TempDir()}), t.TempDir()
	for _, step := range []struct {
		dir     string
		record  history.Store
		results []string
		want    []string
	}{
		{t.TempDir(), history.StoreOf(results), []string{"a=fail", "b=fail"}, []string{"opened: a opened b opened"}},
		{second, lockedStore{history.StoreOf(results)}, []string{"a=pass", "b=fail"}, []string{"opened: b opened"}},
		{second, lockedStore{history.StoreOf(results)}, []string{"a=pass", "b=pass"}, []string{"resolved: b resolved"}},
		{second, history.StoreOf(results), []string{"a=pass", "b=pass"}, []string{"resolved: a resolved"}},
		{second, history.StoreOf(results), []string{"a=pass", "b=pass"}, nil},
	} {
		n, boxes := notifier(step.dir, step.record, to("team"))
		run := observe(t, n, shop(), step.results...)
		flush(t, n, 0)
		if boxes[0].want(t, step.want...); results.Save(t.Context(), run) != nil {
			t.Fatal("the notices were not stored")
		}
	}
}

func TestSummariesTellRemovalFromRecovery(t *testing.T) {
	n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"))
	observe(t, n, shop("a", "b", "c", "d"), "a=fail", "b=fail", "c=fail", "d=fail")
	observe(t, n, shop("a", "d"), "a=pass")
	observe(t, n, shop("a", "d"), "outage")
	record := store.Run{ID: "end", ContractID: "shop", Server: "prod", AsOf: time.Now(), Status: history.Retired}
	if err := errors.Join(n.Enqueue(t.Context(), nil, record), n.Enqueue(t.Context(), nil, record)); err != nil {
		t.Fatal(err)
	}
	flush(t, n, 0)
	sent := boxes[0].alerts
	if len(sent) != 4 || sent[1].Summary != "shop on prod: a recovered, 2 checks left the contract, 1 still open" ||
		sent[3].Summary != "shop on prod: the contract was retired" || sent[3].Event != EventResolved || sent[3].Owner != "Sales" {
		t.Errorf("got %+v", sent)
	}
}

func TestDetailsAreRetriedBeforeTheyAreLeftOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"))
		boxes[0].fussy = true
		observe(t, n, shop(), "a=fail")
		flush(t, n, 8*time.Second)
		if boxes[0].want(t, "opened:"); len(boxes[0].tries) != 5 {
			t.Errorf("tried at %v, want four times whole and once abridged", boxes[0].tries)
		}
	})
}
