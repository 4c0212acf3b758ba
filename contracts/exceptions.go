package contracts

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
)

// exceptionKeys says what each key of an exception holds.
var exceptionKeys = map[string]string{
	"check":  "one check id, or a glob such as orders.*.required",
	"upTo":   "the worst value that it covers, such as 40 or 2%",
	"until":  "its last day, such as 2026-03-31",
	"reason": "a line of text that says why",
}

// readExceptions leaves out those that are written wrongly, so that they cover nothing.
// Numbers and dates may hold variables, and are read by the compiler.
func (r *reader) readExceptions(list *doc.Node) (exceptions []Exception) {
	for _, n := range list.Each() {
		if at, flaw := flawOfException(n); flaw != "" {
			r.report.Warn(at, "this exception covers nothing: %s", flaw)
			continue
		}
		exceptions = append(exceptions, Exception{
			Pos: r.position(n.Place), Check: n.Word("check"), UpTo: n.Word("upTo"), Until: n.Word("until"),
			Reason: strings.Join(strings.Fields(n.Word("reason")), " "),
		})
	}
	return exceptions
}

func flawOfException(n *doc.Node) (doc.Place, string) {
	if !n.Is(doc.Mapping) {
		return n.Place, "write it like {check: orders.id.required, upTo: 40, reason: legacy rows}"
	}
	keys := slices.Sorted(maps.Keys(exceptionKeys))
	for _, entry := range n.Entries {
		// A misspelt or empty until would otherwise mean for ever.
		switch meaning, known := exceptionKeys[entry.Key]; {
		case !known:
			return entry.Place, fmt.Sprintf("it can have check, upTo, until and reason, and no %q%s", entry.Key, doc.Hint(entry.Key, keys))
		case n.Word(entry.Key) == "":
			return entry.Place, entry.Key + " must be " + meaning
		}
	}
	for _, key := range keys {
		if key != "until" && !n.Has(key) {
			return n.Place, "it needs " + key + ", " + exceptionKeys[key]
		}
	}
	return doc.Place{}, ""
}
