package contracts

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

const segmentsKey = "segments"

var splitKeys = []string{"by", "checks", "max"}

// addSegments adds the term that an object's setting asks for. An object without the
// setting takes those entries of the contract's whose columns it declares.
func (r *reader) addSegments(s scope) {
	entry, isOwn := segmentsSetting(r.nodes[s])
	if !isOwn {
		entry, _ = segmentsSetting(r.root)
	}
	var segments rule.Segments
	for _, n := range entry.Value.Each() {
		split, err := readSplit(n)
		if entry.Key != segmentsKey {
			err = fmt.Errorf("there is no assay setting %q; did you mean %q?", entry.Key, segmentsKey)
		}
		if err != nil {
			split.Checks, split.Fault = []string{"*"}, err.Error()
		}
		declares := func(o *Object) bool { return r.declares(o, split.By) }
		if !isOwn && !declares(s.object) && slices.ContainsFunc(r.contract.Objects, declares) {
			continue
		}
		split.By, split.Inherited = r.paths(s.object, split.By...), !isOwn
		if at := slices.IndexFunc(segments.Splits, func(other rule.Split) bool { return other.Name() == split.Name() }); at >= 0 {
			earlier := &segments.Splits[at]
			earlier.Checks, earlier.Max, earlier.Fault = append(earlier.Checks, split.Checks...), min(earlier.Max, split.Max), cmp.Or(earlier.Fault, split.Fault)
		} else {
			segments.Splits = append(segments.Splits, split)
		}
	}
	if segments.Splits != nil {
		r.add(s, entry.Place, segmentsKey, segments)
	}
}

// segmentsSetting also finds a misspelt one, which must not leave the segments unchecked in silence.
func segmentsSetting(n *doc.Node) (entry doc.Entry, found bool) {
	for _, entry := range slices.Backward(ownSettings(n)) {
		if doc.Nearest(entry.Key, []string{segmentsKey}) != "" {
			return entry, true
		}
	}
	return entry, false
}

func (r *reader) declares(object *Object, columns []rule.Path) bool {
	return !slices.ContainsFunc(columns, func(path rule.Path) bool {
		_, found := r.names.find(scope{object: object}, path[0])
		return !found
	})
}

// readSplit gives the columns even with an error.
func readSplit(n *doc.Node) (split rule.Split, err error) {
	by, ok := n.Get("by").Texts()
	split = rule.Split{By: rule.Paths(by), Checks: []string{"*"}, Max: rule.DefaultMaxSegments}
	for _, entry := range n.Pairs() {
		if !slices.Contains(splitKeys, entry.Key) {
			return split, fmt.Errorf("an entry of segments can have by, checks and max, and no %q%s", entry.Key, doc.Hint(entry.Key, splitKeys))
		}
	}
	if !ok || len(by) == 0 || slices.Contains(by, "") {
		return split, errors.New("write each entry of segments like {by: country, checks: [orders.rowCount]}")
	}
	if len(slices.Compact(slices.Sorted(slices.Values(by)))) < len(by) {
		return split, errors.New("by names a column twice")
	}
	if n.Has("checks") {
		if split.Checks, ok = n.Get("checks").Texts(); !ok || len(split.Checks) == 0 {
			return split, errors.New("checks must list check ids, or globs such as orders.*.required")
		}
	}
	if n.Has("max") {
		most, ok := n.Get("max").Number()
		if !ok || most != math.Trunc(most) || most < 1 || most > rule.MostSegments {
			return split, fmt.Errorf("max must be a whole number from 1 to %d", rule.MostSegments)
		}
		split.Max = int(most)
	}
	return split, nil
}
