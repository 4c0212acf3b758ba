package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sqltree"
)

// ErrNotAQuery refuses SQL that could do more than read.
var ErrNotAQuery error = Errorf(Statement, "only one read-only SELECT is allowed here")

// verbs can follow a WITH clause.
var verbs = []string{"SELECT", "INSERT", "UPDATE", "DELETE", "MERGE", "CALL", "PROCEDURE"}

// ReadOnly returns sql without its comments, if it is one query. Grants are the
// real boundary; this catches mistakes.
func ReadOnly(tokenRules sqltree.TokenRules, sql string) (string, error) {
	sql, err := tokenRules.Vet(sql)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrNotAQuery, err)
	}
	tokens, _ := tokenRules.Tokens(sql)
	depth, started := 0, false
	for _, token := range tokens {
		switch word := strings.ToUpper(token.Text); {
		case token.Kind == sqltree.Space, word == "(" && !started:
		case !started && word != "WITH" && word != "FROM", depth <= 0 && slices.Contains(verbs, word):
			if word != "SELECT" {
				return "", ErrNotAQuery
			}
			return sql, nil
		case word == "(":
			depth++
		case word == ")":
			depth--
		default:
			started = true
		}
	}
	return sql, nil
}
