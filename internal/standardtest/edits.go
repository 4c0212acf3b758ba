package standardtest

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/assay/assay/internal/doc"
)

// EveryKey is the project's own contract that has each key of a standard, "odcs" or "dcs".
func EveryKey(t testing.TB, standard string) []byte {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	text, err := os.ReadFile(filepath.Join(filepath.Dir(here), "..", "..", "testdata", "every-key", standard+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// Edit is a contract in which one value differs.
type Edit struct {
	Path string    // Such as .schema[0].name
	To   *doc.Node // Nil if the value was removed.
	Text []byte
}

// Edits changes each value of a contract, one at a time, to each of its variants. A nil variant removes it.
func Edits(t testing.TB, contract []byte, variants func(path string, n *doc.Node) []*doc.Node) (edits []Edit) {
	t.Helper()
	file, err := doc.Parse(string(contract))
	if err != nil {
		t.Fatal(err)
	}
	root := file.Documents[0]
	var walk func(path string, n *doc.Node)
	walk = func(path string, n *doc.Node) {
		kept := *n
		for i := range len(kept.Items) + len(kept.Entries) {
			child, name := childOf(&kept, i)
			for _, variant := range variants(path+name, child) {
				*n = withChild(kept, i, variant)
				text, err := root.YAML()
				if err != nil {
					t.Fatal(err)
				}
				edits = append(edits, Edit{path + name, variant, text})
			}
			*n = kept
			walk(path+name, child)
		}
	}
	walk("", root)
	return edits
}

func childOf(n *doc.Node, i int) (child *doc.Node, name string) {
	if n.Is(doc.List) {
		return n.Items[i], "[" + strconv.Itoa(i) + "]"
	}
	return n.Entries[i].Value, "." + n.Entries[i].Key
}

func withChild(n doc.Node, i int, child *doc.Node) doc.Node {
	n.Items, n.Entries = slices.Clone(n.Items), slices.Clone(n.Entries)
	switch {
	case n.Is(doc.List) && child == nil:
		n.Items = slices.Delete(n.Items, i, i+1)
	case n.Is(doc.List):
		n.Items[i] = child
	case child == nil:
		n.Entries = slices.Delete(n.Entries, i, i+1)
	default:
		n.Entries[i].Value = child
	}
	return n
}
