package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sqltree"
)

// partFile is how Spark and Hive name a task's output, which may well have no rows.
var partFile = regexp.MustCompile(`^part-|^\d{6}_\d+(\.gz)?$`)

// skipIfNotTable records a file that is empty or is an error page from a failed transfer,
// and reports whether it is one. head is the start of its content.
func (l *loader) skipIfNotTable(f *file, head []byte) bool {
	var fault string
	switch kind, _, _ := strings.Cut(http.DetectContentType(head), ";"); {
	case len(bytes.TrimSpace(head)) == 0 && len(head) < headBytes:
		l.empty = append(l.empty, f)
		return true
	case kind == "text/html":
		fault = "an HTML page"
	case kind == "text/xml":
		fault = "an XML document"
	case formats[l.format(f)] != "json" && bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && json.Valid(head), l.isErrorDocument(head):
		fault = "a JSON document"
	default:
		return false
	}
	l.broken = append(l.broken, f.name+" is "+fault+", such as a server's error")
	return true
}

var errorKey = regexp.MustCompile(`(?i)^(error\w*|message|detail|fault|exception)$`)

// isErrorDocument tells an API's error from a JSON file's data: it is one object, with
// a key such as "error" and none of the contract's.
func (l *loader) isErrorDocument(head []byte) bool {
	var members map[string]json.RawMessage
	if len(l.Readings) == 0 || json.Unmarshal(head, &members) != nil {
		return false
	}
	keys := slices.Collect(maps.Keys(members))
	return l.countKnown(keys) == 0 && slices.ContainsFunc(keys, errorKey.MatchString)
}

// describeDelivery reports the files that were skipped. Among valid files, an empty one
// may be a day with no rows. Any other means that rows are missing, so no check can be
// judged.
func (l *loader) describeDelivery(table *sqltree.Table, fileCount int) error {
	isAll, faults := len(l.broken)+len(l.empty) == fileCount, l.broken
	// Even a Parquet file with no rows has a footer.
	mayBeEmpty := !isAll && !l.inPlace
	for _, f := range l.empty {
		if !mayBeEmpty || !partFile.MatchString(path.Base(f.name)) {
			faults = append(faults, f.name+" is empty")
		}
	}
	if len(faults) == 0 {
		return nil
	}
	fault := faults[0]
	if len(faults) > 1 {
		fault += fmt.Sprintf(", and %d of the %d files hold no table", len(faults), fileCount)
	}
	switch {
	case isAll:
		table.Broken = "the delivery is broken: " + fault
	case len(l.broken) > 0 || !mayBeEmpty:
		return errors.New("the delivery is broken: " + fault)
	default:
		table.EmptyFiles = "a delivery may be broken: " + fault
	}
	return nil
}
