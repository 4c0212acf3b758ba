package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/segment"
)

// SegmentLifetime is how many days an unlisted segment lasts without rows.
const SegmentLifetime = 28

// DefaultMaxSegments is the Max of a Split that sets none, and MostSegments the highest that it may set.
const DefaultMaxSegments, MostSegments = 1000, 10_000

// Segments has some of an object's checks judged for each value of some columns too. Its
// own result says whether that could be done.
type Segments struct{ Splits []Split }

// Split is one entry of the segments setting.
type Split struct {
	By []Path
	// Checks holds globs of check ids, with or without the object's name.
	Checks []string
	Max    int
	// Inherited is set if it was written on the contract, so that a glob may be meant for another object.
	Inherited bool
	// Fault says how it is written wrongly. It is not judged then, and its incidents stay as they are.
	Fault string
}

func (Segments) Traits() Traits { return Traits{Dimension: Coverage, NoFilter: true, Opaque: true} }

func (r Segments) Describe() string {
	parts := make([]string, len(r.Splits))
	for i, s := range r.Splits {
		parts[i] = fmt.Sprintf("%s for each %s", commas(s.Checks), s.Name())
		if slices.Contains(s.Checks, "*") {
			parts[i] = "every check for each " + s.Name()
		}
		if s.Fault != "" {
			parts[i] = "an entry that is written wrongly"
		} else if s.Max != DefaultMaxSegments {
			parts[i] += fmt.Sprintf(" (at most %d)", s.Max)
		}
	}
	return strings.Join(parts, "; ")
}

// Name is the columns, for a message.
func (s Split) Name() string { return strings.Join(Names(s.By), " and ") }

// Covers reports whether any of the globs matches a check of the object.
func (s Split) Covers(object, checkID string) bool {
	return slices.ContainsFunc(s.Checks, func(pattern string) bool { return MatchesIn(object, pattern, checkID) })
}

// MatchesIn is glob.Match for a pattern that may leave out the object's name.
func MatchesIn(object, pattern, checkID string) bool {
	return glob.Match(pattern, checkID) || glob.Match(pattern, strings.TrimPrefix(checkID, object+"."))
}

// Group names all the segments of a check.
func (s Split) Group(checkID string) string { return segment.Group(checkID, Names(s.By)) }
