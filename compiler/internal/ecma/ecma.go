// Package ecma translates ECMA-262 regular expressions into RE2.
package ecma

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// The insides of character classes, where the two languages differ.
const (
	lineEnds = `\n\r\x{2028}\x{2029}`
	spaces   = `\t-\r \x{A0}\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}`
	nonSpace = `\x00-\x08\x0E-\x1F!-\x{9F}\x{A1}-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}` +
		`\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF}`
	anything = `\x00-\x{10FFFF}`
)

// RE2 counts up to maxRE2Repeat. A count up to maxRepeat is spelt as several runs.
const maxRE2Repeat, maxRepeat = 1000, 10000

var (
	lookAround    = regexp.MustCompile(`^\(\?<?[=!]`)
	namedGroup    = regexp.MustCompile(`^\(\?P?<[^>]+>`)
	dotAllFlag    = regexp.MustCompile(`^\(\?[im]*s[im]*\)`)
	count         = regexp.MustCompile(`^\{(\d+)(,(\d*))?\}`)
	surrogatePair = regexp.MustCompile(`^\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})`)
	codePoint     = regexp.MustCompile(`^\\(?:u([[:xdigit:]]{4})|[ux]\{([[:xdigit:]]+)\}|x([[:xdigit:]]{2}))`)
	property      = regexp.MustCompile(`^(\\[pP])(?:\{(?:\w+=)?(\w+)\}|([A-Z]))`)
	control       = regexp.MustCompile(`^\\c[A-Za-z]`)
	setEscape     = regexp.MustCompile(`^\\[dDwWsSpP]`)
)

// ToRE2 gives an expression that is found in the same texts as pattern, or says
// why there is none.
func ToRE2(pattern string) (string, error) {
	var out strings.Builder
	var character string // The last piece, if it matches one character.
	dotAll := dotAllFlag.MatchString(pattern)
	for rest := pattern; rest != ""; {
		_, size := utf8.DecodeRuneInString(rest)
		text, isCharacter := rest[:size], !strings.ContainsAny(rest[:1], "()|^$*+?{")
		var err error
		switch {
		case rest[0] == '\\':
			text, size, err = escape(rest, false)
		case rest[0] == '[':
			text, size, err = class(rest)
		case rest[0] == '.' && !dotAll:
			text = "[^" + lineEnds + "]"
		case lookAround.MatchString(rest):
			err = errors.New("look-ahead and look-behind cannot run in SQL")
		case namedGroup.MatchString(rest):
			text, size = "(", len(namedGroup.FindString(rest))
		case count.MatchString(rest):
			parts := count.FindStringSubmatch(rest)
			text, size = splitRepeat(character, parts), len(parts[0])
		}
		if err != nil {
			return "", err
		}
		out.WriteString(text)
		if character, rest = "", rest[size:]; isCharacter {
			character = text
		}
	}
	_, err := syntax.Parse(out.String(), syntax.Perl)
	// The error's own text quotes the pattern, which may have come from a variable.
	switch bad, invalid := errors.AsType[*syntax.Error](err); {
	case !invalid:
		return out.String(), err
	case bad.Code == syntax.ErrInvalidRepeatSize:
		return "", fmt.Errorf("a count in the pattern is out of order or too large; the limit is %d for a character and %d for a group", maxRepeat, maxRE2Repeat)
	default:
		return "", fmt.Errorf("the pattern is not valid: %s", bad.Code)
	}
}

// splitRepeat spells a count such as {2,1200} that follows one character.
func splitRepeat(character string, parts []string) string {
	least, _ := strconv.Atoi(parts[1])
	most, _ := strconv.Atoi(cmp.Or(parts[3], parts[1]))
	if character == "" || most <= maxRE2Repeat || most > maxRepeat || least > most {
		return parts[0]
	}
	var counts []string
	for ; most > 0; least, most = max(0, least-maxRE2Repeat), most-maxRE2Repeat {
		counts = append(counts, fmt.Sprintf("{%d,%d}", min(least, maxRE2Repeat), min(most, maxRE2Repeat)))
	}
	if parts[2] == "," {
		counts = append(counts, "*")
	}
	return strings.Join(counts, character)
}

// class translates the character class at the start of rest, and says how long it was.
func class(rest string) (text string, size int, err error) {
	if strings.HasPrefix(rest, "[]") {
		return "[^" + anything + "]", 2, nil
	} else if strings.HasPrefix(rest, "[^]") {
		return "[" + anything + "]", 3, nil
	}
	size = len(rest) - len(strings.TrimPrefix(rest[1:], "^"))
	var out strings.Builder
	out.WriteString(rest[:size])
	var canStartRange, inRange bool
	for size < len(rest) && rest[size] != ']' {
		at := rest[size:]
		_, width := utf8.DecodeRuneInString(at)
		member := at[:width]
		switch at[0] {
		case '\\':
			if member, width, err = escape(at, true); err != nil {
				return "", 0, err
			}
		case '[':
			member = `\[`
		case '-':
			// Beside a set such as \s, a dash is itself.
			if canStartRange && !setEscape.MatchString(at[1:]) && !strings.HasPrefix(at, "-]") {
				out.WriteByte('-')
				canStartRange, inRange, size = false, true, size+1
				continue
			}
			member = `\-`
		}
		out.WriteString(member)
		canStartRange, inRange, size = !inRange && !setEscape.MatchString(at), false, size+width
	}
	if size == len(rest) {
		return out.String(), size, nil // The parser will say that it is not closed.
	}
	return out.String() + "]", size + 1, nil
}

// escape translates the escape at the start of rest, and says how long it was.
func escape(rest string, inClass bool) (text string, size int, err error) {
	if m := surrogatePair.FindStringSubmatch(rest); m != nil {
		high, _ := strconv.ParseInt(m[1], 16, 32)
		low, _ := strconv.ParseInt(m[2], 16, 32)
		return fmt.Sprintf(`\x{%X}`, utf16.DecodeRune(rune(high), rune(low))), len(m[0]), nil
	}
	if m := codePoint.FindStringSubmatch(rest); m != nil {
		return `\x{` + m[1] + m[2] + m[3] + `}`, len(m[0]), nil
	}
	if m := property.FindStringSubmatch(rest); m != nil {
		// Engines know the categories only by their short names.
		return m[1] + "{" + cmp.Or(unicode.CategoryAliases[m[2]], m[2], m[3]) + "}", len(m[0]), nil
	}
	if control.MatchString(rest) {
		return fmt.Sprintf(`\x%02X`, rest[2]%32), 3, nil
	}
	set := func(inside string) string {
		if inClass {
			return inside
		}
		return "[" + inside + "]"
	}
	r, width := utf8.DecodeRuneInString(rest[1:])
	switch {
	case r == 's':
		return set(spaces), 2, nil
	case r == 'S':
		return set(nonSpace), 2, nil
	case r == 'b' && inClass:
		return `\x08`, 2, nil
	case r == 'Z' && !inClass:
		return `\z`, 2, nil // Python's, as Great Expectations users write it.
	case r == 'k' || r >= '1' && r <= '9':
		return "", 0, errors.New("back-references cannot run in SQL")
	case r >= utf8.RuneSelf && width > 0:
		return string(r), 1 + width, nil
	}
	return rest[:1+width], 1 + width, nil
}
