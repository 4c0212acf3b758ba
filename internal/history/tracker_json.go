package history

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/internal/segment"
)

// storedTracker is a Tracker in JSON. Most of a contract's thousands of segments are in the same state, which is written once.
type storedTracker struct {
	trackerFields
	Shared []sharedState `json:"segment_states,omitempty"`
}

type trackerFields Tracker

// sharedState is the state of each of these segments of each of these checks.
type sharedState struct {
	State    State    `json:"state"`
	Checks   []Series `json:"checks"`
	Segments []string `json:"segments"`
}

// MarshalJSON gives equal trackers the same text.
func (t Tracker) MarshalJSON() ([]byte, error) {
	type checkInState struct {
		Series
		State
	}
	stored, segments := storedTracker{trackerFields: trackerFields(t)}, map[checkInState][]string{}
	stored.States = map[Series]State{}
	for series, state := range t.States {
		if whole, suffix := segment.Split(series.CheckID); suffix == "" {
			stored.States[series] = state
		} else {
			key := checkInState{Series{whole, series.Window}, state}
			segments[key] = append(segments[key], suffix)
		}
	}
	for _, suffixes := range segments {
		slices.Sort(suffixes)
	}
	type segmentsInState struct {
		suffixes string
		State
	}
	places := map[segmentsInState]int{}
	for _, check := range slices.SortedFunc(maps.Keys(segments), func(a, b checkInState) int {
		return cmp.Or(a.compare(b.Series), strings.Compare(segments[a][0], segments[b][0]))
	}) {
		key := segmentsInState{strings.Join(segments[check], ""), check.State}
		at, known := places[key]
		if !known {
			at, places[key] = len(stored.Shared), len(stored.Shared)
			stored.Shared = append(stored.Shared, sharedState{State: check.State, Segments: segments[check]})
		}
		stored.Shared[at].Checks = append(stored.Shared[at].Checks, check.Series)
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads what MarshalJSON wrote, and what releases without segments did.
func (t *Tracker) UnmarshalJSON(text []byte) error {
	var stored storedTracker
	err := json.Unmarshal(text, &stored)
	if *t = Tracker(stored.trackerFields); t.States == nil && stored.Shared != nil {
		t.States = map[Series]State{}
	}
	for _, shared := range stored.Shared {
		for _, check := range shared.Checks {
			for _, suffix := range shared.Segments {
				t.States[Series{check.CheckID + suffix, check.Window}] = shared.State
			}
		}
	}
	return err
}
