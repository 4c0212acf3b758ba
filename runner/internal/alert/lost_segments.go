package alert

import (
	"slices"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/segment"
	"github.com/assay/assay/store"
)

// lostAfter is how long a segment lasts without rows.
const lostAfter = rule.SegmentLifetime * 24 * time.Hour

// endLostSegments closes the incidents of segments that runs no longer list. A store that was
// replaced knows nothing of a segment that had vanished, so no result will ever end it.
func (l *ledger) endLostSegments(run store.Run) {
	now := l.Tracker.Newest
	old := slices.DeleteFunc(slices.Clone(l.Open), func(i *incident) bool {
		return now.Time.Sub(l.Tracker.States[i.series()].Newest.Time) < lostAfter
	})
	if len(old) == 0 {
		return
	}
	// The object of each series and group of segments in the run, and the objects whose segments were all found.
	objects, complete := map[history.Series]string{}, map[string]bool{}
	for _, r := range run.Results {
		if r.Segment != nil {
			objects[history.Series{CheckID: r.CheckID, Window: r.Window}] = r.Object
			objects[history.Series{CheckID: segment.GroupOf(r.CheckID), Window: r.Window}] = r.Object
		} else if r.Kind == "segments" {
			complete[r.Object] = r.Status == compiler.Pass
		}
	}
	for _, i := range old {
		_, listed := objects[i.series()]
		if object, judged := objects[history.Series{CheckID: segment.GroupOf(i.CheckID), Window: i.Window}]; judged && complete[object] && !listed {
			l.follow(l.Tracker.Apply(i.series(), history.Mark{Position: now, Status: history.Removed}), Finding{Message: "the segment has ended"})
		}
	}
}
