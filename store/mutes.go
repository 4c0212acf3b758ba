package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/internal/history"
)

// The state folder keeps a copy of each mute, since alerts are sent while the store is down
// too. A file is never rewritten: an unmute adds one with an earlier end.
func (o outbox) mutePath(m history.Mute) string {
	return filepath.Join(o.mutesDir, fmt.Sprintf("%x-%d.json", m.ID, m.EndsAt.UnixMicro()))
}

func (o outbox) copyMute(m history.Mute) error {
	content, err := json.Marshal(m)
	if err != nil || o.holds(o.mutePath(m)) {
		return err
	}
	return durable.WriteFile(o.mutePath(m), content)
}

// LocalMutes leaves out a file that cannot be read, which then holds back no alert.
func (s internalStore) LocalMutes() (mutes []history.Mute) {
	for _, path := range durable.List(s.outbox.mutesDir, ".json") {
		var m history.Mute
		if content, err := os.ReadFile(path); err == nil && json.Unmarshal(content, &m) == nil {
			mutes = append(mutes, m)
		}
	}
	return mutes
}

func (s internalStore) SaveMutes(ctx context.Context, mutes ...history.Mute) error {
	err := s.save(ctx, outboxBatch{mutes: mutes})
	if _, pending := errors.AsType[*PendingError](err); err != nil && !pending {
		return err
	}
	for _, m := range mutes {
		if copyErr := s.outbox.copyMute(m); copyErr != nil && err != nil {
			return fmt.Errorf("%w, and the state folder cannot be written: %w", errors.Unwrap(err), copyErr)
		}
	}
	return err
}

// storedMutes includes those that were unmuted, of which this machine may have an earlier copy.
func (s internalStore) storedMutes(ctx context.Context) (mutes []history.Mute, err error) {
	err = s.lookUp(ctx, func(db session) error {
		mutes, err = selectRows[history.Mute](ctx, db, `SELECT * FROM {{table "mutes"}} AS m WHERE ends_at > ? OR unmuted_by <> ''`, time.Now().UTC())
		return err
	})
	if errors.Is(err, ErrEmpty) {
		return nil, nil
	}
	return mutes, err
}

func (s internalStore) Mutes(ctx context.Context) ([]history.Mute, error) {
	stored, err := s.storedMutes(ctx)
	return withoutEnded(history.MergeMutes(stored, s.LocalMutes())), err
}

func withoutEnded(mutes []history.Mute) []history.Mute {
	return slices.DeleteFunc(slices.Clone(mutes), func(m history.Mute) bool { return m.HasEnded(time.Now()) })
}

func (s internalStore) SyncMutes(ctx context.Context) error {
	stored, err := s.storedMutes(ctx)
	if err != nil {
		return err
	}
	// A local unmute stays until the store has it.
	local := s.LocalMutes()
	needed := withoutEnded(slices.Concat(history.MergeMutes(stored), history.MergeMutes(stored, local)))
	for _, m := range needed {
		err = errors.Join(err, s.outbox.copyMute(m))
	}
	for _, m := range local {
		if !slices.ContainsFunc(needed, func(other history.Mute) bool { return other.ID == m.ID }) {
			_ = os.Remove(s.outbox.mutePath(m))
		}
	}
	return err
}

// insertMutes stores those of the mutes that are new, and ends those that were unmuted.
func insertMutes(ctx context.Context, db session, mutes []history.Mute) error {
	if mutes = history.MergeMutes(mutes); len(mutes) == 0 {
		return nil
	}
	return db.atomically(ctx, func() error {
		fresh, err := unstored(ctx, db, mutes, mutesTable, "mute_id", func(m history.Mute) string { return m.ID })
		rows := batch{}
		for _, m := range mutes {
			if slices.Contains(fresh, m) {
				rows.add(mutesTable, m)
			} else if m.UnmutedBy != "" && err == nil {
				_, err = db.ExecContext(ctx, db.spelling().render(`UPDATE {{table "mutes"}} SET ends_at = ?, unmuted_by = ? WHERE mute_id = ? AND unmuted_by = ''`),
					m.EndsAt.UTC(), m.UnmutedBy, m.ID)
			}
		}
		if err != nil {
			return err
		}
		return rows.insert(ctx, db)
	})
}
