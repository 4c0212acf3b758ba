package schemas

import (
	"cmp"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/draft"
)

// validationKeywords has the keywords that are read from a compiled schema, each with the first draft that has it.
var validationKeywords = map[string]int{
	"type": 4, "enum": 4, "format": 4, "pattern": 4, "minLength": 4, "maxLength": 4,
	"minimum": 4, "maximum": 4, "exclusiveMinimum": 4, "exclusiveMaximum": 4, "multipleOf": 4,
	"items": 4, "additionalItems": 4, "minItems": 4, "maxItems": 4, "uniqueItems": 4,
	"properties": 4, "required": 4, "additionalProperties": 4, "patternProperties": 4, "minProperties": 4, "maxProperties": 4,
	"dependencies": 4, "allOf": 4, "anyOf": 4, "oneOf": 4, "not": 4,
	"const": 6, "contains": 6, "propertyNames": 6, "if": 7, "then": 7, "else": 7,
	"dependentRequired": 2019, "dependentSchemas": 2019, "minContains": 2019, "maxContains": 2019,
	"unevaluatedProperties": 2019, "unevaluatedItems": 2019, "prefixItems": 2020,
}

// structuralKeywords has the keywords that arrange or explain a schema, and those that are read from its file.
var structuralKeywords = []string{
	"$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "$defs", "definitions", "$ref", "nullable",
	"$comment", "title", "description", "markdownDescription", "default", "example", "examples", "readOnly", "deprecated",
}

// noteUnsupported takes a schema's annotations, and names the keywords that limit a value and have no counterpart.
func (r jsonReader) noteUnsupported(p *draft.Property, s *jsonschema.Schema, path string, isRoot bool) {
	_, isTuple := s.Items.([]*jsonschema.Schema)
	closesRoot := isRoot && r.closes(s)
	present := map[string]bool{
		"not": s.Not != nil, "if": s.If != nil, "contains": s.Contains != nil, "prefixItems": isTuple || s.PrefixItems != nil,
		"patternProperties": s.PatternProperties != nil, "propertyNames": s.PropertyNames != nil,
		"minProperties": s.MinProperties != nil, "maxProperties": s.MaxProperties != nil,
		"dependencies":          len(s.Dependencies)+len(s.DependentRequired)+len(s.DependentSchemas) > 0,
		"additionalProperties":  s.AdditionalProperties != nil && s.AdditionalProperties != true && !closesRoot,
		"unevaluatedProperties": s.UnevaluatedProperties != nil, "unevaluatedItems": s.UnevaluatedItems != nil,
		"that it must be absent or null": s.Bool != nil && !*s.Bool || slices.Equal(typesOf(s), []string{"null"}),
	}
	for _, keyword := range slices.Sorted(maps.Keys(present)) {
		if present[keyword] {
			r.Notef("%s: %s", path, keyword)
		}
	}
	for _, entry := range r.written(s).Pairs() {
		switch since := validationKeywords[entry.Key]; {
		case since > s.DraftVersion:
			r.Notef("%s: %s, which its draft of JSON Schema lacks", path, entry.Key)
		case since > 0 && r.onlyRefers(s):
			r.Notef("%s: %s, which its draft of JSON Schema ignores beside a $ref", path, entry.Key)
		}
	}
	r.label(&p.Labels, path, r.annotations(s))
	r.inheritSensitivity(p, omittedSchemas(s))
}

// annotations lists the keywords that the compiled schema does not cover, except descriptive ones.
func (r jsonReader) annotations(s *jsonschema.Schema) []doc.Entry {
	return slices.DeleteFunc(r.written(s).Without(structuralKeywords...), func(e doc.Entry) bool { return validationKeywords[e.Key] > 0 })
}

// omittedSchemas lists the schemas directly inside one that become no part of the draft.
func omittedSchemas(s *jsonschema.Schema) []*jsonschema.Schema {
	tuple, _ := s.Items.([]*jsonschema.Schema)
	all := slices.Concat(tuple, s.PrefixItems, slices.Collect(maps.Values(s.PatternProperties)), slices.Collect(maps.Values(s.DependentSchemas)),
		[]*jsonschema.Schema{s.Then, s.Else, s.Contains, s.PropertyNames, s.UnevaluatedProperties, s.UnevaluatedItems})
	if choices := choicesOf(s); len(choices) > 1 {
		all = append(all, choices...)
	}
	if s.PrefixItems != nil {
		all = append(all, s.Items2020)
	}
	for _, other := range slices.AppendSeq([]any{s.AdditionalProperties, s.AdditionalItems}, maps.Values(s.Dependencies)) {
		if schema, ok := other.(*jsonschema.Schema); ok {
			all = append(all, schema)
		}
	}
	return all
}

// inheritSensitivity marks a property for what is sensitive anywhere in schemas that are not written out.
func (r jsonReader) inheritSensitivity(p *draft.Property, next []*jsonschema.Schema) {
	var found []*jsonschema.Schema
	seen := map[*jsonschema.Schema]bool{nil: true}
	for ; len(next) > 0; next = next[1:] {
		if s := next[0]; !seen[s] {
			target, _ := r.follow(s)
			seen[s], found = true, append(found, s)
			next = append(next, slices.Concat(omittedSchemas(s), s.AllOf, choicesOf(s), slices.Collect(maps.Values(s.Properties)), []*jsonschema.Schema{target, itemsOf(s)})...)
		}
	}
	slices.SortFunc(found, func(a, b *jsonschema.Schema) int { return cmp.Compare(a.Location, b.Location) })
	for _, s := range found {
		markFromPart(&p.Labels, r.annotations(s))
	}
}
