package runner_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/assay/assay/compiler"
)

var worldNow = time.Date(2026, 1, 10, 6, 0, 0, 0, time.UTC)

// null stands for NULL among cells, which are otherwise text as a contract would write it.
const null = "\x00"

// family is a column type, with awkward values for it and for the terms on it.
type family struct {
	stored, logical string
	cells, limits   []string
}

var (
	numberLimits = []string{"0", "1", "-1", "0.07", "0.075", "2.5", "10", "9007199254740992", "1e30", "-1e30"}
	families     = []family{
		{"BIGINT", "integer", []string{"0", "1", "-1", "5", "10", "9007199254740993", "9223372036854775807", "-9223372036854775807"}, numberLimits},
		{"DECIMAL(10,2)", "number", []string{"0", "0.07", "0.08", "-0.05", "1", "2.5", "10", "99999999.99"}, numberLimits},
		{"DOUBLE", "number", []string{"0", "0.07", "0.3", "1.005", "-1", "2.5", "10", "NaN"}, numberLimits},
		{"VARCHAR", "string", []string{"", "a", "A", "ab1", "O'Neil", `a\b`, "żółć", "010", "10", "a\nb", " a"}, nil},
		{"DATE", "date", []string{"2026-01-08", "2026-01-09", "2026-01-10", "2026-01-11", "1969-12-31"}, []string{"2026-01-09", "2026-01-10", "1970-01-01"}},
		{"TIMESTAMP", "timestamp", []string{"2026-01-08 23:59:59.999999", "2026-01-09 00:00:00", "2026-01-09 12:00:00", "2026-01-10 00:00:00", "9999-12-31 00:00:00"},
			[]string{"2026-01-09 00:00:00", "2026-01-09 12:00:00"}},
	}
	patterns = []string{`^a`, `\d`, `^[a-z]+$`, `b$`, `^.{2,3}$`, `a\\b|'`, `^$`, `^\w+$`}
	steps    = []string{"0.01", "0.05", "0.5", "2", "2.5", "0.001"}
)

// object is a part of a contract in JSON.
type object map[string]any

// world is a generated table, its parent, a contract, and the outcome of each term.
type world struct {
	random  *rand.Rand
	name    string
	window  string
	columns []family
	rows    [][]string
	lists   [][]string // A further column, of arrays of integers.
	parents []string   // The keys that the first column refers to.
	allowed []string   // The values that it may have.
	schema  []object
	levels  []object
	want    map[string]outcome
}

func pick[T any](w *world, from []T) T { return from[w.random.IntN(len(from))] }

func (w *world) maybe() bool { return w.random.IntN(2) == 0 }

func (w *world) cells(f family, count int) []string {
	cells := make([]string, count)
	for i := range cells {
		cells[i] = pick(w, append([]string{null}, f.cells...))
	}
	return cells
}

// newWorld makes the same contract whichever of the rows it keeps.
func newWorld(random *rand.Rand, name string, keep func(row []string) bool) *world {
	w := &world{random: random, name: name, want: map[string]outcome{}}
	// The last column is the one that a window is cut from.
	w.columns = []family{pick(w, []family{families[0], families[1], families[3], families[4]}), pick(w, families), pick(w, families), pick(w, families[4:])}
	w.window = pick(w, []string{"", "", "1d"})
	for range pick(w, []int{0, 1, 7, 25, 25}) {
		var row []string
		for _, f := range w.columns {
			row = append(row, w.cells(f, 1)...)
		}
		if list := slices.DeleteFunc(w.cells(families[0], random.IntN(4)), isNull); keep(row) {
			w.rows, w.lists = append(w.rows, row), append(w.lists, list)
		}
	}
	w.parents = w.cells(w.columns[0], 5)

	var properties []object
	for i := range w.columns {
		properties = append(properties, w.property(i))
	}
	w.addKeys(properties)
	w.schema = []object{
		{"name": name, "properties": append(properties, w.listProperty()), "quality": []object{{"metric": "rowCount", "mustBeGreaterThan": 1}}},
		{"name": name + "_parent", "properties": []object{{"name": "k"}}},
	}
	rows := len(w.inWindow(w.column(0)))
	w.want[name+".rowCount"] = measured(float64(rows), rows > 1)
	if w.window != "" {
		w.want[name+".window"] = outcome{map[bool]compiler.Status{true: compiler.Pass, false: compiler.Warn}[rows > 0], new(float64(rows))}
	}
	w.addLatency()
	return w
}

func everyRow([]string) bool { return true }

func isNull(cell string) bool { return cell == null }

func measured(value float64, holds bool) outcome {
	if holds {
		return outcome{compiler.Pass, &value}
	}
	return outcome{compiler.Fail, &value}
}

