package dashboard

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

// nights has a run on each night up to the last, with one check whose status is p, w or f.
func nights(t *testing.T, id string, last int, statuses string) (runs []store.Run) {
	contract, err := contracts.Parse(id+".yaml", fmt.Appendf(nil, `{apiVersion: v3.1.0, kind: DataContract, id: %s, name: The %[1]s, version: 1.0.0, status: active,
		schema: [{name: t, quality: [{metric: rowCount, mustBeGreaterThan: 0}]}]}`, id))
	if err != nil {
		t.Fatal(err)
	}
	for i, letter := range statuses {
		at, status := night(last-len(statuses)+1+i), map[rune]compiler.Status{'p': compiler.Pass, 'w': compiler.Warn, 'f': compiler.Fail}[letter]
		run := store.Run{
			ID: fmt.Sprint(id, at.Unix()), Server: "prod", AsOf: at, StartedAt: at, Trigger: store.Manual, Status: status,
			Results: []compiler.Result{{CheckID: "t.rowCount", Object: "t", Status: status}},
		}
		run.Describe(contract)
		runs = append(runs, run)
	}
	return runs
}

func TestRunsThatStopAreOverdue(t *testing.T) {
	selection := nights(t, "shop", 10, "p")[0]
	selection.OneOff, selection.Partial = true, true
	results := storeWith(t, append(nights(t, "shop", -9, "ppppp"), selection)...)
	wantInOrder(t, served(t, results, ""), "The contract needs attention", "1 overdue", date(now), "Overdue The shop", "No run since "+moment(night(-9)),
		"20 days ago", "Passing: 5 days, No run: 25 days")
	wantInOrder(t, served(t, results, "?contract=shop&server=prod"), "The shop Overdue", "may no longer be true")
	wantInOrder(t, served(t, storeWith(t, nights(t, "shop", -9, "p")...), "?contract=shop&server=prod&check=t.rowCount"), "Passed in 30 days to "+date(night(-9)))
}

func TestRunsInTheOutboxAreNoticed(t *testing.T) {
	runs := nights(t, "shop", 11, "ppf")
	results := storeWith(t, runs[:2]...)
	if err := results.Enqueue(runs[2]); err != nil {
		t.Fatal(err)
	}
	for _, page := range []string{served(t, results, ""), textOf(report(t, results))} {
		wantInOrder(t, page, "1 run in the outbox is not shown", "The newest results are not in yet")
		wantNone(t, page, "is kept")
	}
	wantInOrder(t, served(t, results, "?contract=shop&server=prod"), "1 run in the outbox")
	if results.Pending() != 1 {
		t.Error("reading wrote to the store")
	}
}

func TestTheOverviewIsWorstAndOldestFirst(t *testing.T) {
	local := nights(t, "local", 10, "f")[0]
	local.OneOff, local.Server = true, "db:local.duckdb"
	runs := []store.Run{local, {ID: "end", ContractID: "gone", Server: "prod", AsOf: night(9), Status: history.Retired}}
	for id, statuses := range map[string]string{"a-new": "ppf", "b-fine": "ppp", "c-old": "fff", "d-warned": "www"} {
		runs = append(runs, nights(t, id, 10, statuses)...)
	}
	results := storeWith(t, append(runs, nights(t, "gone", 8, "ppf")...)...)
	wantInOrder(t, served(t, results, ""), "3 of 4 contracts need attention", "2 failing 1 warning 1 passing",
		"The c-old", "for 3 days", "The a-new", "The d-warned", "The b-fine", "One-off runs", "Last result", "Failing The local", "Retired", "Retired The gone")
	wantInOrder(t, served(t, results, "?contract=local&server=db:local.duckdb"), "The local Failing", "not a state", "1 failing")
	wantInOrder(t, served(t, results, "?contract=gone&server=prod"), "The gone Retired", "no longer checked", "Ended", "Not repaired")
	wantInOrder(t, served(t, results, "?contract=gone&server=prod&check=t.rowCount"), "This contract is retired")
}

