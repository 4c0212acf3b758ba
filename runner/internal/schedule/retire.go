package schedule

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

// retireAfter lets a file be moved, checked out or deployed again without closing its incidents.
const retireAfter = 5 * time.Minute

// Retirement is the record that a contract is, from now on, no longer checked on a server.
func Retirement(contractID, server string) store.Run {
	now := time.Now().UTC().Truncate(time.Microsecond)
	return store.Run{ID: uuid.NewString(), ContractID: contractID, Server: server, AsOf: now, StartedAt: now, Status: history.Retired}
}

// retire closes the incidents of a contract that is gone, and stops counting its slots as missed.
func (j *job) retire(ctx context.Context) {
	if err := j.s.Pipeline.Record(ctx, nil, Retirement(j.contractID, j.server)); err != nil {
		j.log.Error("a removed contract cannot be retired; trying again", "error", err)
		return
	}
	j.progress.Path, j.progress.Since, j.progress.Running, j.progress.Starts = "", nil, time.Time{}, 0
	j.save()
	j.log.Info("contract retired; its incidents are closed")
}

// watchDeleted starts an idle job for each contract that an earlier scheduler
// ran, and that has gone since: with its file, or from it. One that is only
// broken, or now runs on another server, is left alone.
func (s *Scheduler) watchDeleted(ctx, runs context.Context) {
	loaded := map[string]bool{}
	for key := range s.jobs {
		loaded[key.contractID] = true
	}
	read := map[string]bool{}
	for path, f := range s.files {
		full, _ := filepath.Abs(path)
		read[full] = f.problem == nil && f.plans != nil
	}
	for _, path := range durable.List(s.dir, ".json") {
		p, _ := readProgress(path)
		if _, err := os.Lstat(p.Path); p.Path != "" && !loaded[p.ContractID] && (read[p.Path] || errors.Is(err, fs.ErrNotExist)) {
			j := newJob(s, jobKey{p.ContractID, p.Server})
			j.progress = p
			s.start(ctx, runs, j)
		}
	}
}

func (s *Scheduler) start(ctx, runs context.Context, j *job) {
	s.jobs[j.jobKey] = j
	s.started.Store(j.jobKey, j)
	s.working.Go(func() { j.work(ctx, runs) })
}
