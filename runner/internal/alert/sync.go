package alert

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

const (
	syncTimeout = 20 * time.Second
	// syncWait is the longest that the store may delay the alerts of a contract that has a ledger.
	syncWait = 2 * time.Second
	// startsShared is how long contracts that are due together use one answer from the store.
	startsShared = time.Minute
)

// syncing is one catch-up with the store. Its err is set once done is closed.
type syncing struct {
	done     chan struct{}
	err      error
	deadline func() time.Time // Fixed by the first run to wait.
}

// Prepare starts to bring the contracts' ledgers up to date with the store, while
// they are checked. Other machines may have stored runs and sent alerts by dueAt.
// The ledgers of the contracts with the upstream ids are brought up to date too, for the causes in them.
func (n *Notifier) Prepare(ctx context.Context, dueAt time.Time, upstream []string, contracts ...history.Contract) (wait func()) {
	if len(n.routes) == 0 || len(contracts) == 0 {
		return func() {}
	}
	s := &syncing{done: make(chan struct{}), deadline: sync.OnceValue(func() time.Time { return time.Now().Add(syncWait) })}
	for _, contract := range contracts {
		n.syncs.Store(contract, s)
	}
	go func() {
		defer close(s.done)
		ctx, cancel := context.WithTimeout(ctx, syncTimeout)
		defer cancel()
		if err := n.sync(ctx, dueAt, contracts, upstream...); !errors.Is(err, store.ErrEmpty) {
			s.err = err
		}
	}()
	return func() { <-s.done }
}

// awaitSync reports whether a ledger is up to date. If not, the run alerts anyway: better a repeated alert than none.
func (n *Notifier) awaitSync(ctx context.Context, contract history.Contract) bool {
	found, prepared := n.syncs.LoadAndDelete(contract)
	if !prepared {
		n.Prepare(ctx, time.Now(), nil, contract)
		if found, prepared = n.syncs.LoadAndDelete(contract); !prepared {
			return false
		}
	}
	s := found.(*syncing)
	var timeUp <-chan time.Time
	_, noLedger := n.read(n.ledgerPath(contract))
	if noLedger == nil {
		timeUp = time.After(max(time.Until(s.deadline()), time.Millisecond))
	}
	select {
	case <-s.done:
	case <-timeUp:
		return false
	}
	if s.err != nil && noLedger != nil {
		n.warnedOfStore.Do(func() {
			n.warn(fmt.Errorf("%w; with no local state either, an alert that was sent before may be sent again", s.err))
		})
	}
	return s.err == nil
}

// sync asks one cheap question, and more only about the contracts that have had runs elsewhere.
// It goes on upstream, as far as the ledgers lead.
func (n *Notifier) sync(ctx context.Context, dueAt time.Time, contracts []history.Contract, upstream ...string) error {
	starts, err := n.lastStarts(ctx, dueAt)
	for synced := map[history.Contract]bool{}; err == nil; contracts = nil {
		for _, contract := range contracts {
			synced[contract] = true
		}
		for contract := range starts {
			if !synced[contract] && slices.Contains(upstream, contract.ID) && !strings.HasPrefix(contract.Server, "db:") {
				contracts, synced[contract] = append(slices.Clip(contracts), contract), true
			}
		}
		if len(contracts) == 0 {
			break
		}
		err, upstream = n.catchUp(ctx, contracts, starts), nil
		for _, contract := range contracts {
			if l, unread := n.read(n.ledgerPath(contract)); unread == nil {
				upstream = append(upstream, l.Upstream...)
			}
		}
	}
	return err
}

func (n *Notifier) catchUp(ctx context.Context, contracts []history.Contract, starts map[history.Contract]time.Time) error {
	var behind []history.Contract
	var ids []string
	for _, contract := range contracts {
		if start, stored := starts[contract]; stored {
			if l, err := n.read(n.ledgerPath(contract)); err != nil || l.isBehind(start) {
				behind, ids = append(behind, contract), append(ids, contract.ID)
			}
		}
	}
	if len(behind) == 0 {
		return nil
	}
	askedAt := time.Now()
	states, err := n.store.AlertStates(ctx, ids)
	if err != nil {
		return err
	}
	for _, contract := range behind {
		// The run's own update reports a ledger that cannot be read or saved.
		_ = n.update(contract, func(l *ledger) {
			if l.LastSentAt.After(askedAt) && time.Until(l.LastSentAt) <= 0 {
				l.Stale = true // The store's answer may lack that alert.
				return
			}
			if l.SyncedStart, l.Stale = starts[contract], false; states[contract] != nil {
				l.adopt(*states[contract])
			}
		})
	}
	return nil
}

func (n *Notifier) lastStarts(ctx context.Context, dueAt time.Time) (map[history.Contract]time.Time, error) {
	n.asking.Lock()
	if n.askedAt.Before(dueAt) || time.Since(n.askedAt) > startsShared {
		n.askedAt = time.Now()
		n.starts = sync.OnceValues(func() (map[history.Contract]time.Time, error) {
			starts, err := n.store.LastStarts(ctx)
			if err == nil {
				if err := n.store.SyncMutes(ctx); err != nil && ctx.Err() == nil {
					n.log.Warn("mutes from other machines may be missed", "error", err)
				}
			}
			return starts, err
		})
	}
	starts := n.starts
	n.asking.Unlock()
	return starts()
}

func (l *ledger) isBehind(lastStart time.Time) bool {
	return l.Stale || !lastStart.Equal(l.SyncedStart) && !slices.ContainsFunc(slices.Collect(maps.Values(l.Recent)), lastStart.Equal)
}
