package catalogtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"
)

// Event is the parts of an OpenLineage event that tests look at.
type Event struct {
	JSON      []byte `json:"-"`
	EventType string
	Job       struct{ Namespace, Name string }
	Run       struct {
		RunID  string
		Facets struct {
			ErrorMessage struct{ Message string }
			Test         struct {
				Tests []struct{ Name, Status string }
			}
		}
	}
	Inputs []struct {
		Namespace, Name string
		InputFacets     struct {
			DataQualityAssertions struct {
				Assertions []struct {
					Name, Column, Severity string
					Success                bool
				}
			}
		}
	}
}

// Assertions has a line for each.
func (e Event) Assertions() (lines []string) {
	for _, input := range e.Inputs {
		for _, a := range input.InputFacets.DataQualityAssertions.Assertions {
			lines = append(lines, fmt.Sprintf("%s [%s] %s %s %t", input.Name, a.Column, a.Name, a.Severity, a.Success))
		}
	}
	return lines
}

// OpenLineage keeps the events that it is sent.
type OpenLineage struct {
	Server
	events []Event
}

// NewOpenLineage serves until the test ends.
func NewOpenLineage(t testing.TB) *OpenLineage {
	o := &OpenLineage{}
	o.start(t, "/api/v1/lineage", func(w http.ResponseWriter, body []byte) {
		event := Event{JSON: body}
		if err := json.Unmarshal(body, &event); err != nil {
			t.Errorf("%v: %s", err, body)
		}
		o.events = append(o.events, event)
		w.WriteHeader(http.StatusCreated)
	})
	return o
}

// Events are in the order in which they came.
func (o *OpenLineage) Events() []Event {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.events)
}

// Ended gives the id of the run of each event that ends one.
func (o *OpenLineage) Ended() (runIDs []string) {
	for _, event := range o.Events() {
		if event.EventType != "START" {
			runIDs = append(runIDs, event.Run.RunID)
		}
	}
	return runIDs
}
