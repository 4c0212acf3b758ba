package alert

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/runner/internal/delivery"
)

const ledgerFormat = 1

var errDamaged = errors.New("it is damaged")

func (n *Notifier) ledgerPath(contract history.Contract) string {
	return filepath.Join(n.dir, delivery.Digest(contract.ID, contract.Server)+".json")
}

func (n *Notifier) read(path string) (*ledger, error) {
	content, err := os.ReadFile(path)
	if newer, found := n.unsaved.Load(path); found {
		content = newer.([]byte)
	} else if err != nil {
		return nil, err
	}
	l := &ledger{}
	err = json.Unmarshal(content, l)
	switch {
	case l.Format > ledgerFormat:
		return nil, fmt.Errorf("%s: a newer Assay wrote this in format %d; upgrade Assay", path, l.Format)
	case err != nil || l.Format < 1:
		return nil, fmt.Errorf("%s: %w", path, errDamaged)
	case l.Tracker.States == nil:
		l.addTracker()
	}
	return l, nil
}

// ledgers reads every ledger that can be read. Enqueue reports the others.
func (n *Notifier) ledgers() (all []*ledger) {
	paths := durable.List(n.dir, ".json")
	for path := range n.unsaved.Range {
		paths = append(paths, path.(string))
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if l, err := n.read(path); err == nil {
			all = append(all, l)
		}
	}
	return all
}

// update changes a ledger while no other goroutine or process does, and wakes the
// routes that gain an alert. A change that cannot be saved holds for this process.
func (n *Notifier) update(contract history.Contract, change func(*ledger)) error {
	n.updating.Lock()
	defer n.updating.Unlock()
	lock := flock.New(filepath.Join(n.dir, "ledgers.lock"))
	defer func() { _ = lock.Close() }()
	unlocked := errors.Join(os.MkdirAll(n.dir, 0o755), lock.Lock())

	path := n.ledgerPath(contract)
	l, err := n.read(path)
	if errors.Is(err, errDamaged) {
		n.warn(fmt.Errorf("%w; it is kept as %s.damaged, and open incidents are read from the store", err, filepath.Base(path)))
		l, err = &ledger{}, os.Rename(path, path+".damaged")
	} else if errors.Is(err, fs.ErrNotExist) || l == nil && unlocked != nil {
		l, err = &ledger{}, nil
	}
	if err != nil {
		return err
	}
	before, _ := json.Marshal(l)
	waiting := slices.Clone(l.Queue)
	l.Format, l.Subject.ContractID, l.Subject.Server = ledgerFormat, contract.ID, contract.Server
	l.Tracker.Rewind(time.Now())
	change(l)
	defer n.wake(l.Queue, waiting)
	after, err := json.Marshal(l)
	if _, unsaved := n.unsaved.Load(path); err != nil || bytes.Equal(before, after) && !unsaved {
		return err
	}
	if err = unlocked; err == nil {
		err = durable.WriteFile(path, after)
	}
	if err != nil {
		n.unsaved.Store(path, after)
	} else {
		n.unsaved.Delete(path)
	}
	return err
}

func (n *Notifier) wake(queue, before []queued) {
	if len(queue) == 0 || len(before) > 0 && queue[len(queue)-1].Alert.ID == before[len(before)-1].Alert.ID {
		return
	}
	n.wakeRoutes()
}

func (n *Notifier) wakeRoutes() {
	for _, r := range n.routes {
		r.wake.Send()
	}
}

// An alert that was sent stays queued until that is on record. Meanwhile an empty
// file, which even a full disk will usually take, keeps it from being sent again.
const sentSuffix = ".sent"

func (n *Notifier) sentPath(q queued) string { return filepath.Join(n.dir, q.Alert.ID+sentSuffix) }

func (n *Notifier) markSent(q queued) {
	n.sent.Store(q.Alert.ID, time.Now())
	_ = os.WriteFile(n.sentPath(q), nil, 0o644)
}

func (n *Notifier) unmarkSent(q queued) {
	n.sent.Delete(q.Alert.ID)
	_ = os.Remove(n.sentPath(q))
}

// sentAt is zero for an alert that is yet to be sent.
func (n *Notifier) sentAt(q queued) time.Time {
	if at, found := n.sent.Load(q.Alert.ID); found {
		return at.(time.Time)
	}
	if info, err := os.Stat(n.sentPath(q)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// sweep removes what killed processes left behind.
func (n *Notifier) sweep() {
	durable.Sweep(n.dir)
	durable.Expire(n.dir, sentSuffix, 30*24*time.Hour)
}
