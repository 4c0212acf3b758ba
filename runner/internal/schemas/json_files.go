package schemas

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/assay/assay/internal/doc"
)

// uncompiledPattern stands in for a compiled one, since Go's syntax is not JSON Schema's.
type uncompiledPattern string

func (p uncompiledPattern) String() string        { return string(p) }
func (uncompiledPattern) MatchString(string) bool { return true }

// jsonPlace is a file's URL and a JSON pointer into it.
type jsonPlace struct{ file, pointer string }

// jsonFiles holds a schema's files. The compiler never sees their references,
// since it gives up on a whole schema for one that it cannot follow.
type jsonFiles struct {
	*importer
	compilers map[string]*jsonschema.Compiler
	failures  map[string]error
	// Unlike compiled schemas, nodes keep the order of properties and the keywords that are unknown.
	nodes map[jsonPlace]*doc.Node
	// bases has what the $ref at a place is relative to.
	bases map[jsonPlace]*url.URL
	// named has the places that a URL names: a file, an $id or an anchor.
	named map[string]jsonPlace
}

func newJSONFiles(im *importer) *jsonFiles {
	return &jsonFiles{im, map[string]*jsonschema.Compiler{}, map[string]error{}, map[jsonPlace]*doc.Node{}, map[jsonPlace]*url.URL{}, map[string]jsonPlace{}}
}

var knownDialect = regexp.MustCompile(`^https?://json-schema\.org/(draft/(2020-12|2019-09)/|draft-0[467]/)?schema#?$`)

func fileURL(path string) (*url.URL, error) {
	path, err := filepath.Abs(path)
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}, err
}

// add compiles a file. One that names no known dialect is read in the latest that allows it.
func (f *jsonFiles) add(path string, root *doc.Node) (schema *jsonschema.Schema, err error) {
	address, err := fileURL(path)
	if err != nil {
		return nil, err
	}
	file := address.String()
	if dialect := root.Word("$schema"); dialect != "" && !knownDialect.MatchString(dialect) {
		f.Notef("%s: what its $schema %s adds to JSON Schema", filepath.Base(path), dialect)
	}
	var first error
	for _, dialect := range []*jsonschema.Draft{jsonschema.Draft2020, jsonschema.Draft7, jsonschema.Draft4} {
		compiler := jsonschema.NewCompiler()
		compiler.DefaultDraft(dialect)
		compiler.UseLoader(jsonschema.SchemeURLLoader{})
		compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) { return uncompiledPattern(pattern), nil })
		if err = compiler.AddResource(file, withoutReferences(root)); err == nil {
			schema, err = compiler.Compile(file)
		}
		if first = cmp.Or(first, err); err == nil {
			f.compilers[file], f.named[file] = compiler, jsonPlace{file: file}
			f.index(root, jsonPlace{file: file}, address)
			return schema, nil
		}
	}
	return nil, first
}

func withoutReferences(n *doc.Node) any {
	switch {
	case n.Is(doc.List):
		items := []any{}
		for _, item := range n.Items {
			items = append(items, withoutReferences(item))
		}
		return items
	case n.Is(doc.Mapping):
		members := map[string]any{}
		for _, entry := range n.Entries {
			refers := entry.Key == "$ref" || entry.Key == "$dynamicRef" || entry.Key == "$recursiveRef" ||
				entry.Key == "$schema" && !knownDialect.MatchString(entry.Value.Text)
			if !refers || !entry.Value.Is(doc.Scalar) {
				members[entry.Key] = withoutReferences(entry.Value)
			}
		}
		return members
	}
	return typed(n)
}

