package store

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
)

const watchingContract = `{apiVersion: v3.1.0, kind: DataContract, id: shop, version: 1.0.0, status: active, schema: [{name: t, quality: [
  {id: n, metric: rowCount, mustBeGreaterThan: 0}, {id: volume, type: custom, engine: assay, implementation: {anomaly: t.n}}]}]}`

func testAcceptances(t *testing.T, s *Store) {
	const de, fr = `{c="DE"}`, `{c="FR"}`
	contract, internal := must(contracts.Parse("shop.yaml", []byte(watchingContract))), internalStore{s}
	windowEnd := func(n int) *time.Time { return new(night(n).Add(-2 * time.Hour)) }
	day := func(n int) Run {
		run := nightly(n, "t.n=pass", "t.volume=fail", "t.volume=warn", "t.volume=pass")
		run.Describe(contract)
		for i, suffix := range []string{"", "", de, fr} {
			r := &run.Results[i]
			if r.CheckID, r.Window, r.WindowEnd = r.CheckID+suffix, "1d", windowEnd(n); i > 0 {
				r.Kind = "anomaly"
			}
		}
		return run
	}
	last := day(3)
	last.Results[0].Value, last.Results[3].Value, last.Results[3].Ended = nil, nil, true
	save(t, s, day(1), day(2), last)
	level := func(id string, n int, status, watches string) history.Level {
		return history.Level{
			Server: "prod", CheckID: id, Window: "1d", AsOf: night(n), WindowEnd: windowEnd(n), Value: float64(n), Status: status, IsAnomaly: watches != "", Watches: watches,
		}
	}
	want := []history.Level{level("t.n", 2, "pass", ""), level("t.volume", 3, "fail", "t.n"), level("t.volume"+de, 3, "warn", "t.n"+de)}
	if diff := cmp.Diff(want, must(internal.Levels(t.Context(), "shop"))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}

	accepted := func(server string, n int) history.Acceptance {
		return history.Acceptance{ID: "id", ContractID: "shop", Server: server, CheckID: "t.n", Window: "1d", AsOf: night(n), WindowEnd: windowEnd(n), Reason: "it's new", CreatedAt: night(4)}
	}
	if err := internal.SaveAcceptances(t.Context(), []history.Acceptance{accepted("prod", 2), accepted("prod", 1), accepted("prod", 2), accepted("dev", 3)}); err != nil {
		t.Fatal(err)
	}
	wantAccepted := func(asOf time.Time, want ...time.Time) {
		t.Helper()
		h := internal.HistoryBefore(t.Context(), contract, "prod", asOf)
		if diff := cmp.Diff(want, h.Accepted[history.Series{CheckID: "t.n", Window: "1d"}]); h.Unread != nil || diff != "" {
			t.Errorf("error %v, -want +got:\n%s", h.Unread, diff)
		}
	}
	wantAccepted(night(1), night(1), night(2))
	wantAccepted(night(4), night(1), night(2))

	again := day(2)
	again.ID, again.Trigger, again.AsOf, again.StartedAt = "again", Backfill, *windowEnd(2), night(5)
	save(t, s, again)
	wantAccepted(night(6), night(1), *windowEnd(2))

	for _, step := range []struct {
		cutoff int
		left   string
	}{{3, "4"}, {4, "0"}} {
		if err := s.Prune(t.Context(), night(step.cutoff)); err != nil {
			t.Fatal(err)
		}
		wantRows(t, s, `SELECT COUNT(*) FROM {{table "acceptances"}}`, step.left)
	}
}
