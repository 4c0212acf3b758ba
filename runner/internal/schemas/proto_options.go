package schemas

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/assay/assay/internal/doc"
)

const debugRedact = "debug_redact"

// protoOptions is an element's custom options and its debug_redact. Protobuf's
// other options concern generated code and the wire.
func protoOptions(of protoreflect.Descriptor) []doc.Entry {
	options := doc.NewMapping(doc.Place{})
	of.Options().ProtoReflect().Range(func(option protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if option.IsExtension() {
			options.Set("("+string(option.FullName())+")", optionNode(option, value, options))
		} else if option.Name() == debugRedact {
			options.Set(debugRedact, optionNode(option, value, options))
		}
		return true
	})
	return byKey(options).Entries
}

// byKey sorts a mapping, since Protobuf gives fields in no fixed order.
func byKey(n *doc.Node) *doc.Node {
	slices.SortFunc(n.Entries, func(a, b doc.Entry) int { return cmp.Compare(a.Key, b.Key) })
	return n
}

// optionNode is the value of one of the options, or of a field in it.
func optionNode(field protoreflect.FieldDescriptor, value protoreflect.Value, options *doc.Node) *doc.Node {
	n := doc.NewMapping(doc.Place{})
	switch v := value.Interface().(type) {
	case protoreflect.List:
		n.Kind = doc.List
		for i := range v.Len() {
			n.Items = append(n.Items, optionNode(field, v.Get(i), options))
		}
	case protoreflect.Map:
		v.Range(func(key protoreflect.MapKey, value protoreflect.Value) bool {
			n.Set(key.String(), optionNode(field.MapValue(), value, options))
			return true
		})
	case protoreflect.Message:
		v.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
			n.Set(string(field.Name()), optionNode(field, value, options))
			return true
		})
	case protoreflect.EnumNumber:
		named := field.Enum().Values().ByNumber(v)
		if named == nil {
			return doc.Text(n.Place, value.String())
		}
		// An enum's value that has debug_redact passes it on to what it annotates.
		own := named.Options().ProtoReflect()
		if redact := own.Descriptor().Fields().ByName(debugRedact); redact != nil && own.Get(redact).Bool() {
			options.Set(debugRedact, doc.Bare(n.Place, "true"))
		}
		return doc.Text(n.Place, string(named.Name()))
	default:
		return doc.Text(n.Place, value.String())
	}
	return byKey(n)
}
