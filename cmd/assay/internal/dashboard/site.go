package dashboard

import (
	"context"
	"slices"
	"time"

	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

// site is what the pages of one report, or of one request, share.
type site struct {
	now time.Time
	// oneFile makes links into fragments.
	oneFile bool
	// brief leaves out the pages of checks that pass, and the rows of those that always did.
	brief bool
	// waiting is the number of runs in the outbox, which no page can show.
	waiting int
	mutes   []history.Mute
	// statuses are those of the contracts that the pages show or refer to.
	statuses []*store.ContractStatus
	names    names
}

// newSite counts the outbox before anything is read, so that a run which is delivered meanwhile is not missed.
func newSite(results *store.Store, now time.Time, known names) *site {
	return &site{now: now, waiting: results.Pending(), names: known}
}

func (s *site) readMutes(ctx context.Context, results *store.Store) (err error) {
	s.mutes, err = history.StoreOf(results).Mutes(ctx)
	return err
}

func (s *site) readSummaries(ctx context.Context, results *store.Store) ([]store.ContractSummary, error) {
	summaries, err := results.Summaries(ctx, s.now)
	if err != nil {
		return nil, err
	}
	for _, summary := range summaries {
		if summary.Current != nil {
			s.statuses = append(s.statuses, summary.Current)
		}
	}
	return summaries, s.readMutes(ctx, results)
}

// readStatus reads the other contracts too only if this one depends on some.
func (s *site) readStatus(ctx context.Context, results *store.Store, contractID string) error {
	statuses, err := results.Status(ctx, contractID)
	if slices.ContainsFunc(statuses, func(c store.ContractStatus) bool { return len(c.Upstream) > 0 }) {
		statuses, err = results.Status(ctx)
	}
	if err != nil {
		return err
	}
	for i := range statuses {
		s.statuses = append(s.statuses, &statuses[i])
	}
	return s.readMutes(ctx, results)
}

// statusOf is nil for a contract that has no state on the server.
func (s *site) statusOf(contractID, server string) *store.ContractStatus {
	for _, status := range s.statuses {
		if status.ContractID == contractID && status.Server == server {
			return status
		}
	}
	return nil
}
