// Package check holds what the readers of quality rules share.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// Check is a quality rule whose names have not been looked up in the contract.
// A rule.Path in its Rule is one step: a name as it was written.
type Check struct {
	doc.Place
	Kind, ID              string
	Description, Severity string
	// Table and Column are empty for the object and property that hold the rule.
	Table, Column string

	Rule   rule.Rule
	Expect rule.Expect
	Where  string
	// Identity distinguishes the check from others of its kind, and leaves out thresholds.
	// Check ids are derived from it, so what goes into it must never change.
	Identity string
	// Wording is the whole check as text, independent of its layout.
	Wording string
}

// Name is the last part of the check's id.
func (c Check) Name() string { return cmp.Or(c.ID, c.Kind) }

// FilterKeys hold a SQL predicate that limits a rule to some rows.
var FilterKeys = []string{"where", "filter"}

// Narrow limits a check to the rows where a SQL predicate holds too.
func (c *Check) Narrow(where string) {
	if where = strings.TrimSpace(where); c.Where != "" && where != "" {
		// A line break ends any comment that a predicate ends with.
		c.Where = "(" + c.Where + "\n) AND (" + where + "\n)"
	} else {
		c.Where += where
	}
}

// Broken is the rule of a term that is written wrongly.
func Broken(format string, args ...any) rule.Rule {
	return rule.Broken{Reason: fmt.Sprintf(format, args...)}
}

// Unmeasurable is the rule of a valid term that cannot be measured.
func Unmeasurable(format string, args ...any) rule.Rule {
	return rule.Unmeasurable{Reason: fmt.Sprintf(format, args...)}
}

// Unsupported is the rule of a term that uses an unknown word: broken if the word
// is a misspelling, and otherwise unmeasurable.
func Unsupported(what, word string, known []string) rule.Rule {
	if hint := doc.Hint(word, known); hint != "" {
		return Broken("%s %q is unknown%s", what, word, hint)
	}
	return Unmeasurable("%s %q is not supported", what, word)
}

// Share reads a number from 0 to 1, and spells it as a plain decimal.
func Share(written string) (share string, valid bool) {
	number, err := strconv.ParseFloat(written, 64)
	return strconv.FormatFloat(number, 'f', -1, 64), err == nil && number >= 0 && number <= 1
}

// Metrics are the metrics of the ODCS library.
var Metrics = []string{"nullValues", "missingValues", "invalidValues", "duplicateValues", "rowCount"}

// TypeOf is a quality rule's type: library, sql, custom or text. If the written type is
// absent, unknown or text, the rule's keys decide.
func TypeOf(n *doc.Node) string {
	switch written := strings.ToLower(n.Word("type")); {
	case slices.Contains([]string{"library", "sql", "custom"}, written):
		return written
	case n.Has("metric", "rule"):
		return "library"
	case n.Has("query"):
		return "sql"
	case n.Has("engine", "implementation"):
		return "custom"
	}
	return "text"
}

// POSIXClasses spells in ECMA-262 the classes that are known to the engines to which Soda and dbt hand their patterns.
var POSIXClasses = strings.NewReplacer("[:alpha:]", "A-Za-z", "[:digit:]", "0-9", "[:alnum:]", "0-9A-Za-z", "[:upper:]", "A-Z",
	"[:lower:]", "a-z", "[:xdigit:]", "0-9A-Fa-f", "[:space:]", `\t-\r `, "[:blank:]", `\t `, "[:word:]", `\w`,
	"[:punct:]", "!-/:-@\\[-`{-~", "[:print:]", " -~", "[:graph:]", "!-~", "[:cntrl:]", `\x00-\x1F\x7F`, "[:ascii:]", `\x00-\x7F`)
