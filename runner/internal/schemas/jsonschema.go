package schemas

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/labels"
)

type jsonReader struct{ *jsonFiles }

func (im *importer) readJSONSchema(root *doc.Node) error {
	r := jsonReader{newJSONFiles(im)}
	schema, err := r.add(im.path, root)
	if err != nil {
		return err
	}
	object := &draft.Object{Name: labels.SnakeCase(cmp.Or(schema.Title, im.stem)), Description: schema.Description}
	var p draft.Property
	r.fill(&p, schema, object.Name)
	if rows := p; rows.Items != nil {
		p = *rows.Items
		for _, option := range rows.Options {
			r.Notef("%s: %s %s", object.Name, option.Name, option.Value.Text)
		}
		for _, tag := range rows.Tags {
			p.AddTag(tag)
		}
		p.Classify(rows.Classification)
	}
	if object.Properties = p.Properties; p.Properties == nil {
		const need = "the schema must describe an object with properties, or an array of them"
		if len(r.Notes) > 0 {
			return fmt.Errorf("%s; left out: %s", need, strings.Join(r.Notes, "; "))
		}
		return errors.New(need)
	}
	labelTable(object, p.Labels)
	object.Closed, object.Source = r.closes(schema), p.Source
	im.Objects = append(im.Objects, object)
	return nil
}

// closes reports whether a schema allows no properties but those that it names itself.
func (r jsonReader) closes(s *jsonschema.Schema) bool {
	return s.AdditionalProperties == false && s.PatternProperties == nil && !r.written(s).Has("$ref")
}

// onlyRefers holds for a $ref in the drafts that ignore whatever is beside one.
func (r jsonReader) onlyRefers(s *jsonschema.Schema) bool {
	return s.DraftVersion < 2019 && r.written(s).Word("$ref") != ""
}

// parts lists the schemas that all apply to a value, and says whether it may be null.
func (r jsonReader) parts(s *jsonschema.Schema, path string, seen []*jsonschema.Schema) (all []*jsonschema.Schema, nullable bool) {
	if s == nil || slices.ContainsFunc(seen, func(other *jsonschema.Schema) bool { return other.Location == s.Location }) {
		return seen, false
	}
	target, err := r.follow(s)
	if err != nil {
		r.Notef("%s: the $ref %s, since %v", path, r.written(s).Word("$ref"), err)
	}
	if r.onlyRefers(s) {
		s = &jsonschema.Schema{Location: s.Location, DraftVersion: s.DraftVersion, Description: s.Description}
	}
	all = append(seen, s)
	nullable = slices.Contains(typesOf(s), "null") || s.Enum != nil && slices.Contains(s.Enum.Values, nil) || r.written(s).Get("nullable").True()
	inner := append([]*jsonschema.Schema{target}, s.AllOf...)
	values := choicesOf(s)
	if nullable = nullable || len(values) < len(s.AnyOf)+len(s.OneOf); len(values) == 1 {
		inner = append(inner, values[0])
	} else if len(values) > 1 {
		r.Notef("%s: the choice between schemas in anyOf or oneOf", path)
		nullable = nullable || slices.ContainsFunc(values, func(c *jsonschema.Schema) bool { return slices.Contains(typesOf(c), "null") })
	}
	for _, part := range inner {
		var partNullable bool
		all, partNullable = r.parts(part, path, all)
		nullable = nullable || partNullable
	}
	return all, nullable
}

// choicesOf is the schemas in anyOf and oneOf, but for that of null.
func choicesOf(s *jsonschema.Schema) []*jsonschema.Schema {
	return slices.DeleteFunc(slices.Concat(s.AnyOf, s.OneOf), func(c *jsonschema.Schema) bool { return slices.Equal(typesOf(c), []string{"null"}) })
}

func typesOf(s *jsonschema.Schema) []string {
	if s.Types == nil {
		return nil
	}
	return s.Types.ToStrings()
}

var (
	momentFormats = map[string]contracts.LogicalType{"date": contracts.TypeDate, "date-time": contracts.TypeTimestamp, "time": contracts.TypeTime}
	textFormats   = []string{"email", "uuid", "uri", "hostname", "ipv4", "ipv6"}
)

// forbidsNull holds for a schema that allows null only by naming it.
func forbidsNull(s *jsonschema.Schema) bool { return s.Types != nil || s.Enum != nil || s.Const != nil }

