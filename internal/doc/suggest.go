package doc

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Fold normalizes a keyword: lower case, with no underscores, hyphens or spaces.
func Fold(word string) string { return separators.Replace(strings.ToLower(word)) }

// Nearest is the candidate that word is probably a misspelling of, or empty.
func Nearest(word string, candidates []string) string {
	const longestKeyword = 80
	if len(word) > longestKeyword {
		return ""
	}
	word = Fold(word)
	nearest, least := "", min(len(word)/4, 3)+1
	for _, candidate := range candidates {
		folded := Fold(candidate)
		distance := levenshtein.ComputeDistance(word, folded)
		if distance == 2 && swapped(word, folded) {
			distance = 1
		}
		if distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest
}

// swapped reports whether exchanging two neighbouring letters turns a into b.
func swapped(a, b string) bool {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// Hint ends a message about an unknown word with the nearest candidate, if any.
func Hint(word string, candidates []string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
