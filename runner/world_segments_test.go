package runner_test

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/compiler"
)

// newSegmentedWorld expects of each segment what a table of its rows alone would give.
func newSegmentedWorld(seed uint64, name string) *world {
	build := func(keep func(row []string) bool) *world { return newWorld(rand.New(rand.NewPCG(seed, 1)), name, keep) }
	w := build(everyRow)
	by := []string{"c0"}
	if w.columns[1].stored != "TIMESTAMP" && w.maybe() {
		by = append(by, "c1")
	}
	w.schema[0]["customProperties"] = []object{{"property": "assay", "value": object{"segments": []object{{"by": by}}}}}
	nameOf := func(row []string) string {
		labels := make([]string, len(by))
		for i, column := range by {
			if labels[i] = column + "=" + strconv.Quote(row[i]); row[i] == null {
				labels[i] = column + "=null"
			}
		}
		return "{" + strings.Join(labels, ",") + "}"
	}
	segments := map[string]bool{}
	for row, cells := range w.rows {
		if w.isInWindow(row) || w.isBeforeWindow(row) {
			segments[nameOf(cells)] = true
		}
	}
	for _, value := range w.allowed {
		if len(by) == 1 && w.columns[0].holds(value) {
			segments[nameOf([]string{value})] = true
		}
	}
	for segment := range segments {
		part := build(func(row []string) bool { return nameOf(row) == segment })
		for id, want := range part.want {
			switch kind := id[strings.LastIndexByte(id, '.')+1:]; {
			case kind == "window":
			case len(part.rows) == 0 && kind != "rowCount" && kind != "latency":
				w.want[id+segment] = outcome{status: compiler.Skipped}
			default:
				w.want[id+segment] = want
			}
		}
	}
	w.want[name+".segments"] = measured(float64(len(segments)), true)
	return w
}

func (w *world) isBeforeWindow(row int) bool {
	return strings.HasPrefix(w.rows[row][len(w.columns)-1], "2026-01-08")
}

// holds reports whether a column of the family could have a value from a list.
func (f family) holds(value string) bool {
	switch n := number(value); {
	case value == null:
		return false
	case f.logical == "string":
		return true
	case f.logical == "date":
		return value != "x"
	case n == nil:
		return false
	case f.logical == "integer":
		return n.IsInt()
	}
	return value != "0.075" && value != "9007199254740992"
}

// addDistribution adds drift, a count and a percentile.
func (w *world) addDistribution(i int, p object) {
	f, id := w.columns[i], fmt.Sprint(w.name, ".c", i, ".")
	add := func(name string, implementation object, want outcome) {
		p["quality"] = append(p["quality"].([]object), object{"id": name, "type": "custom", "engine": "assay", "implementation": implementation})
		if w.want[id+name] = want; w.window != "" && len(w.inWindow(w.column(i))) == 0 {
			w.want[id+name] = outcome{status: compiler.Skipped}
		}
	}
	now, isNumeric := w.inWindow(w.column(i)), f.logical == "integer" || f.logical == "number"
	values := slices.DeleteFunc(slices.Clone(now), isNull)
	add("count", object{"aggregate": "count", "mustBeGreaterThan": 2}, measured(float64(len(values)), len(values) > 2))

	undefined := isNumeric && slices.Contains(now, "NaN")
	if percent := pick(w, []string{"0", "25", "50", "99.9", "100"}); isNumeric {
		want := outcome{status: compiler.Fail}
		if !undefined && len(values) > 0 {
			value := percentile(values, number(percent+"e-2"))
			want = measured(approximately(value), value.Sign() > 0)
		}
		add("percentile", object{"aggregate": "p" + percent, "mustBeGreaterThan": 0}, want)
	}
	if w.window == "" || f.stored == "TIMESTAMP" {
		return
	}
	var before []string
	for row, cell := range w.column(i) {
		if w.isBeforeWindow(row) && (!isNumeric || cell != null && cell != "NaN") {
			before = append(before, cell)
		}
	}
	want := outcome{status: compiler.Skipped}
	if isNumeric {
		now = values
	}
	if undefined {
		want.status = compiler.Fail
	} else if len(now) > 0 && len(before) > 0 {
		value := distance(now, before, isNumeric)
		want = measured(approximately(value), value.Cmp(big.NewRat(1, 2)) < 0)
	}
	add("drift", object{"drift": "3d", "mustBeLessThan": 0.5}, want)
}

func approximately(n *big.Rat) float64 {
	value, _ := n.Float64()
	return value
}

func percentile(cells []string, share *big.Rat) *big.Rat {
	slices.SortFunc(cells, func(a, b string) int { return number(a).Cmp(number(b)) })
	position := share.Mul(share, big.NewRat(int64(len(cells)-1), 1))
	below := int(approximately(position))
	low, high := number(cells[below]), number(cells[min(below+1, len(cells)-1)])
	position.Sub(position, big.NewRat(int64(below), 1))
	return low.Add(low, position.Mul(position, high.Sub(high, low)))
}

// distance is that of Kolmogorov and Smirnov for numbers, and otherwise the total variation.
func distance(now, before []string, isNumeric bool) *big.Rat {
	total, distinct := new(big.Rat), map[string]bool{}
	for _, cell := range slices.Concat(now, before) {
		distinct[cell] = true
	}
	for value := range maps.Keys(distinct) {
		share := func(cells []string) *big.Rat {
			return big.NewRat(int64(count(cells, func(cell string) bool {
				return cell == value || isNumeric && number(cell).Cmp(number(value)) < 0
			})), int64(len(cells)))
		}
		gap := new(big.Rat).Sub(share(now), share(before))
		if gap.Abs(gap); !isNumeric {
			total.Add(total, gap.Quo(gap, big.NewRat(2, 1)))
		} else if gap.Cmp(total) > 0 {
			total = gap
		}
	}
	return total
}
