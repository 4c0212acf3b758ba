package compiler

import (
	"slices"

	"github.com/assay/assay/compiler/internal/scalar"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// label is a subject whose values name segments or categories, in the same words on every engine.
type label struct {
	view
	of *subject
}

func (s *subject) asLabel() (label, error) {
	column, err := s.asListed()
	if err == nil && column.Type.Is(sql.Time, sql.Timestamp, sql.Instant) {
		err = s.wrongType("text, a number, a boolean or a date")
	}
	return label{column, s}, err
}

// expr gives text or a number.
func (l label) expr() sql.Expr {
	if l.Type.Is(sql.Boolean, sql.Date) {
		return sql.AsText.Of(l.Expr)
	}
	return l.Expr
}

// spellLabel is nil for NULL.
func spellLabel(value sql.Value) *string {
	if value.Number != nil {
		return new(scalar.Digits(value.Number))
	}
	return value.Text
}

// is holds where the value is spelt so, or is NULL for nil.
func (l label) is(text *string) sql.Expr {
	if text == nil {
		return sql.IsNull(l.Expr)
	}
	return l.Among([]scalar.Written{{Text: *text}})
}

// allowed gives the values that are in each of the contract's lists for the property. It leaves
// out variables, whose values may be secret.
func (l label) allowed() (allowed []string, err error) {
	first := true
	for _, term := range l.of.table.contract.Terms {
		for _, list := range listsOf(term, l.of.property) {
			written, err := l.of.table.allWritten(list)
			if err != nil {
				return nil, err
			}
			var both []string
			for _, value := range written {
				if text, fits := l.Spell(value); fits && value.Shown == "" && (first || slices.Contains(allowed, text)) {
					both = append(both, text)
				}
			}
			allowed, first = both, false
		}
	}
	return allowed, nil
}

// listsOf gives the lists of values that a term allows a property in every row.
func listsOf(term *contracts.Term, p *contracts.Property) (lists [][]string) {
	invalid, _ := term.Rule.(rule.Invalid)
	for _, constraint := range invalid.Constraints {
		if oneOf, is := constraint.(rule.OneOf); is && term.Property == p && term.Where == "" && term.Expect.When == nil {
			lists = append(lists, oneOf.Values)
		}
	}
	return lists
}
