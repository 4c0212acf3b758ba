package alert

import (
	"cmp"
	"slices"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
)

// longestHold is how long an alert waits for the contracts downstream to be checked.
const longestHold = 5 * time.Minute

// cause names an open incident upstream.
type cause struct {
	Contract history.Contract `json:"contract"`
	Series   history.Series   `json:"series"`
}

// peak is how bad an incident was when it opened, or last worsened.
type peak struct {
	Status compiler.Status `json:"status"`
	Rows   float64         `json:"rows,omitempty"`
	// At is the run in which it worsened, and RunBefore the one before. Both are zero if it has not.
	At        time.Time `json:"at,omitzero"`
	RunBefore time.Time `json:"run_before,omitzero"`
}

// noteWorsening is given a finding before it replaces the last. An incident that worsens needs
// a cause of its own for that, and may be the cause of others.
func (i *incident) noteWorsening(next Finding, at, runBefore time.Time) {
	if i.Peak.Status == "" || i.Exception != "" {
		i.Peak.Status = i.Status
	}
	if i.Peak.Rows == 0 {
		i.Peak.Rows = i.rows()
	}
	if history.Worse(next.Status, i.Peak.Status) || hasGrown(next.OffendingRows, i.Peak.Rows) {
		i.Peak, i.Causes = peak{next.Status, next.rows(), at, runBefore}, nil
	}
}

// ledgerSet is the ledgers of one store, as they were at one moment.
type ledgerSet map[history.Contract]*ledger

func (n *Notifier) ledgerSet() ledgerSet {
	set := ledgerSet{}
	for _, l := range n.ledgers() {
		if l.Store == "" || l.Store == n.storeKey {
			set[l.Subject.contract()] = l
		}
	}
	return set
}

func (set ledgerSet) lineage() history.Lineage {
	lineage := history.Lineage{}
	for contract, l := range set {
		if l.Tracker.RetiredAt.Compare(l.Tracker.Newest) > 0 && len(l.Open) == 0 {
			continue
		}
		dependent := history.Dependent{Upstream: l.Upstream}
		for _, i := range l.Open {
			if i.CheckID != history.OverdueCheck && !i.OneOff {
				dependent.Open = append(dependent.Open, i.onsets(contract)...)
			}
		}
		lineage[contract] = dependent
	}
	return lineage
}

// onsets gives when it last worsened, if it has, and then when it opened.
func (i *incident) onsets(contract history.Contract) []history.Onset {
	opened := history.Onset{Contract: contract, Series: i.series(), Status: string(i.Status), At: cmp.Or(i.DetectedAt, i.OpenedAt), RunBefore: i.RunBefore}
	worsened := opened
	if worsened.At, worsened.RunBefore = i.Peak.At, i.Peak.RunBefore; i.Peak.At.IsZero() {
		return []history.Onset{opened}
	}
	return []history.Onset{worsened, opened}
}

// findCauses is for the incidents that a run has checked again. Any other stays folded,
// since nobody knows yet whether it has outlasted its cause.
func (l *ledger) findCauses(checked []*incident, others func() ledgerSet) {
	var lineage history.Lineage
	var upstream []history.Contract
	if own := l.Subject.contract(); len(l.Upstream) > 0 && len(checked) > 0 {
		lineage = others().lineage()
		lineage[own] = history.Dependent{Upstream: l.Upstream}
		upstream = lineage.Upstream(own)
	}
	lasting := map[cause]bool{}
	for _, contract := range upstream {
		for _, onset := range lineage[contract].Open {
			lasting[cause{contract, onset.Series}] = onset.CanCause()
		}
	}
	causesOf := lineage.CausesAmong(upstream)
	for _, i := range checked {
		i.FoldedInto = nil
		i.Causes = slices.DeleteFunc(i.Causes, func(c cause) bool { return !lasting[c] })
		for _, onset := range causesOf(i.onsets(l.Subject.contract())[0]) {
			if c := (cause{onset.Contract, onset.Series}); !slices.Contains(i.Causes, c) {
				i.Causes = append(i.Causes, c)
			}
		}
	}
}

// fold reports whether a route is spared an incident, because it has been alerted to a cause.
func (i *incident) fold(r *route, others func() ledgerSet) bool {
	if _, folded := i.FoldedInto[r.key]; folded {
		return true
	}
	for _, c := range i.Causes {
		if l := others()[c.Contract]; l != nil && l.open(c.Series) != nil && history.Worse(l.open(c.Series).Notified[r.key], compiler.Warn) {
			put(&i.FoldedInto, r.key, c.Contract)
			return true
		}
	}
	return false
}

// foldedInto gives a notice, with no id or time yet, of each incident that is folded into a contract's alerts to a route.
func (set ledgerSet) foldedInto(upstream history.Contract, r *route) (notices []history.Notice) {
	for _, l := range set {
		for _, i := range l.Open {
			if into, folded := i.FoldedInto[r.key]; folded && into == upstream {
				notice := noticeOf(l.Subject, r.key, i.change(Opened))
				notice.Folded = true
				notices = append(notices, notice)
			}
		}
	}
	return notices
}

// Hold keeps back the alerts of the contracts with these ids until release, while those
// downstream of them are checked, so that they can say which are affected.
func (n *Notifier) Hold(contractIDs ...string) (release func()) {
	count := func(step int) {
		n.updating.Lock()
		defer n.updating.Unlock()
		for _, id := range contractIDs {
			if put(&n.holds, id, n.holds[id]+step); n.holds[id] == 0 {
				delete(n.holds, id)
			}
		}
	}
	count(1)
	return func() {
		if count(-1); len(contractIDs) > 0 {
			n.wakeRoutes()
		}
	}
}

// sendable gives the alerts that wait for a route and are not held, by contract, with the ledgers at that moment.
func (n *Notifier) sendable(r *route) (waiting [][]queued, set ledgerSet) {
	n.updating.Lock()
	defer n.updating.Unlock()
	set = ledgerSet{}
	for _, l := range n.ledgers() {
		set[l.Subject.contract()] = l
		queue := slices.DeleteFunc(slices.Clone(l.Queue), func(q queued) bool { return !q.isFor(r) })
		if len(queue) > 0 && (n.holds[l.Subject.ContractID] == 0 || time.Since(queue[0].QueuedAt) > longestHold) {
			waiting = append(waiting, queue)
		}
	}
	return waiting, set
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
