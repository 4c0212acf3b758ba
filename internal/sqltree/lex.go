package sqltree

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// TokenRules say how to tell an engine's code from its strings and comments.
type TokenRules struct {
	IdentifierQuote byte // A double quote or a backtick. If it is a backtick, double quotes enclose strings.
	Backslashes     bool // A backslash escapes the next character in text, and inside backticks.
	EscapePrefix    bool // It does so only in E'…'.
	TripleQuotes    bool
	DollarQuotes    bool
	NestedComments  bool
	LineComments    []string
	// Forbidden matches the tokens that a read-only query may not use. A function's name is
	// tested with its bracket and without its quotes: "name(".
	Forbidden *regexp.Regexp
	// NameFunction turns text into a name, on an engine that has one.
	NameFunction string
}

// TokenKind is a class of token.
type TokenKind int

// The classes of token. Comments count as Space.
const (
	Symbol TokenKind = iota
	Space
	Word
	QuotedName
	QuotedText
)

// Token is a piece of SQL.
type Token struct {
	Kind TokenKind
	Text string
}

var (
	wordStart   = regexp.MustCompile(`^[\pL\pN_][\pL\pN_$]*`)
	dollarStart = regexp.MustCompile(`^\$([\pL_][\pL\pN_]*)?\$`)
)

// Tokens splits SQL into tokens, with a space in place of each comment.
func (l TokenRules) Tokens(sql string) ([]Token, error) {
	var tokens []Token
	for sql != "" {
		afterE := len(tokens) > 0 && strings.EqualFold(tokens[len(tokens)-1].Text, "e")
		kind, size := l.next(sql, afterE)
		if size < 0 {
			return nil, errors.New("a quote or a comment is never closed")
		}
		token := Token{kind, sql[:size]}
		if kind == Space && strings.TrimSpace(token.Text) != "" {
			token.Text = " "
		}
		tokens, sql = append(tokens, token), sql[size:]
	}
	return tokens, nil
}

// next is the kind and size of the first token; the size is -1 if it never ends.
func (l TokenRules) next(sql string, afterE bool) (TokenKind, int) {
	first := sql[0]
	switch {
	case strings.IndexByte(" \t\r\n\f", first) >= 0:
		return Space, len(sql) - len(strings.TrimLeft(sql, " \t\r\n\f"))
	case slices.ContainsFunc(l.LineComments, func(start string) bool { return strings.HasPrefix(sql, start) }):
		return Space, strings.IndexAny(sql+"\n", "\r\n")
	case strings.HasPrefix(sql, "/*"):
		return Space, l.blockComment(sql)
	case first == l.IdentifierQuote:
		return QuotedName, quoted(sql, sql[:1], l.Backslashes && first == '`')
	case first == '\'' || first == '"':
		quote := sql[:1]
		if triple := strings.Repeat(quote, 3); l.TripleQuotes && strings.HasPrefix(sql, triple) {
			quote = triple
		}
		return QuotedText, quoted(sql, quote, l.Backslashes || l.EscapePrefix && afterE)
	case strings.HasPrefix(sql, "->>"):
		return Symbol, 3
	}
	if tag := dollarStart.FindString(sql); tag != "" && l.DollarQuotes {
		return QuotedText, quoted(sql, tag, false)
	}
	if word := wordStart.FindString(sql); word != "" {
		return Word, len(word)
	}
	return Symbol, 1
}

func quoted(sql, quote string, backslashes bool) int {
	for i := len(quote); i < len(sql); i++ {
		switch {
		case backslashes && sql[i] == '\\', len(quote) == 1 && strings.HasPrefix(sql[i:], quote+quote):
			i++
		case strings.HasPrefix(sql[i:], quote):
			return i + len(quote)
		}
	}
	return -1
}

func (l TokenRules) blockComment(sql string) int {
	depth := 1
	for i := 2; i+1 < len(sql); i++ {
		switch pair := sql[i : i+2]; {
		case pair == "/*" && l.NestedComments:
			depth++
			i++
		case pair == "*/":
			if depth--; depth == 0 {
				return i + 2
			}
			i++
		}
	}
	return -1
}

// Vet returns SQL without its comments and closing semicolon, if it is one
// piece that cannot escape from the brackets that will be put around it.
func (l TokenRules) Vet(sql string) (string, error) {
	tokens, err := l.Tokens(sql)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	var previous Token
	depth, ended := 0, false
	for i, token := range tokens {
		tested := token.Text
		switch {
		case token.Kind == Space:
			out.WriteString(token.Text)
			continue
		case token.Text == ";":
			ended = true
			continue
		case ended:
			return "", errors.New("it holds more than one statement")
		case token.Text == "(":
			depth++
			tested = strings.Trim(previous.Text, "\"`'") + "("
		case token.Text == ")":
			depth--
		}
		if depth < 0 {
			break
		}
		if l.Forbidden != nil && token.Kind != QuotedText && l.Forbidden.MatchString(tested) {
			return "", fmt.Errorf("%s is not allowed in a read-only query", strings.TrimSuffix(tested, "("))
		}
		if l.NameFunction != "" && strings.EqualFold(tested, l.NameFunction+"(") {
			if err := l.vetName(tokens[i+1:]); err != nil {
				return "", err
			}
		}
		out.WriteString(token.Text)
		previous = token
	}
	if depth != 0 {
		return "", errors.New("its brackets do not match")
	}
	if previous.Text == "" {
		return "", errors.New("it is empty")
	}
	return strings.TrimSpace(out.String()), nil
}

var plainName = regexp.MustCompile(`^('[^'\\]+'|\$\$[^$]+\$\$)$`)

// vetName stops NameFunction from being used to get around Forbidden. The tokens are those
// after its opening bracket.
func (l TokenRules) vetName(tokens []Token) error {
	var next []string
	for _, token := range tokens {
		if token.Kind != Space {
			if next = append(next, token.Text); len(next) == 3 {
				break
			}
		}
	}
	next = append(next, "", "", "")
	if !plainName.MatchString(next[0]) || next[1] != ")" || next[2] == "(" {
		return fmt.Errorf("%s is allowed in a read-only query only with a table or a column, named in plain text", l.NameFunction)
	}
	parts, err := l.Tokens(strings.Trim(next[0], "'$"))
	for _, part := range parts {
		if name := strings.Trim(part.Text, `"`); l.Forbidden.MatchString(name) || l.Forbidden.MatchString(name+"(") {
			return fmt.Errorf("%s is not allowed in a read-only query", name)
		}
	}
	return err
}
