package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/internal/retry"
	"github.com/assay/assay/store"
)

// Notify sends the alerts that need no run: that a contract has become overdue or no longer is,
// escalations, and what a mute held back. It takes what Store.Status gave, and its error is as that of Run.
func (p *Pipeline) Notify(ctx context.Context, statuses []store.ContractStatus) error {
	if p.notifier == nil || p.options.NoAlerts {
		return errors.New("there are no alert routes; add one under notify: in assay.yaml")
	}
	b := p.begin(ctx)
	return errors.Join(p.notifier.Review(ctx, statuses), b.finish())
}

// The scheduler first looks for overdue contracts once its jobs have had time to begin what is due.
const firstReview, reviewEvery = 2 * time.Second, 30 * time.Second

// reviewStatuses alerts on overdue contracts until ctx ends. It leaves out those that are being checked.
func (s *slotPipeline) reviewStatuses(ctx context.Context) {
	var reviewed *reading
	for pause := firstReview; s.p.notifier != nil && !s.p.options.NoAlerts && retry.Sleep(ctx, pause, nil); pause = reviewEvery {
		// The reading says when each contract becomes overdue, so a warehouse is asked between those times only to learn of new ones.
		latest, err := s.p.status.read(ctx, func(r *reading) bool { return time.Since(r.askedAt) > 6*time.Hour })
		if err == nil && latest != reviewed {
			idle := slices.DeleteFunc(slices.Clone(latest.statuses), func(c store.ContractStatus) bool { return s.isDue(c.ContractID, c.Server) })
			reviewed, err = latest, s.p.notifier.Review(ctx, idle)
		}
		if err != nil && ctx.Err() == nil {
			s.p.options.Log.Warn("overdue contracts may go unreported", "error", err)
		}
	}
}
