// Package books is what Assay's own commands ask of the results store, beyond
// what an embedding program needs.
package books

import (
	"context"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
)

// Books is a results store's record of incidents, alerts and slots.
type Books interface {
	// Incidents returns all the incidents of a contract on a server, oldest first.
	Incidents(ctx context.Context, contractID, server string) (incidents []Incident, err error)
	// OpenIncidents returns the open incidents of every contract.
	OpenIncidents(ctx context.Context) (incidents []Incident, err error)
	// Overview returns the standing of every contract, worst first, with Days ending on lastDay.
	Overview(ctx context.Context, lastDay time.Time) ([]Standing, error)
	// LastSlots tells a scheduler without state of its own where the last one stopped.
	LastSlots(ctx context.Context) (slots []LastSlot, err error)
	// EnqueueNotices puts the notices of one alert in the outbox.
	EnqueueNotices(notices []Notice) error
	// OpenNotices returns, oldest first, what routes were told of incidents whose
	// closing they have not been told of.
	OpenNotices(ctx context.Context) (notices []Notice, err error)
	// Recall gathers what a contract's terms need to know of its runs on a server
	// before asOf. If the store cannot be read, the History says so.
	Recall(ctx context.Context, contract *contracts.Contract, server string, asOf time.Time) *history.History
	// Dossiers returns the dossier of one contract on one server or, if the id is
	// empty, all of them, with each series' last runs.
	Dossiers(ctx context.Context, contractID, server string, last int) (all []Dossier, err error)
	// Before measures the history whose as_of is earlier than cutoff.
	Before(ctx context.Context, cutoff time.Time) (amount Amount, err error)
	// Prune deletes the runs whose as_of is earlier than cutoff, the alerts sent
	// by then of incidents that have closed, and contract texts that no run is left of.
	Prune(ctx context.Context, cutoff time.Time) error
}

// OutageCheck stands in for the check id of an incident in which the data could not be read.
const OutageCheck = "(outage)"

// Incident is a stretch of time in which a check failed, warned or errored.
type Incident struct {
	ContractID string `db:"contract_id"`
	Server     string `db:"server"`
	CheckID    string `db:"check_id"`
	Window     string `db:"window_length"`

	// These are from the newest run in which the check was broken.
	Kind     string          `db:"kind"`
	Severity string          `db:"severity"`
	Owner    string          `db:"owner"`
	Status   compiler.Status `db:"status"`
	Message  string          `db:"message"`

	OpenedAt   time.Time  `db:"opened_at"`
	ClosedAt   *time.Time `db:"closed_at"`
	Backfilled bool       `db:"backfilled"` // Only backfill has seen it.
}

// Standing is how one contract is doing on one server.
type Standing struct {
	ContractID, Server, Version, Owner string
	LastRun                            time.Time
	// Status is the worst of the last run's and the open incidents'.
	Status compiler.Status
	// Days holds the worst run of each of 30 UTC days, oldest first, and is empty for a day with none.
	Days [30]compiler.Status
	Open []Incident
}

// LastSlot is the newest scheduled run of a contract on a server.
type LastSlot struct {
	ContractID string    `db:"contract_id"`
	Server     string    `db:"server"`
	AsOf       time.Time `db:"as_of"`
}

// Notice records that a route was told of one incident's opening or closing.
type Notice struct {
	AlertID string `json:"alert_id" db:"alert_id"` // The message, which may name several incidents.
	// ThreadID is shared by all that one route is told of one incident.
	ThreadID   string    `json:"thread_id" db:"thread_id"`
	Route      string    `json:"route" db:"route"`
	ContractID string    `json:"contract_id" db:"contract_id"`
	Server     string    `json:"server" db:"server"`
	CheckID    string    `json:"check_id" db:"check_id"`
	Window     string    `json:"window" db:"window_length"`
	Status     string    `json:"status" db:"status"`
	Closing    bool      `json:"closing" db:"closing"`
	OpenedAt   time.Time `json:"opened_at" db:"opened_at"`
	SentAt     time.Time `json:"sent_at" db:"sent_at"`
}

// Dossier is the state and recent past of one contract on one server.
type Dossier struct {
	ContractID, Server string
	// ContractPath and ContractText are those of the newest run.
	ContractPath, ContractText string
	Checks                     []Record
	Incidents                  []Incident // Oldest first.
}

// Record is the state and recent past of one series.
type Record struct {
	Newest Point
	// Recent ends with Newest. Its points have only a time, trigger, version,
	// status, value and expected range, and a message unless they passed.
	Recent []Point
	// Retired is set when the newest run's contract no longer has the check.
	Retired bool
	// These are from the slo view.
	Measured, Passed              int64
	Objective, Budget, BudgetLeft float64
}

// Amount is a quantity of history.
type Amount struct {
	Runs    int64 `db:"runs"`
	Results int64 `db:"results"`
}

// Point is one result, and the run that it is from.
type Point struct {
	RunID                    string
	AsOf                     time.Time
	Trigger, ContractVersion string
	compiler.Result
}

// Declared is a check that a contract has, with the window that it asks for.
type Declared struct {
	CheckID string `json:"check_id"`
	Window  string `json:"window,omitempty"`
}
