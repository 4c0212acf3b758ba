package doc

import (
	"strings"
	"testing"
)

func TestTooManyValuesAreFoundWithoutParsing(t *testing.T) {
	many := func(piece string) string { return strings.Repeat(piece, MaxValues+1) }
	for name, c := range map[string]struct {
		text string
		line int
	}{
		"flow list":     {"a: it's\nb: &x [{c: [" + many("1,") + "1]}]", 2},
		"minified JSON": {`{"a":"x\"","b":[` + many(`"",`) + `1]}`, 1},
		"anchored":      {"[" + many("&a 1,") + "1]", 1},
		"block list":    {"a: |\n  \"\nb:\n" + many("- 1\n"), MaxValues + 1},
		"empty items":   {many("-\n"), MaxValues + 1},
		"keys":          {many("a: 1\n"), MaxValues/2 + 1},
		"plain text":    {"a: " + many("1,"), 0},
		"quoted text":   {"a: ['it''s " + many("1,") + "', \"\\\"\n" + many("1,") + "\"]", 0},
		"block text":    {"- a: >-\n    [" + many("1,") + "\n\n" + many("    - 1\n"), 0},
		"comments":      {"a: 1 # [" + many("1,") + "\n" + many("#\n"), 0},
	} {
		if got := lineOverLimit(c.text); got != c.line {
			t.Errorf("%s: line %d, want %d", name, got, c.line)
		}
	}
}
