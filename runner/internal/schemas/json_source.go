package schemas

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/draft"
)

// describeSource records what the draft cannot hold of the schemas that apply to a value.
// It reports whether the value is one of several choices, none of which is null.
func (r jsonReader) describeSource(p *draft.Property, parts []*jsonschema.Schema, path string) (notNull bool) {
	for _, part := range parts {
		if _, err := r.follow(part); err != nil {
			p.Source.Unread = fmt.Sprintf("the $ref %s cannot be followed, since %v", r.written(part).Word("$ref"), err)
		}
		types := r.valueTypes(part)
		p.Source.Means, p.Source.Closed = cmp.Or(p.Source.Means, connectType(part.Title)), p.Source.Closed || r.closes(part)
		if choices := choicesOf(part); len(choices) > 1 {
			var neverNull bool
			r.unnoted(func() {
				types, neverNull = r.describeChoices(p, choices, path)
				p.Source.Allowed = r.constantsOf(choices, path)
			})
			notNull = notNull || neverNull
		}
		if p.Type == "" && p.Source.Types == nil {
			p.Source.Types = types
		}
		if values, ok := part.AdditionalProperties.(*jsonschema.Schema); ok && part.Properties == nil && p.Source.Values == nil {
			p.Source.Values = &draft.Property{}
			r.unnoted(func() {
				r.within(p, part.Location, path, func() { p.Source.Values.Required = r.fill(p.Source.Values, values, path) })
			})
		}
	}
	return notNull
}

// describeChoices gives the types of the schemas in an anyOf or a oneOf, or none if one of them has no type.
func (r jsonReader) describeChoices(p *draft.Property, choices []*jsonschema.Schema, path string) (types []contracts.LogicalType, notNull bool) {
	allTyped, notNull := true, true
	for _, choice := range choices {
		parts, nullable := r.parts(choice, path, nil)
		var own []contracts.LogicalType
		for _, part := range parts {
			if own == nil {
				own = r.valueTypes(part)
			}
			if _, err := r.follow(part); err != nil || part.Properties != nil || itemsOf(part) != nil {
				p.Source.UnreadMembers = "it is a choice between schemas"
			}
		}
		types, allTyped = append(types, own...), allTyped && own != nil
		notNull = notNull && !nullable && slices.ContainsFunc(parts, forbidsNull)
	}
	if !allTyped {
		types = nil
	}
	return types, notNull
}

// constantsOf is nil unless each of the choices lists its values.
func (r jsonReader) constantsOf(choices []*jsonschema.Schema, path string) (all []draft.Scalar) {
	for _, choice := range choices {
		var own draft.Property
		parts, _ := r.parts(choice, path, nil)
		for _, part := range parts {
			r.constrain(&own, part, path)
		}
		if own.Rules == nil {
			return nil
		}
		all = append(all, own.Rules[0].ValidValues...)
	}
	return all
}

// valueTypes lists the types other than null that one schema names.
func (r jsonReader) valueTypes(s *jsonschema.Schema) (types []contracts.LogicalType) {
	for _, name := range typesOf(s) {
		if name == "string" {
			types = append(types, cmp.Or(momentFormats[r.written(s).Word("format")], contracts.TypeString))
		} else if name != "null" {
			types = append(types, contracts.LogicalType(name))
		}
	}
	return types
}
