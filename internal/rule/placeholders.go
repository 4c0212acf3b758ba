package rule

import "regexp"

var (
	// Placeholder matches what stands for a name or a window's edge in a contract's SQL.
	Placeholder = regexp.MustCompile(`\$?\{(object|table|model|property|column|field|schema|dataset|database|project|window_start|window_end)\}`)
	// TablePlaceholder matches what stands for another table in a query.
	TablePlaceholder = regexp.MustCompile(`\{table:([^{}$\n]+)\}`)
)
