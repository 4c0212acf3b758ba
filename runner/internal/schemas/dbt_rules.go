package schemas

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/labels"
)

// dbtTest has a test's arguments and settings, wherever they were written.
type dbtTest struct {
	name, column, to, field string
	values                  *doc.Node
	combination             []string
	severity                string
	disabled                bool
	// qualified is set if it has a filter or a threshold.
	qualified bool
}

// testSettings gives a test's name, and its arguments and settings together.
func testSettings(n *doc.Node) (name string, settings *doc.Node) {
	name, body := cmp.Or(n.String(), n.Word("test_name")), n
	if entries := n.Pairs(); name == "" && len(entries) > 0 {
		// Its settings may be beside its name, if they are not indented under it.
		if name = entries[0].Key; !entries[0].Value.Is(doc.Null) {
			body = entries[0].Value
		}
	}
	return name, doc.Merged(n, n.Get("config"), body, body.Get("arguments"), body.Get("config"))
}

func parseTest(n *doc.Node) dbtTest {
	name, s := testSettings(n)
	enabled, said := s.Get("enabled").Bool()
	test := dbtTest{
		name: name, column: s.Word("column_name"), to: s.Word("to"), field: s.Word("field"), values: s.Get("values"),
		severity: s.Word("severity"), disabled: said && !enabled,
		qualified: s.Word("where")+s.Word("warn_if")+s.Word("error_if")+s.Word("fail_calc") != "" || labels.IsTemplate(s.Word("enabled")),
	}
	test.combination, _ = s.Get("combination_of_columns").Texts()
	return test
}

func (r *dbtReader) tests(object *draft.Object, n *doc.Node, column string) {
	var tests []dbtTest
	for _, written := range slices.Concat(n.Get("tests").Each(), n.Get("data_tests").Each()) {
		tests = append(tests, parseTest(written))
	}
	for _, c := range n.Get("constraints").Each() {
		columns, _ := c.Get("columns").Texts()
		parents, _ := c.Get("to_columns").Texts()
		if column != "" {
			columns = []string{column}
		}
		switch kind := c.Word("type"); {
		case kind == "primary_key" && len(columns) > 0 && !slices.Contains(columns, ""):
			for _, name := range columns {
				r.columnAt(object, name).PrimaryKey = true
			}
		case kind == "unique" && len(columns) > 1:
			tests = append(tests, dbtTest{name: uniqueCombination, combination: columns})
		case kind == "foreign_key" && len(columns) == 1 && len(parents) == 1:
			tests = append(tests, dbtTest{name: "relationships", column: columns[0], to: c.Word("to"), field: parents[0]})
		case (kind == "not_null" || kind == "unique") && len(columns) > 0:
			for _, name := range columns {
				tests = append(tests, dbtTest{name: kind, column: name})
			}
		default:
			r.Notef("%s: a %s constraint", strings.TrimSuffix(object.Name+"."+column, "."), cmp.Or(kind, c.String()))
			// A custom constraint is one way to attach a masking policy.
			if kind == "custom" && column != "" {
				r.columnAt(object, column).AddTag(labels.MaskingTag(c.Word("expression")))
			}
		}
	}
	for _, test := range tests {
		test.column = cmp.Or(test.column, column)
		switch place := strings.TrimSuffix(object.Name+"."+test.column, "."); {
		case test.disabled:
		case test.qualified:
			r.Notef("%s: the test %s, because it has a filter or a threshold", place, test.name)
		case !r.test(object, test):
			r.Notef("%s: the test %s", place, test.name)
		case labels.IsTemplate(test.severity):
			r.Notef("%s: the severity of the test %s, which only dbt can render", place, test.name)
		}
	}
}

const uniqueCombination = "dbt_utils.unique_combination_of_columns"

var (
	dbtTarget = regexp.MustCompile(`^[{\s]*(ref|source)\((?:\s*['"]([^'"]+)['"]\s*,)?\s*['"]([^'"]+)['"]\s*\)[}\s]*$`)
	dbtName   = regexp.MustCompile(`^[\pL_][\pL\pN_. ]*$`)
)

