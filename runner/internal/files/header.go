package files

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/sqltree"
)

// headerRows is how far down a header is looked for.
const headerRows = 100

// row is one of the first rows of a file, split at one delimiter.
type row struct {
	cells  []string
	number int   // From 1, with blank lines counted.
	offset int64 // Of its first byte.
	end    int64
	// follows is set if there is no blank line between it and the row before.
	follows bool
}

// header is the row that names a file's columns.
type header struct {
	row
	delimiter    rune
	known        int // How many of the contract's columns it names.
	above, below []row
}

func firstRows(head []byte, delimiter rune, quotes bool) (rows []row) {
	head = bytes.Clone(head)
	for i, b := range head {
		if b == '\r' && !bytes.HasPrefix(head[i+1:], []byte("\n")) {
			head[i] = '\n'
		}
	}
	for number, rest := 0, head; len(rows) < headerRows; {
		blank := rest[:len(rest)-len(bytes.TrimLeft(rest, "\r\n"))]
		if rest = rest[len(blank):]; len(rest) == 0 {
			break
		}
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		var cells []string
		size := min(len(line)+1, len(rest))
		if !quotes {
			cells = strings.Split(strings.TrimSuffix(string(line), "\r"), string(delimiter))
		} else if parsed, parsedSize, err := firstRow(rest, delimiter, false); err == nil {
			cells, size = parsed, parsedSize
		} else {
			// A stray quote, as in a title, must not swallow the lines below it.
			cells, _, _ = firstRow(line, delimiter, true)
		}
		number += 1 + bytes.Count(blank, []byte("\n"))
		offset := int64(len(head) - len(rest))
		rows, rest = append(rows, row{cells, number, offset, offset + int64(size), len(blank) == 0}), rest[size:]
	}
	return rows
}

func firstRow(text []byte, delimiter rune, lazyQuotes bool) (cells []string, size int, err error) {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.LazyQuotes = delimiter, lazyQuotes
	cells, err = reader.Read()
	return cells, int(reader.InputOffset()), err
}

func (r row) filled() (count int) {
	for _, cell := range r.cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// names are the cells without surrounding spaces, including invisible characters.
func (r row) names() []string {
	names := make([]string, len(r.cells))
	for i, cell := range r.cells {
		names[i] = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
		if inner, quoted := strings.CutPrefix(names[i], `"`); quoted {
			names[i] = strings.TrimSpace(strings.TrimSuffix(inner, `"`))
		}
	}
	return names
}

// padded reports whether a space follows every delimiter, as in "a, b, c".
func (r row) padded() bool {
	return len(r.cells) > 1 && !slices.ContainsFunc(r.cells[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") })
}

func (l *loader) delimiters(f *file) ([]rune, error) {
	switch named := strings.ToLower(l.Delimiter); {
	case named == `\t` || named == "tab":
		return []rune{'\t'}, nil
	case utf8.RuneCountInString(named) == 1 && !strings.ContainsAny(named, "\"\r\n"):
		return []rune(l.Delimiter), nil
	case named != "" && named != "new_line":
		return nil, fmt.Errorf("the delimiter must be one character, not %q", l.Delimiter)
	case strings.EqualFold(l.Format, "tsv") || extension(f.name) == "tsv":
		return []rune("\t,;|"), nil
	case len(l.Readings) == 1 && (&column{Reading: l.Readings[0]}).hasNumberFormat():
		// A header with one name fits any delimiter, and the commas below it belong to the numbers.
		return []rune(";,\t|"), nil
	}
	return []rune(",;\t|"), nil
}

// findHeader picks the row and the delimiter that name the most of the contract's
// columns. It is nil for a file with nothing in it.
func (l *loader) findHeader(head []byte, delimiters []rune) *header {
	var candidates, likeliest []header
	for _, delimiter := range delimiters {
		rows := firstRows(head, delimiter, l.hasQuotes())
		for i, r := range rows {
			candidates = append(candidates, header{r, delimiter, l.countKnown(r.names()), rows[:i], rows[i+1:]})
		}
		if i := firstFullRow(rows); i >= 0 {
			likeliest = append(likeliest, header{row: rows[i], delimiter: delimiter, above: rows[:i], below: rows[i+1:]})
		}
	}
	if len(likeliest) == 0 {
		return nil
	}
	best := slices.MaxFunc(candidates, func(a, b header) int { return cmp.Compare(a.known, b.known) })
	if best.known == 0 {
		return new(slices.MaxFunc(likeliest, func(a, b header) int { return cmp.Compare(a.filled(), b.filled()) }))
	}
	// A later row that names a few more is a second header, and must not hide the rows above it.
	// One name alone does not make a first header, since a title may have it too.
	candidates = slices.DeleteFunc(candidates, func(h header) bool {
		return h.known < best.known && (h.known == 1 || h.delimiter != best.delimiter || 2*h.known < best.known || 2*h.filled() <= best.filled())
	})
	return new(slices.MinFunc(candidates, func(a, b header) int { return cmp.Or(cmp.Compare(a.offset, b.offset), b.known-a.known) }))
}

func (l *loader) countKnown(names []string) (count int) {
	for _, reading := range l.Readings {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(reading.Name)) }) {
			count++
		}
	}
	return count
}

