package history

import "time"

// Acceptance records that someone took a series' new level as normal.
type Acceptance struct {
	ID         string `db:"acceptance_id"` // Shared by the series that one command accepted.
	ContractID string `db:"contract_id"`
	Server     string `db:"server"`
	CheckID    string `db:"check_id"`
	Window     string `db:"window_length"`
	// AsOf, WindowEnd and Value are those of the result from which the level is normal.
	AsOf      time.Time  `db:"as_of"`
	WindowEnd *time.Time `db:"window_end"`
	Value     float64    `db:"value"`
	Reason    string     `db:"reason"`
	CreatedBy string     `db:"created_by"`
	CreatedAt time.Time  `db:"created_at"`
}

// Level is the newest stored result that has a value, of a series that has not ended.
type Level struct {
	Server    string     `db:"server"`
	CheckID   string     `db:"check_id"`
	Window    string     `db:"window_length"`
	AsOf      time.Time  `db:"as_of"`
	WindowEnd *time.Time `db:"window_end"`
	Value     float64    `db:"value"`
	Unit      string     `db:"unit"`
	Status    string     `db:"status"`
	IsAnomaly bool       `db:"is_anomaly"`
	// Watches is the check that an anomaly rule watches, if the stored contract tells.
	Watches string `db:"-"`
}