func TestCountsMatchTheLastRegularRun(t *testing.T) {
	runs := nights(t, "shop", 11, "fffpf")
	runs[0].Trigger, runs[0].Results[0].Window = store.Backfill, "1d"
	runs[3].Results[0].Window = "7d"
	runs[4].Results[0].Window, runs[4].OneOff = "7d", true
	results := storeWith(t, runs...)
	page := served(t, results, "?contract=shop&server=prod")
	wantInOrder(t, page, "The shop Passing", "1 passing", "Passing rowCount window 7d", "Not counted", "Failing t.rowCount whole table", "Failing t.rowCount window 1d")
	wantInOrder(t, page, "Incidents", "Uncounted t.rowCount", "Backfill t.rowCount")
	wantNone(t, page, "1 failing", "2 failing")
	wantInOrder(t, served(t, results, "?contract=shop&server=prod&check=t.rowCount&window=7d"), "t.rowCount Passing", "A later one-off run", "found it failing")
}

func TestAListOfIncidentsSaysThatItIsCut(t *testing.T) {
	results := storeWith(t, nights(t, "shop", 10, strings.Repeat("fp", 23))...)
	for _, query := range []string{"", "&check=t.rowCount"} {
		page := served(t, results, "?contract=shop&server=prod"+query)
		if wantInOrder(t, page, "Incidents 20 of 23"); strings.Count(page, "Lasted") != 20 {
			t.Errorf("20 incidents are not listed in\n%s", page)
		}
	}
}

func TestMutesExceptionsAndCausesAreShown(t *testing.T) {
	downstream, legacy := nights(t, "report", 10, "ppf"), nights(t, "legacy", 10, "w")
	for i := range downstream {
		downstream[i].Upstream = []string{"source"}
	}
	legacy[0].Results[0].Exception = "rows from before the migration"
	results := storeWith(t, append(nights(t, "source", 10, "ppf"), append(downstream, legacy...)...)...)
	err := history.StoreOf(results).SaveMutes(t.Context(),
		history.Mute{ID: "1", Contract: "sou*", Check: "t.*", StartsAt: night(10), EndsAt: now.Add(4 * time.Hour), Reason: "reloading", CreatedBy: "ann"},
		history.Mute{ID: "2", Contract: "report", Check: "*", StartsAt: night(12), EndsAt: night(13), Reason: "the move"},
		history.Mute{ID: "3", Contract: "*", Check: "*", StartsAt: night(1), EndsAt: night(2), Reason: "long over"})
	if err != nil {
		t.Fatal(err)
	}
	muted := "Alerts on t.* are muted until " + moment(now.Add(4*time.Hour)) + ", by ann: reloading"
	for _, page := range []string{served(t, results, ""), textOf(report(t, results))} {
		wantInOrder(t, page, "The report", "for 24 h likely caused by The source Alerts will be muted from", "The source", "for 24 h muted", muted, "The legacy", "for 24 h exception")
		wantNone(t, page, "long over")
	}
	wantInOrder(t, served(t, results, "?contract=report&server=prod"), "Depends on The source", "Incidents", "likely caused by The source")
	wantInOrder(t, served(t, results, "?contract=source&server=prod&check=t.rowCount"), muted)
	wantInOrder(t, served(t, results, "?contract=legacy&server=prod&check=t.rowCount"), "makes this a warning: rows from before the migration")
}

func TestOneOffRunsLeaveNoPageLookingAllWell(t *testing.T) {
	runs := nights(t, "shop", 11, "pff")
	for i := 1; i < len(runs); i++ {
		runs[i].OneOff, runs[i].Results[0].Window = true, "1d"
	}
	results := storeWith(t, runs...)
	page := served(t, results, "")
	wantInOrder(t, page, "one-off runs are not counted", "Passing The shop", "Not counted: 2 later runs")
	wantNone(t, page, "is kept")
	wantInOrder(t, served(t, results, "?contract=shop&server=prod"), "Not counted: 2 later runs")
}

func TestTheExportCommandFollowsAMovedFile(t *testing.T) {
	runs := nights(t, "shop", 11, "ff")
	runs[1].Results[0].Source, runs[1].Results[0].FailingSQL = "moved/shop.yaml:2", "SELECT 1"
	wantInOrder(t, served(t, storeWith(t, runs...), "?contract=shop&server=prod&check=t.rowCount"), "assay export moved/shop.yaml --server prod")
}

func TestASkippedCheckSaysThatItsIncidentCounts(t *testing.T) {
	runs := nights(t, "shop", 11, "ff")
	runs[1].Results[0].Status = compiler.Skipped
	wantInOrder(t, served(t, storeWith(t, runs...), "?contract=shop&server=prod"), "The shop Failing", "Skipped rowCount its incident is still open")
}
