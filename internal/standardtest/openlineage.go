package standardtest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// OpenLineage gives a function that says why an event, or a facet in it, is
// refused by the schema that it names, if it is.
func OpenLineage(t testing.TB) (validate func(event []byte) error) {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	paths, _ := filepath.Glob(filepath.Join(Path(t, "openlineage"), "*.json"))
	for _, path := range paths {
		content, readErr := os.ReadFile(path)
		schema, err := jsonschema.UnmarshalJSON(bytes.NewReader(content))
		if err := errors.Join(readErr, err); err != nil {
			t.Fatal(err)
		}
		if err := compiler.AddResource(schema.(map[string]any)["$id"].(string), schema); err != nil {
			t.Fatal(err)
		}
	}
	return func(event []byte) error {
		root, err := jsonschema.UnmarshalJSON(bytes.NewReader(event))
		if members, _ := root.(map[string]any); err != nil || members["schemaURL"] == nil {
			return errors.Join(errors.New("it is not an event that names its schema"), err)
		}
		return validateNamed(compiler, "", root)
	}
}

func validateNamed(compiler *jsonschema.Compiler, key string, value any) (err error) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			err = errors.Join(err, validateNamed(compiler, key, item))
		}
	case map[string]any:
		for key, member := range value {
			err = errors.Join(err, validateNamed(compiler, key, member))
		}
		if address, isEvent := value["schemaURL"].(string); isEvent {
			err = errors.Join(err, validateAt(compiler, address, value))
		} else if address, isFacet := value["_schemaURL"].(string); isFacet {
			// A facet's file also says under which key it stands.
			file, _, _ := strings.Cut(address, "#")
			err = errors.Join(err, validateAt(compiler, address, value), validateAt(compiler, file+"#/properties/"+key, value))
		}
	}
	return err
}

func validateAt(compiler *jsonschema.Compiler, address string, value any) error {
	schema, err := compiler.Compile(address)
	if err != nil {
		return fmt.Errorf("%s is not among the standard's schemas: %w", address, err)
	}
	return schema.Validate(value)
}
