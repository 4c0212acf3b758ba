package alert

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/retry"
)

// watchClock queues what falls due between runs: escalations, and what a mute held back.
func (n *Notifier) watchClock(ctx context.Context) {
	var every time.Duration
	for _, r := range n.routes {
		if pause := min(max(r.after/10, time.Second), 30*time.Second); r.after > 0 && (every == 0 || pause < every) {
			every = pause
		}
	}
	var muted []history.Mute
	var looked time.Time
	for len(n.routes) > 0 && retry.Sleep(ctx, time.Second, nil) {
		now := time.Now()
		if active := n.activeMutes(now); looked.IsZero() || every > 0 && now.Sub(looked) >= every || !slices.Equal(active, muted) {
			muted, looked = active, now
			n.queueDue(ctx)
		}
	}
}

func (n *Notifier) activeMutes(now time.Time) []history.Mute {
	return slices.DeleteFunc(history.MergeMutes(n.store.LocalMutes()), func(m history.Mute) bool { return !m.IsActive(now) })
}

// queueDue asks the store only if there is something to send, which another machine may have muted or sent.
func (n *Notifier) queueDue(ctx context.Context) {
	set, escalates := n.ledgerSet(), slices.ContainsFunc(n.routes, func(r *route) bool { return r.after > 0 })
	var due []history.Contract
	var ids []string
	trial := n.circumstances()
	for contract, l := range set {
		if waiting := len(l.Queue); l.Muted || escalates && len(l.Open) > 0 {
			if l.queueAlerts(n.routes, trial); len(l.Queue) != waiting {
				due, ids = append(due, contract), append(ids, contract.ID)
			}
		}
	}
	if len(due) == 0 {
		return
	}
	asking, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	_ = n.sync(asking, time.Now(), due) // Better a repeated alert than none.

	lineage, depth := set.lineage(), map[history.Contract]int{}
	for _, contract := range due {
		depth[contract] = len(lineage.Upstream(contract))
	}
	defer n.Hold(ids...)()
	for _, contract := range slices.SortedFunc(maps.Keys(depth), func(a, b history.Contract) int { return depth[a] - depth[b] }) {
		if err := n.update(contract, func(l *ledger) { l.queueAlerts(n.routes, n.circumstances()) }); err != nil {
			n.warn(err)
		}
	}
}

// circumstances is what decides, beside a contract's own ledger, whether an alert is sent.
type circumstances struct {
	now    time.Time
	mutes  []history.Mute
	others func() ledgerSet // Read only if there is a cause to look for.
}

func (n *Notifier) circumstances() circumstances {
	now := time.Now()
	return circumstances{now, n.activeMutes(now), sync.OnceValue(n.ledgerSet)}
}

func (c circumstances) isMuted(contractID, checkID string) bool {
	return slices.ContainsFunc(c.mutes, func(m history.Mute) bool { return m.Covers(contractID, checkID) })
}
