package publish

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/runner/internal/delivery"
)

const (
	sentFormat = 1
	// recentRuns is enough for the runs that a process which died may leave to be recorded again.
	recentRuns = 50
)

// sent is what a catalog has taken of one contract on one server. To lose it repeats requests, and
// leaves the checks that a run does not cover out of its events.
type sent struct {
	Format int `json:"format"`
	// Runs holds the ids of the last runs, since the store keeps only the first run with an id.
	Runs []string `json:"runs,omitempty"`
	// Newest is the start of the most recent run.
	Newest time.Time `json:"newest,omitzero"`
	// RefusedSince is set while the catalog refuses the contract's reports.
	RefusedSince time.Time `json:"refused_since,omitzero"`

	// Verdicts holds what OpenLineage was last told of each check.
	Verdicts []verdict `json:"verdicts,omitempty"`

	// Assertions holds those that DataHub has, by their urns.
	Assertions map[string]knownAssertion `json:"assertions,omitempty"`
	// NoColumns is set once DataHub has refused a result because its assertion names a column.
	NoColumns bool `json:"no_columns,omitempty"`
}

// verdict is an assertion on a dataset.
type verdict struct {
	Dataset   named            `json:"dataset"`
	Assertion qualityAssertion `json:"assertion"`
}

type knownAssertion struct {
	CheckID string `json:"check_id"`
	// Digest is that of its definition. It is empty if DataHub may have lost that.
	Digest  string `json:"digest,omitempty"`
	Removed bool   `json:"removed,omitempty"`
}

func (s *sent) remember(r *Report) {
	s.Runs = append(s.Runs[max(len(s.Runs)-recentRuns+1, 0):], r.RunID)
	if s.RefusedSince = (time.Time{}); r.StartedAt.After(s.Newest) {
		s.Newest = r.StartedAt
	}
}

func (c *catalog) sentDir() string { return filepath.Join(c.dir, "sent") }

func (c *catalog) sentPath(r *Report) string {
	return filepath.Join(c.sentDir(), delivery.Digest(r.ContractID, r.Server)+".json")
}

func (c *catalog) readSent(r *Report) *sent {
	s := &sent{}
	if content, err := os.ReadFile(c.sentPath(r)); err != nil || json.Unmarshal(content, s) != nil || s.Format != sentFormat {
		s = &sent{Format: sentFormat}
	}
	if s.Assertions == nil {
		s.Assertions = map[string]knownAssertion{}
	}
	return s
}

func (c *catalog) writeSent(r *Report, s *sent) {
	if content, err := json.Marshal(s); err == nil {
		_ = durable.WriteCache(c.sentPath(r), content)
	}
}
