package lineage

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	diamond = Graph{"report": {"orders", "customers"}, "orders": {"raw", "customers"}, "customers": {"raw"}}
	loops   = Graph{"a": {"b", "a"}, "b": {"c"}, "c": {"unknown", "a"}, "d": {"c", "c"}}
)

func wantIDs(t *testing.T, got []string, want string) {
	t.Helper()
	if strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAncestorsComeFarthestFirst(t *testing.T) {
	wantIDs(t, diamond.Ancestors("report"), "raw customers orders")
	wantIDs(t, diamond.Ancestors("raw"), "")
	wantIDs(t, loops.Ancestors("a"), "unknown c b")
}

func TestAcyclicDropsOnlyClosingEdges(t *testing.T) {
	for _, c := range []struct{ graph, want Graph }{
		{loops, Graph{"a": {"b"}, "b": {"c"}, "c": {"unknown"}, "d": {"c"}}},
		{diamond, Graph{"report": {"customers", "orders"}, "orders": {"customers", "raw"}, "customers": {"raw"}}},
	} {
		if d := cmp.Diff(c.want, c.graph.Acyclic()); d != "" {
			t.Error(d)
		}
	}
}

func TestPathIsShortest(t *testing.T) {
	wantIDs(t, diamond.Path("report", "raw"), "report customers raw")
	wantIDs(t, diamond.Path("raw", "report"), "")
	wantIDs(t, loops.Path("b", "a"), "b c a")
	wantIDs(t, loops.Path("a", "a"), "a")
	wantIDs(t, loops.Path("a", "d"), "")
}
