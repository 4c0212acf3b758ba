package doc

import "strings"

// valueCounter gives a lower bound on the number of values in a text. The parser needs a
// kilobyte for each value before it returns any, so a text far past the limit is rejected
// before parsing.
type valueCounter struct {
	values int
	flow   int  // How many brackets are open.
	quote  byte // The quote that is open, if any.
	inText bool // A scalar has begun.
	// block is the least indentation of the lines of a block scalar, or 0 outside one.
	block int
}

// lineOverLimit is the line on which a text passes MaxValues, or 0.
func lineOverLimit(text string) (number int) {
	if len(text) <= MaxValues {
		return 0
	}
	var c valueCounter
	for line := range strings.Lines(text) {
		number++
		if c.addLine(strings.TrimRight(line, " \t\r\n")); c.values > MaxValues {
			return number
		}
	}
	return 0
}

func (c *valueCounter) addLine(line string) {
	indent := len(line) - len(strings.TrimLeft(line, " "))
	if c.block > 0 && (indent >= c.block || line == "") {
		return
	}
	c.block, c.inText = 0, c.inText && c.flow > 0
	for i := indent; i < len(line); i++ {
		b, endsWord := line[i], i+1 == len(line) || line[i+1] == ' '
		switch {
		case c.quote == '"' && b == '\\', c.quote == '\'' && strings.HasPrefix(line[i:], "''"):
			i++
		case c.quote != 0:
			if b == c.quote {
				c.quote = 0
			}
		case b == ' ' || b == '\t':
		case b == '#' && (i == 0 || line[i-1] == ' '):
			return
		case b == ':' && (endsWord || c.flow > 0 && i > 0 && line[i-1] == '"'), b == ',' && c.flow > 0:
			c.inText = false
		case (b == ']' || b == '}') && c.flow > 0:
			c.flow--
		case c.inText, b == '-' && endsWord && i+1 < len(line):
		case b == '&' || b == '!':
			i += max(0, strings.IndexAny(line[i:], " ,")-1)
		case (b == '|' || b == '>') && c.flow == 0:
			c.values, c.block = c.values+1, indent+1
			return
		case b == '[' || b == '{':
			c.values, c.flow = c.values+1, c.flow+1
		default:
			if c.values, c.inText = c.values+1, true; b == '"' || b == '\'' {
				c.quote = b
			}
		}
	}
}
