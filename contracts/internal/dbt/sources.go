package dbt

import (
	"cmp"
	"regexp"

	"github.com/assay/assay/internal/doc"
)

// freshnessLimits is nil unless a source has a limit. dbt writes the keys of the others with nulls.
func (n *node) freshnessLimits() (limits []doc.Entry) {
	for _, key := range []string{"warn_after", "error_after"} {
		if limit := n.Freshness.Get(key); n.Type == "source" && limit.Word("count") != "" && limit.Word("period") != "" {
			limits = append(limits, doc.Entry{Key: key, Value: limit})
		}
	}
	return limits
}

var ownTable = regexp.MustCompile(`\{\{\s*this\s*\}\}`)

// freshnessRule prefers a query, as dbt does: the field may be one that the table only inherits.
func (n *node) freshnessRule() quality {
	arguments, filter := mapping(), ""
	if query := cmp.Or(n.LoadedAtQuery, n.Config.LoadedAtQuery); query != "" {
		arguments.Set("loaded_at_query", text(ownTable.ReplaceAllLiteralString(query, "{object}")))
	} else {
		arguments.Set("loaded_at_field", text(cmp.Or(n.LoadedAtField, n.Config.LoadedAtField)))
		filter = n.Freshness.Word("filter")
	}
	arguments.Entries = append(arguments.Entries, n.freshnessLimits()...)
	q := quality{name: sourceFreshness, implementation: implementation(sourceFreshness, arguments).Set("where", text(filter))}
	if !n.hasTable() {
		q.skip("the source is a file or a query, and freshness is measured only on a table")
	}
	return q
}
