package standin

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync"
	"testing"
	"time"
)

// Wire is a server on loopback that records its requests and can make some fail.
type Wire struct {
	URL string

	mu       sync.Mutex
	requests []string
	faults   []*Fault
}

// Fault fails the requests whose method, address and body match On.
type Fault struct {
	On    string // A regular expression.
	Times int    // How many to fail; 0 for all.
	// Status and Body are sent in place of carrying out the request.
	Status int
	Body   string
	// LoseReply carries out the request, then drops the connection.
	LoseReply bool
	// Delay holds the request up on its way.
	Delay time.Duration
	// Stall answers nothing until the client gives up.
	Stall bool

	used int
}

func (w *Wire) listen(t testing.TB, handler http.Handler) {
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		switch fault := w.record(request.Method + " " + request.URL.RequestURI() + " " + string(body)); {
		case fault == nil:
			handler.ServeHTTP(reply, request)
		case fault.LoseReply:
			handler.ServeHTTP(httptest.NewRecorder(), request)
			panic(http.ErrAbortHandler)
		case fault.Delay > 0:
			time.Sleep(fault.Delay)
			handler.ServeHTTP(reply, request)
		case fault.Stall:
			<-request.Context().Done()
		default:
			reply.WriteHeader(fault.Status)
			_, _ = io.WriteString(reply, fault.Body)
		}
	}))
	t.Cleanup(server.Close)
	w.URL = server.URL
}

func (w *Wire) record(request string) *Fault {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests = append(w.requests, request)
	for _, fault := range w.faults {
		if (fault.Times == 0 || fault.used < fault.Times) && matches(fault.On, request) {
			fault.used++
			return fault
		}
	}
	return nil
}

func matches(pattern, request string) bool {
	return regexp.MustCompile("(?s)" + pattern).MatchString(request)
}

// Inject adds a fault.
func (w *Wire) Inject(fault Fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults = append(w.faults, &fault)
}

// ClearFaults removes every fault.
func (w *Wire) ClearFaults() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults = nil
}

// Seen lists the requests so far that match, each as its method, address and body.
func (w *Wire) Seen(pattern string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var seen []string
	for _, request := range w.requests {
		if matches(pattern, request) {
			seen = append(seen, request)
		}
	}
	return seen
}

// object is JSON on its way to or from a driver or an oracle.
type object = map[string]any

func send(reply http.ResponseWriter, status int, body any) {
	reply.Header().Set("Content-Type", "application/json")
	reply.WriteHeader(status)
	_ = json.NewEncoder(reply).Encode(body)
}

// pageRows is small, so that ordinary tests read several pages.
const pageRows = 50
