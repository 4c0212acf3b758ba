package schedule

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/assay/assay/internal/calendar"
	"github.com/assay/assay/internal/durable"
)

const progressFormat = 1

// progress is how far the schedule of one contract on one server has come.
type progress struct {
	Format     int    `json:"format"`
	ContractID string `json:"contract_id"`
	Server     string `json:"server"`
	// Path is the contract's file, until it is retired.
	Path string `json:"path,omitempty"`
	// Done is the newest slot that was run or recorded as missed, as were all before it.
	Done time.Time `json:"done,omitzero"`
	// Since holds when each calendar came into force. No earlier slot counts as missed.
	Since map[string]time.Time `json:"since"`
	// Running is a slot that was begun and not finished, Starts times.
	Running time.Time `json:"running,omitzero"`
	Starts  int       `json:"starts,omitempty"`
	// Succeeded is when a run last ended without an error, for the metrics.
	Succeeded time.Time `json:"succeeded,omitzero"`
}

type newerError struct{ format int }

func (e newerError) Error() string {
	return fmt.Sprintf("a newer Assay wrote this in format %d; upgrade Assay", e.format)
}

func progressPath(dir, contractID, server string) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q", contractID, server))
	return filepath.Join(dir, fmt.Sprintf("%x.json", digest[:16]))
}

// readProgress gives one with no Format if there is no such file.
func readProgress(path string) (progress, error) {
	var p progress
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &p)
	}
	if p.Format > progressFormat {
		err = newerError{p.Format}
	}
	if err != nil {
		return progress{}, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

func (p *progress) write(dir string) error {
	p.Format = progressFormat
	content, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return durable.WriteFile(progressPath(dir, p.ContractID, p.Server), content)
}

// adopt starts the plan's new calendars at a time, and forgets those that it lacks.
func (p *progress) adopt(plan *calendar.Plan, from time.Time) {
	since := map[string]time.Time{}
	for _, round := range plan.Rounds {
		start, known := p.Since[round.Calendar.String()]
		if !known {
			start = from.UTC()
		}
		since[round.Calendar.String()] = start
	}
	p.Since = since
	p.Path, _ = filepath.Abs(plan.Contract.Path)
}

// pending is a round's first slot after t that is still to be accounted for.
func (p *progress) pending(round *calendar.Round, t time.Time) time.Time {
	for _, bound := range []time.Time{p.Done, p.Since[round.Calendar.String()]} {
		if bound.After(t) {
			t = bound
		}
	}
	return round.Calendar.Next(t)
}

// after is the first pending slot of any round after t. It is zero for a plan with none.
func (p *progress) after(plan *calendar.Plan, t time.Time) (first time.Time) {
	for _, round := range plan.Rounds {
		first = earlier(first, p.pending(round, t))
	}
	return first
}

func earlier(a, b time.Time) time.Time {
	if a.IsZero() || b.Before(a) {
		return b
	}
	return a
}

// next is the slot to run: one that was interrupted, else the earliest of the
// rounds' newest due slots. It is zero when none is due.
func (p *progress) next(plan *calendar.Plan, now time.Time) (slot time.Time) {
	if !p.Running.IsZero() && len(plan.Due(p.Running)) > 0 {
		return p.Running
	}
	for _, round := range plan.Rounds {
		var newest time.Time
		for t := p.pending(round, time.Time{}); !t.After(now); t = round.Calendar.Next(t) {
			newest = t
		}
		if !newest.IsZero() {
			slot = earlier(slot, newest)
		}
	}
	return slot
}

// A year of nights is recorded slot by slot. Older slots share one record, so
// that a week without a schedule of seconds does not flood the store.
const missedSingly = 400

// gap is one or more slots, from first on, that did not run.
type gap struct {
	first time.Time
	slots int64
}

// missedSlots lists the pending slots before a slot.
func (p *progress) missedSlots(plan *calendar.Plan, slot time.Time) []gap {
	var oldest gap
	var single []gap
	for t := p.after(plan, time.Time{}); t.Before(slot); t = p.after(plan, t) {
		if single = append(single, gap{t, 1}); len(single) > missedSingly {
			oldest, single = gap{earlier(oldest.first, single[0].first), oldest.slots + 1}, single[1:]
		}
	}
	if oldest.slots > 0 {
		return append([]gap{oldest}, single...)
	}
	return single
}
