package schemas

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/labels"
)

// wellKnown lists the messages that stand for one value.
var wellKnown = map[protoreflect.FullName]contracts.LogicalType{
	"google.protobuf.Timestamp": contracts.TypeTimestamp, "google.type.Date": contracts.TypeDate, "google.type.TimeOfDay": contracts.TypeTime,
	"google.protobuf.Struct": contracts.TypeObject, "google.protobuf.ListValue": contracts.TypeArray,
	"confluent.type.Decimal": contracts.TypeNumber,
}

// protoFiles gives the name of the schema's own file, and a way to find that and its imports.
func (im *importer) protoFiles() (string, protocompile.Resolver, error) {
	if im.registered != nil {
		return im.path, im.registered.protoFiles(im.path), nil
	}
	full, err := filepath.Abs(im.path)
	if err != nil {
		return "", nil, err
	}
	// Imports are named from a root, which is the file's folder or one above it.
	roots := []string{filepath.Dir(full)}
	for last := roots[0]; filepath.Dir(last) != last; last = filepath.Dir(last) {
		roots = append(roots, filepath.Dir(last))
	}
	return filepath.Base(full), &protocompile.SourceResolver{ImportPaths: roots, Accessor: func(path string) (io.ReadCloser, error) {
		text, err := readText(path)
		return io.NopCloser(bytes.NewReader(text)), err
	}}, nil
}

func (im *importer) readProto() error {
	name, files, err := im.protoFiles()
	if err != nil {
		return err
	}
	compiler := protocompile.Compiler{SourceInfoMode: protocompile.SourceInfoStandard, Resolver: protocompile.WithStandardImports(files)}
	compiled, err := compiler.Compile(context.Background(), name)
	if err != nil {
		return err
	}
	messages, isPart := compiled[0].Messages(), map[protoreflect.FullName]bool{}
	for i := range messages.Len() {
		markParts(messages.Get(i), messages.Get(i).FullName(), isPart)
	}
	for i := range messages.Len() {
		if message := messages.Get(i); !isPart[message.FullName()] || im.isWanted(labels.SnakeCase(string(message.Name()))) {
			object := &draft.Object{Name: labels.SnakeCase(string(message.Name())), Description: protoComment(message)}
			var p draft.Property
			im.label(&p.Labels, object.Name, protoOptions(compiled[0]))
			im.protoFields(&p, message, object.Name)
			object.Properties = p.Properties
			labelTable(object, p.Labels)
			im.Objects = append(im.Objects, object)
		}
	}
	return nil
}

// markParts finds the messages that are the type of a field in another, and so no table of their own.
func markParts(message protoreflect.MessageDescriptor, top protoreflect.FullName, isPart map[protoreflect.FullName]bool) {
	for i := range message.Fields().Len() {
		if part := message.Fields().Get(i).Message(); part != nil && part.FullName() != top && !isPart[top] {
			isPart[part.FullName()] = true
		}
	}
	for i := range message.Messages().Len() {
		markParts(message.Messages().Get(i), top, isPart)
	}
}

func protoComment(of protoreflect.Descriptor) string {
	place := of.ParentFile().SourceLocations().ByDescriptor(of)
	return strings.Join(strings.Fields(place.LeadingComments+" "+place.TrailingComments), " ")
}

