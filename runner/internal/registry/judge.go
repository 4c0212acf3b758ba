package registry

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/diff"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/sqltree"
	"github.com/assay/assay/runner/internal/schemas"
)

// outcome is what one schema does to one promise.
type outcome int

const (
	kept     outcome = iota
	namesake         // Only a field with the logical name is there, which will do unless the other once was.
	unstated         // The schema neither guarantees it nor contradicts it.
	unsure           // What it states cannot be compared with the promise, in any version.
	broken
	unread // That part of the schema could not be read.
)

// promiseKey is equal for one promise in each version of a subject.
type promiseKey struct {
	about string // A property or a check id.
	part  int    // Among the promises of its property.
}

type finding struct {
	promiseKey
	outcome  outcome
	change   string // Unless it is kept.
	warnOnly bool
}

// judgement pairs an object's properties with a schema's fields. Whether a pair differs is for diff to say.
type judgement struct {
	promises
	format   sr.SchemaType
	findings []finding
}

func (p promises) judge(schema *schemas.Registered) ([]finding, error) {
	record, _, err := schema.Record(p.object.Name, p.object.PhysicalName)
	if err != nil {
		return nil, err
	}
	j := &judgement{promises: p, format: schema.Format}
	j.members(p.object.Properties, &draft.Property{Properties: record.Properties, Source: record.Source})
	return j.findings, nil
}

func (j *judgement) add(about string, o outcome, change string) {
	j.findings = append(j.findings, finding{promiseKey: promiseKey{about: about}, outcome: o, change: change})
}

func (j *judgement) name(p *contracts.Property) string { return j.object.Name + "." + p.Path() }

// memberOf finds a property's field by its physical name or else its name, in any case, as columns are found.
func memberOf(parent *draft.Property, p *contracts.Property) *draft.Property {
	switch p.Name {
	case rule.Items:
		return parent.Items
	case rule.Values:
		return parent.Source.Values
	}
	for _, name := range []string{p.PhysicalName, p.Name} {
		if i, _ := sqltree.Resolve(name, len(parent.Properties), func(i int) string { return parent.Properties[i].Name }); i >= 0 {
			return parent.Properties[i]
		}
	}
	return nil
}

func (j *judgement) members(properties []*contracts.Property, parent *draft.Property) {
	for _, p := range properties {
		if p.Undeclared || isDerived(p) {
			continue
		}
		switch field, hidden := memberOf(parent, p), cmp.Or(parent.Source.Unread, parent.Source.UnreadMembers); {
		case field != nil && field.Source.Unread != "":
			j.add(j.name(p), unread, field.Source.Unread)
		case field != nil:
			if p.PhysicalName == "" || strings.EqualFold(field.Name, p.PhysicalName) {
				j.add(j.name(p), kept, "")
			} else {
				j.add(j.name(p), namesake, "its field "+p.PhysicalName+" is removed")
			}
			j.field(p, field)
		case hidden != "":
			j.add(j.name(p), unread, "in its parent, "+hidden)
		case p.Parent != nil && holdsAnything(parent):
			j.add(j.name(p), unstated, "no longer declared")
		default:
			j.add(j.name(p), broken, changes(oneProperty(p), oneProperty(nil))[0].Message)
		}
	}
}

// holdsAnything is true of a map, and of a value whose members the schema leaves open.
func holdsAnything(field *draft.Property) bool {
	return len(field.Properties) == 0 && !field.Source.Closed && slices.Contains([]contracts.LogicalType{"", contracts.TypeObject, contracts.TypeArray}, field.Type)
}

func (j *judgement) field(p *contracts.Property, field *draft.Property) {
	if p.LogicalType != "" {
		o, change := j.fieldType(p.LogicalType, field)
		if j.add(j.name(p)+".type", o, change); o == broken {
			return // Its other promises were about the old type.
		}
	} else if p.PhysicalType != "" {
		j.add(j.name(p)+".type", unsure, "a warehouse's type")
	}
	if promised := j.values[p]; len(promised) > 0 {
		stated, err := termsOf(field)
		for i, promise := range promised {
			f := finding{promiseKey: promiseKey{promise.checkID, i}, warnOnly: promise.warnOnly}
			if f.outcome, f.change = j.value(promise.rule, field, stated); err != nil {
				f.outcome, f.change = unread, err.Error()
			}
			j.findings = append(j.findings, f)
		}
	}
	j.members(p.Properties, field)
}

// fieldType gives the worst outcome among the types that the field's values may have.
func (j *judgement) fieldType(promised contracts.LogicalType, field *draft.Property) (worst outcome, change string) {
	types := field.Source.Types
	if means := field.Source.Means; means != "" && (promised == means || promised == contracts.TypeTemporal) {
		return kept, ""
	} else if types == nil {
		types = []contracts.LogicalType{field.Type}
	}
	for _, stated := range types {
		found := changes(oneProperty(&contracts.Property{LogicalType: promised}), oneProperty(&contracts.Property{LogicalType: stated}))
		if len(found) == 0 {
			continue
		}
		if o := j.otherType(promised, stated, field); o > worst {
			worst, change = o, found[0].Message
		}
	}
	return worst, change
}

