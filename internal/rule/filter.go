package rule

// Filter picks rows in a way that suits every engine. It is true or false of each
// row, never NULL.
//
// With a Column it holds where that has a value which meets all the constraints.
// Otherwise it holds where all of its Parts do, or with Any where one does.
type Filter struct {
	Column Path
	Meets  []Constraint

	Parts []Filter
	Any   bool

	Negate bool
}

// Renamed is a copy of the filter with other names for its columns.
func (f Filter) Renamed(rename func(Path) Path) Filter {
	if f.Column != nil {
		f.Column = rename(f.Column)
	}
	parts := f.Parts
	f.Parts = nil
	for _, part := range parts {
		f.Parts = append(f.Parts, part.Renamed(rename))
	}
	return f
}
