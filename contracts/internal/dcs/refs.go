package dcs

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/shape"
	"github.com/assay/assay/internal/doc"
)

// File is a parsed file that a $ref may point into.
type File struct {
	Path string
	Root *doc.Node
}

// Opener reads the file that the one at path refers to by name.
type Opener func(path, name string) (File, error)

var errRemote = errors.New("definitions are not fetched over the network; refer to a local copy")

// expander replaces each $ref with what it points at.
type expander struct {
	main   File
	open   Opener
	report *shape.Report
	// copied counts the values that references have brought in.
	copied int
	// entered holds the targets that are being expanded.
	entered []*doc.Node
}

// contract is the contract with no $ref left in its models.
func (e *expander) contract() (*doc.Node, error) {
	root := &doc.Node{Place: e.main.Root.Place, Kind: e.main.Root.Kind, Entries: slices.Clone(e.main.Root.Entries)}
	for i, entry := range root.Entries {
		if entry.Key == "models" {
			root.Entries[i].Value = e.each(entry.Value, e.main, doc.Place{})
		}
	}
	if e.copied > doc.MaxValues {
		return nil, doc.Remark{Place: root.Place, Message: "with each $ref expanded, the contract has more than the limit of 1,000,000 values"}
	}
	return root, nil
}

func (e *expander) each(named *doc.Node, home File, at doc.Place) *doc.Node {
	out := *named
	out.Entries = slices.Clone(named.Entries)
	for i, entry := range out.Entries {
		out.Entries[i].Value = e.field(entry.Value, home, at)
	}
	return &out
}

// field expands a model or a field of the file home. Its own keys win over those
// of its definition. For another file's field, at is where the contract refers to it.
func (e *expander) field(n *doc.Node, home File, at doc.Place) *doc.Node {
	if !n.Is(doc.Mapping) {
		return n
	}
	out := doc.NewMapping(n.Place)
	for _, entry := range n.Entries {
		switch entry.Key {
		case "fields":
			entry.Value = e.each(entry.Value, home, at)
		case "items", "keys", "values":
			entry.Value = e.field(entry.Value, home, at)
		}
		out.Entries = append(out.Entries, entry)
	}
	if ref, has := n.Entry("$ref"); has && e.copied <= doc.MaxValues {
		if home.Path == e.main.Path {
			at = ref.Place
		}
		e.inherit(out, ref.Value.String(), home, at)
	}
	return out
}

func (e *expander) inherit(out *doc.Node, ref string, home File, at doc.Place) {
	target, home, err := e.follow(ref, home)
	switch {
	case errors.Is(err, errRemote):
		e.report.AddUnknownKey(out, shape.UnknownKey{Place: at, Key: "$ref", Rule: check.Unmeasurable("%s: %v", ref, err)})
		return
	case err != nil:
	case !target.Is(doc.Mapping):
		err = errors.New("it is not a definition")
	case slices.Contains(e.entered, target):
		err = errors.New("the definition contains itself")
	case len(e.entered) >= doc.MaxDepth:
		err = fmt.Errorf("definitions are nested deeper than the limit of %d", doc.MaxDepth)
	}
	if err != nil {
		e.report.Forbid(at, "$ref %s: %v", ref, err)
		e.report.AddUnknownKey(out, shape.UnknownKey{Place: at, Key: "$ref", Rule: check.Broken("%s: %v", ref, err)})
		return
	}
	e.copied += target.Size()
	e.entered = append(e.entered, target)
	if home.Path != e.main.Path {
		target = target.Moved(func(doc.Place) doc.Place { return at })
	}
	definition := e.field(target, home, at)
	e.entered = e.entered[:len(e.entered)-1]
	e.report.AddUnknownKey(out, e.report.UnknownKeys[definition]...)
	own := &doc.Node{Kind: doc.Mapping, Entries: out.Entries}
	for _, entry := range definition.Entries {
		// A field's rules add to its definition's.
		if entry.Key == "quality" && own.Has(entry.Key) {
			rules := slices.Concat(entry.Value.Each(), own.Get(entry.Key).Each())
			out.Set(entry.Key, &doc.Node{Place: entry.Place, Kind: doc.List, Items: rules})
		} else if !own.Has(entry.Key) && entry.Key != "name" && entry.Key != "domain" {
			out.Entries = append(out.Entries, entry)
		}
	}
}

// follow finds what a reference in the file home points at, and in which file.
func (e *expander) follow(ref string, home File) (*doc.Node, File, error) {
	name, pointer, _ := strings.Cut(strings.TrimSpace(ref), "#")
	if name = strings.TrimPrefix(name, "file://"); strings.Contains(name, "://") {
		return nil, home, errRemote
	}
	if name != "" {
		var err error
		if home, err = e.open(home.Path, name); err != nil {
			return nil, home, err
		}
	}
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	if target := descend(home.Root, strings.Trim(pointer, "/")); target != nil {
		return target, home, nil
	}
	var known []string
	for _, definition := range home.Root.Get("definitions").Pairs() {
		known = append(known, definition.Key)
	}
	const mostCandidates = 200 // Keeps a contract full of bad references quick.
	name = strings.TrimPrefix(pointer, "/definitions/")
	return nil, home, fmt.Errorf("there is no such definition%s", doc.Hint(name, known[:min(len(known), mostCandidates)]))
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

// descend follows a JSON pointer. The name of a definition may itself hold slashes.
func descend(n *doc.Node, pointer string) *doc.Node {
	for pointer != "" && n != nil {
		if whole := n.Get(pointer); whole != nil {
			return whole
		}
		step, rest, _ := strings.Cut(pointer, "/")
		n, pointer = n.Get(unescapePointer.Replace(step)), rest
	}
	return n
}
