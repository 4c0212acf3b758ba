package alert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

var overdueSeries = history.Series{CheckID: history.OverdueCheck}

// Review queues the alerts that need no run: that a contract has become overdue or no longer
// is, escalations, and what a mute held back.
func (n *Notifier) Review(ctx context.Context, statuses []store.ContractStatus) (err error) {
	if len(n.routes) == 0 {
		return nil
	}
	var changed []store.ContractStatus
	var contracts []history.Contract
	for _, status := range statuses {
		key := history.Contract{ID: status.ContractID, Server: status.Server}
		if l, unread := n.read(n.ledgerPath(key)); unread != nil || l.disagreesWith(status) {
			changed, contracts = append(changed, status), append(contracts, key)
			// Another machine may have sent this alert, with no run to show for it.
			err = errors.Join(err, n.update(key, func(l *ledger) { l.Stale = true }))
		}
	}
	asking, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	if unsynced := n.sync(asking, time.Now(), contracts); unsynced != nil && len(changed) > 0 {
		n.warn(fmt.Errorf("%w; an alert that was sent before may be sent again", unsynced))
	}
	for at, status := range changed {
		err = errors.Join(err, n.update(contracts[at], func(l *ledger) {
			if l.Store = n.storeKey; l.followStatus(status) {
				l.queueAlerts(n.routes, n.circumstances())
			}
		}))
	}
	n.queueDue(ctx)
	return err
}

// An overdue incident begins just after the last run, so that any later run closes it,
// even one for a slot that is already past.
func overdueSince(status store.ContractStatus) time.Time { return status.LastRun.Add(time.Microsecond) }

func (l *ledger) disagreesWith(status store.ContractStatus) bool {
	i := l.open(overdueSeries)
	if status.State != store.StateOverdue {
		return i != nil
	}
	return i == nil || i.Scope == nil || !l.Tracker.States[overdueSeries].Newest.Time.Equal(overdueSince(status))
}

// followStatus reports whether the routes may be owed an alert about being overdue.
func (l *ledger) followStatus(status store.ContractStatus) bool {
	ended := markAt(status.LastRun, history.Pass)
	if status.State == store.StateRetired {
		ended = markAt(overdueSince(status), history.Removed)
	}
	// A run that leaves the contract overdue is no news to a route that knows it is.
	if known := l.open(overdueSeries); status.State != store.StateOverdue || known == nil || len(known.Notified) == 0 {
		l.endOverdue(ended)
	}
	var i *incident
	if status.State == store.StateOverdue {
		const layout = "2006-01-02 15:04 UTC"
		i = l.follow(l.Tracker.Apply(overdueSeries, markAt(overdueSince(status), history.Error)), Finding{
			Severity: "error", Message: "the last run was for " + status.LastRun.Format(layout) + ", and the next has been overdue since " + status.OverdueAt.Format(layout),
		})
	}
	if i == nil && !l.hasEnded(overdueSeries) {
		return false
	}
	contract, _ := contracts.Parse(status.ContractPath, []byte(status.ContractText))
	contract = cmp.Or(contract, &contracts.Contract{})
	l.Subject = Subject{status.ContractID, status.Version, status.Server, status.Owner, contract.Settings.Tier, contract.Support, status.RunID, status.LastRun}
	if i != nil {
		i.DetectedAt, i.Scope = *status.OverdueAt, scopeOf(contract, unmeasured(contract))
	}
	return true
}

func (l *ledger) endOverdue(mark history.Mark) {
	finding := Finding{Message: "it is checked again"}
	if mark.Status == history.Removed {
		finding.Message = contractRetired
	}
	l.follow(l.Tracker.Apply(overdueSeries, mark), finding)
}

// unmeasured gives a blank result for the contract and for each term, since none is being checked.
func unmeasured(contract *contracts.Contract) []compiler.Result {
	results := []compiler.Result{{}}
	for _, term := range contract.Terms {
		results = append(results, compiler.Result{Object: cmp.Or(term.Object, &contracts.Object{}).Name, Severity: term.Severity, Tags: term.Tags})
	}
	return results
}