// firstFullRow guesses the header when no row names a column of the contract: the first
// row that fills more than half of the usual width.
func firstFullRow(rows []row) int {
	widths, usual := map[int]int{}, 0
	for _, r := range rows {
		if widths[len(r.cells)]++; widths[len(r.cells)] >= widths[usual] {
			usual = len(r.cells)
		}
	}
	if i := slices.IndexFunc(rows, func(r row) bool { return 2*r.filled() > usual }); i >= 0 {
		return i
	}
	return slices.IndexFunc(rows, func(r row) bool { return r.filled() > 0 })
}

// fitToRows makes the header as wide as its rows, where only one of them ends in a delimiter.
func (h *header) fitToRows() {
	rows := slices.DeleteFunc(slices.Clone(h.below), func(r row) bool { return r.filled() == 0 })
	if len(rows) == 0 {
		return
	}
	width := len(rows[0].cells)
	differs := func(r row) bool {
		return len(r.cells) != width || (row{cells: r.cells[min(width, len(h.cells)):]}).filled() > 0
	}
	// The last of the first rows may be cut short.
	if len(h.cells) == 1 || slices.ContainsFunc(rows[:max(1, len(rows)-1)], differs) {
		return
	}
	if width > len(h.cells) && !differs(rows[len(rows)-1]) {
		h.cells = append(h.cells, make([]string, width-len(h.cells))...)
	} else if width < len(h.cells) && (row{cells: h.cells[width:]}).filled() == 0 {
		h.cells = h.cells[:width]
	}
}

var (
	numberShape   = regexp.MustCompile(`^[+-]?\d[\d.,' ]*$`)
	dateTimeShape = regexp.MustCompile(`^\d+[-./:T]\d`)
)

// shapes gives what the cells under each name look like, or nil for text.
func (l *loader) shapes(names []string) []*regexp.Regexp {
	shapes := make([]*regexp.Regexp, len(names))
	for i, name := range names {
		switch reading, _ := l.reading(name); reading.Declared.Kind {
		case sqltree.Integer, sqltree.Decimal, sqltree.Float:
			shapes[i] = numberShape
		case sqltree.Date, sqltree.Time, sqltree.Timestamp, sqltree.Instant:
			shapes[i] = dateTimeShape
		}
	}
	return shapes
}

// fit counts a row's numbers and dates that are where the header has them, and those places that have something else.
func (h *header) fit(r row, shapes []*regexp.Regexp) (right, wrong int) {
	cells := r.cells
	if h.padded() {
		cells = r.names()
	}
	for i, cell := range cells {
		switch {
		case shapes[i] == nil || cell == "":
		case shapes[i].MatchString(cell):
			right++
		default:
			wrong++
		}
	}
	return right, wrong
}

const (
	// titleCells is how many cells above a blank line may look like data and still be a title, such as "Year,2026".
	titleCells = 4
	// titleRows is how many full rows a title may have directly above the header.
	titleRows = 2
)

// hasDataAbove reports whether what is above the header looks like data rather than a title.
func (h *header) hasDataAbove(shapes []*regexp.Regexp) bool {
	var adjoining, plausible, fitting int
	adjoins := h.follows
	for _, r := range slices.Backward(h.above) {
		if len(r.cells) != len(h.cells) || 2*r.filled() <= len(h.cells) {
			adjoins = false
			continue
		}
		right, wrong := h.fit(r, shapes)
		if right > 0 && wrong == 0 {
			if adjoins && len(h.cells) > 1 {
				return true
			}
			fitting += r.filled()
		}
		if adjoins {
			// A header with one known name may itself be a row of data.
			if adjoining++; wrong == 0 || h.known == 1 {
				plausible++
			}
		}
		adjoins = adjoins && r.follows
	}
	// The narrower the table, the more a title looks like one of its rows.
	return fitting > titleCells || adjoining > titleRows || plausible > max(0, titleRows+1-len(h.cells))
}
