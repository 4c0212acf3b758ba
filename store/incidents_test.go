package store

import (
	"slices"
	"testing"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
)

func testRetirement(t *testing.T, s *Store) {
	retired, dev := Run{ID: "end", ContractID: "shop", Server: "prod", AsOf: night(3), Status: history.Retired}, nightly(1, "a=fail")
	dev.ID, dev.Server = "dev", "dev"
	save(t, s, nightly(1, "a=fail"), outage(nightly(2, "a=error")), retired, dev)
	save(t, s, retired)
	if open, err := s.OpenIncidents(t.Context()); err != nil || len(open) != 1 || open[0].Server != "dev" {
		t.Errorf("open: %+v, %v", open, err)
	}
	if summaries := must(s.Overview(t.Context(), night(3))); len(summaries) != 1 || summaries[0].Server != "dev" {
		t.Errorf("the overview should leave out what is retired: %+v", summaries)
	}
	save(t, s, nightly(4, "a=fail"))
	wantRows(t, s, incidentRows, "a||fail|1|3|172800|removed|1", "(outage)||error|2|3|86400|removed|1", "a||fail|4|<nil>|<nil>|<nil>|1")
	wantRows(t, s, `SELECT COUNT(*) FROM {{table "runs"}}`, "4")
	wantRows(t, s, `SELECT COUNT(*) FROM {{table "retirements"}}`, "1")
}

// Weeks begin on the 1st, the 8th and so on.
func testIncidentsAcrossWeeks(t *testing.T, s *Store) {
	save(t, s, nightly(1, "a=fail", "b=fail"), nightly(7, "b=fail", "c=pass"), nightly(8, "a=skipped", "b=pass", "c=fail"),
		outage(nightly(16, "a=error")), nightly(23, "a=pass", "b=pass", "c=fail"), nightly(24, "a=pass"), nightly(30, "a=pass", "b=fail"))
	wantRows(t, s, `SELECT check_id, opened_at, closed_at, broken_runs FROM {{table "incidents"}} WHERE kind <> 'outage' ORDER BY 1, 2`,
		"a|1|23|1", "b|1|8|2", "b|30|<nil>|1", "c|8|<nil>|2")
}

func testBackfillAndIncidents(t *testing.T, s *Store) {
	early, amid := edition(nightly(1, "a=pass", "gone=fail"), "h1", "a", "gone"), edition(nightly(3, "a=pass"), "h2", "a")
	early.Trigger, amid.Trigger = Backfill, Backfill
	save(t, s, early, edition(outage(nightly(2, "a=error")), "h2", "a"), amid, edition(outage(nightly(4, "a=error")), "h2", "a"))
	wantRows(t, s, incidentRows, "gone||fail|1|2|86400|removed|1", "(outage)||error|2|<nil>|<nil>|<nil>|2")
}

func testRepeatedNotices(t *testing.T, s *Store) {
	alerts := slices.Concat(notice("a", 1, false), notice("a", 2, false), notice("a", 3, true), notice("a", 4, false))
	alerts[0].ThreadID, alerts[3].ThreadID = "earlier", "later"
	if err := s.Books().EnqueueNotices(alerts); err != nil {
		t.Fatal(err)
	}
	save(t, s, nightly(9))
	for _, cutoff := range []int{1, 3, 5} {
		err := s.Prune(t.Context(), night(cutoff))
		if open := must(s.Books().OpenNotices(t.Context())); err != nil || len(open) != 1 || open[0].ThreadID != "later" {
			t.Errorf("pruned to the %dth: %v, %v", cutoff, open, err)
		}
	}
	wantRows(t, s, `SELECT thread_id FROM {{table "alerts"}}`, "later")
}

func TestWindowsAreDeclaredAsResultsNameThem(t *testing.T) {
	for written, want := range map[string]string{"24h": "1d", "1 day": "1d", "P1W": "7d", "none": "", "": ""} {
		var run Run
		run.Describe(&contracts.Contract{Objects: []*contracts.Object{{Settings: contracts.Settings{Window: written}}}})
		if got := run.Declared[0].Window; got != want {
			t.Errorf("%q is declared as %q, want %q", written, got, want)
		}
	}
}
