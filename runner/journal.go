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

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/books"
	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/store"
)

const journalFormat = 1

// journal is a folder that holds each run until both the outbox and the sinks have
// it. Its zero value, for a pipeline that sends no alerts, keeps nothing.
type journal struct{ dir string }

// journalEntry adds what a run leaves out of its JSON.
type journalEntry struct {
	Format    int              `json:"format"`
	Run       store.Run        `json:"run"`
	Path      string           `json:"contract_path,omitempty"`
	Text      string           `json:"contract_text,omitempty"`
	TermsHash string           `json:"terms_hash,omitempty"`
	Declared  []books.Declared `json:"declared,omitempty"`
}

// path sorts by time, so that of two runs with one id the store and the sinks both keep the first.
func (j journal) path(run store.Run) string {
	return filepath.Join(j.dir, fmt.Sprintf("%d-%.8x.json", run.StartedAt.UnixMicro(), sha256.Sum256([]byte(run.ID))))
}

// add ignores a failure: the run is recorded all the same, unless the process dies too.
func (j journal) add(run store.Run) {
	if j.dir == "" {
		return
	}
	if content, err := json.Marshal(journalEntry{journalFormat, run, run.ContractPath, run.ContractText, run.TermsHash, run.Declared}); err == nil {
		_ = durable.WriteFile(j.path(run), content)
	}
}

func (j journal) remove(run store.Run) {
	if j.dir != "" {
		_ = os.Remove(j.path(run))
	}
}

// entries may include those of a process that is still at work. Recording a run twice does no harm.
func (j journal) entries(warn func(error)) (entries []entry) {
	if j.dir == "" {
		return nil
	}
	durable.Sweep(j.dir)
	for _, path := range durable.List(j.dir, ".json") {
		if e, err := readJournalEntry(path); err == nil {
			entries = append(entries, e)
		} else if !errors.Is(err, fs.ErrNotExist) {
			warn(fmt.Errorf("%s: %w", path, err))
		}
	}
	return entries
}

func readJournalEntry(path string) (entry, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return entry{}, err
	}
	var saved journalEntry
	switch err := json.Unmarshal(content, &saved); {
	case saved.Format > journalFormat:
		return entry{}, fmt.Errorf("a newer Assay wrote this in format %d; upgrade Assay", saved.Format)
	case err != nil || saved.Run.ID == "":
		return entry{}, errors.Join(errors.New("it is damaged, and is kept with the ending .damaged"), os.Rename(path, path+".damaged"))
	}
	run := saved.Run
	run.ContractPath, run.ContractText, run.TermsHash, run.Declared = saved.Path, saved.Text, saved.TermsHash, saved.Declared
	// Without its contract a run still reaches the routes that select by id, server, owner or status.
	contract, _ := contracts.Parse(saved.Path, []byte(saved.Text))
	return entry{cmp.Or(contract, &contracts.Contract{}), run}, nil
}
