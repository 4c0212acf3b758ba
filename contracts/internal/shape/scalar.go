package shape

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/vars"
)

// scalarType is a kind of single value.
type scalarType struct {
	want    string
	accepts func(*doc.Node) bool
	bare    bool // It is written without quotes.
}

var stableID = regexp.MustCompile(`^[\w-]+$`)

var scalarTypes = map[string]scalarType{
	"bool":     {"true or false", func(n *doc.Node) bool { _, ok := n.Bool(); return ok }, true},
	"number":   {"a number", numeric(func(float64) bool { return true }), true},
	"positive": {"a number above 0", numeric(func(x float64) bool { return x > 0 }), true},
	"int":      {"a whole number", numeric(func(x float64) bool { return x == math.Trunc(x) }), true},
	"count":    {"a whole number, 0 or more", numeric(func(x float64) bool { return x >= 0 && x == math.Trunc(x) }), true},
	"scalar":   {"a single value", func(n *doc.Node) bool { return n.Is(doc.Scalar) || n.Is(doc.Null) }, false},
	"id":       {"made of letters, digits, _ and -", func(n *doc.Node) bool { return stableID.MatchString(n.String()) }, false},
	"date":     {"a date such as 2026-01-31", timely(time.DateOnly), false},
	"instant":  {"a time such as 2026-01-31T08:00:00Z", timely(time.RFC3339), false},
}

func numeric(holds func(float64) bool) func(*doc.Node) bool {
	return func(n *doc.Node) bool {
		value, ok := n.Number()
		return ok && holds(value)
	}
}

func timely(layout string) func(*doc.Node) bool {
	return func(n *doc.Node) bool {
		_, err := time.Parse(layout, n.String())
		return err == nil
	}
}

func (v *validator) scalar(name string, n *doc.Node, kind string) {
	if kind == "port" {
		if kind = "int"; n.Is(doc.Scalar) && (n.Quoted || !looksTyped(n)) {
			v.since(n.Place, "a port as text", 2)
			return
		}
	}
	if vars.Has(n.String()) && kind != "bool" {
		if scalarTypes[kind].bare {
			v.schemaErrors++
		}
		return
	}
	t, typed := scalarTypes[kind]
	switch {
	case typed && !t.accepts(n):
		v.Forbid(n.Place, "%s must be %s", name, t.want)
	case typed && t.bare && n.Quoted:
		v.warnOfSchema(n.Place, "%s is in quotes, so other tools will take it for text", name)
	case typed && (kind != "id" || n.Quoted || !looksTyped(n)):
	case !n.Is(doc.Scalar):
		v.Forbid(n.Place, "%s must be text", name)
	case strings.Contains(kind, "|"):
		v.choice(name, n, kind)
	case !n.Quoted && looksTyped(n):
		v.Forbid(n.Place, "%s must be text; put %s in quotes", name, n.Text)
	}
}

// looksTyped reports whether YAML reads a bare scalar as something other than text.
func looksTyped(n *doc.Node) bool {
	_, isNumber := n.Number()
	return isNumber || strings.EqualFold(n.Text, "true") || strings.EqualFold(n.Text, "false")
}

func (v *validator) choice(name string, n *doc.Node, kind string) {
	var choices []string
	for choice := range strings.SplitSeq(strings.Trim(kind, "|"), "|") {
		text, minor, later := strings.Cut(choice, "@")
		if text == n.Text && later {
			v.since(n.Place, name+" "+text, int(minor[0]-'0'))
		}
		choices = append(choices, text)
	}
	if slices.Contains(choices, n.Text) {
		return
	}
	hint := doc.Hint(n.Text, choices)
	if hint == "" {
		hint = "; use " + strings.Join(choices, ", ")
	}
	v.Forbid(n.Place, "%s cannot be %q%s", name, n.Text, hint)
}