// typed is a scalar as JSON has it: nil, a bool, a json.Number or a string.
func typed(n *doc.Node) any {
	switch _, isNumber := n.Number(); {
	case n.Is(doc.Null):
		return nil
	case n.Quoted:
	case strings.EqualFold(n.Text, "true"), strings.EqualFold(n.Text, "false"):
		return n.True()
	case isNumber && json.Valid([]byte(n.Text)):
		return json.Number(n.Text)
	}
	return n.Text
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func (f *jsonFiles) index(n *doc.Node, at jsonPlace, base *url.URL) {
	name := func(address string) {
		if _, taken := f.named[address]; !taken {
			f.named[address] = at
		}
	}
	// A bare id is draft 4's, which an example's may look like.
	if id := n.Word("$id", "id"); id != "" && (n.Has("$id") || at.pointer == "" || n.Has("type", "properties")) {
		if address, err := base.Parse(id); err == nil {
			name(address.String())
			base = withFragment(address, "")
		}
	}
	if anchor := n.Word("$anchor", "$dynamicAnchor"); anchor != "" {
		name(withFragment(base, anchor).String())
	}
	f.nodes[at], f.bases[at] = n, base
	for i, item := range n.Items {
		f.index(item, jsonPlace{at.file, at.pointer + "/" + strconv.Itoa(i)}, base)
	}
	for _, entry := range n.Entries {
		f.index(entry.Value, jsonPlace{at.file, at.pointer + "/" + pointerEscapes.Replace(entry.Key)}, base)
	}
}

func withFragment(address *url.URL, fragment string) *url.URL {
	other := *address
	other.Fragment, other.RawFragment = fragment, ""
	return &other
}

func placeOf(s *jsonschema.Schema) jsonPlace {
	file, fragment, _ := strings.Cut(s.Location, "#")
	pointer, _ := url.PathUnescape(fragment)
	return jsonPlace{file, pointer}
}

// written is a schema as its file has it.
func (f *jsonFiles) written(s *jsonschema.Schema) *doc.Node {
	return cmp.Or(f.nodes[placeOf(s)], &doc.Node{})
}

var (
	errRemote   = errors.New("nothing is fetched over the network")
	errNoFile   = errors.New("there is no such file")
	errNoTarget = errors.New("it points to nothing")
	errNoSchema = errors.New("it is not a valid schema")

	errNoReference = errors.New("it is not among the subject's references")
)

// follow gives what a schema's $ref points to, or nil if it has none.
func (f *jsonFiles) follow(s *jsonschema.Schema) (*jsonschema.Schema, error) {
	from, ref := placeOf(s), f.written(s).Word("$ref")
	if ref == "" {
		return nil, nil
	}
	target, err := f.bases[from].Parse(ref)
	if err != nil {
		return nil, errNoTarget
	}
	find := f.findFile
	if f.registered != nil {
		find = f.findReference
	}
	to, err := find(from, ref, target)
	if err != nil {
		return nil, err
	}
	if target.Fragment == "" || target.Fragment[0] == '/' {
		to.pointer += target.Fragment
	} else {
		to = f.named[withFragment(cmp.Or(f.bases[to], target), target.Fragment).String()]
	}
	if f.nodes[to] == nil {
		return nil, errNoTarget
	}
	schema, err := f.compilers[to.file].Compile(to.file + (&url.URL{Fragment: to.pointer}).String())
	if err != nil {
		return nil, errNoSchema
	}
	return schema, nil
}

// findFile gives the schema that a $ref names without its fragment.
func (f *jsonFiles) findFile(from jsonPlace, ref string, target *url.URL) (_ jsonPlace, err error) {
	resource := withFragment(target, "").String()
	if _, known := f.named[resource]; !known {
		// Under an $id that is a URL, a relative reference may still be to a file beside this one that has the $id it means.
		file, _ := url.Parse(from.file)
		beside, _ := file.Parse(ref)
		if target.Scheme == "file" {
			beside = target
		}
		err = f.load(withFragment(beside, ""))
	}
	switch to, known := f.named[resource]; {
	case known:
		return to, nil
	case target.Scheme == "file":
		return f.named[(&url.URL{Scheme: "file", Path: target.Path}).String()], err
	}
	return jsonPlace{}, errRemote
}

// findReference is findFile for a schema from a registry. It reads no file.
func (f *jsonFiles) findReference(from jsonPlace, ref string, target *url.URL) (jsonPlace, error) {
	resource := withFragment(target, "").String()
	written, _, _ := strings.Cut(ref, "#")
	at := slices.IndexFunc(f.registered.References, func(r Reference) bool {
		named, err := f.bases[from].Parse(r.Name)
		return written != "" && (r.Name == written || err == nil && withFragment(named, "").String() == resource)
	})
	if to, known := f.named[resource]; at < 0 && known {
		return to, nil
	} else if at < 0 {
		return to, errNoReference
	}
	path, reference := "/references/"+strconv.Itoa(at), f.registered.References[at]
	address, err := fileURL(path)
	if err == nil && f.compilers[address.String()] == nil {
		err = f.addText(path, reference.Name, []byte(reference.Text))
	}
	if err != nil {
		return jsonPlace{}, err
	}
	return jsonPlace{file: address.String()}, nil
}

// load reads a local file, once.
func (f *jsonFiles) load(address *url.URL) (err error) {
	if address.Scheme != "file" || address.Host != "" {
		return errRemote
	}
	file := (&url.URL{Scheme: "file", Path: address.Path}).String()
	if err, tried := f.failures[file]; tried || f.compilers[file] != nil {
		return err
	}
	defer func() { f.failures[file] = err }()
	path, _ := jsonschema.FileLoader{}.ToFile(file)
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return errNoFile
	} else if err != nil {
		return errors.New("its file cannot be read")
	}
	return f.addText(path, filepath.Base(path), text)
}

func (f *jsonFiles) addText(path, name string, text []byte) error {
	root, err := f.parse(name, text)
	if err == nil {
		_, err = f.add(path, root)
	}
	if err != nil {
		return errNoSchema
	}
	return nil
}
