package alert

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/segment"
)

// topic is changes that a message tells together: that of a whole check, those that are
// alike among one check's segments, or those of an object's segments that have no rows.
type topic struct {
	topicKey
	items []item // Worst first.
}

type topicKey struct {
	kind topicKind
	// Series has the whole check or, for emptySegments, the object.
	history.Series
	verb verb
}

// topicKind is in the order of a message, so that no number of segments hides a whole check.
type topicKind int

const (
	emptySegments topicKind = iota
	wholeCheck
	checkSegments
)

// item is one change or, for a segment that has no rows, all that this broke. The worst comes first.
type item []Change

func (c Change) topicKey() topicKey {
	whole, suffix := segment.Split(c.CheckID)
	key := topicKey{checkSegments, history.Series{CheckID: whole, Window: c.Window}, c.verb()}
	switch {
	case suffix == "":
		key.kind = wholeCheck
	case key.verb == verbBroke && c.EmptyObject != "":
		key.kind, key.CheckID, key.verb = emptySegments, c.EmptyObject, ""
	}
	return key
}

// endsSegment tells a segment whose rows stopped coming from one that the contract no longer asks for.
func (c Change) endsSegment() bool {
	return c.Step == Removed && c.Segment != nil && c.Message != leftContract && c.Message != contractRetired
}

func (c Change) suffix() string {
	_, suffix := segment.Split(c.CheckID)
	return suffix
}

func compareChanges(a, b Change) int { return a.standing().Compare(b.standing()) }

// countsRowsFirst ranks an empty segment by its count of rows, since its limits tell a large one from a small one.
func countsRowsFirst(c Change) int {
	if c.Unit == "rows" {
		return 0
	}
	return 1
}

// topicsOf keeps the order in which the topics first appear.
func topicsOf(changes []Change) (topics []topic) {
	type itemKey struct {
		topic  int
		suffix string
	}
	places, items := map[topicKey]int{}, map[itemKey]int{}
	for _, change := range changes {
		key := change.topicKey()
		at, known := places[key]
		if !known {
			at, places[key] = len(topics), len(topics)
			topics = append(topics, topic{topicKey: key})
		}
		t, own := &topics[at], itemKey{at, change.suffix()}
		if n, known := items[own]; known && key.kind == emptySegments {
			t.items[n] = append(t.items[n], change)
		} else {
			items[own], t.items = len(t.items), append(t.items, item{change})
		}
	}
	for _, t := range topics {
		for _, i := range t.items {
			slices.SortStableFunc(i, func(a, b Change) int {
				return cmp.Or(history.Compare(a.Status, b.Status), countsRowsFirst(a)-countsRowsFirst(b), compareChanges(a, b))
			})
		}
		slices.SortStableFunc(t.items, func(a, b item) int { return compareChanges(a[0], b[0]) })
	}
	return topics
}

// worstFirst is the order of an alert's changes.
func worstFirst(changes []Change) []Change {
	topics := topicsOf(changes)
	slices.SortStableFunc(topics, func(a, b topic) int {
		return cmp.Or(history.Compare(a.items[0][0].Status, b.items[0][0].Status), cmp.Compare(a.kind, b.kind))
	})
	return changesOf(topics, len(changes))
}

// changesOf gives those of the first so many items of each topic.
func changesOf(topics []topic, each int) []Change {
	changes := []Change{}
	for _, t := range topics {
		for _, i := range t.items[:min(each, len(t.items))] {
			changes = append(changes, i...)
		}
	}
	return changes
}

// rest counts the segments that follow the first so many.
func (t topic) rest(named int) string {
	n := len(t.items) - named
	switch text := fmt.Sprintf("and %s of %s ", english.Plural(n, "more segment", ""), t.CheckID); {
	case t.kind != emptySegments:
		return text + string(t.verb)
	case n == 1:
		return text + "has no rows"
	default:
		return text + "have no rows"
	}
}
