package doc

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Text makes a scalar that is text, whatever it looks like.
func Text(at Place, text string) *Node {
	return &Node{Place: at, Kind: Scalar, Text: text, Quoted: true}
}

// Bare makes a scalar that is what it looks like: a number, true or false.
func Bare(at Place, text string) *Node { return &Node{Place: at, Kind: Scalar, Text: text} }

// NewMapping makes an empty mapping.
func NewMapping(at Place) *Node { return &Node{Place: at, Kind: Mapping} }

// Merged has each key's value from the last of the mappings that has it.
func Merged(layers ...*Node) *Node {
	all := NewMapping(Place{})
	for _, layer := range layers {
		for _, entry := range layer.Pairs() {
			all.Set(entry.Key, entry.Value)
		}
	}
	return all
}

// Set gives a key a value, unless that is nil. It returns the mapping.
func (n *Node) Set(key string, value *Node) *Node {
	if value == nil {
		return n
	}
	entry := Entry{value.Place, key, value}
	if at := slices.IndexFunc(n.Entries, func(e Entry) bool { return e.Key == key }); at >= 0 {
		n.Entries[at] = entry
	} else {
		n.Entries = append(n.Entries, entry)
	}
	return n
}

// Put adds an entry under another key, keeping its place.
func (n *Node) Put(key string, entry Entry) {
	n.Set(key, entry.Value)
	if at := slices.IndexFunc(n.Entries, func(e Entry) bool { return e.Key == key }); at >= 0 {
		n.Entries[at].Place = entry.Place
	}
}

// Within is the mapping under a key, which is added if it is absent.
func (n *Node) Within(key string, at Place) *Node {
	if !n.Has(key) {
		n.Set(key, NewMapping(at))
	}
	return n.Get(key)
}

// Append adds an item to the list under a key, which is added if it is absent.
func (n *Node) Append(key string, item *Node) {
	if !n.Has(key) {
		n.Set(key, &Node{Place: item.Place, Kind: List})
	}
	list := n.Get(key)
	list.Items = append(list.Items, item)
}

// Size is the number of values in the tree, as MaxValues counts them.
func (n *Node) Size() int {
	size := 1 + len(n.Text)/bytesPerValue
	for _, item := range n.Items {
		size += item.Size()
	}
	for _, entry := range n.Entries {
		size += 1 + entry.Value.Size()
	}
	return size
}

// YAML writes the tree so that Parse gives the same scalars back.
func (n *Node) YAML() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(n.yaml()); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

// plainText is what no version of YAML takes for a number, a date or a time.
var plainText = regexp.MustCompile(`^[^-+.\d]`)

func (n *Node) yaml() *yaml.Node {
	switch n.Kind {
	case Null:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}
	case Scalar:
		out := &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
		if _, isFlag := n.Bool(); strings.Contains(n.Text, "\n") {
			out.Tag, out.Style = "!!str", yaml.LiteralStyle
		} else if n.Quoted && (isFlag || !plainText.MatchString(n.Text)) {
			out.Tag, out.Style = "!!str", yaml.SingleQuotedStyle
		} else if n.Quoted {
			out.Tag = "!!str"
		}
		return out
	case List:
		out := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range n.Items {
			out.Content = append(out.Content, item.yaml())
			if !item.Is(Scalar) || strings.ContainsAny(item.Text, " \n") {
				out.Style = 0
			}
		}
		return out
	}
	out := &yaml.Node{Kind: yaml.MappingNode}
	for _, entry := range n.Entries {
		out.Content = append(out.Content, Text(entry.Place, entry.Key).yaml(), entry.Value.yaml())
	}
	return out
}

// JSON writes the tree, with each bare number and truth value as one.
func (n *Node) JSON() []byte {
	var parts [][]byte
	switch {
	case n.Is(Null):
		return []byte("null")
	case n.Is(List):
		for _, item := range n.Items {
			parts = append(parts, item.JSON())
		}
		return slices.Concat([]byte("["), bytes.Join(parts, []byte(",")), []byte("]"))
	case n.Is(Mapping):
		for _, entry := range n.Entries {
			parts = append(parts, slices.Concat(Text(entry.Place, entry.Key).JSON(), []byte(":"), entry.Value.JSON()))
		}
		return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}"))
	}
	if bare := []byte(strings.ToLower(n.Text)); !n.Quoted && json.Valid(bare) {
		return bare
	}
	text, _ := json.Marshal(n.Text) // Text always encodes.
	return text
}
