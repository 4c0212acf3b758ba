// Package doc reads YAML and JSON into a tree that keeps each scalar as it was
// written, and where.
package doc

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Kind is the form of a node.
type Kind int

// The kinds of node.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

// Place is a line and a column, counted from 1.
type Place struct{ Line, Column int }

// Node is a value, with aliases and merge keys resolved. Its methods treat nil
// as null.
type Node struct {
	Place
	Kind    Kind
	Text    string
	Quoted  bool // The scalar is text, whatever it looks like.
	Block   bool // The scalar's lines follow its place one for one.
	Items   []*Node
	Entries []Entry
}

// Entry is a key of a mapping, the key's place, and its value.
type Entry struct {
	Place
	Key   string
	Value *Node
}

// Is reports whether the node is of a kind.
func (n *Node) Is(kind Kind) bool {
	if n == nil {
		return kind == Null
	}
	return n.Kind == kind
}

// Pairs is a mapping's entries.
func (n *Node) Pairs() []Entry {
	if n == nil {
		return nil
	}
	return n.Entries
}

// Without is a copy of a mapping's entries that leaves out some keys.
func (n *Node) Without(keys ...string) []Entry {
	return slices.DeleteFunc(slices.Clone(n.Pairs()), func(e Entry) bool { return slices.Contains(keys, e.Key) })
}

// Entry finds the first of the keys that the mapping has.
func (n *Node) Entry(keys ...string) (Entry, bool) {
	for _, key := range keys {
		for _, entry := range n.Pairs() {
			if entry.Key == key {
				return entry, true
			}
		}
	}
	return Entry{}, false
}

// Get is the value of the first of the keys that the mapping has, or nil.
func (n *Node) Get(keys ...string) *Node {
	entry, _ := n.Entry(keys...)
	return entry.Value
}

// Has reports whether the mapping has any of the keys.
func (n *Node) Has(keys ...string) bool { return n.Get(keys...) != nil }

// String is a scalar's text, and empty for anything else.
func (n *Node) String() string {
	if !n.Is(Scalar) {
		return ""
	}
	return n.Text
}

// Word is the text under a key, without the space around it.
func (n *Node) Word(keys ...string) string { return strings.TrimSpace(n.Get(keys...).String()) }

// Each is a list's items. Any other value counts as a list of one, and null as
// an empty one.
func (n *Node) Each() []*Node {
	switch {
	case n.Is(Null):
		return nil
	case n.Is(List):
		return n.Items
	}
	return []*Node{n}
}

// Texts is the text of each item, leaving out nulls. It is not ok if an item is
// a list or a mapping.
func (n *Node) Texts() (texts []string, ok bool) {
	ok = true
	for _, item := range n.Each() {
		if item.Is(Scalar) {
			texts = append(texts, item.Text)
		} else if !item.Is(Null) {
			ok = false
		}
	}
	return texts, ok
}

// Bool reads a truth value in any of the ways that people write one.
func (n *Node) Bool() (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(n.String())) {
	case "true", "yes", "on", "y":
		return true, true
	case "false", "no", "off", "n":
		return false, true
	}
	return false, false
}

// True reports whether the node says true.
func (n *Node) True() bool {
	value, _ := n.Bool()
	return value
}

var number = regexp.MustCompile(`^[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// Number is a scalar's approximate value. It serves to validate, never to judge data.
func (n *Node) Number() (value float64, ok bool) {
	text := strings.TrimSpace(n.String())
	if !number.MatchString(text) {
		return 0, false
	}
	// Out of range gives an infinity, which is near enough.
	value, _ = strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return value, true
}

// Canonical spells the node so that layout and order make no difference, leaving
// out the given keys of a mapping. Check ids are derived from it, so its output
// must never change.
func (n *Node) Canonical(without ...string) string {
	if n.Is(Null) {
		return ""
	}
	if n.Is(Scalar) {
		return strconv.Quote(strings.Join(strings.Fields(n.Text), " "))
	}
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, item.Canonical())
	}
	for _, entry := range n.Entries {
		if !slices.Contains(without, entry.Key) {
			parts = append(parts, entry.Key+":"+entry.Value.Canonical())
		}
	}
	slices.Sort(parts)
	return "(" + strings.Join(parts, ",") + ")"
}

// Remark is something to say about a place.
type Remark struct {
	Place
	Message string
	Warning bool
}

func (r Remark) Error() string { return "line " + strconv.Itoa(r.Line) + ": " + r.Message }
