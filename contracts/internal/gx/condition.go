package gx

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// rowCondition limits the expectation to the rows that its row_condition picks.
func (e *expectationReader) rowCondition(measure rule.Rule) {
	written := e.Get("row_condition")
	if written == nil || written.Is(doc.Scalar) && strings.TrimSpace(written.Text) == "" {
		return
	}
	switch measure.(type) {
	case rule.Columns, rule.ColumnCount, rule.Exists, rule.TypeAmong:
		return // They look at no row.
	case rule.Query, rule.RowCountGap:
		e.Fail(check.Unmeasurable("row_condition cannot be applied to %s", e.Kind))
		return
	}
	filter, err := readCondition(written, e.Text("condition_parser"))
	if err != nil {
		e.Fail(check.Unmeasurable("this row_condition is not supported: %v", err))
		return
	}
	e.Expect.When, e.Expect.Remark = &filter, "only the rows that meet its row_condition were checked"
	if written.Is(doc.Scalar) {
		e.Expect.Remark = "only the rows where " + written.Text + " were checked"
	}
}

// readCondition reads text, or the objects as which newer versions store a condition.
func readCondition(n *doc.Node, parser string) (filter rule.Filter, err error) {
	column := rule.Path{n.Get("column").Word("name") + n.Word("column")}
	switch kind := n.Word("type"); {
	case n.Is(doc.Scalar):
		return parseCondition(n.Text, strings.EqualFold(parser, "pandas") || strings.EqualFold(parser, "python"))
	case n.Has("pass_through_filter"):
		return parseCondition(n.Word("pass_through_filter"), !strings.EqualFold(parser, "spark"))
	case kind == "and" || kind == "or":
		filter.Any = kind == "or"
		for _, part := range n.Get("conditions").Each() {
			inner, err := readCondition(part, parser)
			if err != nil {
				return filter, err
			}
			filter.Parts = append(filter.Parts, inner)
		}
		if len(filter.Parts) > 0 {
			return filter, nil
		}
	case column[0] == "":
	case kind == "nullity":
		if isNull, ok := n.Get("is_null").Bool(); ok {
			return rule.Filter{Column: column, Negate: isNull}, nil
		}
	case kind == "comparison":
		return comparison(column, doc.Fold(n.Word("operator")), n.Get("parameter"), false)
	}
	return filter, errors.New("it is not a comparison, a nullity, an and or an or")
}

var comparisons = map[string]rule.Op{"<": rule.Less, "<=": rule.LessOrEqual, ">": rule.Greater, ">=": rule.GreaterOrEqual}

// comparison tests a column against a value or a list. In pandas, unlike SQL, a
// missing value differs from everything.
func comparison(column rule.Path, operator string, value *doc.Node, inPandas bool) (rule.Filter, error) {
	values, flat := value.Texts()
	isList := operator == "in" || operator == "notin"
	if !flat || len(values) == 0 || len(values) != len(value.Each()) || isList != value.Is(doc.List) {
		return rule.Filter{}, fmt.Errorf("%s is not compared with plain values", column[0])
	}
	test := func(meets ...rule.Constraint) rule.Filter { return rule.Filter{Column: column, Meets: meets} }
	equal, differs := rule.Filter{Any: true}, test()
	for _, item := range value.Each() {
		is, isNot := equalities(item)
		equal.Parts, differs.Meets = append(equal.Parts, test(is)), append(differs.Meets, isNot)
	}
	if len(equal.Parts) == 1 {
		equal = equal.Parts[0]
	}
	switch operator {
	case "==", "=", "in":
		return equal, nil
	case "!=", "<>", "notin":
		if inPandas {
			return rule.Filter{Parts: []rule.Filter{equal}, Negate: true}, nil
		}
		return differs, nil
	}
	// Other text would be ordered by its letters, which engines do not agree on.
	_, isNumber := value.Number()
	if op := comparisons[operator]; op != "" && (isNumber && !value.Quoted || datedValue.MatchString(value.Text)) {
		return test(rule.Bound{Op: op, Limit: value.Text}), nil
	}
	return rule.Filter{}, fmt.Errorf("%s %s %s is not a comparison of numbers or dates", column[0], operator, value.Text)
}

// equalities allows for the spellings of a constant in a file that has no types: 1.0 is 1, and True is true.
func equalities(constant *doc.Node) (is, isNot rule.Constraint) {
	spellings := []string{constant.Text}
	_, isNumber := constant.Number()
	switch word := strings.ToLower(constant.Text); {
	case constant.Quoted:
	case isNumber:
		return rule.Bound{Op: rule.Equal, Limit: constant.Text}, rule.Bound{Op: rule.NotEqual, Limit: constant.Text}
	case word == "true" || word == "false":
		spellings = []string{word, strings.ToUpper(word), strings.ToUpper(word[:1]) + word[1:], map[string]string{"true": "1", "false": "0"}[word]}
	}
	return rule.OneOf{Values: spellings}, rule.NoneOf{Values: spellings}
}

var (
	datedValue     = regexp.MustCompile(`^\d{4}-\d\d?-\d|^\d\d:\d\d`)
	numberStart    = regexp.MustCompile(`^[-+]?\.?\d`)
	conditionToken = regexp.MustCompile("\"[^\"\\\\]*\"|'[^'\\\\]*'|`[^`]+`|[-+]?\\.?\\d[\\d.]*(?:[eE][-+]?\\d+)?|[\\pL_][\\pL\\pN_]*|[<>=!]+|\\S")
	conditionName  = regexp.MustCompile(`^[\pL_]`)
	nullTests      = map[string]bool{"notnull": false, "notna": false, "isnotnull": false, "isnull": true, "isna": true}
)

