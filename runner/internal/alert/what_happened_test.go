package alert

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/store"
)

func TestOnlyOffendingRowsCanGrow(t *testing.T) {
	for _, c := range []struct {
		rule   rule.Rule
		result compiler.Result
		want   float64
	}{
		{rule.Invalid{}, compiler.Result{Unit: "rows"}, 20},
		{rule.Invalid{}, compiler.Result{Unit: "percent", RowCount: new(int64(500))}, 100},
		{rule.Query{}, compiler.Result{High: new(0.0)}, 20},
		{rule.Query{}, compiler.Result{High: new(10.0)}, 0},
		{rule.Query{}, compiler.Result{Unit: "rows", Low: new(100.0)}, 0},
		{rule.RowCount{}, compiler.Result{Unit: "rows", High: new(10.0)}, 0},
	} {
		c.result.Status, c.result.Value = compiler.Fail, new(20.0)
		if got := findingOf(c.result, &contracts.Term{Rule: c.rule}).OffendingRows; (got == nil) != (c.want == 0) || got != nil && *got != c.want {
			t.Errorf("%T %+v: got %v", c.rule, c.result, got)
		}
	}
}

// Each night is checked on a machine with no state, so all is taken from the store.
func TestAnAlertSaysWhenBadRowsOnlyLeftTheWindow(t *testing.T) {
	results, today := store.New(store.Options{StateDir: t.TempDir()}), time.Now().UTC().Truncate(24*time.Hour)
	var sent []Alert
	for _, night := range []struct {
		end     int
		results string
	}{{-2, "a=fail b=fail"}, {-1, "a=fail b=fail"}, {-1, "a=pass b=fail"}, {0, "a=pass b=pass"}} {
		n, boxes := notifier(t.TempDir(), history.StoreOf(results), to("team"))
		run := runOf(shop(), strings.Fields(night.results)...)
		for i := range run.Results {
			run.Results[i].WindowStart, run.Results[i].WindowEnd = new(today.AddDate(0, 0, night.end-1)), new(today.AddDate(0, 0, night.end))
		}
		if n.Enqueue(t.Context(), shop(), run) != nil || results.Save(t.Context(), run) != nil {
			t.Fatal("the run was not recorded")
		}
		flush(t, n, 0)
		sent = append(sent, boxes[0].alerts...)
	}
	if len(sent) != 3 || sent[1].Summary != "shop on prod: a recovered, 1 still open" || sent[1].Checks[0].ClosedBy != "pass" ||
		sent[2].Summary != "shop on prod: b passed in the next window, which is no repair" || sent[2].Checks[0].ClosedBy != "next_window" ||
		sent[2].Event != EventResolved || !strings.Contains(sent[2].lines(1)[0], "may still be in the table") {
		t.Errorf("got %+v", sent)
	}
}

func TestAnEmptyDayLeadsOnARouteThatTakesOnlyFailures(t *testing.T) {
	failures := to("failures")
	failures.Status = config.Words{"fail"}
	n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"), failures)
	run := runOf(shop(), "a=fail", "b=fail", "orders.window=warn")
	run.Results[2].Kind, run.Results[2].Value, run.Results[2].Window = "window", new(0.0), "1d"
	if err := n.Enqueue(t.Context(), shop(), run); err != nil {
		t.Fatal(err)
	}
	flush(t, n, 0)
	for _, box := range boxes {
		if got := box.alerts[0].Summary; got != "shop on prod: orders has no rows in its window (orders.window), and 2 checks broke with it" {
			t.Error(got)
		}
	}
	boxes[0].want(t, "opened: orders.window opened a opened b opened")
}

func TestEscalationFoldsTooAndAHoldEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		boss, mart := to("boss"), shop()
		boss.After, mart.ID, mart.Settings.DependsOn = "1h", "a-mart", []string{"shop"}
		n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"), boss)
		defer n.Start(t.Context(), true)(0)
		defer n.Hold("shop")()
		observe(t, n, shop(), "a=fail")
		observe(t, n, mart, "b=fail")
		time.Sleep(longestHold - time.Second)
		boxes[0].want(t)
		time.Sleep(2 * time.Hour)
		if len(boxes[1].alerts) != 1 || strings.Join(boxes[1].alerts[0].Affected, "") != "a-mart" {
			t.Errorf("escalated: %+v", boxes[1].alerts)
		}
		boxes[0].want(t, "opened: a opened")
		boxes[1].want(t, "escalated: a opened")

		// Nobody knows that it has outlasted its cause until it is checked again.
		observe(t, n, shop(), "a=pass")
		time.Sleep(time.Hour)
		boxes[1].want(t, "resolved: a resolved")
		observe(t, n, mart, "b=fail")
		synctest.Wait()
		boxes[1].want(t, "escalated: b opened")
	})
}

