package doc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// The limits on a file.
const (
	MaxBytes  = 16 << 20
	MaxDepth  = 100
	MaxValues = 1_000_000 // With aliases expanded.

	// bytesPerValue makes long text count as several values, so that aliases
	// cannot multiply it without limit.
	bytesPerValue = 64
)

// File is a parsed file.
type File struct {
	Documents []*Node // Those that are not empty.
	Repeats   []Repeat
}

// Repeat is a key that a mapping has twice. The tree holds the later value.
type Repeat struct {
	Entry
	FirstLine int
	Differs   bool
}

func (r Repeat) Error() string {
	return fmt.Sprintf("the key %q is already set on line %d", r.Key, r.FirstLine)
}

// Parse reads YAML or JSON. Its error is a Remark.
func Parse(text string) (*File, error) {
	if line := lineOverLimit(text); line > 0 {
		return nil, Remark{Place: Place{line, 1}, Message: "the file has more than the limit of 1,000,000 values"}
	}
	b := builder{anchors: map[*yaml.Node]measured{}}
	decoder := yaml.NewDecoder(strings.NewReader(joinSurrogates(text)))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return &b.file, nil
		} else if err != nil {
			return nil, explain(err, text)
		}
		for _, content := range document.Content {
			root, err := b.build(content, 1)
			if err != nil {
				return nil, err
			}
			if !root.Is(Null) {
				b.file.Documents = append(b.file.Documents, root.Node)
			}
		}
	}
}

var jsonEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\.`)

// joinSurrogates replaces UTF-16 surrogate pairs, which JSON allows and YAML does not,
// with their characters. Many tools write emoji that way.
func joinSurrogates(text string) string {
	if !strings.Contains(text, `\u`) || !json.Valid([]byte(text)) {
		return text
	}
	return jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		var character string
		if len(escape) == 2 || json.Unmarshal([]byte(`"`+escape+`"`), &character) != nil {
			return escape
		}
		return character
	})
}

const noComments = "a comment cannot start with //; JSON has no comments"

var (
	noBreakSpace = regexp.MustCompile(`(?m)(^ *-?|:)\x{a0}`)
	slashComment = regexp.MustCompile(`(?m)^\s*//`)
)

// explain turns the parser's error into a place and a cause.
func explain(err error, text string) Remark {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return Remark{Place: Place{1, 1}, Message: "not valid YAML: " + err.Error()}
	}
	place := Place{max(failure.Mark.Line, 1), max(failure.Mark.Column, 1)}
	cause := failure.Message
	lines := strings.Split(text, "\n")
	line := lines[min(place.Line, len(lines))-1]
	switch indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]; {
	case strings.Contains(cause, "max depth"):
		return tooDeep(place)
	case strings.Contains(indent, "\t") && !strings.HasPrefix(text, "{"):
		cause = "this line is indented with a tab; use spaces"
	case strings.HasPrefix(line, "```"):
		cause = "this line is a Markdown code fence; remove it"
	case noBreakSpace.MatchString(strings.Join(lines[max(place.Line-2, 0):min(place.Line, len(lines))], "\n")):
		cause = "this line or the one above has a no-break space where YAML needs a plain one"
	case strings.HasPrefix(strings.TrimSpace(text), "//") || strings.HasPrefix(text, "{") && slashComment.MatchString(text):
		cause = noComments
	case strings.Contains(cause, "unknown escape"):
		cause += "; put text with backslashes in single quotes"
	case strings.Contains(cause, "mapping values are not allowed"):
		cause += "; check the indentation, and put text that holds ': ' in quotes"
	case strings.Contains(line, "${") && strings.Contains(failure.ContextMsg, "flow"):
		cause += "; inside [ ] or { }, put ${VAR} in quotes"
	case failure.ContextMsg != "" && failure.ContextMark.Line > 0 && failure.ContextMark.Line != place.Line:
		cause += fmt.Sprintf(" (%s that starts on line %d)", failure.ContextMsg, failure.ContextMark.Line)
	}
	return Remark{Place: place, Message: "not valid YAML: " + cause}
}

func tooDeep(place Place) Remark {
	return Remark{Place: place, Message: fmt.Sprintf("nesting is deeper than the limit of %d levels", MaxDepth)}
}

// measured is a node with the size and height it would have without aliases.
type measured struct {
	*Node
	values, height int
}

type builder struct {
	file    File
	anchors map[*yaml.Node]measured
	values  int
}