// otherType judges a type that diff tells from the promised one. A schema has fewer types than a contract.
func (j *judgement) otherType(promised, stated contracts.LogicalType, field *draft.Property) outcome {
	moments := []contracts.LogicalType{contracts.TypeDate, contracts.TypeTimestamp, contracts.TypeTime, contracts.TypeTemporal}
	switch inJSON := j.format == sr.TypeJSON; {
	case promised == contracts.TypeObject && stated == contracts.TypeMap,
		promised == contracts.TypeMap && stated == contracts.TypeObject && len(field.Properties) == 0,
		promised == contracts.TypeVector && stated == contracts.TypeArray,
		inJSON && promised == contracts.TypeString && slices.Contains(moments, stated):
		return kept
	case stated == "",
		promised == contracts.TypeNumber && stated == contracts.TypeInteger,
		inJSON && stated == contracts.TypeString && (slices.Contains(moments, promised) || promised == contracts.TypeBytes):
		return unstated
	}
	return broken
}

// value judges one promise about every value by the field's own terms.
func (j *judgement) value(promised rule.Rule, field *draft.Property, stated []contracts.Term) (outcome, string) {
	var constraint rule.Constraint
	if invalid, ok := promised.(rule.Invalid); ok {
		constraint = invalid.Constraints[0]
	}
	if required, ok := constraint.(rule.HasMembers); ok {
		return j.requiredMembers(required.Names, field)
	}
	found := unsafeTerms(contracts.Term{Rule: promised}, stated...)
	_, isBound := constraint.(rule.Bound)
	switch {
	case len(found) == 0:
		return kept, ""
	case found[0].Impact != diff.Breaking: // Only a person can compare two patterns.
		return unsure, found[0].Message
	case constraint == nil && !field.Source.NoPresence:
		return broken, found[0].Message
	case found[0].Removed, isBound && j.format == sr.TypeProtobuf: // There a bound is only that of an unsigned type.
		return unstated, found[0].Message
	}
	return broken, found[0].Message
}

func (j *judgement) requiredMembers(names []string, field *draft.Property) (worst outcome, change string) {
	for _, name := range names {
		member, o := memberOf(field, &contracts.Property{Element: contracts.Element{Name: name}}), broken
		switch {
		case member != nil && isNeverNull(member):
			continue
		case holdsAnything(field) || member != nil && member.Source.NoPresence:
			o = unstated
		}
		if o > worst {
			worst, change = o, "guarantee dropped: has "+name
		}
	}
	return worst, change
}

func isNeverNull(field *draft.Property) bool { return field.Required || field.Source.NeverNull }

// termsOf reads a field's own terms from the contract that init would draft for it.
func termsOf(field *draft.Property) (terms []contracts.Term, err error) {
	alone := &draft.Property{Name: "field", Type: field.Type, Required: isNeverNull(field), Options: field.Options, Rules: field.Rules}
	if field.Source.Allowed != nil {
		alone.Rules = append(slices.Clip(alone.Rules), draft.OneOf(field.Source.Allowed))
	}
	text, err := (&draft.Contract{ID: "schema", Objects: []*draft.Object{{Name: "record", Properties: []*draft.Property{alone}}}}).ODCS()
	if err != nil {
		return nil, err
	}
	contract, err := contracts.Parse("schema", text)
	if err != nil {
		return nil, err
	}
	for _, term := range contract.Terms {
		terms = append(terms, meaningOf(term))
		if invalid, ok := term.Rule.(rule.Invalid); ok {
			for _, bound := range impliedBounds(invalid.Constraints[0], field.Type) {
				terms = append(terms, contracts.Term{Rule: rule.Invalid{Constraints: []rule.Constraint{bound}}})
			}
		}
	}
	return terms, nil
}

// impliedBounds are those of a list of numbers, and the inclusive form of an integer's exclusive bound.
func impliedBounds(constraint rule.Constraint, of contracts.LogicalType) []rule.Bound {
	switch c := constraint.(type) {
	case rule.OneOf:
		number := func(text string) *big.Rat { n, _ := new(big.Rat).SetString(text); return n }
		if len(c.Values) > 0 && !slices.ContainsFunc(c.Values, func(text string) bool { return number(text) == nil }) {
			order := func(a, b string) int { return number(a).Cmp(number(b)) }
			return []rule.Bound{{Op: rule.GreaterOrEqual, Limit: slices.MinFunc(c.Values, order)}, {Op: rule.LessOrEqual, Limit: slices.MaxFunc(c.Values, order)}}
		}
	case rule.Bound:
		limit, err := strconv.ParseInt(c.Limit, 10, 63)
		if isWhole := err == nil && of == contracts.TypeInteger; isWhole && c.Op == rule.Greater {
			return []rule.Bound{{Op: rule.GreaterOrEqual, Limit: fmt.Sprint(limit + 1)}}
		} else if isWhole && c.Op == rule.Less {
			return []rule.Bound{{Op: rule.LessOrEqual, Limit: fmt.Sprint(limit - 1)}}
		}
	}
	return nil
}
