package alert

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
)

type queued struct {
	Route    string    `json:"route"`
	QueuedAt time.Time `json:"queued_at"`
	Alert    Alert     `json:"alert"`
}

// keptWithoutRoute is how long an alert waits for its route to return to assay.yaml.
const keptWithoutRoute = 7 * 24 * time.Hour

// queueAlerts queues, for each route, the changes that it has not been sent.
func (l *ledger) queueAlerts(routes []*route, now time.Time) {
	for _, r := range routes {
		changed := slices.DeleteFunc(slices.Clone(l.Ended), func(i *incident) bool { return i.Notified[r.key] == "" })
		// No message names a check twice, so the end of one incident goes before the next.
		if slices.ContainsFunc(changed, func(i *incident) bool { return l.open(i.series()) != nil }) {
			l.queueAlert(r, changed, now)
			changed = nil
		}
		for _, i := range l.Open {
			if i.isNewTo(r, l.Subject, now) {
				changed = append(changed, i)
			}
		}
		if len(changed) > 0 {
			l.queueAlert(r, changed, now)
		}
	}
	l.Ended = nil
	l.Queue = slices.DeleteFunc(l.Queue, func(q queued) bool {
		return now.Sub(q.QueuedAt) > keptWithoutRoute && !slices.ContainsFunc(routes, q.isFor)
	})
}

func (q queued) isFor(r *route) bool { return q.Route == r.key }

func (i *incident) isNewTo(r *route, about Subject, now time.Time) bool {
	switch sent := i.Notified[r.key]; {
	case i.Scope == nil:
		return false
	case sent != "":
		return history.Worse(i.Status, sent)
	}
	return r.wants(about, i) && (r.after == 0 || now.Sub(cmp.Or(i.DetectedAt, i.OpenedAt)) >= r.after)
}

func (i *incident) markNotified(routeKey string, status compiler.Status) {
	if i.Notified == nil {
		i.Notified = map[string]compiler.Status{}
	}
	if history.Worse(status, i.Notified[routeKey]) {
		i.Notified[routeKey] = status
	}
}

func (l *ledger) queueAlert(r *route, changed []*incident, now time.Time) {
	alert := Alert{Event: EventResolved, Subject: l.Subject, Status: compiler.Pass}
	// The id follows from the content, so that a run which is recorded again after a crash gives the same one.
	identity, breaks := []string{r.key, l.Subject.ContractID, l.Subject.Server, l.Subject.RunID}, false
	for _, i := range changed {
		step := i.ClosedBy
		if step == "" {
			if step, breaks = Opened, true; i.Notified[r.key] != "" {
				step = Worsened
			}
			i.markNotified(r.key, i.Status)
		}
		alert.Checks = append(alert.Checks, Change{step, i.Finding, i.OpenedAt})
		if identity = append(identity, fmt.Sprint(step, i.series(), i.OpenedAt.UnixMicro())); i.Scope != nil {
			alert.Consumers = append(alert.Consumers, i.Scope.Consumers...)
		}
	}
	for _, i := range l.Open {
		if i.Notified[r.key] != "" {
			if alert.Open++; history.Worse(i.Status, alert.Status) {
				alert.Status = i.Status
			}
		}
	}
	switch {
	case breaks && r.after > 0:
		alert.Event = EventEscalated
	case breaks:
		alert.Event = EventOpened
	case alert.Open > 0:
		alert.Event = EventImproved
	}
	slices.SortStableFunc(alert.Checks, func(a, b Change) int { return history.Compare(a.Status, b.Status) })
	alert.ID, alert.Consumers = digest(identity...), distinct(alert.Consumers)
	alert.summarize()
	l.Queue = append(l.Queue, queued{r.key, now.UTC(), alert})
}

func (q queued) notices(sentAt time.Time) []history.Notice {
	a := q.Alert
	notices := make([]history.Notice, len(a.Checks))
	for i, c := range a.Checks {
		notices[i] = history.Notice{
			AlertID: a.ID, ThreadID: digest(a.ContractID, a.Server, c.CheckID, c.Window, q.Route, c.OpenedAt.UTC().Format(time.StampMicro+" 2006")),
			Route: q.Route, ContractID: a.ContractID, Server: a.Server, CheckID: c.CheckID, Window: c.Window,
			Status: string(c.Status), Closing: c.Step.closes(), OpenedAt: c.OpenedAt, SentAt: sentAt,
		}
	}
	return notices
}