func (b *builder) build(from *yaml.Node, depth int) (measured, error) {
	place := Place{from.Line, from.Column}
	if from.Kind == yaml.AliasNode {
		target, complete := b.anchors[from.Alias]
		if !complete {
			return measured{}, Remark{Place: place, Message: fmt.Sprintf("the alias *%s contains itself", from.Value)}
		}
		return target, b.count(place, target.values, depth+target.height)
	}
	before := b.values
	if err := b.count(place, 1+len(from.Value)/bytesPerValue, depth); err != nil {
		return measured{}, err
	}
	built := measured{Node: &Node{Place: place}}
	for _, content := range from.Content {
		child, err := b.build(content, depth+1)
		if err != nil {
			return measured{}, err
		}
		built.Items = append(built.Items, child.Node)
		built.height = max(built.height, child.height+1)
	}
	if err := b.finish(built.Node, from); err != nil {
		return measured{}, err
	}
	built.values = b.values - before
	if from.Anchor != "" {
		b.anchors[from] = built
	}
	return built, nil
}

func (b *builder) count(place Place, values, depth int) error {
	b.values += values
	if b.values > MaxValues {
		return Remark{Place: place, Message: "with its aliases expanded, the file has more than the limit of 1,000,000 values"}
	}
	if depth > MaxDepth {
		return tooDeep(place)
	}
	return nil
}

func (b *builder) finish(n *Node, from *yaml.Node) (err error) {
	switch from.Kind {
	case yaml.SequenceNode:
		n.Kind = List
	case yaml.MappingNode:
		n.Entries, err = b.entries(n.Items)
		n.Kind, n.Items = Mapping, nil
	default:
		n.Text = from.Value
		n.Quoted = from.Style != 0 && from.ShortTag() == "!!str"
		n.Block = from.Style&yaml.LiteralStyle != 0
		if from.ShortTag() != "!!null" {
			n.Kind = Scalar
		}
	}
	return err
}

// entries pairs keys with values. A mapping's own keys win over merged ones, and
// earlier merges over later ones.
func (b *builder) entries(flat []*Node) ([]Entry, error) {
	var entries, merged []Entry
	index := make(map[string]int, len(flat)/2)
	for i := 0; i+1 < len(flat); i += 2 {
		key, value := flat[i], flat[i+1]
		entry := Entry{key.Place, key.Text, value}
		at, seen := index[key.Text]
		switch {
		case key.Is(List) || key.Is(Mapping):
			return nil, Remark{Place: key.Place, Message: "a key must be text; put a value that starts with {{ in quotes"}
		case strings.HasPrefix(key.Text, "//") && !key.Quoted:
			return nil, Remark{Place: key.Place, Message: noComments}
		case key.Text == "<<" && !key.Quoted:
			for _, source := range value.Each() {
				if !source.Is(Mapping) {
					return nil, Remark{Place: key.Place, Message: "<< can only merge mappings"}
				}
				merged = append(merged, source.Entries...)
			}
		case seen:
			first := entries[at]
			b.file.Repeats = append(b.file.Repeats, Repeat{entry, first.Line, !same(first.Value, value)})
			entries[at] = entry
		default:
			index[key.Text] = len(entries)
			entries = append(entries, entry)
		}
	}
	for _, entry := range merged {
		if _, seen := index[entry.Key]; !seen {
			index[entry.Key] = len(entries)
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func same(a, b *Node) bool { return a.Is(Scalar) && b.Is(Scalar) && a.Text == b.Text }

// Embedded parses the YAML or JSON that a scalar holds, placing its nodes in the
// scalar's own file. Any other node is returned as it is.
func Embedded(n *Node) (*Node, error) {
	if !n.Is(Scalar) {
		return n, nil
	}
	file, err := Parse(n.Text)
	switch {
	case err != nil:
		return nil, err
	case len(file.Repeats) > 0:
		return nil, file.Repeats[0]
	case len(file.Documents) != 1:
		return nil, fmt.Errorf("it holds %d documents, not one", len(file.Documents))
	}
	return file.Documents[0].Moved(func(p Place) Place {
		if n.Block {
			return Place{n.Line + p.Line, p.Column}
		}
		return n.Place
	}), nil
}

// Moved is a copy of the tree at other places.
func (n *Node) Moved(move func(Place) Place) *Node {
	moved := &Node{Place: move(n.Place), Kind: n.Kind, Text: n.Text, Quoted: n.Quoted}
	for _, item := range n.Items {
		moved.Items = append(moved.Items, item.Moved(move))
	}
	for _, entry := range n.Entries {
		moved.Entries = append(moved.Entries, Entry{move(entry.Place), entry.Key, entry.Value.Moved(move)})
	}
	return moved
}