func (w *world) column(i int) (cells []string) {
	for _, row := range w.rows {
		cells = append(cells, row[i])
	}
	return cells
}

func (w *world) isInWindow(row int) bool {
	return w.window == "" || strings.HasPrefix(w.rows[row][len(w.columns)-1], "2026-01-09")
}

func (w *world) inWindow(cells []string) (kept []string) {
	for row, cell := range cells {
		if w.isInWindow(row) {
			kept = append(kept, cell)
		}
	}
	return kept
}

func count[T any](cells []T, offends func(T) bool) (n float64) {
	for _, cell := range cells {
		if offends(cell) {
			n++
		}
	}
	return n
}

// expectCount notes a row-level term's number of offenders.
func (w *world) expectCount(id string, offenders float64) {
	w.want[w.name+"."+id] = measured(offenders, offenders == 0)
	if w.window != "" && len(w.inWindow(w.column(0))) == 0 {
		w.want[w.name+"."+id] = outcome{status: compiler.Skipped}
	}
}

func (w *world) expectValues(i int, kind string, offends func(string) bool) {
	w.expectCount(fmt.Sprint("c", i, ".", kind), count(w.inWindow(w.column(i)), func(cell string) bool { return cell != null && offends(cell) }))
}

func number(text string) *big.Rat {
	n, _ := new(big.Rat).SetString(text)
	return n
}

// order compares two cells; ok is false for NaN.
func (f family) order(a, b string) (order int, ok bool) {
	if f.logical != "integer" && f.logical != "number" {
		return strings.Compare(a, b), true
	}
	if a == "NaN" {
		return 0, false
	}
	return number(a).Cmp(number(b)), true
}

func (w *world) property(i int) object {
	f, options := w.columns[i], object{}
	p := object{"name": fmt.Sprint("c", i), "logicalType": f.logical, "logicalTypeOptions": options, "partitioned": i == len(w.columns)-1}
	bounds := map[string][]int{"minimum": {0, 1}, "exclusiveMinimum": {1}, "maximum": {-1, 0}, "exclusiveMaximum": {-1}}
	for _, kind := range []string{"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"} {
		if f.limits != nil && w.maybe() {
			limit := pick(w, f.limits)
			options[kind] = f.written(limit)
			w.expectValues(i, kind, func(cell string) bool {
				order, ok := f.order(cell, limit)
				return !ok || !slices.Contains(bounds[kind], order)
			})
		}
	}
	switch f.logical {
	case "integer", "number":
		step := pick(w, steps)
		options["multipleOf"] = json.Number(step)
		w.expectValues(i, "multipleOf", func(cell string) bool { return cell == "NaN" || !new(big.Rat).Quo(number(cell), number(step)).IsInt() })
	case "string":
		pattern, least, most := pick(w, patterns), w.random.IntN(3), w.random.IntN(5)
		options["pattern"], options["minLength"], options["maxLength"] = pattern, least, most
		w.expectValues(i, "pattern", func(cell string) bool { return !regexp.MustCompile(pattern).MatchString(cell) })
		w.expectValues(i, "minLength", func(cell string) bool { return utf8.RuneCountInString(cell) < least })
		w.expectValues(i, "maxLength", func(cell string) bool { return utf8.RuneCountInString(cell) > most })
	}
	w.addLists(i, p)
	w.addDistribution(i, p)
	w.addRequired(i, p)
	if w.maybe() {
		p["unique"] = true
		w.want[fmt.Sprint(w.name, ".c", i, ".unique")] = surplus(slices.DeleteFunc(w.column(i), isNull))
	}
	return p
}

func (f family) written(cell string) any {
	if number(cell) != nil && f.logical != "string" {
		return json.Number(cell)
	}
	return cell
}

func (w *world) addLists(i int, p object) {
	f := w.columns[i]
	listed := slices.DeleteFunc(w.cells(f, 3), func(cell string) bool { return cell == "NaN" })
	listed = append(listed, pick(w, append([]string{"x"}, f.limits...)))
	if i == 0 {
		// Its list names segments, and engines differ in whether the type holds 1e30.
		listed = slices.DeleteFunc(listed, func(value string) bool { return strings.HasSuffix(value, "e30") })
		w.allowed = listed
	}
	var values []any
	for _, cell := range listed {
		if values = append(values, f.written(cell)); cell == null {
			values[len(values)-1] = nil
		}
	}
	isListed := func(cell string) bool {
		return slices.ContainsFunc(listed, func(value string) bool {
			if value == null || value == "x" {
				return false
			}
			order, ok := f.order(cell, value)
			return ok && order == 0
		})
	}
	p["quality"] = []object{
		{"metric": "invalidValues", "arguments": object{"validValues": values}, "mustBe": 0},
		{"metric": "missingValues", "arguments": object{"missingValues": values}, "unit": "percent", "mustBeLessThan": 50},
	}
	w.expectValues(i, "invalidValues", func(cell string) bool { return !isListed(cell) })
	cells, id := w.inWindow(w.column(i)), fmt.Sprint(w.name, ".c", i, ".missingValues")
	share := 100 * count(cells, func(cell string) bool { return cell == null || isListed(cell) }) / float64(len(cells))
	if w.want[id] = measured(share, share < 50); len(cells) == 0 {
		w.want[id] = outcome{status: compiler.Skipped}
	}
}

