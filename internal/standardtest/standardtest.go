// Package standardtest gives tests the standards' own JSON Schemas and examples.
// They are not part of the project, so a test that asks for them is skipped
// where they are absent.
package standardtest

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/assay/assay/internal/doc"
)

// The schemas, by their paths in the standards' folder.
const (
	ODCS30 = "odcs/schema/odcs-json-schema-v3.0.2.json"
	ODCS31 = "odcs/schema/odcs-json-schema-v3.1.0.json"
	ODCS32 = "odcs/schema/odcs-json-schema-v3.2.0-draft.json"
	DCS    = "dcs/datacontract.schema.json"
)

// Path finds a file of the standards: under ASSAY_STANDARDS, or else beside the checkout.
func Path(t testing.TB, name string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	folder := cmp.Or(os.Getenv("ASSAY_STANDARDS"), filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "standards"))
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the standards' files are absent; set ASSAY_STANDARDS to their folder: %v", err)
	}
	return path
}

// Examples lists the YAML files of a standard, "odcs" or "dcs".
func Examples(t testing.TB, standard string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(Path(t, standard), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".yaml") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no examples of %s: %v", standard, err)
	}
	return paths
}

var schemas sync.Map

// Validate says why the JSON Schema of a contract's own standard and version refuses it, if it does.
func Validate(t testing.TB, contract []byte) error {
	t.Helper()
	file, err := doc.Parse(string(contract))
	if err != nil || len(file.Documents) != 1 {
		t.Fatalf("not one document: %v\n%s", err, contract)
	}
	root, name := file.Documents[0], ODCS32
	switch version := root.Word("apiVersion"); {
	case root.Has("dataContractSpecification"):
		name = DCS
	case strings.HasPrefix(version, "v3.0"):
		name = ODCS30
	case strings.HasPrefix(version, "v3.1"):
		name = ODCS31
	}
	schema, compiled := schemas.Load(name)
	if !compiled {
		if schema, err = jsonschema.NewCompiler().Compile(Path(t, name)); err != nil {
			t.Fatal(err)
		}
		schemas.Store(name, schema)
	}
	return schema.(*jsonschema.Schema).Validate(asJSON(root))
}

// asJSON types each scalar as YAML 1.2 does, so that a date stays text.
func asJSON(n *doc.Node) any {
	switch n.Kind {
	case doc.List:
		items := []any{}
		for _, item := range n.Items {
			items = append(items, asJSON(item))
		}
		return items
	case doc.Mapping:
		members := map[string]any{}
		for _, entry := range n.Entries {
			members[entry.Key] = asJSON(entry.Value)
		}
		return members
	case doc.Null:
		return nil
	}
	if n.Quoted {
		return n.Text
	}
	if value, err := jsonschema.UnmarshalJSON(strings.NewReader(strings.ToLower(n.Text))); err == nil {
		switch value.(type) {
		case bool, json.Number:
			return value
		}
	}
	if number, ok := n.Number(); ok {
		return number
	}
	return n.Text
}
