// Package alert notifies people when a contract breaks and when it is fixed.
//
// For each contract a ledger on the local disk holds which incidents are open and
// which routes know of them. Alerts are the difference between the two, so a
// change is sent once however often it is seen, even while the store is down.
package alert

import (
	"crypto/rand"
	"strings"
	"time"
	"unicode"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
)

// Event is what an alert is about, as a whole.
type Event string

// The events.
const (
	EventOpened    Event = "opened"
	EventEscalated Event = "escalated"
	EventImproved  Event = "improved" // Some incidents closed, and others are still open.
	EventResolved  Event = "resolved"
	EventTest      Event = "test"
)

// Step is what happened to one incident.
type Step string

// The steps.
const (
	Opened   Step = "opened"
	Worsened Step = "worsened"
	Resolved Step = "resolved"
	Removed  Step = "removed"  // The check left the contract, that was retired, or the segment ended.
	Excepted Step = "excepted" // An exception has made it a warn, which the route does not select.
)

func (s Step) closes() bool { return s == Resolved || s == Removed || s == Excepted }

// Subject is the contract that an alert is about, as of its newest run.
type Subject struct {
	ContractID string    `json:"contract_id"`
	Version    string    `json:"contract_version"`
	Server     string    `json:"server"`
	Owner      string    `json:"owner"`
	Tier       string    `json:"tier,omitempty"`
	Support    []string  `json:"support,omitempty"`
	RunID      string    `json:"run_id"`
	AsOf       time.Time `json:"as_of"`
}

func (s Subject) contract() history.Contract {
	return history.Contract{ID: s.ContractID, Server: s.Server}
}

// Alert is one message to one route. Its JSON is the body of a webhook.
type Alert struct {
	ID      string `json:"alert_id"` // The same on every try.
	Event   Event  `json:"event"`
	Summary string `json:"summary"`
	Subject
	// Status is the worst of the incidents that stay open, and pass if none does.
	Status    compiler.Status `json:"status"`
	Open      int             `json:"open_incidents"`
	Consumers []string        `json:"consumers,omitempty"`
	// Cause is the id of the contract upstream that likely caused what broke, and Affected
	// has those downstream whose incidents began with this contract's.
	Cause    string   `json:"likely_cause,omitempty"`
	Affected []string `json:"affected,omitempty"`
	Link     string   `json:"dashboard_url,omitempty"`
	Checks   []Change `json:"checks"`
}

const linkText = "Open the dashboard"

// Change is one check whose incident opened, worsened or closed.
type Change struct {
	Step Step `json:"change"`
	Finding
	// Segment holds each column's value, if the check is that of a segment.
	Segment  map[string]*string `json:"segment,omitempty"`
	OpenedAt time.Time          `json:"opened_at"`
	// ClosedBy is as in the incidents view.
	ClosedBy string `json:"closed_by,omitempty"`
	// GrewFrom is the offending rows of the last alert, if they have grown tenfold since.
	GrewFrom *float64 `json:"grew_from,omitempty"`
	Cause    string   `json:"likely_cause,omitempty"`
}

func testAlert(now time.Time) Alert {
	return Alert{
		ID: rand.Text(), Event: EventTest, Summary: "Test alert from Assay; nothing is broken", Status: compiler.Warn, Open: 1,
		Subject: Subject{ContractID: "assay-test", Server: "test", AsOf: now},
		Checks:  []Change{{Step: Opened, Finding: Finding{CheckID: "test", Status: compiler.Warn, Message: "this route works"}, OpenedAt: now}},
	}
}

// abridged says what changed, and leaves out the lists and the checks' own text.
func (a *Alert) abridged() Alert {
	short := *a
	short.Summary = clip(a.Summary, 100) + " (details refused; see assay history)"
	short.Checks, short.Consumers, short.Support = []Change{}, nil, nil
	return short
}

// contacts says who owns the data, who is affected and where to ask.
func (a *Alert) contacts() []string {
	var lines []string
	for _, fact := range [][2]string{
		{"Likely cause", a.Cause}, {"Affected contracts", strings.Join(a.Affected, ", ")},
		{"Owner", a.Owner}, {"Affected consumers", strings.Join(a.Consumers, ", ")}, {"Support", strings.Join(a.Support, ", ")},
		{"Version", a.Version}, {"As of", a.AsOf.UTC().Format(time.RFC3339)},
	} {
		if fact[1] != "" {
			lines = append(lines, fact[0]+": "+clip(oneLine(fact[1]), 500))
		}
	}
	return lines
}

// oneLine keeps a contract's text from starting a line or a header of its own.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// clip cuts text to a number of bytes, which also keeps any limit in characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}
