package files

import (
	"fmt"
	"slices"
	"strings"
)

func (l *loader) hasQuotes() bool { return !strings.EqualFold(l.Quote, "none") }

func strayQuotes(f *file, first, last int) error {
	return fmt.Errorf(`%s: row %d opens a quote that closes in row %d, and the lines look like rows of their own; `+
		`give the server quote: none if quotes are ordinary text, or quote: '"' if that is one cell`, f.name, first, last)
}

// hasStrayQuotes reports whether the lines of one row, which has these cells, would
// be rows of their own if quotes were text.
func (l *loader) hasStrayQuotes(h *header, lines, cells []string) bool {
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	if l.Quote != "" || len(lines) < 2 || len(h.cells) == 1 {
		return false
	}
	inProse := h.delimiter == ',' || h.delimiter == ';'
	split := func(line string) []string { return strings.Split(line, string(h.delimiter)) }
	isRow := func(line string) bool {
		parts := split(line)
		isIndented := h.delimiter == '\t' && parts[0] == "" && cells[0] != ""
		isProse := inProse && !h.padded() && strings.Contains(line, string(h.delimiter)+" ")
		return len(parts) == len(h.cells) && !isIndented && !isProse
	}
	var rows [][]string
	for _, line := range lines {
		if isRow(line) {
			rows = append(rows, split(line))
		}
	}
	switch mostAreRows := len(rows) > 1 && 2*len(rows) > len(lines); {
	case !inProse:
		return mostAreRows || isRow(lines[0]) && isRow(lines[len(lines)-1])
	case len(rows) == 2:
		return mostAreRows && numbersRecur(cells, rows)
	default:
		return mostAreRows
	}
}

// numbersRecur reports whether most of a row's numbers and dates are matched by one in the
// same column on each of its lines.
func numbersRecur(cells []string, rows [][]string) bool {
	isNumberOrDate := func(cell string) bool {
		cell = strings.Trim(cell, ` "`)
		return numberShape.MatchString(cell) || dateTimeShape.MatchString(cell)
	}
	var recurring, lone int
	for i, cell := range cells[:min(len(cells), len(rows[0]))] {
		switch differs := func(r []string) bool { return r[i] != "" && !isNumberOrDate(r[i]) }; {
		case !isNumberOrDate(cell):
		case slices.ContainsFunc(rows, differs):
			lone++
		default:
			recurring++
		}
	}
	return recurring > 0 && recurring >= lone
}
