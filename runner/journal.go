package runner

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/books"
	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/runner/internal/publish"
	"github.com/assay/assay/store"
)

const journalFormat = 2

// journal is a folder that holds each run until both the outbox and the sinks have
// it. Its zero value, for a pipeline that sends nothing, keeps nothing.
type journal struct{ dir string }

// journalFile holds the runs that were recorded together.
type journalFile struct {
	Format int          `json:"format"`
	Runs   []journalRun `json:"runs"`
	// In format 1 the file was one run.
	*journalRun
}

// journalRun adds what a run leaves out of its JSON.
type journalRun struct {
	Run       store.Run        `json:"run"`
	Path      string           `json:"contract_path,omitempty"`
	Text      string           `json:"contract_text,omitempty"`
	TermsHash string           `json:"terms_hash,omitempty"`
	Declared  []books.Declared `json:"declared,omitempty"`
	Report    *publish.Report  `json:"report,omitempty"`
}

// path sorts by time, so that of two runs with one id the store and the sinks both keep the first.
func (j journal) path(first store.Run) string {
	return filepath.Join(j.dir, fmt.Sprintf("%d-%.8x.json", first.StartedAt.UnixMicro(), sha256.Sum256([]byte(first.ID))))
}

// add writes one file, which goes once release has been called for each entry. It ignores
// a failure: the runs are recorded all the same, unless the process dies too.
func (j journal) add(entries []entry) (release func()) {
	if j.dir == "" || len(entries) == 0 {
		return func() {}
	}
	saved, path := journalFile{Format: journalFormat}, j.path(entries[0].run)
	for _, e := range entries {
		saved.Runs = append(saved.Runs, journalRun{e.run, e.run.ContractPath, e.run.ContractText, e.run.TermsHash, e.run.Declared, e.report})
	}
	if content, err := json.Marshal(saved); err == nil {
		_ = durable.WriteFile(path, content)
	}
	var released atomic.Int64
	return func() {
		if released.Add(1) == int64(len(entries)) {
			_ = os.Remove(path)
		}
	}
}

// left gives the entries of each file. They may be those of a process that is still at work. Recording a run twice does no harm.
func (j journal) left(warn func(error)) (files [][]entry) {
	if j.dir == "" {
		return nil
	}
	durable.Sweep(j.dir)
	for _, path := range durable.List(j.dir, ".json") {
		if entries, err := readJournalFile(path); err == nil {
			files = append(files, entries)
		} else if !errors.Is(err, fs.ErrNotExist) {
			warn(err)
		}
	}
	return files
}

func readJournalFile(path string) (entries []entry, err error) {
	saved := journalFile{journalRun: &journalRun{}}
	err = durable.ReadJSON(path, journalFormat, &saved, func() bool {
		if saved.Format == 1 {
			saved.Runs = []journalRun{*saved.journalRun}
		}
		return len(saved.Runs) > 0 && !slices.ContainsFunc(saved.Runs, func(r journalRun) bool { return r.Run.ID == "" })
	})
	if err != nil {
		return nil, err
	}
	for _, r := range saved.Runs {
		run := r.Run
		run.ContractPath, run.ContractText, run.TermsHash, run.Declared = r.Path, r.Text, r.TermsHash, r.Declared
		// Without its contract a run still reaches the routes that select by id, server, owner or status.
		contract, _ := contracts.Parse(r.Path, []byte(r.Text))
		entries = append(entries, entry{cmp.Or(contract, &contracts.Contract{}), run, r.Report})
	}
	return entries, nil
}
