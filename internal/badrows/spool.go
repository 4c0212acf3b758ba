package badrows

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
)

// spoolMemory is how many bytes a Spool holds before it moves them to a file.
const spoolMemory = 8 << 20

// Spool keeps records of one width, to be read any number of times. Its file is unlinked
// at once, so that no row data is left on disk even if the process is killed.
type Spool struct {
	count, width int
	recent       []byte
	file         *os.File
	filed        int64
}

// Count is the number of records.
func (s *Spool) Count() int { return s.count }

// Add appends a record.
func (s *Spool) Add(cells []*string) error {
	s.count, s.width, s.recent = s.count+1, len(cells), Encode(s.recent, cells)
	if len(s.recent) < spoolMemory {
		return nil
	}
	if err := s.flush(); err != nil {
		return fmt.Errorf("the rows could not be kept in the temporary folder, which TMPDIR names: %w", err)
	}
	return nil
}

func (s *Spool) flush() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "assay-"); err != nil {
			return err
		}
		if err := os.Remove(s.file.Name()); err != nil {
			return err
		}
	}
	n, err := s.file.Write(s.recent)
	s.filed, s.recent = s.filed+int64(n), s.recent[:0]
	return err
}

// Encode appends cells in a form that is equal only for equal cells.
func Encode(to []byte, cells []*string) []byte {
	for _, cell := range cells {
		if cell == nil {
			to = append(to, 0)
		} else {
			to = append(binary.AppendUvarint(to, uint64(len(*cell))+1), *cell...)
		}
	}
	return to
}

// Each visits the records in order, until the visitor fails.
func (s *Spool) Each(visit func(cells []*string) error) error {
	in := bufio.NewReader(io.MultiReader(io.NewSectionReader(s.file, 0, s.filed), bytes.NewReader(s.recent)))
	for range s.count {
		cells := make([]*string, s.width)
		for i := range cells {
			size, err := binary.ReadUvarint(in)
			if err == nil && size > 0 {
				text := make([]byte, size-1)
				_, err = io.ReadFull(in, text)
				cells[i] = new(string(text))
			}
			if err != nil {
				return err
			}
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	return nil
}
