package alert

import (
	"encoding/json"
	"fmt"
	"net"
	"net/mail"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/books"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/segment"
	"github.com/assay/assay/store"
)

// night has so many checks, c0 and on, with so many segments each, s0 and on. All pass unless edit says otherwise.
func night(checks, segments int, edit func(check, n int, r *compiler.Result)) store.Run {
	run := runOf(shop())
	for c := range checks {
		whole := fmt.Sprint("orders.c", c)
		run.Declared = append(run.Declared, books.Declared{CheckID: whole}, books.Declared{CheckID: whole + "{s}"})
		for n := range segments {
			labels := segment.Labels{{Column: "s", Value: new(fmt.Sprint("s", n))}}
			r := compiler.Result{
				CheckID: whole + labels.String(), Object: "orders", Status: compiler.Pass, Value: new(0.0), High: new(0.0), Unit: "rows",
				Segment: labels.Object(), LastRowsAt: &run.AsOf,
			}
			if edit != nil {
				edit(c, n, &r)
			}
			run.Results = append(run.Results, r)
		}
	}
	return run
}

// breakFirst makes the last of those the worst.
func breakFirst(segments int) func(_, n int, r *compiler.Result) {
	return func(_, n int, r *compiler.Result) {
		if n < segments {
			r.Status, r.Value, r.Message = compiler.Fail, new(float64(n+1)), "bad"
		}
	}
}

