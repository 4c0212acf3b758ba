package dashboard

import (
	"slices"

	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/history"
)

// mute is one that is in force, or has yet to start.
type mute struct {
	history.Mute
	Started bool
}

func (s *site) mutesWhere(applies func(history.Mute) bool) (mutes []mute) {
	for _, m := range s.mutes {
		if applies(m) {
			mutes = append(mutes, mute{m, m.IsActive(s.now)})
		}
	}
	return mutes
}

func (s *site) mutesOf(contractID string) []mute {
	return s.mutesWhere(func(m history.Mute) bool { return glob.Match(m.Contract, contractID) })
}

func (s *site) isMuted(contractID, checkID string) bool {
	return slices.ContainsFunc(s.mutes, func(m history.Mute) bool { return m.IsActive(s.now) && m.Covers(contractID, checkID) })
}
