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

var labelsGlob = regexp.MustCompile(`\{(\*|[^{}]*=.*)\}$`)

// endsName is true of the characters that a name holds only in quotes.
func endsName(r rune) bool { return strings.ContainsRune(`{}=," `, r) || !strconv.IsPrint(r) }

func columnName(column string) string {
	if column == "" || strings.ContainsFunc(column, endsName) {
		return strconv.Quote(column)
	}
	return column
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
	for i := range len(checkID) {
		if Parse(checkID[i:]) != nil {
			return checkID[:i], checkID[i:]
		}
	}
	return checkID, ""
}

// Parse reads what Labels.String wrote. It is nil for any other text.
func Parse(suffix string) (labels Labels) {
	for rest, more := strings.CutPrefix(suffix, "{"); more; rest, more = strings.CutPrefix(rest, ",") {
		var label Label
		var quoted bool
		if label.Column, rest, quoted = cutQuoted(rest); !quoted {
			end := max(0, strings.IndexFunc(rest, endsName))
			label.Column, rest = rest[:end], rest[end:]
		}
		if after, isNull := strings.CutPrefix(rest, "=null"); isNull {
			rest = after
		} else if value, after, quoted := cutQuoted(strings.TrimPrefix(rest, "=")); quoted && rest[0] == '=' {
			label.Value, rest = &value, after
		} else {
			return nil
		}
		if labels = append(labels, label); rest == "}" {
			return labels
		}
	}
	return nil
}

// cutQuoted reads the text in double quotes that s begins with.
func cutQuoted(s string) (text, rest string, found bool) {
	quoted, err := strconv.QuotedPrefix(s)
	if err != nil || s[0] != '"' {
		return "", s, false
	}
	text, _ = strconv.Unquote(quoted)
	return text, s[len(quoted):], true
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
