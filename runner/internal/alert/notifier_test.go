package alert

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/runner/internal/delivery"
	"github.com/assay/assay/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// inbox is a channel that keeps what it takes.
type inbox struct {
	mu       sync.Mutex
	refusals int
	fussy    bool // Takes no details.
	tries    []time.Time
	alerts   []Alert
}

func (b *inbox) send(_ context.Context, alert Alert) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tries = append(b.tries, time.Now()); len(b.tries) <= b.refusals {
		return delivery.Refusal{Code: 503}
	}
	if b.fussy && len(alert.Checks) > 0 {
		return badContent{delivery.Refusal{Code: 400}}
	}
	b.alerts = append(b.alerts, alert)
	return nil
}

// want compares and forgets the alerts so far, each written as its event and changes.
func (b *inbox) want(t *testing.T, want ...string) {
	t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	var got []string
	for _, alert := range b.alerts {
		text := string(alert.Event) + ":"
		for _, change := range alert.Checks {
			text += fmt.Sprintf(" %s %s", change.CheckID, change.Step)
		}
		got = append(got, text)
	}
	if b.alerts = nil; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// lockedStore cannot be read. If it has a Store, that one's outbox takes its notices.
type lockedStore struct{ history.Store }

var errLocked = errors.New("locked")

func (lockedStore) LastStarts(context.Context) (map[history.Contract]time.Time, error) {
	return nil, errLocked
}
func (lockedStore) LocalMutes() []history.Mute { return nil }
func (s lockedStore) SaveNotices(ctx context.Context, notices []history.Notice) error {
	if s.Store == nil {
		return nil
	}
	return s.Store.SaveNotices(ctx, notices)
}

var (
	noLog      = slog.New(slog.DiscardHandler)
	shopOnProd = history.Contract{ID: "shop", Server: "prod"}
)

func flush(t *testing.T, n *Notifier, patience time.Duration) { n.Start(t.Context(), false)(patience) }

func via(key string, targets ...string) map[string]config.Words {
	return map[string]config.Words{key: targets}
}

func notifier(dir string, record history.Store, routes ...config.Route) (*Notifier, []*inbox) {
	n := must(New(&config.Config{Notify: routes}, Options{Log: noLog, StateDir: dir, Store: record, Warn: func(error) {}}))
	var inboxes []*inbox
	for _, r := range n.routes {
		box := &inbox{}
		r.channel, inboxes = box, append(inboxes, box)
	}
	return n, inboxes
}

func to(name string) config.Route {
	return config.Route{Channel: via("webhook", "http://127.0.0.1/"+name)}
}

// shop has the checks a, b and c, on the columns of those names, unless others are given.
func shop(checks ...string) *contracts.Contract {
	c := &contracts.Contract{ID: "shop", Version: "1", Owner: "Sales", Support: []string{"#data"}, Tags: []string{"retail"}}
	c.Settings = contracts.Settings{Tier: "critical", Consumers: []contracts.Consumer{
		{Name: "finance", Uses: []string{"orders.a"}}, {Name: "ads", Uses: []string{"orders.ab"}}, {Name: "board"},
	}}
	if checks == nil {
		checks = []string{"a", "b", "c"}
	}
	for _, check := range checks {
		c.Terms = append(c.Terms, &contracts.Term{CheckID: check})
	}
	c.Text, c.Hash = fmt.Sprint(checks), fmt.Sprint(checks)
	return c
}

// runOf takes results written as "check=status", or "outage".
func runOf(c *contracts.Contract, results ...string) store.Run {
	run := store.Run{ID: fmt.Sprint(rand.Int64()), Server: "prod", AsOf: time.Now(), StartedAt: time.Now()}
	run.Describe(c)
	if slices.Contains(results, "outage") {
		run.Outage, results = "no connection", nil
		for _, term := range c.Terms {
			results = append(results, term.CheckID+"=error")
		}
	}
	for _, result := range results {
		id, status, _ := strings.Cut(result, "=")
		run.Results = append(run.Results, compiler.Result{
			CheckID: id, Object: "orders", Property: id, Status: compiler.Status(status), Severity: "sev-" + id, Tags: []string{"tag-" + id},
			Value: new(2.0), Message: "2 rows are bad", Expected: "= 0",
		})
	}
	return run
}

func observe(t *testing.T, n *Notifier, c *contracts.Contract, results ...string) store.Run {
	t.Helper()
	run := runOf(c, results...)
	if err := n.Enqueue(t.Context(), c, run); err != nil {
		t.Fatal(err)
	}
	return run
}

func TestOneMessagePerChange(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct {
		contract *contracts.Contract
		results  string
		want     []string
	}{
		{shop(), "a=pass b=pass c=skipped", nil},
		{shop(), "a=warn b=fail c=pass", []string{"opened: b opened a opened"}},
		{shop(), "a=warn b=error c=pass", nil},
		{shop(), "a=skipped", nil},
		{shop(), "outage", []string{"opened: (outage) opened"}},
		{shop(), "outage", nil},
		{shop(), "a=fail b=fail", []string{"opened: a worsened (outage) resolved"}},
		{shop(), "a=pass b=fail", []string{"improved: a resolved"}},
		{shop("a"), "a=pass", []string{"resolved: b removed"}},
		{shop("a"), "a=pass", nil},
	} {
		n, boxes := notifier(dir, lockedStore{}, to("team"))
		observe(t, n, step.contract, strings.Fields(step.results)...)
		flush(t, n, 0)
		boxes[0].want(t, step.want...)
	}
}

func TestRoutesSelect(t *testing.T) {
	both, onlyA := []string{"opened: a opened b opened"}, []string{"opened: a opened"}
	for _, c := range []struct {
		route          config.Route
		want           []string
		hearsOfOutages bool
	}{
		{config.Route{Contract: config.Words{"other", "sh*"}, Owner: config.Words{"sales"}, Tier: config.Words{"critical"}}, both, true},
		{config.Route{Tag: config.Words{"retail"}, Server: config.Words{"prod"}}, both, true},
		{config.Route{Tag: config.Words{"tag-a"}}, onlyA, true},
		{config.Route{Severity: config.Words{"sev-a"}}, onlyA, true},
		{config.Route{Status: config.Words{"fail"}}, onlyA, false},
		{config.Route{Contract: config.Words{"shop"}, Tier: config.Words{"standard"}}, nil, false},
		{config.Route{Owner: config.Words{"ops"}}, nil, false},
	} {
		c.route.Channel = to("team").Channel
		n, boxes := notifier(t.TempDir(), lockedStore{}, c.route, c.route)
		observe(t, n, shop(), "a=fail", "b=warn")
		flush(t, n, 0)
		if c.want != nil && !slices.Equal(boxes[0].alerts[0].Consumers, []string{"board", "finance"}) {
			t.Errorf("affected: %v", boxes[0].alerts[0].Consumers)
		}
		boxes[0].want(t, c.want...)
		if observe(t, n, shop(), "outage"); (n.Pending() == 1) != c.hearsOfOutages {
			t.Errorf("%+v: %d alerts of an outage", c.route, n.Pending())
		}
	}
}

func TestRetriesKeepOrderAndEscalationNeedsNoRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		boss := to("boss")
		boss.After = "1h"
		n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"), boss)
		team, start := boxes[0], time.Now()
		team.refusals = 3
		defer n.Start(t.Context(), true)(0)
		observe(t, n, shop(), "a=fail", "b=fail")
		time.Sleep(2 * time.Second)
		observe(t, n, shop(), "a=fail", "b=pass")
		time.Sleep(59 * time.Minute)
		team.want(t, "opened: a opened b opened", "improved: b resolved")
		for i, want := range []time.Duration{0, 1, 3, 7, 7} {
			if got := team.tries[i].Sub(start); got != want*time.Second {
				t.Errorf("try %d came after %v", i+1, got)
			}
		}
		boxes[1].want(t)
		time.Sleep(2 * time.Hour)
		boxes[1].want(t, "escalated: a opened")
		observe(t, n, shop(), "a=pass")
		synctest.Wait()
		team.want(t, "resolved: a resolved")
		boxes[1].want(t, "resolved: a resolved")
	})
}

