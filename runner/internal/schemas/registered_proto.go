package schemas

import (
	"maps"
	"strings"

	"github.com/bufbuild/protocompile"
	_ "google.golang.org/genproto/googleapis/type/date" // These four register their files.
	_ "google.golang.org/genproto/googleapis/type/latlng"
	_ "google.golang.org/genproto/googleapis/type/money"
	_ "google.golang.org/genproto/googleapis/type/timeofday"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// confluentFiles declares what Confluent's registry lets a schema import without a reference.
var confluentFiles = map[string]string{
	"confluent/type/decimal.proto": `syntax = "proto3"; package confluent.type;
		message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }`,
	"confluent/meta.proto": `syntax = "proto3"; package confluent; import "google/protobuf/descriptor.proto";
		message Meta { string doc = 1; map<string, string> params = 2; repeated string tags = 3; }
		extend google.protobuf.FileOptions { Meta file_meta = 1088; }
		extend google.protobuf.MessageOptions { Meta message_meta = 1088; }
		extend google.protobuf.FieldOptions { Meta field_meta = 1088; }
		extend google.protobuf.EnumOptions { Meta enum_meta = 1088; }
		extend google.protobuf.EnumValueOptions { Meta enum_value_meta = 1088; }`,
}

// protoFiles finds the schema under the given name, its references, and the files that a registry has built in.
func (s *Registered) protoFiles(name string) protocompile.Resolver {
	texts := maps.Clone(confluentFiles)
	for _, reference := range s.References {
		texts[reference.Name] = reference.Text
	}
	texts[name] = s.Text
	return protocompile.ResolverFunc(func(path string) (protocompile.SearchResult, error) {
		if text, found := texts[path]; found {
			return protocompile.SearchResult{Source: strings.NewReader(text)}, nil
		}
		if file, err := protoregistry.GlobalFiles.FindFileByPath(path); err == nil && strings.HasPrefix(path, "google/type/") {
			return protocompile.SearchResult{Desc: file}, nil
		}
		return protocompile.SearchResult{}, errNoReference
	})
}
