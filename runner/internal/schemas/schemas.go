// Package schemas drafts a contract from a schema that a team already keeps.
package schemas

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/draft"
)

const (
	maxBytes = 16 << 20
	// maxProperties stops a schema whose definitions multiply as they are written out.
	maxProperties = 20_000
)

// importer is what the readers of all formats share.
type importer struct {
	*draft.Contract
	path, stem string
	text       []byte
	properties int
	// entered holds the named types on the way to the current one.
	entered []string
	owned   []*ownership
	// registered is set for a schema from a registry, which may refer to nothing but its references.
	registered *Registered
	// wanted holds the names of records to draft even if they are only parts of others.
	wanted []string
	// project is set if a folder of dbt's is read.
	project dbtProject
}

// Read drafts a contract from a dbt properties file or a folder of them, a JSON Schema, an Avro schema or a .proto file.
// The server may be empty.
func Read(path string, server contracts.Server) (*draft.Contract, error) {
	im := newImporter(path, server)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		root, err := im.readFolder()
		if err == nil {
			err = im.readDBT(root)
		}
		return im.finish(path, err)
	}
	var err error
	if im.text, err = readText(path); err != nil {
		return nil, err
	}
	return im.finish(path, im.read())
}

func newImporter(path string, server contracts.Server) *importer {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	return &importer{Contract: &draft.Contract{Origin: filepath.Base(path), Server: server}, path: path, stem: stem}
}

// finish gives the draft of the schema of that name, whose reading ended with err.
func (im *importer) finish(name string, err error) (*draft.Contract, error) {
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case im.properties > maxProperties:
		return nil, fmt.Errorf("%s has more than the limit of %d properties", name, maxProperties)
	case len(im.Objects) == 0:
		return nil, fmt.Errorf("%s describes no table, record or message", name)
	}
	im.ID = im.Objects[0].Name
	im.resolveOwners()
	return im.Contract, nil
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if len(text) > maxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MB", path, maxBytes>>20)
	}
	return text, err
}

func (im *importer) read() error {
	switch strings.ToLower(filepath.Ext(im.path)) {
	case ".proto":
		return im.readProto()
	case ".avsc":
		return im.readAvro()
	}
	root, err := im.parse(im.Origin, im.text)
	if err != nil {
		return err
	}
	switch {
	case root.Has("dataContractSpecification", "apiVersion"):
		return errors.New("this is a contract already; 'assay convert' rewrites one as ODCS")
	case root.Has("fields"):
		return im.readAvro()
	case root.Has("$schema", "properties", "$ref", "allOf", "items"):
		return im.readJSONSchema(root)
	case root.Has("models", "sources", "seeds", "snapshots"):
		return im.readDBT(root)
	}
	return errors.New("this is not a dbt schema.yml, a JSON Schema, an Avro schema or a .proto file; to profile data, leave out --from")
}

// parse gives the first document of a YAML or JSON file, or nil if it has none.
func (im *importer) parse(name string, text []byte) (*doc.Node, error) {
	file, err := doc.Parse(string(text))
	if err != nil || len(file.Documents) == 0 {
		return nil, err
	}
	for _, repeat := range file.Repeats {
		if repeat.Differs {
			im.Notef("%s:%d: %s, since line %d sets it again", name, repeat.FirstLine, repeat.Key, repeat.Line)
		}
	}
	for _, later := range file.Documents[1:] {
		im.Notef("%s:%d: a further document", name, later.Line)
	}
	return file.Documents[0], nil
}

// within runs read inside a named type. It reports false instead if that type is inside itself.
func (im *importer) within(p *draft.Property, name, path string, read func()) bool {
	if slices.Contains(im.entered, name) {
		im.Notef("%s: its members, because its type contains itself", path)
		p.Source.UnreadMembers = "its type contains itself"
		return false
	}
	if im.properties <= maxProperties {
		im.entered = append(im.entered, name)
		read()
		im.entered = im.entered[:len(im.entered)-1]
	}
	return true
}

// unnoted reads what the draft leaves out whole, so that its details need no notes.
func (im *importer) unnoted(read func()) {
	notes := len(im.Notes)
	read()
	im.Notes = im.Notes[:notes]
}

// property finds or adds the property of that name.
func (im *importer) property(among *[]*draft.Property, name string) *draft.Property {
	if i := slices.IndexFunc(*among, func(p *draft.Property) bool { return p.Name == name }); i >= 0 {
		return (*among)[i]
	}
	im.properties++
	*among = append(*among, &draft.Property{Name: name})
	return (*among)[len(*among)-1]
}

// mayHold reports whether ODCS lets a property have the parts of an object, or those of an array.
func mayHold(p *draft.Property, of contracts.LogicalType) bool { return p.Type == "" || p.Type == of }