func TestAlertsLinkToTheDashboard(t *testing.T) {
	const want = "https://dq.example.com/?contract=a%7Cb%3E+c&server=prod"
	n := must(New(&config.Config{Dashboard: "https://dq.example.com"}, Options{}))
	a := testAlert(time.Now())
	if a.Link = n.link(history.Contract{ID: "a|b> c", Server: "prod"}); a.Link != want {
		t.Fatal(a.Link)
	}
	blocks := slackMessage(a).Blocks
	if got := blocks[len(blocks)-1].Text.Text; got != "<"+strings.ReplaceAll(want, "&", "&amp;")+"|Open the dashboard>" {
		t.Error(got)
	}
	for _, body := range []any{a, teamsMessage(a), pagerDutyEvents(a, "key", "route")} {
		if text := string(must(json.Marshal(body))); !strings.Contains(text, string(must(json.Marshal(want)))) {
			t.Errorf("no link in %s", text)
		}
	}
	for _, address := range []string{"dq.example.com", "javascript:alert(1)", "https://me:secret@dq.example.com", "${NO_SUCH_ADDRESS}"} {
		if err := must(New(&config.Config{Dashboard: address}, Options{})).Unusable(); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestTheEndOfAnExceptionIsAlerted(t *testing.T) {
	failures := to("failures")
	failures.Status = config.Words{"fail"}
	for name, stateDir := range map[string]func() string{"one machine": sync.OnceValue(t.TempDir), "no state": t.TempDir} {
		results := store.New(store.Options{StateDir: t.TempDir()})
		for night, step := range []struct {
			status         string
			team, failures []string
		}{
			{"fail", []string{"opened: a opened"}, []string{"opened: a opened"}},
			{"warn", nil, []string{"resolved: a excepted"}},
			{"warn", nil, nil},
			{"fail", []string{"opened: a worsened"}, []string{"opened: a opened"}},
			{"fail", nil, nil},
		} {
			t.Log(name, night)
			n, boxes := notifier(stateDir(), history.StoreOf(results), to("team"), failures)
			run := runOf(shop(), "a="+step.status)
			if step.status == "warn" {
				run.Results[0].Exception = "legacy rows"
			}
			if n.Enqueue(t.Context(), shop(), run) != nil || results.Save(t.Context(), run) != nil {
				t.Fatal("the run was not recorded")
			}
			flush(t, n, 0)
			boxes[0].want(t, step.team...)
			boxes[1].want(t, step.failures...)
		}
	}
}

func TestAnIncidentThatWorsensNeedsACauseForThat(t *testing.T) {
	up, down := shop("a"), shop("a")
	down.ID, down.Settings.DependsOn = "mart", []string{"shop"}
	n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"))
	for night, step := range []struct {
		up, down float64 // Offending rows.
		want     string
	}{
		{1, 1, "shop [mart]"}, {1, 9, ""}, {10, 10, "shop [mart]"}, {100, 10, "shop [mart]"}, {100, 10, ""}, {100, 100, "mart []"}, {100, 100, ""},
		{1000, 1000, "shop [mart]"}, {0, 1000, "mart []shop []"},
	} {
		for i, c := range []*contracts.Contract{up, down} {
			rows, status := []float64{step.up, step.down}[i], "a=fail"
			if rows == 0 {
				status = "a=pass"
			}
			run := runOf(c, status)
			c.Terms[0].Rule, run.Results[0].Value, run.Results[0].Unit = rule.Invalid{}, &rows, "rows"
			if err := n.Enqueue(t.Context(), c, run); err != nil {
				t.Fatal(err)
			}
		}
		flush(t, n, 0)
		var got []string
		for _, a := range boxes[0].alerts {
			got = append(got, fmt.Sprint(a.ContractID, " ", a.Affected))
		}
		if boxes[0].alerts = nil; strings.Join(slices.Sorted(slices.Values(got)), "") != step.want {
			t.Errorf("night %d: got %q", night, got)
		}
	}
}
