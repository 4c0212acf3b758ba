package schemas

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twmb/avro"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/labels"
)

// avroTypes has Avro's types, and its logical types up to their first hyphen.
var avroTypes = map[string]contracts.LogicalType{
	"boolean": contracts.TypeBoolean, "int": contracts.TypeInteger, "long": contracts.TypeInteger,
	"float": contracts.TypeNumber, "double": contracts.TypeNumber, "decimal": contracts.TypeNumber, "big": contracts.TypeNumber,
	"string": contracts.TypeString, "enum": contracts.TypeString, "uuid": contracts.TypeString,
	"record": contracts.TypeObject, "map": contracts.TypeObject, "array": contracts.TypeArray,
	"date": contracts.TypeDate, "time": contracts.TypeTime, "timestamp": contracts.TypeTimestamp, "local": contracts.TypeTimestamp,
}

var avroLogicalTypes = []string{
	"decimal", "big-decimal", "uuid", "date", "time-millis", "time-micros", "timestamp-millis", "timestamp-micros", "timestamp-nanos",
	"local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos",
}

type avroReader struct {
	*importer
	named map[string]avro.SchemaNode
}

func (im *importer) readAvro() error {
	var types avro.SchemaCache
	if im.registered != nil {
		for _, reference := range im.registered.References {
			if _, err := types.Parse(reference.Text); err != nil {
				return fmt.Errorf("its reference %s: %w", reference.Name, err)
			}
		}
	}
	schema, err := types.Parse(string(im.text))
	if err != nil {
		return err
	}
	r, records := avroReader{im, map[string]avro.SchemaNode{}}, []avro.SchemaNode{*schema.Root()}
	r.define(records[0])
	if records[0].Branches != nil {
		records = records[0].Branches
	}
	for _, record := range records {
		if record = r.resolve(record); record.Type != "record" {
			if record.Type != "null" {
				im.Notef("%s, which is not a record", cmp.Or(record.Name, record.Type))
			}
			continue
		}
		name := labels.SnakeCase(record.Name)
		if slices.ContainsFunc(im.Objects, func(o *draft.Object) bool { return o.Name == name }) {
			name = labels.SnakeCase(avroName(record))
		}
		var p draft.Property
		r.fill(&p, record, name)
		object := &draft.Object{Name: name, Description: record.Doc, Properties: p.Properties}
		labelTable(object, p.Labels)
		im.Objects = append(im.Objects, object)
	}
	if im.Objects == nil {
		return errors.New("the schema must be a record")
	}
	return nil
}

func avroName(node avro.SchemaNode) string {
	return strings.TrimPrefix(node.Namespace+"."+node.Name, ".")
}

// avroParts lists the types directly inside a type.
func avroParts(node avro.SchemaNode) []avro.SchemaNode {
	parts := slices.Clone(node.Branches)
	for _, field := range node.Fields {
		parts = append(parts, field.Type)
	}
	if part := cmp.Or(node.Items, node.Values); part != nil {
		parts = append(parts, *part)
	}
	return parts
}

// define finds the named types, since one that is left out may define another that is not.
func (r avroReader) define(node avro.SchemaNode) {
	if node.Name != "" {
		r.named[avroName(node)] = node
		if _, taken := r.named[node.Name]; !taken {
			r.named[node.Name] = node
		}
	}
	for _, part := range avroParts(node) {
		r.define(part)
	}
}

func (r avroReader) resolve(node avro.SchemaNode) avro.SchemaNode {
	if defined, isReference := r.named[node.Type]; isReference {
		return defined
	}
	return node
}

// avroAnnotations is the attributes that Avro itself does not define, without the hints for code generators.
func avroAnnotations(attributes map[string]any) []doc.Entry {
	if len(attributes) == 0 {
		return nil
	}
	text, _ := json.Marshal(attributes)
	file, err := doc.Parse(string(text))
	if err != nil || len(file.Documents) == 0 {
		return []doc.Entry{{Key: "its attributes, which cannot be read"}}
	}
	return file.Documents[0].Without("avro.java.string", "java-class", "java-key-class", "connect.name", "connect.version", "connect.default", "connect.doc")
}

