package segment

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestIDs(t *testing.T) {
	labels := Labels{{"shop", new("1")}, {"sales channel", nil}, {"note", new("null")}}
	id := "t.scores{value}.required" + labels.String()
	if want := `t.scores{value}.required{shop="1","sales channel"=null,note="null"}`; id != want {
		t.Errorf("got %s, want %s", id, want)
	}
	if got, want := GroupOf(id), `t.scores{value}.required{shop,"sales channel",note}`; got != want {
		t.Errorf("the group is %s, want %s", got, want)
	}
	if whole, suffix := Split("t.scores{value}"); whole != "t.scores{value}" || suffix != "" || GroupOf(whole) != "" {
		t.Errorf("a map's values were read as the segment %s of %s", suffix, whole)
	}
}

func TestAnyLabelsAreReadBack(t *testing.T) {
	pieces := []string{`"`, `\`, "{", "}", "=", ",", "null", "a", "é", "\n", "\x00", " ", "'", "`", "\u202e", `{a="b"}`}
	r := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var out strings.Builder
		for range r.IntN(5) {
			out.WriteString(pieces[r.IntN(len(pieces))])
		}
		return out.String()
	}
	for range 5000 {
		labels := make(Labels, 1+r.IntN(3))
		for i := range labels {
			if labels[i].Column = text(); r.IntN(4) > 0 {
				labels[i].Value = new(text())
			}
		}
		whole, suffix := Split("t.x" + labels.String())
		if whole != "t.x" || !reflect.DeepEqual(Parse(suffix), labels) || strings.Contains(suffix, "\n") {
			t.Fatalf("%s was read as %s and %s", labels, whole, Parse(suffix))
		}
	}
}

func TestMatch(t *testing.T) {
	const id = `orders.rowCount{country="DE"}`
	for pattern, want := range map[string]bool{
		"orders.rowCount": true, "*.rowCount": true, "orders.*": true, id: true, `*{country="DE"}`: true, "orders.rowCount{*}": true, `*"DE"*`: true,
		`orders.rowCount{country="FR"}`: false, "*country*": false, "orders.row": false,
	} {
		if Match(pattern, id) != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
	if Match("orders.rowCount{*}", "orders.rowCount") {
		t.Error("a pattern for segments matches the whole")
	}
}
