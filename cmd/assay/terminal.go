package main

import (
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/assay/assay/compiler"
)

// lineWidth is what every table fits into.
const lineWidth = 80

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// palette colours text, or leaves it alone when it is false.
type palette bool

func paletteFor(w io.Writer) palette {
	return palette(isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

func (p palette) paint(s string, colors ...text.Color) string {
	if !p {
		return s
	}
	return text.Colors(colors).EscapeSeq() + s + text.Reset.EscapeSeq()
}

func (p palette) bold(s string) string  { return p.paint(s, text.Bold) }
func (p palette) faint(s string) string { return p.paint(s, text.Faint) }

func (p palette) status(status compiler.Status, s string) string {
	switch status {
	case compiler.Pass:
		return p.paint(s, text.FgGreen)
	case compiler.Fail:
		return p.paint(s, text.FgRed, text.Bold)
	case compiler.Warn:
		return p.paint(s, text.FgYellow)
	case compiler.Error:
		return p.paint(s, text.FgMagenta, text.Bold)
	default:
		return p.faint(s)
	}
}

// printable keeps a contract's text from steering the terminal.
func printable(s string) string { return strings.Map(printableRune, s) }

func printableRune(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}

// verbatim is standard output for SQL and data: a file or a pipe gets them as they
// are, and a terminal gets them printable.
func (a *app) verbatim() io.Writer {
	if isTerminal(a.stdout) {
		return transform.NewWriter(a.stdout, runes.Map(printableRune))
	}
	return a.stdout
}

// wrap folds text into lines that start with indent and fit lineWidth.
func wrap(s, indent string) string {
	var out strings.Builder
	flat := strings.Join(strings.Fields(printable(s)), " ")
	for line := range strings.SplitSeq(text.WrapSoft(flat, lineWidth-len(indent)), "\n") {
		out.WriteString(indent + strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}