// fill reports whether the value is sure not to be null.
func (r jsonReader) fill(p *draft.Property, s *jsonschema.Schema, path string) (notNull bool) {
	parts, nullable := r.parts(s, path, nil)
	for _, part := range parts {
		p.Description = cmp.Or(p.Description, part.Description)
		switch types := slices.DeleteFunc(typesOf(part), func(t string) bool { return t == "null" }); {
		case slices.Equal(types, []string{"integer"}) && p.Type == contracts.TypeNumber:
			p.Type = contracts.TypeInteger
		case len(types) == 1:
			p.Type = cmp.Or(p.Type, contracts.LogicalType(types[0]))
		case len(types) > 1:
			r.Notef("%s: its type, which is one of %s", path, strings.Join(types, ", "))
		case part.Properties != nil:
			p.Type = cmp.Or(p.Type, contracts.TypeObject)
		}
		notNull = notNull || forbidsNull(part)
	}
	notNull = r.describeSource(p, parts, path) || notNull
	// The type is settled before any option, since it decides which are allowed.
	for _, part := range parts {
		if moment := momentFormats[r.written(part).Word("format")]; moment != "" && p.Type == contracts.TypeString && !r.onlyRefers(part) {
			p.Type = moment
		}
	}
	var required []string
	mayBeRequired := map[*draft.Property]bool{}
	for _, part := range parts {
		r.constrain(p, part, path)
		entered := r.within(p, part.Location, path, func() {
			r.noteUnsupported(p, part, path, len(r.entered) == 1 && part == s)
			if mayHold(p, contracts.TypeObject) {
				required = append(required, part.Required...)
				r.members(p, part, path, mayBeRequired)
			} else if part.Properties != nil || part.Required != nil {
				r.Notef("%s: its properties, since it is not an object", path)
				r.inheritSensitivity(p, slices.Collect(maps.Values(part.Properties)))
			}
			if items := itemsOf(part); items != nil && mayHold(p, contracts.TypeArray) && p.Properties == nil {
				p.Type, p.Items = contracts.TypeArray, cmp.Or(p.Items, &draft.Property{})
				p.Items.Required = r.fill(p.Items, items, path+"[]") || p.Items.Required
			} else if items != nil {
				r.Notef("%s: its items, since it is not an array", path)
				r.inheritSensitivity(p, []*jsonschema.Schema{items})
			}
		})
		if !entered {
			r.inheritSensitivity(p, []*jsonschema.Schema{part})
		}
	}
	for _, name := range required {
		if strings.TrimSpace(name) == "" || !mayHold(p, contracts.TypeObject) {
			r.Notef("%s: that %q is required", path, name)
		} else if member := r.property(&p.Properties, name); mayBeRequired[member] {
			member.Required = true
		} else {
			r.Notef("%s.%s: that it is required, since it may be null and an absent key counts as null", path, name)
		}
	}
	return notNull && !nullable
}

// members fills an object's properties in the order of the file.
func (r jsonReader) members(p *draft.Property, s *jsonschema.Schema, path string, notNull map[*draft.Property]bool) {
	for _, entry := range r.written(s).Get("properties").Pairs() {
		switch schema := s.Properties[entry.Key]; {
		case schema == nil:
		case strings.TrimSpace(entry.Key) == "":
			r.Notef("%s: a property with no name", path)
		default:
			member := r.property(&p.Properties, entry.Key)
			notNull[member] = r.fill(member, schema, path+"."+entry.Key) || notNull[member]
		}
	}
}

// itemsOf is the schema of all an array's items, if it has one.
func itemsOf(s *jsonschema.Schema) *jsonschema.Schema {
	if s.PrefixItems != nil {
		return nil
	}
	items, _ := s.Items.(*jsonschema.Schema)
	return cmp.Or(items, s.Items2020)
}

func (r jsonReader) constrain(p *draft.Property, s *jsonschema.Schema, path string) {
	format := r.written(s).Word("format")
	if r.onlyRefers(s) {
		return
	}
	if format == "password" {
		p.AddTag("secret")
	}
	if momentFormats[format] != "" && momentFormats[format] == p.Type {
		format = ""
	}
	option := func(name string, value draft.Scalar, types ...contracts.LogicalType) {
		if !slices.Contains(types, p.Type) || slices.ContainsFunc(p.Options, func(o draft.Option) bool { return o.Name == name }) ||
			name == "format" && !slices.Contains(textFormats, value.Text) {
			r.Notef("%s: %s %s", path, name, value.Text)
		} else {
			p.Options = append(p.Options, draft.Option{Name: name, Value: value})
		}
	}
	count := func(name string, n *int, of contracts.LogicalType) {
		if n != nil {
			option(name, draft.Number(int64(*n)), of)
		}
	}
	bound := func(name string, n *big.Rat) {
		if n != nil {
			places, _ := n.FloatPrec()
			option(name, draft.Scalar{Text: n.FloatString(places), Bare: true}, contracts.TypeInteger, contracts.TypeNumber)
		}
	}
	bound("minimum", s.Minimum)
	bound("maximum", s.Maximum)
	bound("exclusiveMinimum", s.ExclusiveMinimum)
	bound("exclusiveMaximum", s.ExclusiveMaximum)
	bound("multipleOf", s.MultipleOf)
	count("minLength", s.MinLength, contracts.TypeString)
	count("maxLength", s.MaxLength, contracts.TypeString)
	count("minItems", s.MinItems, contracts.TypeArray)
	count("maxItems", s.MaxItems, contracts.TypeArray)
	if s.UniqueItems {
		option("uniqueItems", draft.Scalar{Text: "true", Bare: true}, contracts.TypeArray)
	}
	if s.Pattern != nil {
		option("pattern", draft.Scalar{Text: s.Pattern.String()}, contracts.TypeString)
	}
	if format != "" {
		option("format", draft.Scalar{Text: format}, contracts.TypeString)
	}
	if s.Const != nil {
		r.allowOnly(p, path, *s.Const)
	} else if s.Enum != nil {
		r.allowOnly(p, path, s.Enum.Values...)
	}
}

func (r jsonReader) allowOnly(p *draft.Property, path string, values ...any) {
	var allowed []draft.Scalar
	for _, value := range values {
		switch value := value.(type) {
		case nil:
		case string:
			allowed = append(allowed, draft.Scalar{Text: value})
		case map[string]any, []any:
			r.Notef("%s: its allowed values, which are objects or arrays", path)
			return
		default:
			allowed = append(allowed, draft.Scalar{Text: fmt.Sprint(value), Bare: true})
		}
	}
	if allowed != nil {
		p.Rules = append(p.Rules, draft.OneOf(allowed))
	} else {
		r.Notef("%s: that it must be absent or null", path)
	}
}
