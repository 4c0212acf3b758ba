package contracts

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/contracts/internal/dcs"
	"github.com/assay/assay/internal/doc"
)

// files reads a contract, and the files that it refers to.
type files struct {
	read        func(path string) ([]byte, error)
	definitions map[string]dcs.File
}

func newFiles(read func(path string) ([]byte, error)) *files {
	return &files{read: read, definitions: map[string]dcs.File{}}
}

func readFile(path string) ([]byte, error) { return readStart(path, doc.MaxBytes+1) }

// readStart reads at most limit bytes of a file.
func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil, fileError(path, err)
	}
	return text, nil
}

// fileError names the file and the cause, without the system call.
func fileError(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// referencedPath is the path of the file that the one at path refers to by name.
func referencedPath(path, name string) (string, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(path), name)
	}
	// Reading a pipe or a device might never end.
	if info, err := os.Stat(name); !hasContractExtension(name) || err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a YAML or JSON file", name)
	}
	return name, nil
}

// openDefinitions reads a file that a $ref points into.
func (f *files) openDefinitions(path, name string) (dcs.File, error) {
	path, err := referencedPath(path, name)
	if known, ok := f.definitions[path]; ok || err != nil {
		return known, err
	}
	raw, err := f.read(path)
	if err != nil {
		return dcs.File{}, err
	}
	_, file, err := parseFile(path, raw)
	switch {
	case err != nil:
		return dcs.File{}, err
	case len(file.Repeats) > 0:
		return dcs.File{}, problemAt(path, file.Repeats[0].Place, "%v", file.Repeats[0])
	case len(file.Documents) > 1:
		return dcs.File{}, problemAt(path, file.Documents[1].Place, "a file that is referred to must hold one document")
	}
	f.definitions[path] = dcs.File{Path: path, Root: file.Documents[0]}
	return f.definitions[path], nil
}

var start = doc.Place{Line: 1, Column: 1}

func problemAt(path string, at doc.Place, format string, args ...any) Problem {
	return Problem{Pos: Position{path, at.Line, at.Column}, Message: fmt.Sprintf(format, args...)}
}

// decode gives a file's text without its byte order mark.
func decode(raw []byte) []byte {
	// A cut-off character at the end is left for the parser to report.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text
}

func parseFile(path string, raw []byte) (string, *doc.File, error) {
	if len(raw) > doc.MaxBytes {
		return "", nil, problemAt(path, start, "the file is larger than the limit of %d MB", doc.MaxBytes>>20)
	}
	text, number := string(decode(raw)), 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", nil, problemAt(path, doc.Place{Line: number, Column: 1}, "this line is not UTF-8 text; save the file as UTF-8")
		}
	}
	file, err := doc.Parse(text)
	if err != nil {
		return "", nil, locatedError(path, err)
	}
	if len(file.Documents) == 0 {
		return "", nil, problemAt(path, start, "the file is empty")
	}
	return text, file, nil
}

// locatedError adds the file, and the line if it is known, to an error.
func locatedError(path string, err error) error {
	if remark, placed := errors.AsType[doc.Remark](err); placed {
		return problemAt(path, remark.Place, "%s", remark.Message)
	}
	return fileError(path, err)
}
