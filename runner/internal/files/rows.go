package files

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
)

// checkRows finds the two faults that DuckDB lets pass: a surplus cell that is
// empty, which has moved every cell after it, and two stray quotes that make one
// cell of the rows between them.
func (l *loader) checkRows(layouts []*csvLayout) error {
	for _, layout := range layouts {
		for _, f := range layout.files {
			if err := l.checkRowsOf(f, layout.header); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) checkRowsOf(f *file, h *header) error {
	in, err := os.Open(f.path)
	if err != nil {
		return f.unreadable(err)
	}
	defer func() { _ = in.Close() }()
	defer context.AfterFunc(l.ctx, func() { _ = in.Close() })()
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 64<<10), 4*maxRowBytes)
	lines.Split(scanAnyLine)
	splitter := cellSplitter{delimiter: []byte(string(h.delimiter)), quotes: l.hasQuotes()}
	for number := 1 + f.skipped; lines.Scan(); number++ {
		if splitter.isPlainRow(lines.Bytes(), len(h.cells)) {
			continue
		}
		first, text := number, []string{lines.Text()}
		cells, open := splitter.cut(nil, lines.Bytes(), false)
		for ; open && lines.Scan(); number++ {
			text = append(text, lines.Text())
			cells, open = splitter.cut(cells, lines.Bytes(), true)
		}
		switch {
		case first == 1+f.skipped:
		case len(cells) > len(h.cells) && (row{cells: cells}).filled() > 0:
			return fmt.Errorf("%s: row %d "+tooManyCells, f.name, first, len(h.cells))
		case l.hasStrayQuotes(h, text, cells):
			return strayQuotes(f, first, number)
		}
	}
	return f.unreadable(lines.Err())
}

// scanAnyLine ends a line at LF, CRLF or CR.
func scanAnyLine(data []byte, atEOF bool) (advance int, line []byte, _ error) {
	// In steps, so that a file with only one kind is not searched to its end for the other.
	const step = 512
	for from := 0; from < len(data); from += step {
		part := data[from:min(from+step, len(data))]
		end := bytes.IndexByte(part, '\n')
		if end >= 0 {
			part = part[:end]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			end = cr
		}
		switch at := from + end; {
		case end < 0:
		case bytes.HasPrefix(data[at:], []byte("\r\n")):
			return at + 2, data[:at], nil
		case data[at] == '\n' || at+1 < len(data) || atEOF:
			return at + 1, data[:at], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// cellSplitter splits lines as DuckDB does: only a quote at the start of a cell opens one.
type cellSplitter struct {
	delimiter []byte
	quotes    bool
}

// isPlainRow is a fast test that lets nearly all lines skip being split.
func (c cellSplitter) isPlainRow(line []byte, width int) bool {
	if bytes.HasSuffix(bytes.TrimSuffix(line, []byte(`""`)), c.delimiter) && bytes.Count(line, c.delimiter) >= width {
		return false
	}
	if !c.quotes || bytes.IndexByte(line, '"') < 0 {
		return true
	}
	// A last quote that follows text either closes a cell or is text itself.
	before := bytes.TrimRight(line[:bytes.LastIndexByte(line, '"')], " ")
	return len(before) > 0 && before[len(before)-1] != '"' && !bytes.HasSuffix(before, c.delimiter)
}

// cut adds a line's cells to those of its row. open says that the line starts, and
// then that it ends, inside quotes.
func (c cellSplitter) cut(cells []string, line []byte, open bool) (_ []string, stillOpen bool) {
	for more := true; more; {
		if !open {
			cells = append(cells, "")
			if rest, quoted := bytes.CutPrefix(bytes.TrimLeft(line, " "), []byte(`"`)); quoted && c.quotes && (line[0] != ' ' || c.delimiter[0] != ' ') {
				line, open = rest, true
			}
		}
		var cell []byte
		for open {
			var closed bool
			if cell, line, closed = bytes.Cut(line, []byte(`"`)); !closed {
				cells[len(cells)-1] = "\n"
				return cells, true
			}
			line, open = bytes.CutPrefix(line, []byte(`"`))
		}
		var rest []byte
		rest, line, more = bytes.Cut(line, c.delimiter)
		cells[len(cells)-1] += string(cell) + string(rest)
	}
	return cells, false
}
