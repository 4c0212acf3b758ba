// Package segment spells and reads the ids of segments' series, such as orders.rowCount{country="DE"}.
package segment

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/glob"
)

// Label is one column's value in a segment.
type Label struct {
	Column string
	Value  *string // Nil for NULL.
}

// Labels name a segment, in the order of its setting's by.
type Labels []Label

const (
	plainName  = `[^{}=,"\pC\pZ]+`
	quotedText = `"(?:[^"\\]|\\.)*"`
	oneLabel   = `(` + plainName + `|` + quotedText + `)=(null|` + quotedText + `)`
)

var (
	needsNoQuotes = regexp.MustCompile(`^` + plainName + `$`)
	labelPattern  = regexp.MustCompile(oneLabel)
	labelsGlob    = regexp.MustCompile(`\{(\*|[^{}]*=.*)\}$`)
	suffixPattern = regexp.MustCompile(`\{` + oneLabel + `(?:,` + oneLabel + `)*\}$`)
)

func columnName(column string) string {
	if needsNoQuotes.MatchString(column) {
		return column
	}
	return strconv.Quote(column)
}

// String is what follows the id of the whole check.
func (l Labels) String() string {
	parts := make([]string, len(l))
	for i, label := range l {
		value := "null"
		if label.Value != nil {
			value = strconv.Quote(*label.Value)
		}
		parts[i] = columnName(label.Column) + "=" + value
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// Object is the labels as results give them. It is nil for none.
func (l Labels) Object() map[string]*string {
	if len(l) == 0 {
		return nil
	}
	object := make(map[string]*string, len(l))
	for _, label := range l {
		object[label.Column] = label.Value
	}
	return object
}

// Split gives the id of the whole check, and what follows it, which is empty unless the id is a segment's.
func Split(checkID string) (whole, suffix string) {
	if strings.HasSuffix(checkID, "}") {
		suffix = suffixPattern.FindString(checkID)
	}
	return strings.TrimSuffix(checkID, suffix), suffix
}

// Parse reads what Labels.String wrote.
func Parse(suffix string) (labels Labels) {
	for _, match := range labelPattern.FindAllStringSubmatch(suffix, -1) {
		label := Label{Column: unquoted(match[1])}
		if match[2] != "null" {
			label.Value = new(unquoted(match[2]))
		}
		labels = append(labels, label)
	}
	return labels
}

func unquoted(text string) string {
	if plain, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return plain
	}
	return text
}

// Group names all the segments of one check by some columns: orders.rowCount{country}.
// A contract declares groups, since only the data knows the segments.
func Group(whole string, columns []string) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = columnName(column)
	}
	return whole + "{" + strings.Join(names, ",") + "}"
}

// GroupOf is the group of a segment's id. It is empty for any other id.
func GroupOf(checkID string) string {
	whole, suffix := Split(checkID)
	if suffix == "" {
		return ""
	}
	var columns []string
	for _, label := range Parse(suffix) {
		columns = append(columns, label.Column)
	}
	return Group(whole, columns)
}

// WholePattern is a pattern without the labels that it ends in, if any.
func WholePattern(pattern string) string { return labelsGlob.ReplaceAllString(pattern, "") }

// Match is glob.Match for check ids. A pattern that matches a check matches its segments too.
func Match(pattern, checkID string) bool {
	whole, suffix := Split(checkID)
	if glob.Match(pattern, whole) {
		return true
	}
	// Without a brace, *.required would match a label that happens to end so.
	return suffix != "" && strings.ContainsAny(pattern, `{}="`) && glob.Match(pattern, checkID)
}