// conditionParser reads what the three notations have in common: columns compared
// with constants, tests for NULL, and both joined by and and or.
type conditionParser struct {
	tokens   []string
	inPandas bool
	depth    int
	err      error
}

func parseCondition(text string, inPandas bool) (rule.Filter, error) {
	p := &conditionParser{tokens: conditionToken.FindAllString(text, -1), inPandas: inPandas}
	filter := p.anyOf()
	if len(p.tokens) > 0 {
		p.fail()
	}
	return filter, p.err
}

func (p *conditionParser) fail() {
	if p.err == nil {
		p.err = fmt.Errorf("it cannot be read from %q on; compare columns with constants", strings.Join(p.tokens[:min(len(p.tokens), 5)], " "))
	}
	p.tokens = nil
}

// take passes over the next token if it is one of the words.
func (p *conditionParser) take(words ...string) bool {
	found := len(p.tokens) > 0 && slices.Contains(words, strings.ToLower(p.tokens[0]))
	if found {
		p.tokens = p.tokens[1:]
	}
	return found
}

func (p *conditionParser) need(words ...string) {
	if !p.take(words...) {
		p.fail()
	}
}

// next takes a token that fits, without its quotes.
func (p *conditionParser) next(fits func(token string) bool) string {
	if len(p.tokens) == 0 || !fits(p.tokens[0]) {
		p.fail()
		return ""
	}
	token := p.tokens[0]
	if p.tokens = p.tokens[1:]; len(token) > 1 && strings.ContainsRune("\"'`", rune(token[0])) {
		return token[1 : len(token)-1]
	}
	return token
}

func isQuoted(token string) bool { return len(token) > 1 && (token[0] == '"' || token[0] == '\'') }

func (p *conditionParser) anyOf() rule.Filter { return p.joined(true, p.allOf, "or", "|") }
func (p *conditionParser) allOf() rule.Filter { return p.joined(false, p.term, "and", "&") }

func (p *conditionParser) joined(anyOf bool, part func() rule.Filter, words ...string) rule.Filter {
	parts := []rule.Filter{part()}
	for p.take(words...) {
		parts = append(parts, part())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return rule.Filter{Parts: parts, Any: anyOf}
}

func (p *conditionParser) term() (filter rule.Filter) {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > doc.MaxDepth:
		p.fail()
	// SQL's NOT of a NULL picks no row, which a Filter cannot say.
	case p.inPandas && p.take("not", "~"):
		return rule.Filter{Parts: []rule.Filter{p.term()}, Negate: true}
	case p.take("("):
		filter = p.anyOf()
		p.need(")")
	default:
		filter = p.test(p.column())
	}
	return filter
}

func (p *conditionParser) column() rule.Path {
	if len(p.tokens) > 1 && p.tokens[1] == "(" && p.take("col", "column") && p.take("(") {
		name := p.next(isQuoted)
		p.need(")")
		return rule.Path{name}
	}
	return rule.Path{p.next(func(token string) bool { return len(token) > 1 && token[0] == '`' || conditionName.MatchString(token) })}
}

func (p *conditionParser) test(column rule.Path) rule.Filter {
	var operator string
	var value *doc.Node
	switch {
	case p.take("is"):
		isNull := !p.take("not")
		p.need("null")
		return rule.Filter{Column: column, Negate: isNull}
	case p.take("."):
		method := doc.Fold(p.next(func(token string) bool {
			_, known := nullTests[doc.Fold(token)]
			return known || doc.Fold(token) == "isin"
		}))
		if p.need("("); method == "isin" {
			operator, value = "in", p.list()
		}
		if p.need(")"); method != "isin" {
			return rule.Filter{Column: column, Negate: nullTests[method]}
		}
	case p.take("not"):
		p.need("in")
		operator, value = "notin", p.list()
	case p.take("in"):
		operator, value = "in", p.list()
	default:
		operator = p.next(func(token string) bool { return strings.ContainsAny(token[:1], "<>=!") })
		value = p.constant()
	}
	filter, err := comparison(column, operator, value, p.inPandas)
	if p.err == nil {
		p.err = err
	}
	return filter
}

func (p *conditionParser) list() *doc.Node {
	p.need("[", "(")
	list := &doc.Node{Kind: doc.List, Items: []*doc.Node{p.constant()}}
	for p.take(",") {
		list.Items = append(list.Items, p.constant())
	}
	p.need("]", ")")
	return list
}

func (p *conditionParser) constant() *doc.Node {
	switch {
	case len(p.tokens) > 0 && isQuoted(p.tokens[0]):
		return doc.Text(doc.Place{}, p.next(isQuoted))
	case p.take("date"):
		p.need("(")
		day := p.next(isQuoted)
		p.need(")")
		return doc.Text(doc.Place{}, day)
	}
	return doc.Bare(doc.Place{}, strings.ToLower(p.next(func(token string) bool {
		return numberStart.MatchString(token) || strings.EqualFold(token, "true") || strings.EqualFold(token, "false")
	})))
}
