// Package sheet keeps text from becoming a formula in a spreadsheet.
package sheet

import (
	"strings"
	"unicode"
)

// Text puts an apostrophe before text that a spreadsheet would evaluate.
// Numbers should not pass through it, or negative ones become text.
func Text(cell string) string {
	visible := strings.TrimLeftFunc(cell, unicode.IsSpace)
	if strings.IndexAny(visible, "=+-@＝＋－＠") == 0 || strings.IndexAny(cell, "\t\r\n") == 0 {
		return "'" + cell
	}
	return cell
}
