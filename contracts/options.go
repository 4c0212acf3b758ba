package contracts

import (
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/dcs"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

func invalid(constraints ...rule.Constraint) rule.Rule { return rule.Invalid{Constraints: constraints} }

// enum reads a list of values, each bare or under the key "value".
func enum(n *doc.Node) rule.Rule {
	if !n.Is(doc.List) || len(n.Items) == 0 {
		return check.Broken("enum must be a list of values")
	}
	var allowed rule.OneOf
	for _, item := range n.Items {
		if item.Has("value") {
			item = item.Get("value")
		}
		if item.Is(doc.Scalar) {
			allowed.Values = append(allowed.Values, item.Text)
		} else if !item.Is(doc.Null) {
			return check.Broken("the enum item on line %d has no single value", item.Line)
		}
	}
	return invalid(allowed)
}

func bound(op rule.Op) func(string) rule.Constraint {
	return func(limit string) rule.Constraint { return rule.Bound{Op: op, Limit: limit} }
}

func size(of rule.Sized, op rule.Op) func(string) rule.Constraint {
	return func(limit string) rule.Constraint { return rule.Size{Of: of, Op: op, Limit: limit} }
}

// constraints holds the logicalTypeOptions that take a single value.
var constraints = map[string]func(string) rule.Constraint{
	"minimum":          bound(rule.GreaterOrEqual),
	"maximum":          bound(rule.LessOrEqual),
	"exclusiveMinimum": bound(rule.Greater),
	"exclusiveMaximum": bound(rule.Less),
	"minLength":        size(rule.Characters, rule.GreaterOrEqual),
	"maxLength":        size(rule.Characters, rule.LessOrEqual),
	"minItems":         size(rule.Elements, rule.GreaterOrEqual),
	"maxItems":         size(rule.Elements, rule.LessOrEqual),
	"dimensions":       size(rule.Elements, rule.Equal),
	"minProperties":    size(rule.Members, rule.GreaterOrEqual),
	"maxProperties":    size(rule.Members, rule.LessOrEqual),
	"multipleOf":       func(step string) rule.Constraint { return rule.MultipleOf{Step: step} },
	"pattern":          func(regex string) rule.Constraint { return rule.Pattern{Regex: regex} },
	"format":           func(name string) rule.Constraint { return rule.Format{Name: name} },
}

// exclusive pairs each bound with the key that, as a flag in ODCS 3.0, makes it strict.
var exclusive = map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}

func (r *reader) readOptions(s scope, options doc.Entry) {
	r.requireMapping(s, options)
	for _, entry := range options.Value.Pairs() {
		switch entry.Key {
		case "required":
			r.addMembers(s, entry)
		case "timezone":
			r.flag(s, entry)
		case "uniqueItems":
			if r.flag(s, entry) {
				r.add(s, entry.Place, entry.Key, invalid(rule.UniqueItems{}))
			}
		case "normalized":
			if r.flag(s, entry) {
				r.add(s, entry.Place, entry.Key, check.Unmeasurable("whether a vector is normalized is not measured")).Wording = "the vectors are normalized"
			}
		default:
			if measure := constraint(entry, options.Value); measure != nil {
				r.add(s, entry.Place, entry.Key, measure)
			}
		}
	}
	r.addUnknownKeys(s, options.Value)
}

// constraint is the rule of an option with a single value, or nil if it is no term.
func constraint(entry doc.Entry, options *doc.Node) rule.Rule {
	build := constraints[entry.Key]
	if strict, isBound := exclusive[entry.Key]; isBound && options.Get(strict).True() {
		build = constraints[strict]
	}
	plain, isExclusive := strings.CutPrefix(strings.ToLower(entry.Key), "exclusive")
	strict, isFlag := entry.Value.Bool()
	switch {
	case build == nil:
		return nil
	case isExclusive && isFlag && strict && !options.Has(plain):
		return check.Broken("%s: true needs a %s", entry.Key, plain)
	case isExclusive && isFlag:
		return nil
	case !entry.Value.Is(doc.Scalar):
		return check.Broken("%s needs a single value", entry.Key)
	}
	return invalid(build(entry.Value.Text))
}

func (r *reader) addMembers(s scope, entry doc.Entry) {
	kind, n := "required", r.nodes[s]
	if n.Get("required").True() || n.Get("primaryKey").True() {
		kind = "requiredProperties"
	}
	members, ok := entry.Value.Texts()
	if !ok || !entry.Value.Is(doc.List) {
		r.add(s, entry.Place, kind, check.Broken("under logicalTypeOptions, required must be a list of names"))
	} else if len(members) > 0 {
		r.add(s, entry.Place, kind, invalid(rule.HasMembers{Names: members}))
	}
}

var digitSettings = []string{"precision", "scale"}

// addDigits reads a property's precision and scale, for which ODCS has no keys.
func (r *reader) addDigits(s scope, n *doc.Node) {
	r.checkSettings(n, slices.Concat(digitSettings, dcs.LiftedKeys))
	settings := &doc.Node{Kind: doc.Mapping, Entries: ownSettings(n)}
	for _, entry := range settings.Entries {
		switch {
		case slices.Contains(dcs.LiftedKeys, entry.Key) && n.Has(entry.Key):
		case !slices.Contains(digitSettings, entry.Key):
			r.add(s, entry.Place, entry.Key, check.Unmeasurable("a property has no assay setting %q%s", entry.Key, doc.Hint(entry.Key, digitSettings)))
		case !entry.Value.Is(doc.Scalar):
			r.add(s, entry.Place, entry.Key, check.Broken("%s needs a whole number", entry.Key))
		case entry.Key == "scale":
			r.add(s, entry.Place, entry.Key, invalid(rule.Digits{Scale: entry.Value.Text}))
		default:
			r.add(s, entry.Place, entry.Key, invalid(rule.Digits{Precision: entry.Value.Text, Scale: settings.Word("scale")}))
		}
	}
}