func record(t testing.TB, n *Notifier, runs ...store.Run) {
	t.Helper()
	for _, run := range runs {
		if err := n.Enqueue(t.Context(), shop(), run); err != nil {
			t.Fatal(err)
		}
	}
	n.Start(t.Context(), false)(0)
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAMessageLeadsWithTheWorstSegments(t *testing.T) {
	n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"))
	run := night(2, 229, breakFirst(200))
	run.Results = append(run.Results, compiler.Result{CheckID: "a", Status: compiler.Fail, Message: "bad"})
	record(t, n, run)
	alert := boxes[0].alerts[0]
	wantLines(t, append(alert.lines(12), alert.Summary), "FAIL a: bad",
		`FAIL orders.c0{s="s199"}: bad`, `FAIL orders.c0{s="s198"}: bad`, `FAIL orders.c0{s="s197"}: bad`, "and 197 more segments of orders.c0 broke",
		`FAIL orders.c1{s="s199"}: bad`, `FAIL orders.c1{s="s198"}: bad`, `FAIL orders.c1{s="s197"}: bad`, "and 197 more segments of orders.c1 broke",
		`shop on prod: a, orders.c0{s="s199"} and 199 more segments broke`)
	wantLines(t, alert.lines(4), "FAIL a: bad", `FAIL orders.c0{s="s199"}: bad`, "and 199 more segments of orders.c0 broke", `FAIL orders.c1{s="s199"}: bad`, "and 199 more")
}

func TestASegmentWithoutRowsIsOneFinding(t *testing.T) {
	n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"))
	record(t, n, night(3, 9, func(check, n int, r *compiler.Result) {
		switch {
		case n < 5 && check == 0: // The smaller a segment, the longer it has had no rows.
			r.Status, r.Unit, r.Value, r.Message = compiler.Fail, "seconds", new(1e6/float64(n+1)), "stale"
		case n < 5 && check == 1:
			r.Status, r.Low, r.High, r.Message = compiler.Fail, new(100*float64(n+1)), nil, "no rows"
		case n == 8 && check == 2:
			r.Status, r.Message = compiler.Fail, "bad"
		}
		if n < 5 {
			r.LastRowsAt = new(r.LastRowsAt.Add(-24 * time.Hour))
		}
	}))
	const rest = `"}: no rows; the segment has no rows, and orders.c0 broke with it`
	alert := boxes[0].alerts[0]
	wantLines(t, append(alert.lines(12), alert.Summary),
		`FAIL orders.c1{s="s4`+rest, `FAIL orders.c1{s="s3`+rest, `FAIL orders.c1{s="s2`+rest, "and 2 more segments of orders have no rows",
		`FAIL orders.c2{s="s8"}: bad`, `shop on prod: orders{s="s4"} and 4 more segments have no rows, orders.c2{s="s8"} broke`)
	if len(alert.Checks) != 11 {
		t.Errorf("the alert has %d changes", len(alert.Checks))
	}
}

func TestThousandsOfSegmentsAreOneMessageOnEveryChannel(t *testing.T) {
	const checks, segments = 7, 300
	var cfg config.Config
	bodies := map[string]<-chan string{}
	for _, kind := range []string{"webhook", "slack", "teams", "pagerduty"} {
		var url string
		url, bodies[kind] = receiver(t)
		route := config.Route{Channel: via(kind, url)}
		if kind == "pagerduty" {
			route = config.Route{Channel: via(kind, "key"), Endpoint: url}
		}
		cfg.Notify = append(cfg.Notify, route)
	}
	box, listener := &mailbox{text: make(chan string, 10)}, must(net.Listen("tcp", "127.0.0.1:0"))
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return box, nil }))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	cfg.SMTP.Host, cfg.SMTP.Port, _ = net.SplitHostPort(listener.Addr().String())
	cfg.SMTP.From, cfg.SMTP.TLS = "assay@example.com", "none"
	cfg.Notify = append(cfg.Notify, config.Route{Channel: via("email", "team@example.com")})

	n := must(New(&cfg, Options{Log: noLog, StateDir: t.TempDir(), Store: lockedStore{}, Warn: func(error) {}}))
	label := func(n int) string { return fmt.Sprint(n, "<!channel> <at>x</at>\r\nBcc: ", strings.Repeat("é", 60)) }
	relabelled := func(run store.Run) store.Run {
		for i := range run.Results {
			labels := segment.Labels{{Column: "s", Value: new(label(i % segments))}}
			run.Results[i].CheckID = fmt.Sprint("orders.c", i/segments, labels.String())
		}
		return run
	}
	record(t, n, relabelled(night(checks, segments, breakFirst(segments))))
	record(t, n, relabelled(night(checks, segments, nil)))
	first, last := map[string]string{}, map[string]string{}
	for kind, limit := range map[string]int{"webhook": webhookBytes, "slack": 40_000, "teams": teamsBytes, "pagerduty": 512_000} {
		if len(bodies[kind]) != 2 {
			t.Fatalf("%s got %d messages", kind, len(bodies[kind]))
		}
		if first[kind], last[kind] = <-bodies[kind], <-bodies[kind]; max(len(first[kind]), len(last[kind])) > limit || !strings.Contains(first[kind], `orders.c0{s=\"299`) {
			t.Errorf("%s got %d and %d bytes, or not the worst segment", kind, len(first[kind]), len(last[kind]))
		}
	}
	if strings.Contains(first["slack"], `\u003c`) || strings.Contains(first["teams"], `\u003cat`) {
		t.Error("a label became markup")
	}
	if len(box.text) != 2 {
		t.Fatalf("%d mails were sent", len(box.text))
	}
	if text := <-box.text; len(text) > 40_000 || !strings.Contains(text, "and 297 more segments of orders.c6 broke") ||
		must(mail.ReadMessage(strings.NewReader(text))).Header.Get("Bcc") != "" {
		t.Errorf("the mail was %s", text)
	}
	trigger, resolve := decode[pagerDutyEvent](t, first["pagerduty"]), decode[pagerDutyEvent](t, last["pagerduty"])
	if trigger.Action != "trigger" || resolve.Action != "resolve" || trigger.DedupKey != resolve.DedupKey {
		t.Errorf("PagerDuty got %s and %s", trigger.Action, resolve.Action)
	}
	hook := decode[webhookBody](t, first["webhook"])
	if hook.Omitted == 0 || len(hook.Checks)+hook.Omitted != checks*segments || *hook.Checks[0].Segment["s"] != label(299) ||
		!strings.HasPrefix(hook.Checks[len(hook.Checks)-1].CheckID, "orders.c6{") {
		t.Errorf("the webhook got %d changes, and %d were left out", len(hook.Checks), hook.Omitted)
	}
}

// Each night is checked on a machine with no state, so all is taken from the store.
func TestSegmentsAreAdoptedFromTheStore(t *testing.T) {
	results := store.New(store.Options{StateDir: t.TempDir()})
	var summaries []string
	check := func(run store.Run, mayAlert bool) {
		n, boxes := notifier(t.TempDir(), history.StoreOf(results), to("team"))
		if mayAlert {
			record(t, n, run)
		}
		if err := results.Save(t.Context(), run); err != nil {
			t.Fatal(err)
		}
		for _, alert := range boxes[0].alerts {
			summaries = append(summaries, fmt.Sprint(alert.Summary, " ", *alert.Checks[0].Segment["s"], " ", alert.Checks[0].ClosedBy))
		}
	}
	check(night(1, 9, breakFirst(5)), true)
	check(night(1, 9, breakFirst(5)), true)
	check(night(1, 9, breakFirst(6)), true)
	check(night(1, 6, func(c, n int, r *compiler.Result) {
		if breakFirst(6)(c, n, r); n == 5 {
			r.Status, r.Ended = compiler.Skipped, true
		}
	}), false)
	check(night(1, 5, breakFirst(5)), true)
	check(runOf(shop("a"), "a=pass"), true)
	wantLines(t, summaries,
		`shop on prod: orders.c0{s="s4"} and 4 more segments broke s4 `, `shop on prod: orders.c0{s="s5"} broke, 5 still open s5 `,
		`shop on prod: orders.c0{s="s5"} ended, 5 still open s5 removed`, `shop on prod: orders.c0{s="s0"} and 4 more segments left the contract s0 removed`)
}

