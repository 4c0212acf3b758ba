// Package catalogtest has stand-ins for data catalogs, on loopback.
package catalogtest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// Fault answers a request in place of the catalog, if it returns true.
type Fault func(w http.ResponseWriter, r *http.Request, body []byte) (answered bool)

// Server is what the stand-ins have in common.
type Server struct {
	URL string

	mu       sync.Mutex // Also guards the stand-in's own fields.
	fault    Fault
	requests int
}

func (s *Server) start(t testing.TB, path string, serve func(w http.ResponseWriter, body []byte)) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		s.mu.Lock()
		fault := s.fault
		s.requests++
		s.mu.Unlock()
		switch {
		case err != nil, fault != nil && fault(w, r, body):
		case r.Method != http.MethodPost || r.URL.Path != path || r.Header.Get("Content-Type") != "application/json":
			http.NotFound(w, r)
		default:
			s.mu.Lock()
			defer s.mu.Unlock()
			serve(w, body)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
}

// SetFault takes nil for none.
func (s *Server) SetFault(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// Requests counts those since the last call.
func (s *Server) Requests() (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	count, s.requests = s.requests, 0
	return count
}

// Answer is a Fault that gives every request a status.
func Answer(status int) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) bool {
		w.WriteHeader(status)
		return true
	}
}

// Drop is a Fault that ends the connection, as a receiver does that is killed.
func Drop(http.ResponseWriter, *http.Request, []byte) bool { panic(http.ErrAbortHandler) }
