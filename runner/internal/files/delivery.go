package files

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strings"

	"github.com/assay/assay/internal/sqltree"
)

// partFile is how Spark and Hive name a task's output, which may well have no rows.
var partFile = regexp.MustCompile(`^(part-|\d+_\d+)`)

// setAside notes a file that is no table at all but the trace of a failed transfer,
// and reports whether it is one. head is the start of its content.
func (l *loader) setAside(f *file, head []byte) bool {
	var fault string
	switch kind, _, _ := strings.Cut(http.DetectContentType(head), ";"); {
	case len(bytes.TrimSpace(head)) == 0 && len(head) < headBytes:
		l.empty = append(l.empty, f)
		return true
	case kind == "text/html":
		fault = "an HTML page"
	case kind == "text/xml":
		fault = "an XML document"
	case formats[l.format(f)] != "json" && bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && json.Valid(head):
		fault = "a JSON document"
	default:
		return false
	}
	l.broken = append(l.broken, f.name+" is "+fault+", such as a server's error")
	return true
}

// describeDelivery says what was set aside. An empty file among others may be a day
// with no rows, so it alone does not break the delivery.
func (l *loader) describeDelivery(table *sqltree.Table, fileCount int) {
	isAll, faults := len(l.broken)+len(l.empty) == fileCount, l.broken
	for _, f := range l.empty {
		if isAll || !partFile.MatchString(path.Base(f.name)) {
			faults = append(faults, f.name+" is empty")
		}
	}
	if len(faults) == 0 {
		return
	}
	fault := faults[0]
	if len(faults) > 1 {
		fault += fmt.Sprintf(", and %d of the %d files hold no table", len(faults), fileCount)
	}
	if isAll || len(l.broken) > 0 {
		table.Broken = "the delivery is broken: " + fault
	} else {
		table.Doubtful = "a delivery may be broken: " + fault
	}
}
