// Package scratch makes temporary folders, and removes those of processes that were killed.
package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

const prefix = "assay-spill-"

// Dir is a private folder under TMPDIR. It is locked while in use, and the
// system drops the lock however the process ends.
type Dir struct {
	Path string
	lock *flock.Flock
}

// lastSweep limits a busy process to one listing of TMPDIR a minute.
var lastSweep atomic.Int64

// New makes a folder.
func New() (*Dir, error) {
	if minute := time.Now().Unix() / 60; lastSweep.Swap(minute) != minute {
		sweep()
	}
	for {
		path, err := os.MkdirTemp("", prefix)
		if err != nil {
			return nil, err
		}
		dir := at(path)
		_ = dir.lock.Lock() // Where folders cannot be locked, none is swept either.
		if _, err := os.Stat(path); err == nil {
			return dir, nil
		}
		_ = dir.lock.Close() // Another process swept it before it was locked.
	}
}

func at(path string) *Dir { return &Dir{path, flock.New(path, flock.SetFlag(os.O_RDONLY))} }

// Remove deletes the folder and all in it.
func (d *Dir) Remove() error { return errors.Join(os.RemoveAll(d.Path), d.lock.Close()) }

func sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) {
			dir := at(filepath.Join(os.TempDir(), entry.Name()))
			if unused, _ := dir.lock.TryLock(); unused {
				_ = dir.Remove()
			}
		}
	}
}