// test reports whether it carried the test over.
func (r *dbtReader) test(object *draft.Object, test dbtTest) bool {
	warns := strings.EqualFold(test.severity, "warn")
	if test.name == uniqueCombination && test.combination != nil && !slices.ContainsFunc(test.combination, func(name string) bool { return !dbtName.MatchString(name) }) {
		for i, name := range test.combination {
			test.combination[i] = r.columnAt(object, name).Name
		}
		object.Rules = append(object.Rules, draft.Rule{Metric: "duplicateValues", Properties: test.combination, Warning: warns})
		return true
	}
	if !dbtName.MatchString(test.column) {
		return false
	}
	p := r.columnAt(object, test.column)
	switch target := dbtTarget.FindStringSubmatch(test.to); {
	case test.name == "not_null" && warns:
		p.Rules = append(p.Rules, draft.Rule{Metric: "nullValues", Warning: true})
	case test.name == "not_null":
		p.Required = true
	case test.name == "unique" && warns:
		p.Rules = append(p.Rules, draft.Rule{Metric: "duplicateValues", Warning: true})
	case test.name == "unique":
		p.Unique = true
	case test.name == "accepted_values" && test.values.Is(doc.List):
		rule := draft.Rule{Metric: "invalidValues", Warning: warns}
		for _, value := range test.values.Items {
			if value.Is(doc.List) || value.Is(doc.Mapping) || labels.IsTemplate(value.Text) {
				return false
			}
			if _, isText := typed(value).(string); !value.Is(doc.Null) {
				rule.ValidValues = append(rule.ValidValues, draft.Scalar{Text: value.Text, Bare: !isText})
			}
		}
		if rule.ValidValues == nil {
			return false
		}
		p.Rules = append(p.Rules, rule)
	case test.name == "relationships" && target != nil && !warns && p.References == "":
		if target[1] == "ref" {
			target[2] = "" // It names a package, not a source.
		}
		p.References = r.reference(target[2], target[3], test.field)
		return p.References != ""
	default:
		return false
	}
	return true
}

// reference spells a parent's column, and adds the parent if the file lacks it.
// It is empty if the parent has no table, or ODCS cannot spell its name.
func (r *dbtReader) reference(source, table, column string) string {
	parent := findTable(r.tables, source, table)
	if parent == nil && findTable(r.unbuilt, source, table) != nil {
		return ""
	} else if parent == nil {
		parent = &dbtTable{source: source, name: table, object: &draft.Object{}}
		parent.object.Name = r.objectName(parent)
	}
	name := parent.object.Name
	if _, plain := draft.Reference(name, column); !plain {
		return ""
	}
	if !slices.Contains(r.Objects, parent.object) {
		if slices.ContainsFunc(r.Objects, func(o *draft.Object) bool { return strings.EqualFold(o.Name, name) }) {
			return ""
		}
		if name != table {
			parent.object.PhysicalName = table
		}
		r.Notef("%s: its schema, alias and tags, since this file only refers to it", name)
		r.tables, r.Objects = append(r.tables, parent), append(r.Objects, parent.object)
	}
	reference, _ := draft.Reference(name, r.columnAt(parent.object, column).Name)
	return reference
}

var dbtUnits = map[string]string{"minute": "minutes", "hour": "h", "day": "d"}

// freshnessLimits takes each setting from the last layer that has it. A null switches off those before it.
func (t *dbtTable) freshnessLimits() *doc.Node {
	layers := under(t.layers, "freshness")
	for i, layer := range slices.Backward(layers) {
		if layer != nil && layer.Is(doc.Null) {
			layers = layers[i:]
			break
		}
	}
	return doc.Merged(layers...)
}

func (r *dbtReader) freshness(t *dbtTable) {
	object, limits := t.object, t.freshnessLimits()
	if !limits.Get("warn_after").Is(doc.Null) {
		r.Notef("%s: warn_after, since a service level has one limit", object.Name)
	}
	for _, entry := range limits.Without("warn_after", "error_after", "filter") {
		r.Notef("%s: freshness.%s", object.Name, entry.Key)
	}
	limit := limits.Get("error_after")
	count, _ := strconv.Atoi(limit.Word("count"))
	column, _, _ := strings.Cut(doc.Merged(t.layers...).Word("loaded_at_field"), "::")
	switch _, plain := draft.Reference(object.Name, column); {
	case limit.Is(doc.Null):
	case count <= 0 || dbtUnits[limit.Word("period")] == "":
		r.Notef("%s: error_after, which needs a count of minutes, hours or days", object.Name)
	case !plain:
		r.Notef("%s: its freshness, which needs a column as its loaded_at_field", object.Name)
	default:
		object.Freshness = &draft.Freshness{Column: r.columnAt(object, column).Name, Value: count, Unit: dbtUnits[limit.Word("period")]}
		if limits.Word("filter") != "" {
			r.Notef("%s: the filter on its freshness", object.Name)
		}
	}
}
