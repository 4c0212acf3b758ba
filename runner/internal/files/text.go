package files

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// headBytes is how much of a file is read to learn its layout.
const headBytes = 1 << 20

const notUTF8 = "is not UTF-8 text; give the server an encoding, such as windows-1252"

// encodingAliases are the usual names that the WHATWG list lacks.
var encodingAliases = map[string]string{"": "utf-8", "utf-8-sig": "utf-8", "utf-8-bom": "utf-8", "latin-1": "latin1", "utf16": "utf-16"}

// head gives the start of a file's text. A file that is not plain UTF-8 is first
// replaced by a copy that is.
func (l *loader) head(f *file) ([]byte, error) {
	name := strings.ToLower(l.Encoding)
	encoding, err := htmlindex.Get(cmp.Or(encodingAliases[name], name))
	if err != nil {
		return nil, fmt.Errorf("the encoding %s is unknown; use a name such as utf-8, windows-1252 or shift_jis", l.Encoding)
	}
	original := f.path
	head, err := readHead(f)
	if err == nil && bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		// Unlike DuckDB, this notices an archive that is cut short.
		if err = l.rewrite(f, unzip); err == nil {
			head, err = readHead(f)
		}
	}
	hasMark := bytes.HasPrefix(head, []byte("\xef\xbb\xbf")) || bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	if err == nil && (hasMark || encoding != unicode.UTF8) {
		err = l.rewrite(f, func(to io.Writer, from io.Reader) error {
			_, err := io.Copy(to, transform.NewReader(from, unicode.BOMOverride(encoding.NewDecoder())))
			return err
		})
		if err == nil {
			head, err = readHead(f)
		}
	}
	if err == nil && otherArchive.MatchString(f.name) && f.path == original {
		return nil, fmt.Errorf("%s is an archive, and only gzip can be read", f.name)
	}
	if err == nil && bytes.Contains(head[:min(len(head), 64)], []byte{0}) {
		return nil, fmt.Errorf("%s is not text; check the server's format and encoding", f.name)
	}
	return head, err
}

func unzip(to io.Writer, from io.Reader) error {
	unzipped, err := gzip.NewReader(from)
	if err == nil {
		_, err = io.Copy(to, unzipped)
	}
	return err
}

// normalizeLineEndings turns each CRLF and CR into LF.
func normalizeLineEndings(to io.Writer, from io.Reader) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, 4*maxRowBytes)
	for lines.Scan() {
		if _, err := fmt.Fprintf(to, "%s\n", bytes.ReplaceAll(lines.Bytes(), []byte("\r"), []byte("\n"))); err != nil {
			return err
		}
	}
	return lines.Err()
}

func readHead(f *file) ([]byte, error) {
	in, err := os.Open(f.path)
	if err != nil {
		return nil, f.unreadable(err)
	}
	defer func() { _ = in.Close() }()
	head, err := io.ReadAll(io.LimitReader(in, headBytes))
	return head, f.unreadable(err)
}

// rewrite points f at a changed copy, which lasts until its table is loaded.
func (l *loader) rewrite(f *file, change func(to io.Writer, from io.Reader) error) error {
	in, err := os.Open(f.path)
	if err != nil {
		return f.unreadable(err)
	}
	defer func() { _ = in.Close() }()
	out, err := os.CreateTemp(l.db.Dir, "text-")
	if err != nil {
		return err
	}
	f.path, l.copies = out.Name(), append(l.copies, out.Name())
	// Closing the source is what stops a long copy when the run ends.
	defer context.AfterFunc(l.ctx, func() { _ = in.Close() })()
	buffered := bufio.NewWriterSize(out, headBytes)
	return f.unreadable(errors.Join(change(buffered, bufio.NewReaderSize(in, headBytes)), buffered.Flush(), out.Close()))
}

func (f *file) unreadable(err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s cannot be read: %w", f.name, err)
}
