package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/segment"
)

// Mute holds back the alerts on some checks for a time. It changes no result and no incident.
type Mute struct {
	ID       string    `json:"mute_id" db:"mute_id"`
	Contract string    `json:"contract_glob" db:"contract_glob"`
	Check    string    `json:"check_glob" db:"check_glob"`
	StartsAt time.Time `json:"starts_at" db:"starts_at"`
	// EndsAt is brought forward by an unmute, which also sets UnmutedBy.
	EndsAt    time.Time `json:"ends_at" db:"ends_at"`
	Reason    string    `json:"reason" db:"reason"`
	CreatedBy string    `json:"created_by" db:"created_by"`
	CreatedAt time.Time `json:"created_at" db:"created_at"`
	UnmutedBy string    `json:"unmuted_by,omitempty" db:"unmuted_by"`
}

// HasEnded does not wait for the clock of a machine that is behind the one that unmuted.
func (m Mute) HasEnded(now time.Time) bool { return m.UnmutedBy != "" || !now.Before(m.EndsAt) }

// IsActive reports whether the mute has started and not ended.
func (m Mute) IsActive(now time.Time) bool { return !now.Before(m.StartsAt) && !m.HasEnded(now) }

// Covers reports whether the mute's globs match a check.
func (m Mute) Covers(contractID, checkID string) bool {
	return glob.Match(m.Contract, contractID) && segment.Match(m.Check, checkID)
}

// MergeMutes keeps, of the copies of each mute, the one that ends first. The oldest mute comes first.
func MergeMutes(copies ...[]Mute) []Mute {
	byID := map[string]Mute{}
	for _, m := range slices.Concat(copies...) {
		if other, found := byID[m.ID]; !found || m.EndsAt.Before(other.EndsAt) {
			byID[m.ID] = m
		}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b Mute) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID)) })
}