func (w *world) addRequired(i int, p object) {
	p["required"] = true
	w.expectCount(fmt.Sprint("c", i, ".required"), count(w.inWindow(w.column(i)), isNull))
	if i == len(w.columns)-1 {
		nulls := count(w.column(i), isNull)
		w.want[fmt.Sprint(w.name, ".c", i, ".required")] = measured(nulls, nulls == 0)
	}
}

func surplus(keys []string) outcome {
	extra := len(keys) - len(slices.Compact(slices.Sorted(slices.Values(keys))))
	return measured(float64(extra), extra == 0)
}

func (w *world) addKeys(properties []object) {
	properties[0]["primaryKey"], properties[1]["primaryKey"] = true, true
	var tuples []string
	for _, row := range w.rows {
		if row[0] != null || row[1] != null {
			tuples = append(tuples, fmt.Sprintf("%q", row[:2]))
		}
	}
	w.want[w.name+".primaryKey"] = surplus(tuples)
	properties[0]["relationships"] = []object{{"to": w.name + "_parent.k"}}
	w.expectValues(0, "foreignKey", func(cell string) bool { return !slices.Contains(w.parents, cell) })
}

func (w *world) listProperty() object {
	var lists [][]string
	for row, list := range w.lists {
		if w.isInWindow(row) {
			lists = append(lists, list)
		}
	}
	w.expectCount("list.maxItems", count(lists, func(list []string) bool { return len(list) > 2 }))
	w.expectCount("list.uniqueItems", count(lists, func(list []string) bool { return surplus(list).status == compiler.Fail }))
	w.expectCount("list[].minimum", count(slices.Concat(lists...), func(cell string) bool { return number(cell).Sign() < 0 }))
	return object{
		"name": "list", "logicalType": "array", "logicalTypeOptions": object{"maxItems": 2, "uniqueItems": true},
		"items": object{"logicalType": "integer", "logicalTypeOptions": object{"minimum": 0}},
	}
}

func (w *world) addLatency() {
	last := len(w.columns) - 1
	id := fmt.Sprint(w.name, ".c", last)
	w.levels = []object{{"property": "latency", "value": 12, "unit": "h", "element": id}}
	w.want[id+".latency"] = outcome{status: compiler.Fail}
	past := slices.DeleteFunc(w.column(last), func(cell string) bool { return cell == null || cell > worldNow.Format(time.DateTime) })
	if len(past) == 0 {
		return
	}
	newest, err := time.Parse(time.DateTime, slices.Max(past))
	if err != nil {
		day, _ := time.Parse(time.DateOnly, slices.Max(past))
		newest = day.AddDate(0, 0, 1)
	}
	age := max(0, worldNow.Sub(newest))
	w.want[id+".latency"] = measured(age.Seconds(), age <= 12*time.Hour)
}

func (w *world) contract() []byte {
	text, err := json.Marshal(object{
		"apiVersion": "v3.1.0", "kind": "DataContract", "id": w.name, "version": "1.0.0", "status": "active",
		"schema": w.schema, "slaProperties": w.levels,
	})
	if err != nil {
		panic(err)
	}
	return text
}

func literals(cells []string) string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if texts[i] = "'" + strings.ReplaceAll(cell, "'", "''") + "'"; cell == null {
			texts[i] = "NULL"
		}
	}
	return strings.Join(texts, ", ")
}

func (w *world) script() string {
	var out strings.Builder
	fmt.Fprintf(&out, "CREATE TABLE %s (", w.name)
	for i, f := range w.columns {
		fmt.Fprintf(&out, "c%d %s, ", i, f.stored)
	}
	fmt.Fprintf(&out, "list BIGINT[]);\nCREATE TABLE %s_parent (k %s);\n", w.name, w.columns[0].stored)
	for i, row := range w.rows {
		fmt.Fprintf(&out, "INSERT INTO %s VALUES (%s, [%s]);\n", w.name, literals(row), strings.Join(w.lists[i], ", "))
	}
	for _, key := range w.parents {
		fmt.Fprintf(&out, "INSERT INTO %s_parent VALUES (%s);\n", w.name, literals([]string{key}))
	}
	return "BEGIN;\n" + out.String() + "COMMIT;\n"
}
