package rule

import "strings"

// Anomaly judges another check's value against its history.
type Anomaly struct{ CheckID string }

func (Anomaly) Traits() Traits {
	return Traits{Dimension: Coverage, FromHistory: true, NoFilter: true, Opaque: true}
}

func (r Anomaly) Describe() string { return "anomalies in " + r.CheckID }

func (Anomaly) Key() string { return "anomaly" }

func (r Anomaly) Read(o Options) Rule {
	return Anomaly{CheckID: strings.TrimSpace(o.NeedText(r.Key()))}
}
