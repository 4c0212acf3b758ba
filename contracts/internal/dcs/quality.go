package dcs

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/soda"
	"github.com/assay/assay/internal/doc"
)

var keyAliases = map[string]string{
	"mustBeGreaterThanOrEqualTo": "mustBeGreaterOrEqualTo",
	"mustBeLessThanOrEqualTo":    "mustBeLessOrEqualTo",
	"specification":              "implementation",
	"rule":                       "metric",
}

// renamedMetrics holds the library rules of ODCS 3.0 that later versions call otherwise.
var renamedMetrics = map[string]string{"duplicateCount": "duplicateValues", "validValues": "invalidValues"}

var ruleKeys = strings.Fields(`type id name description unit severity dimension tags schedule
	query metric arguments engine implementation`)

func (t *Translation) rule(n *doc.Node) *doc.Node {
	if !n.Is(doc.Mapping) {
		t.Notes = append(t.Notes, doc.Remark{Place: n.Place, Message: "a quality rule must be a mapping"})
		return n
	}
	out := doc.NewMapping(n.Place)
	if kind := check.TypeOf(n); kind != "text" {
		out.Set("type", doc.Text(n.Place, kind))
	}
	for _, entry := range n.Entries {
		switch key := cmp.Or(keyAliases[entry.Key], entry.Key); {
		case key == "type" && out.Has(key), key == "validValues" && !n.Has("arguments"):
		case key == "mustBeBetween" || key == "mustNotBeBetween":
			t.inclusiveRange(out, entry)
		case slices.Contains(ruleKeys, key) || !check.IsRemark(entry):
			out.Put(key, entry)
		default:
			t.other(out, entry)
		}
	}
	if values := n.Get("validValues"); values != nil && !n.Has("arguments") {
		out.Within("arguments", values.Place).Set("validValues", values)
	}
	if metric := out.Get("metric"); renamedMetrics[metric.String()] != "" {
		out.Set("id", cmp.Or(out.Get("id"), metric)).Set("metric", doc.Text(metric.Place, renamedMetrics[metric.Text]))
		if metric.Text == "validValues" && len(check.Operators(out)) == 0 {
			out.Set("mustBe", doc.Bare(metric.Place, "0"))
		}
	}
	if strings.EqualFold(out.Word("engine"), "assay") {
		setting(out, "inclusive", doc.Entry{Place: n.Place, Value: doc.Bare(n.Place, "true")})
	}
	return t.custom(out)
}

func (t *Translation) custom(out *doc.Node) *doc.Node {
	if out.Get("implementation").Is(doc.List) {
		t.listed = append(t.listed, out)
	}
	return out
}

// inclusiveRange keeps a range inclusive, since ODCS ranges exclude their bounds.
func (t *Translation) inclusiveRange(out *doc.Node, entry doc.Entry) {
	point := strings.TrimSuffix(entry.Key, "Between")
	if bounds := entry.Value.Items; len(bounds) == 2 && bounds[0].Is(doc.Scalar) && bounds[0].Text == bounds[1].Text && !out.Has(point) {
		out.Set(point, bounds[0])
		return
	}
	out.Put(entry.Key, entry)
	setting(out, "inclusive", doc.Entry{Place: entry.Place, Value: doc.Bare(entry.Place, "true")})
	t.note(entry.Place, "%s takes in its bounds here and not in ODCS; the setting inclusive keeps them in for Assay, but not for other tools", entry.Key)
}

// qualityBlock moves the contract's own quality block to the objects that it is about.
func (t *Translation) qualityBlock(block doc.Entry) {
	for _, n := range block.Value.Each() {
		specification, err := t.specification(n.Get("specification"))
		engine := n.Word("type")
		switch folded := doc.Fold(engine); {
		case errors.Is(err, errRemote):
			t.addUnmeasured(t.Root, block, check.Unmeasurable("%v", err))
		case err != nil:
			t.addUnmeasured(t.Root, block, check.Broken("the quality specification cannot be read: %v", err))
		case folded == "sodacl" || folded == "soda":
			t.sodaBlock(block, specification)
		case folded == "greatexpectations" && specification.Is(doc.Mapping):
			for _, suite := range specification.Entries {
				t.addCustom(t.object(doc.Text(suite.Place, suite.Key)), suite.Place, "greatExpectations", suite.Value)
			}
		default:
			t.addUnmeasured(t.Root, block, check.Unmeasurable("a quality block of type %q is not supported", engine))
		}
	}
}

// specification is a block's content, which may be in a file of its own.
func (t *Translation) specification(n *doc.Node) (*doc.Node, error) {
	ref := n.Get("$ref")
	if ref == nil {
		return n, nil
	}
	target, _, err := t.refs.follow(ref.String(), t.refs.main)
	if err != nil {
		return nil, err
	}
	return target.Moved(func(doc.Place) doc.Place { return ref.Place }), nil
}

func (t *Translation) sodaBlock(block doc.Entry, specification *doc.Node) {
	parsed, err := doc.Embedded(specification)
	if err != nil {
		t.addUnmeasured(t.Root, block, check.Broken("the SodaCL cannot be read: %v", err))
		return
	}
	var holder *doc.Node
	for _, table := range soda.Tables(parsed) {
		holder = cmp.Or(holder, t.object(table))
	}
	if objects := t.Root.Get("schema").Each(); holder == nil && len(objects) > 0 {
		holder = objects[0]
	}
	if holder == nil || specification == nil {
		t.addUnmeasured(t.Root, block, check.Broken("the SodaCL has no section such as \"checks for orders\" under specification"))
		return
	}
	t.addCustom(holder, block.Place, "soda", specification)
}

func (t *Translation) addCustom(object *doc.Node, at doc.Place, engine string, implementation *doc.Node) {
	out := doc.NewMapping(at).Set("type", doc.Text(at, "custom")).Set("engine", doc.Text(at, engine))
	object.Append("quality", t.custom(out.Set("implementation", implementation)))
}

// object finds the object of a name. A table that is no model becomes one.
func (t *Translation) object(name *doc.Node) *doc.Node {
	objects := t.Root.Get("schema").Each()
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, object := range objects {
			if same(object.Word("name"), name.Text) || same(object.Word("physicalName"), name.Text) {
				return object
			}
		}
	}
	object := doc.NewMapping(name.Place).Set("name", name)
	t.Root.Append("schema", object)
	return object
}
