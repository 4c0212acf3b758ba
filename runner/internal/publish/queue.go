package publish

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/runner/internal/delivery"
)

const (
	queueFormat = 1
	queueSuffix = ".json"
	// queueName holds the time, for order, and the number of reports, for depth.
	queueName = "%d-%d-%s"
)

// queue is a folder of reports. A file leaves it only when the catalog has taken all that it holds.
type queue struct{ dir string }

type queueFile struct {
	Format int `json:"format"`
	// Reason says why the catalog did not take them, if they were set aside.
	Reason  string    `json:"reason,omitempty"`
	Reports []*Report `json:"reports"`
}

// path is the same for the same reports, so that one which is queued again takes no more room.
func (q queue) path(reports []*Report) string {
	var ids []string
	for _, r := range reports {
		ids = append(ids, r.ContractID, r.RunID)
	}
	return filepath.Join(q.dir, fmt.Sprintf(queueName, reports[0].StartedAt.UnixMicro(), len(reports), delivery.Digest(ids...))+queueSuffix)
}

func (q queue) add(reports []*Report, reason string) error {
	content, err := json.Marshal(queueFile{queueFormat, reason, reports})
	if err != nil {
		return err
	}
	return durable.WriteFile(q.path(reports), content)
}

// files are oldest first.
func (q queue) files() []string { return durable.List(q.dir, queueSuffix) }

func (q queue) depth() (reports int) {
	for _, path := range q.files() {
		var stamp, count int
		var rest string
		_, _ = fmt.Sscanf(filepath.Base(path), queueName, &stamp, &count, &rest)
		reports += count
	}
	return reports
}

func readQueueFile(path string) ([]*Report, error) {
	var saved queueFile
	err := durable.ReadJSON(path, queueFormat, &saved, func() bool {
		return len(saved.Reports) > 0 && !slices.ContainsFunc(saved.Reports, (*Report).isDamaged)
	})
	return saved.Reports, err
}

func (r *Report) isDamaged() bool {
	return r == nil || r.RunID == "" || slices.ContainsFunc(r.Checks, func(c check) bool {
		return slices.ContainsFunc(c.Datasets, func(at int) bool { return at < 0 || at >= len(r.Datasets) })
	})
}

// keepOnly replaces a file with one of some of its reports. A kill in between leaves both, which does no harm.
func (q queue) keepOnly(path string, reports []*Report) error {
	if len(reports) > 0 {
		if err := q.add(reports, ""); err != nil {
			return err
		}
	}
	if err := os.Remove(path); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}
