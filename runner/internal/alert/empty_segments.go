package alert

import (
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/store"
)

// rowsDue holds, by object, the LastRowsAt of a segment that has rows in a run: the end of the window, or else the as-of.
type rowsDue map[string]time.Time

func rowsDueIn(run store.Run) rowsDue {
	due := rowsDue{}
	for _, r := range run.Results {
		if r.WindowEnd != nil {
			due[r.Object] = *r.WindowEnd
		} else if r.Window == "" && r.Segment != nil {
			due[r.Object] = run.AsOf
		}
	}
	return due
}

// brokeWithoutRows reports whether a segment's check broke with no rows to judge.
func (due rowsDue) brokeWithoutRows(r compiler.Result) bool {
	if r.Segment == nil || r.Status != compiler.Fail && r.Status != compiler.Warn {
		return false
	}
	return r.LastRowsAt == nil || r.LastRowsAt.Before(due[r.Object].Truncate(time.Second))
}