func TestMachinesWithoutStateTakeItFromTheStore(t *testing.T) {
	results := store.New(store.Options{StateDir: t.TempDir()})
	for _, step := range []struct {
		result   string
		refusals int
		want     []string
	}{
		{"a=fail", 1, nil}, {"a=fail", 0, []string{"opened: a opened"}}, {"a=fail", 0, nil},
		{"a=pass", 0, []string{"resolved: a resolved"}}, {"a=pass", 0, nil},
	} {
		n, boxes := notifier(t.TempDir(), history.StoreOf(results), to("team"))
		boxes[0].refusals = step.refusals
		run := runOf(shop(), step.result)
		if err := errors.Join(results.Save(t.Context(), run), n.Enqueue(t.Context(), shop(), run)); err != nil {
			t.Fatal(err)
		}
		flush(t, n, 0)
		boxes[0].want(t, step.want...)
	}
}

var update = flag.Bool("update", false, "write the sample of the current format")

func TestStateFiles(t *testing.T) {
	const sample = "../../../testdata/state/format-1-alerts.json"
	n, boxes := notifier(t.TempDir(), lockedStore{}, to("team"))
	path := n.ledgerPath(shopOnProd)
	if *update {
		observe(t, n, shop(), "a=fail")
		_ = durable.WriteFile(sample, must(os.ReadFile(path)))
	}
	_ = durable.WriteFile(path, must(os.ReadFile(sample)))
	observe(t, n, shop(), "a=fail")
	observe(t, n, shop(), "a=pass")
	flush(t, n, 0)
	boxes[0].want(t, "opened: a opened", "resolved: a resolved")

	_ = durable.WriteFile(path, []byte(`{"format":1,"op`))
	observe(t, n, shop(), "a=fail")
	flush(t, n, 0)
	boxes[0].want(t, "opened: a opened")
	must(os.Stat(path + ".damaged"))

	_ = durable.WriteFile(path, []byte(`{"format":2}`))
	if err := n.Enqueue(t.Context(), shop(), runOf(shop(), "a=pass")); err == nil || !strings.Contains(err.Error(), "upgrade Assay") {
		t.Errorf("got %v", err)
	}
}
