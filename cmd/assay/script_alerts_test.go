package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptReceiver is a script's webhook, at $HOOK/ROUTE. It keeps a line for each alert.
type scriptReceiver struct {
	mu    sync.Mutex
	lines []string
}

func startReceiver(env *testscript.Env) {
	r := &scriptReceiver{}
	server := httptest.NewServer(r)
	env.Defer(server.Close)
	env.Setenv("HOOK", server.URL)
	env.Values["receiver"] = r
}

func (r *scriptReceiver) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	var alert struct {
		Event, Summary string
		Affected       []string
		Link           string `json:"dashboard_url"`
	}
	_ = json.NewDecoder(request.Body).Decode(&alert)
	line := fmt.Sprint(request.URL.Path[1:], " ", alert.Event, " ", alert.Summary)
	if alert.Affected != nil {
		line += fmt.Sprint(" ", alert.Affected)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lines = append(r.lines, strings.TrimSpace(line+" "+alert.Link))
}

func (r *scriptReceiver) count() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.lines)
}

func eventually(holds func() bool) {
	for deadline := time.Now().Add(time.Minute); !holds() && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
}

// wantAlerts waits for as many alerts as it is given, compares them in any order, and forgets them.
func wantAlerts(ts *testscript.TestScript, _ bool, want []string) {
	r := ts.Value("receiver").(*scriptReceiver)
	eventually(func() bool { return r.count() >= len(want) })
	r.mu.Lock()
	defer r.mu.Unlock()
	got := slices.Sorted(slices.Values(r.lines))
	if r.lines = nil; !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		ts.Fatalf("the alerts were:\n%s", strings.Join(got, "\n"))
	}
}

// awaitQuery waits until a query's one cell is true.
func awaitQuery(ts *testscript.TestScript, _ bool, args []string) {
	holds := func() bool {
		return ts.Exec("assay", "query", args[0], "--format", "csv") == nil && strings.HasSuffix(ts.ReadFile("stdout"), "\ntrue\n")
	}
	if eventually(holds); !holds() {
		ts.Fatalf("it never held")
	}
}

func setTimeAgo(ts *testscript.TestScript, _ bool, args []string) {
	span, err := time.ParseDuration(args[1])
	ts.Check(err)
	ts.Setenv(args[0], time.Now().Add(-span).UTC().Format(time.RFC3339))
}
