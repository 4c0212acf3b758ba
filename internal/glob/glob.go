// Package glob matches ids against patterns.
package glob

import "strings"

// Match reports whether all of id fits pattern, in which * stands for any text
// and ? for one character. Brackets, which check ids contain, stand for themselves.
func Match(pattern, id string) bool {
	p, s := []rune(pattern), []rune(id)
	pi, si, star, resume := 0, 0, -1, 0
	for si < len(s) {
		switch {
		case pi < len(p) && p[pi] == '*':
			pi++
			star, resume = pi, si
		case pi < len(p) && (p[pi] == '?' || p[pi] == s[si]):
			pi, si = pi+1, si+1
		case star >= 0:
			resume++
			pi, si = star, resume
		default:
			return false
		}
	}
	for pi < len(p) && p[pi] == '*' {
		pi++
	}
	return pi == len(p)
}

// NamesLastPart reports whether a pattern has no wildcard after its last dot. For
// check ids, it then matches only rules of one kind or one id.
func NamesLastPart(pattern string) bool {
	return !strings.ContainsAny(pattern[strings.LastIndexByte(pattern, '.')+1:], "*?")
}
