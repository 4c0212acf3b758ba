// Package dialects holds how each engine spells SQL. A dialect decides nothing
// about what a check means.
package dialects

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/sqltree"
)

// Dialect is one engine's spelling.
type Dialect interface{ sqltree.Dialect }

// all holds each dialect, which its own file adds.
var all []Dialect

// ByName finds a dialect by its name, such as "duckdb".
func ByName(name string) (Dialect, error) {
	var names []string
	for _, dialect := range all {
		if strings.EqualFold(dialect.Name(), name) {
			return dialect, nil
		}
		names = append(names, dialect.Name())
	}
	return nil, fmt.Errorf("there is no dialect %q; choose from %s", name, strings.Join(names, ", "))
}

// doubled puts quotes around text, doubling those inside it.
func doubled(quote, text string) string {
	return quote + strings.ReplaceAll(text, quote, quote+quote) + quote
}

// dotted quotes each part of a name.
func dotted(path []string, quote func(string) string) string {
	parts := make([]string, len(path))
	for i, name := range path {
		parts[i] = quote(name)
	}
	return strings.Join(parts, ".")
}

// backslashed puts quotes around text, with the escapes that Snowflake and BigQuery share.
func backslashed(quote rune, text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == quote || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r <= 0xFFFF && !unicode.IsPrint(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return string(quote) + out.String() + string(quote)
}

// textAsBoolean reads the words that DuckDB's cast reads.
const textAsBoolean = `CASE WHEN LOWER(TRIM($1)) IN ('true', 't', 'yes', 'y', '1') THEN TRUE ` +
	`WHEN LOWER(TRIM($1)) IN ('false', 'f', 'no', 'n', '0') THEN FALSE END`