func (im *importer) protoFields(into *draft.Property, message protoreflect.MessageDescriptor, path string) {
	entered := im.within(into, string(message.FullName()), path, func() {
		im.label(&into.Labels, path, protoOptions(message))
		into.Source.Closed = true
		for i := range message.Fields().Len() {
			field := message.Fields().Get(i)
			p, path := im.property(&into.Properties, string(field.Name())), path+"."+string(field.Name())
			p.Description, p.Required = protoComment(field), field.Cardinality() == protoreflect.Required
			p.Source.NeverNull, p.Source.NoPresence = !field.HasPresence(), lacksPresence(field)
			if oneof := field.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
				im.Notef("%s: that only one field of %s is set", message.Name(), oneof.Name())
				im.label(&p.Labels, path, protoOptions(oneof))
			}
			im.label(&p.Labels, path, protoOptions(field))
			if !strings.EqualFold(strings.ReplaceAll(field.JSONName(), "_", ""), strings.ReplaceAll(p.Name, "_", "")) {
				im.Notef("%s: its json_name %s", path, field.JSONName())
			}
			switch {
			case field.IsMap():
				p.Type, p.Source.Types = contracts.TypeObject, []contracts.LogicalType{contracts.TypeMap}
				im.Notef("%s: the types of the map's keys and values", path)
				p.Source.Values = &draft.Property{Source: draft.Source{NeverNull: true}}
				im.unnoted(func() { im.protoType(p.Source.Values, field.MapValue(), path) })
				inheritProtoSensitivity(p, field.Message(), map[protoreflect.FullName]bool{})
			case field.IsList():
				p.Type, p.Items = contracts.TypeArray, &draft.Property{Source: draft.Source{NeverNull: true}}
				im.protoType(p.Items, field, path+"[]")
			default:
				im.protoType(p, field, path)
			}
		}
	})
	if !entered {
		inheritProtoSensitivity(into, message, map[protoreflect.FullName]bool{})
	}
}

func isWrapper(message protoreflect.MessageDescriptor) bool {
	return message.ParentFile().Path() == "google/protobuf/wrappers.proto"
}

// lacksPresence holds for a plain message field in proto3, which has no way to require one.
// The word optional, a oneof and a wrapper each say that the value may be absent.
func lacksPresence(field protoreflect.FieldDescriptor) bool {
	return field.Syntax() == protoreflect.Proto3 && field.Message() != nil && field.ContainingOneof() == nil && !isWrapper(field.Message())
}

// inheritProtoSensitivity marks a property for what is sensitive in a message that is not written out.
func inheritProtoSensitivity(p *draft.Property, message protoreflect.MessageDescriptor, seen map[protoreflect.FullName]bool) {
	if message == nil || seen[message.FullName()] {
		return
	}
	seen[message.FullName()] = true
	markFromPart(&p.Labels, protoOptions(message))
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		markFromPart(&p.Labels, protoOptions(field))
		inheritProtoSensitivity(p, field.Message(), seen)
	}
}

func (im *importer) protoType(p *draft.Property, field protoreflect.FieldDescriptor, path string) {
	switch field.Kind() {
	case protoreflect.BoolKind:
		p.Type = contracts.TypeBoolean
	case protoreflect.StringKind:
		p.Type = contracts.TypeString
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		p.Type = contracts.TypeNumber
	case protoreflect.BytesKind:
		im.Notef("%s: its type, since ODCS has none for bytes", path)
		p.Source.Types = []contracts.LogicalType{contracts.TypeBytes}
	case protoreflect.Uint32Kind, protoreflect.Uint64Kind, protoreflect.Fixed32Kind, protoreflect.Fixed64Kind:
		p.Type, p.Options = contracts.TypeInteger, []draft.Option{{Name: "minimum", Value: draft.Number(0)}}
	case protoreflect.EnumKind:
		im.label(&p.Labels, path, protoOptions(field.Enum()))
		var names []draft.Scalar
		for i := range field.Enum().Values().Len() {
			names = append(names, draft.Scalar{Text: string(field.Enum().Values().Get(i).Name())})
		}
		p.Type, p.Rules = contracts.TypeString, []draft.Rule{draft.OneOf(names)}
	case protoreflect.MessageKind, protoreflect.GroupKind:
		switch message := field.Message(); {
		case wellKnown[message.FullName()] != "":
			p.Type = wellKnown[message.FullName()]
		case isWrapper(message):
			im.protoType(p, message.Fields().Get(0), path)
		case message.ParentFile().Package() == "google.protobuf":
			im.Notef("%s: its type, since ODCS has none for %s", path, message.FullName())
		default:
			p.Type = contracts.TypeObject
			im.protoFields(p, message, path)
		}
	default:
		p.Type = contracts.TypeInteger
	}
}