func TestASegmentThatNoRunListsEnds(t *testing.T) {
	n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"))
	check := func(daysAgo int, listing compiler.Status, segments int, edit func(int, int, *compiler.Result)) {
		run := night(1, segments, edit)
		run.AsOf = run.AsOf.AddDate(0, 0, -daysAgo)
		run.Results = append(run.Results, compiler.Result{CheckID: "orders.segments", Object: "orders", Kind: "segments", Status: listing})
		record(t, n, run)
	}
	skip := func(_, _ int, r *compiler.Result) { r.Status = compiler.Skipped }
	check(40, compiler.Pass, 2, breakFirst(2))
	check(20, compiler.Pass, 1, skip)
	check(3, compiler.Skipped, 1, skip)
	check(2, compiler.Pass, 0, nil)
	if len(boxes[0].alerts) != 1 {
		t.Fatalf("got %d alerts before the segment was known to be gone", len(boxes[0].alerts))
	}
	check(1, compiler.Pass, 1, skip)
	check(0, compiler.Pass, 1, nil)
	var summaries []string
	for _, alert := range boxes[0].alerts[1:] {
		summaries = append(summaries, fmt.Sprint(alert.Event, " ", alert.Summary))
	}
	wantLines(t, summaries, `improved shop on prod: orders.c0{s="s1"} ended, 1 still open`, `resolved shop on prod: orders.c0{s="s0"} recovered`)
	if line := boxes[0].alerts[1].lines(1)[0]; !strings.HasSuffix(line, "; the segment has ended") {
		t.Errorf("the line is %s", line)
	}
}

func TestALongLabelLeavesRoomForTheFinding(t *testing.T) {
	labels := segment.Labels{{Column: "s", Value: new(strings.Repeat("漢", 200))}}
	alert := Alert{Checks: []Change{{Step: Opened, Finding: Finding{CheckID: "orders.c0" + labels.String(), Status: compiler.Fail, Message: "bad"}}}}
	if line := alert.lines(1)[0]; !strings.HasSuffix(line, "…: bad") {
		t.Errorf("the line is %s", line)
	}
}

func TestAFewSegmentsStandForACauseUpstream(t *testing.T) {
	mart := shop()
	mart.ID, mart.Settings.DependsOn = "mart", []string{"shop"}
	n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"))
	record(t, n, night(1, 50, breakFirst(50)))
	observe(t, n, mart, "b=fail")
	if causes := n.ledgerSet()[history.Contract{ID: "mart", Server: "prod"}].Open[0].Causes; len(causes) != history.FewSegments {
		t.Errorf("it has %d causes", len(causes))
	}
	// It stays folded while any of them is broken.
	upstream := night(1, 50, func(c, n int, r *compiler.Result) { breakFirst(1)(c, 49-n, r) })
	record(t, n, upstream)
	observe(t, n, mart, "b=fail")
	if flush(t, n, 0); slices.ContainsFunc(boxes[0].alerts, func(a Alert) bool { return a.ContractID == "mart" }) || len(boxes[0].alerts) != 2 {
		t.Errorf("got %d alerts", len(boxes[0].alerts))
	}
}

func TestPassingSegmentsKeepTheLedgerSmall(t *testing.T) {
	n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"))
	late := night(1, 1, breakFirst(1))
	record(t, n, night(20, 1000, nil), late)
	boxes[0].want(t)
	l := must(n.read(n.ledgerPath(shopOnProd)))
	if size := len(must(json.Marshal(l))); size > 30_000 || len(l.Tracker.States) < 20_000 {
		t.Errorf("%d series take %d bytes", len(l.Tracker.States), size)
	}
}

func BenchmarkLedger(b *testing.B) {
	for _, broken := range []int{0, 10, 1000} {
		b.Run(fmt.Sprint(20*broken, " of 20000 break and recover"), func(b *testing.B) {
			n, _ := notifier(b.TempDir(), lockedStore{}, to("team"))
			for b.Loop() {
				record(b, n, night(20, 1000, breakFirst(broken)))
				b.ReportMetric(float64(must(os.Stat(n.ledgerPath(shopOnProd))).Size())/1e3, "kB")
				record(b, n, night(20, 1000, nil))
			}
		})
	}
}