// inheritSensitivity marks a property for what is sensitive in a type that is not written out.
func (r avroReader) inheritSensitivity(p *draft.Property, node avro.SchemaNode, seen map[string]bool) {
	if node = r.resolve(node); node.Name != "" && seen[avroName(node)] {
		return
	}
	seen[avroName(node)] = true
	markFromPart(&p.Labels, avroAnnotations(node.Props))
	for _, field := range node.Fields {
		markFromPart(&p.Labels, avroAnnotations(field.Props))
	}
	for _, part := range avroParts(node) {
		r.inheritSensitivity(p, part, seen)
	}
}

// avroLogicalType is a key of avroTypes, or empty if the type has no known logical type.
func avroLogicalType(node avro.SchemaNode) string {
	if !slices.Contains(avroLogicalTypes, node.LogicalType) {
		return ""
	}
	logical, _, _ := strings.Cut(node.LogicalType, "-")
	return logical
}

// exactAvroType also tells apart the types that a draft writes alike, or not at all.
func exactAvroType(node avro.SchemaNode) contracts.LogicalType {
	switch logical := avroLogicalType(node); {
	case logical == "decimal" && node.Scale == 0:
		return contracts.TypeInteger
	case node.Type == "map", node.Type == "null":
		return contracts.LogicalType(node.Type)
	default:
		return cmp.Or(avroTypes[logical], avroTypes[node.Type], contracts.TypeBytes)
	}
}

func (r avroReader) fill(p *draft.Property, node avro.SchemaNode, path string) {
	p.Required = node.Type != "null"
	if node.Branches != nil {
		values := slices.DeleteFunc(slices.Clone(node.Branches), func(b avro.SchemaNode) bool { return b.Type == "null" })
		if p.Required = len(values) == len(node.Branches); len(values) != 1 {
			r.Notef("%s: its type, which is a union", path)
			p.Source.UnreadMembers = "its type is a union"
			allEnums := true
			for _, branch := range values {
				branch = r.resolve(branch)
				p.Source.Types, allEnums = append(p.Source.Types, exactAvroType(branch)), allEnums && branch.Type == "enum"
				p.Source.Allowed = append(p.Source.Allowed, draft.Texts(branch.Symbols)...)
			}
			if !allEnums {
				p.Source.Allowed = nil
			}
			r.inheritSensitivity(p, node, map[string]bool{})
			return
		}
		node = values[0]
	}
	node = r.resolve(node)
	r.label(&p.Labels, path, avroAnnotations(node.Props))
	logical := avroLogicalType(node)
	p.Source.Means = connectType(fmt.Sprint(node.Props["connect.name"]))
	if logical == "" && node.LogicalType != "" {
		r.Notef("%s: the logical type %s", path, node.LogicalType)
	}
	p.Type, p.Source.Types = cmp.Or(avroTypes[logical], avroTypes[node.Type]), []contracts.LogicalType{exactAvroType(node)}
	switch {
	case logical == "uuid":
		p.Options = append(p.Options, draft.Option{Name: "format", Value: draft.Scalar{Text: "uuid"}})
	case logical == "decimal":
		r.Notef("%s: the precision and scale of its decimal", path)
	case node.Type == "enum" && len(node.Symbols) > 0:
		p.Rules = append(p.Rules, draft.OneOf(draft.Texts(node.Symbols)))
	case node.Type == "array":
		p.Items = &draft.Property{}
		r.fill(p.Items, *node.Items, path+"[]")
	case node.Type == "map":
		r.Notef("%s: the type of the map's values", path)
		p.Source.Values = &draft.Property{}
		r.unnoted(func() { r.fill(p.Source.Values, *node.Values, path) })
		r.inheritSensitivity(p, node, map[string]bool{})
	case node.Type == "record":
		if !r.within(p, avroName(node), path, func() { r.fields(p, node, path) }) {
			r.inheritSensitivity(p, node, map[string]bool{})
		}
	case p.Type == "":
		r.Notef("%s: its type, since ODCS has none for %s", path, node.Type)
	}
}

func (r avroReader) fields(p *draft.Property, record avro.SchemaNode, path string) {
	p.Source.Closed = true
	for _, field := range record.Fields {
		member, path := r.property(&p.Properties, field.Name), path+"."+field.Name
		member.Description = field.Doc
		r.label(&member.Labels, path, avroAnnotations(field.Props))
		r.fill(member, field.Type, path)
	}
}
