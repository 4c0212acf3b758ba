package rule

// Path names a property from its object down, by logical names. The steps
// Items, Keys and Values enter an array or a map. A first step that the
// contract does not declare is looked up in the table itself.
type Path []string

// The steps of a Path that are not names.
const (
	Items  = "[]"
	Keys   = "{key}"
	Values = "{value}"
)

// Name writes the path as check ids do: lines[].sku.
func (p Path) Name() (name string) {
	for i, step := range p {
		if i > 0 && step != Items && step != Keys && step != Values {
			name += "."
		}
		name += step
	}
	return name
}

// Names gives the Name of each path.
func Names(paths []Path) (names []string) {
	for _, path := range paths {
		names = append(names, path.Name())
	}
	return names
}

// Paths makes a one-step path of each name.
func Paths(names []string) (paths []Path) {
	for _, name := range names {
		paths = append(paths, Path{name})
	}
	return paths
}

// Ref names properties of another object.
type Ref struct {
	File    string // The other contract's Object.File; empty for this contract.
	Object  string // A logical name, or else a table's name.
	Columns []Path
}
