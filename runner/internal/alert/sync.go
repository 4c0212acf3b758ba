package alert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/compiler"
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

// adopt takes the store's incidents as marks, so that newer ones of the ledger's own
// prevail. What the store lacks proves nothing: it may have been pruned or replaced.
func (l *ledger) adopt(stored history.AlertState) {
	if stored.LastRun.After(l.LastRun) {
		l.LastRun, l.Upstream = stored.LastRun, stored.Upstream
	}
	for _, i := range stored.Incidents {
		series := history.Series{CheckID: i.CheckID, Window: i.Window}
		switch {
		case i.ClosedAt != nil && !history.IsAhead(*i.ClosedAt, time.Now()):
			l.adoptClosed(series, i)
		case i.ClosedAt == nil && !history.IsAhead(i.OpenedAt, time.Now()):
			l.adoptOpen(series, i)
		}
	}
	l.Queue = slices.DeleteFunc(l.Queue, func(q queued) bool { return q.isAmong(stored.Notices) })
	for _, notice := range stored.Notices {
		l.adoptNotice(notice)
	}
	for _, excepted := range stored.Incidents {
		i := l.open(history.Series{CheckID: excepted.CheckID, Window: excepted.Window})
		if i != nil && excepted.ClosedAt == nil && excepted.Exception != "" && len(l.Queue) == 0 {
			i.forgetFailure()
		}
	}
}

func (l *ledger) adoptClosed(series history.Series, stored history.StoredIncident) {
	mark := markAt(*stored.ClosedAt, history.Pass)
	if *stored.ClosedBy == history.Removed {
		mark.Status = history.Removed
	}
	event := l.Tracker.Apply(series, mark)
	if event.Change != history.Late {
		event.ClosedBy = *stored.ClosedBy
		l.Tracker.States[series] = event.State
	}
	l.follow(event, closingFinding(event.ClosedBy))
}

func (l *ledger) adoptOpen(series history.Series, stored history.StoredIncident) {
	if l.open(series) == nil {
		mark := markAt(stored.OpenedAt, stored.Status)
		mark.WindowEnd = orZero(stored.FirstWindowEnd)
		l.follow(l.Tracker.Apply(series, mark), Finding{Severity: stored.Severity, Message: stored.Message})
	}
	i := l.open(series)
	if state := l.Tracker.States[series]; i != nil && orZero(stored.LastWindowStart).After(state.Newest.WindowStart) {
		state.Newest.WindowStart = stored.LastWindowStart.UTC()
		l.Tracker.States[series] = state
	}
	// A route's alerts on one incident keep the time that the first gave.
	if i == nil || len(i.Notified) > 0 || stored.OpenedAt.Before(l.Tracker.States[series].ClearAt) {
		return
	}
	i.OpenedAt, i.DetectedAt = stored.OpenedAt.UTC(), cmp.Or(stored.DetectedAt, new(time.Now())).UTC()
	i.RunBefore = orZero(stored.RunBefore)
}

// isAmong reports whether the route has been sent all that the alert says, by a process that could not dequeue it.
func (q queued) isAmong(notices []history.Notice) bool {
	return !slices.ContainsFunc(q.Alert.Checks, func(c Change) bool {
		return !slices.ContainsFunc(notices, func(n history.Notice) bool {
			// After an exception, an incident can be sent again as it was before.
			since := !n.SentAt.Before(q.QueuedAt)
			switch {
			case n.Route != q.Route || n.CheckID != c.CheckID || n.Window != c.Window || !n.OpenedAt.Equal(c.OpenedAt):
				return false
			case n.Closing:
				return since || !history.IsBroken(n.Status) || c.Step.closes()
			}
			return !c.Step.closes() && (since || c.Step == Opened) &&
				!history.Worse(string(c.Status), n.Status) && !hasGrown(c.OffendingRows, *cmp.Or(n.OffendingRows, new(0.0)))
		})
	})
}

func closingFinding(closedBy string) Finding {
	if closedBy == history.Removed {
		return Finding{Message: leftContract}
	}
	return Finding{Message: "it passed in an earlier run"}
}

// adoptNotice takes the last that a route was sent about a series, by any machine.
func (l *ledger) adoptNotice(notice history.Notice) {
	series := history.Series{CheckID: notice.CheckID, Window: notice.Window}
	if slices.ContainsFunc(l.Queue, func(q queued) bool {
		return q.Route == notice.Route && slices.ContainsFunc(q.Alert.Checks, func(c Change) bool { return c.series() == series })
	}) {
		return // What waits here is newer.
	}
	known := false
	for _, i := range slices.Concat(l.Ended, l.Open) {
		switch {
		case i.series() != series || i.Notified[notice.Route] == "":
		case notice.Closing && notice.SentAt.After(i.OpenedAt), i.ClosedBy != "" && notice.OpenedAt.After(i.OpenedAt):
			delete(i.Notified, notice.Route)
		default:
			known = true
			i.markNotified(notice.Route, compiler.Status(notice.Status), notice.OffendingRows)
		}
	}
	if known || notice.Closing {
		return
	}
	if l.open(series) == nil {
		l.follow(l.Tracker.Apply(series, markAt(notice.OpenedAt, notice.Status)), Finding{})
	}
	state, i := l.Tracker.States[series], l.open(series)
	if i == nil || notice.OpenedAt.Before(state.ClearAt) {
		// That incident has closed, and the route is yet to be sent so.
		i = &incident{Finding: closingFinding(state.Newest.Status), OpenedAt: notice.OpenedAt.UTC()}
		i.CheckID, i.Window = series.CheckID, series.Window
		defer l.end(i, cmp.Or(state.ClosedBy, state.Newest.Status))
	}
	i.markNotified(notice.Route, compiler.Status(notice.Status), notice.OffendingRows)
}
