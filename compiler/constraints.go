package compiler

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/assay/assay/compiler/internal/ecma"
	"github.com/assay/assay/compiler/internal/scalar"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// breach is how a value breaks a constraint.
type breach struct {
	where  sql.Expr // Never true of NULL.
	phrase string   // Completes "2 rows have a price …".
}

// breachOfAny is how a value breaks one of the constraints or more.
func (k *check) breachOfAny(s *subject, constraints []rule.Constraint) (breach, error) {
	var breaks []sql.Expr
	var phrases []string
	for _, c := range constraints {
		b, err := k.breach(s, c)
		if err != nil {
			return breach{}, err
		}
		breaks, phrases = append(breaks, b.where), append(phrases, b.phrase)
	}
	return breach{sql.Or(breaks...), strings.Join(phrases, " or ")}, nil
}

func (k *check) breach(s *subject, constraint rule.Constraint) (breach, error) {
	switch c := constraint.(type) {
	case rule.OneOf:
		return k.listed(s, c.Values, true)
	case rule.NoneOf:
		return k.listed(s, c.Values, false)
	case rule.Bound:
		return k.bound(s, c)
	case rule.MultipleOf:
		return k.multipleOf(s, c)
	case rule.Digits:
		return k.digits(s, c)
	case rule.Size:
		return k.size(s, c)
	case rule.Pattern:
		found, err := k.found(s, c.Regex)
		if c.Negate {
			return breach{found, "that matches " + rule.Excerpt(c.Regex)}, err
		}
		return breach{sql.Or(sql.Not(found), s.notScalar()), "that does not match " + rule.Excerpt(c.Regex)}, err
	case rule.Format:
		return k.format(s, c.Name)
	case rule.UniqueItems:
		array := s.asArray()
		if !array.Type.Is(sql.Array, sql.Unknown) {
			return breach{}, s.wrongType("an array")
		}
		return breach{sql.HasRepeats.Of(array.Expr), "in which an item repeats"}, nil
	case rule.HasMembers:
		return k.hasMembers(s, c)
	}
	return breach{}, fmt.Errorf("a constraint of type %T cannot be compiled", constraint)
}

func (k *check) listed(s *subject, list []string, allowed bool) (breach, error) {
	values, err := k.allWritten(list)
	if err != nil {
		return breach{}, err
	}
	column, err := s.asListed()
	switch {
	case err != nil:
		return breach{}, err
	case allowed:
		return breach{sql.Or(column.Outside(values), column.unreadable), "outside the allowed values"}, nil
	}
	return breach{column.Among(values), "among the forbidden values"}, nil
}

// outOfBounds holds the words for a failed comparison of numbers, of times and of sizes.
var outOfBounds = map[rule.Op]struct{ number, time, size string }{
	rule.GreaterOrEqual: {"below", "before", "fewer than"},
	rule.Greater:        {"at or below", "at or before", "at most"},
	rule.LessOrEqual:    {"above", "after", "more than"},
	rule.Less:           {"at or above", "at or after", "at least"},
	rule.Equal:          {"other than", "other than", "other than"},
	rule.NotEqual:       {"of", "of", "exactly"},
}

func (k *check) bound(s *subject, c rule.Bound) (breach, error) {
	limit, err := k.written(c.Limit)
	if err != nil {
		return breach{}, err
	}
	column, err := s.asOrdered(limit.Text)
	if err != nil {
		return breach{}, err
	}
	breaks, err := column.Breaks(c.Op, limit)
	if err == nil && column.Type.Is(sql.Float) && s.stored.Is(sql.Text, sql.Cell, sql.JSON) {
		breaks, err = s.compareAsInteger(breaks, c.Op, limit)
	}
	phrase := outOfBounds[c.Op].number + " " + c.Limit
	if column.Type.Is(sql.Date, sql.Time, sql.Timestamp, sql.Instant) {
		phrase = outOfBounds[c.Op].time + " " + c.Limit
	}
	if column.unreadable != nil {
		phrase += " or unreadable"
	}
	return breach{sql.Or(breaks, column.unreadable), phrase}, err
}

// compareAsInteger compares whole numbers exactly if the limit is too large for a float to represent.
func (s *subject) compareAsInteger(asFloat sql.Expr, op rule.Op, limit scalar.Written) (sql.Expr, error) {
	number := scalar.Number(limit.Text)
	if number == nil || number.Abs(number).Cmp(big.NewRat(1<<53, 1)) < 0 || number.Cmp(scalar.PowerOfTen(37)) > 0 {
		return asFloat, nil
	}
	whole, err := s.convert(s.raw, s.stored, sql.Integer)
	if err != nil {
		return nil, err
	}
	exact, err := scalar.Column{Expr: whole.Expr, Type: whole.Type}.Breaks(op, limit)
	return sql.Or(exact, sql.And(sql.IsNull(whole.Expr), asFloat)), err
}

func (k *check) multipleOf(s *subject, c rule.MultipleOf) (breach, error) {
	written, err := k.written(c.Step)
	if err != nil {
		return breach{}, err
	}
	step := scalar.Number(written.Text)
	if step == nil || step.Sign() <= 0 {
		return breach{}, fmt.Errorf("multipleOf needs a number above 0, not %q", c.Step)
	}
	column, err := s.asNumber()
	if err != nil {
		return breach{}, err
	}
	breaks, err := column.NotMultipleOf(step, written.Shown)
	return breach{sql.Or(breaks, column.unreadable), "that is not a multiple of " + c.Step}, err
}

// digits tests the whole part if there is a precision, and otherwise the fraction.
func (k *check) digits(s *subject, c rule.Digits) (breach, error) {
	column, err := s.asNumber()
	if err != nil {
		return breach{}, err
	}
	scale, err := k.digitCount(c.Scale)
	if err != nil {
		return breach{}, err
	}
	if c.Precision == "" {
		breaks, err := column.NotMultipleOf(scalar.PowerOfTen(-scale), "")
		return breach{sql.Or(breaks, column.unreadable), "with more than " + c.Scale + " decimal places"}, err
	}
	precision, err := k.digitCount(c.Precision)
	if err != nil {
		return breach{}, err
	}
	limit := scalar.PowerOfTen(precision - scale)
	breaks, err := outside(column, rule.Greater, new(big.Rat).Neg(limit), rule.Less, limit)
	return breach{breaks, "too large for " + c.Precision + " digits"}, err
}

func (k *check) digitCount(written string) (int, error) {
	const most = 1000
	if written == "" {
		return 0, nil
	}
	n, err := k.number(written)
	if err != nil {
		return 0, err
	}
	if !n.IsInt() || n.Sign() < 0 || n.Cmp(big.NewRat(most, 1)) > 0 {
		return 0, fmt.Errorf("%q is not a number of digits", written)
	}
	return int(n.Num().Int64()), nil
}

// outside holds where a number breaks either of two bounds.
func outside(column view, lowOp rule.Op, low *big.Rat, highOp rule.Op, high *big.Rat) (sql.Expr, error) {
	below, lowErr := column.Breaks(lowOp, scalar.Written{Text: scalar.Digits(low)})
	above, highErr := column.Breaks(highOp, scalar.Written{Text: scalar.Digits(high)})
	return sql.Or(below, above, column.unreadable), errors.Join(lowErr, highErr)
}

func (k *check) size(s *subject, c rule.Size) (breach, error) {
	limit, err := k.written(c.Limit)
	if err != nil {
		return breach{}, err
	}
	size, err := s.size(c.Of)
	if err != nil {
		return breach{}, err
	}
	breaks, err := scalar.Column{Expr: size, Type: sql.Type{Kind: sql.Integer, Bits: 64}}.Breaks(c.Op, limit)
	return breach{breaks, fmt.Sprintf("with %s %s %s", outOfBounds[c.Op].size, c.Limit, c.Of)}, err
}

// size is NULL where the subject is.
func (s *subject) size(of rule.Sized) (sql.Expr, error) {
	array, object := s.asArray(), s.asObject()
	switch {
	case of == rule.Characters:
		text, err := s.asText()
		return sql.Length.Of(text), err
	case of == rule.Elements && array.Type.Is(sql.Array, sql.Unknown):
		return sql.ArraySize.Of(array.Expr), nil
	case of == rule.Elements:
		return nil, s.wrongType("an array")
	case object.Type.Is(sql.JSON):
		return sql.Only(sql.ArraySize.Of(sql.JSONKeys.Of(object.Expr)), sql.NotNull(object.Expr)), nil
	case object.Type.Is(sql.Map, sql.Unknown):
		return sql.ArraySize.Of(sql.MapKeys.Of(object.Expr)), nil
	case !object.Type.Is(sql.Struct):
		return nil, s.wrongType("an object")
	}
	// A struct always has all its members, so those that are set are counted.
	var size sql.Expr = sql.Int(0)
	for _, field := range object.Type.Fields {
		isSet := sql.NotNull(sql.Member{Of: object.Expr, Name: field.Name})
		size = sql.Plus.Of(size, sql.Coalesce.Of(sql.Only(sql.Int(1), isSet), sql.Int(0)))
	}
	return sql.Only(size, sql.NotNull(object.Expr)), nil
}

// found holds where an ECMA-262 expression is found in the subject.
func (k *check) found(s *subject, regex string) (sql.Expr, error) {
	pattern, err := k.written(regex)
	if err != nil {
		return nil, err
	}
	text, err := s.asText()
	if err != nil {
		return nil, err
	}
	re2, err := ecma.ToRE2(pattern.Text)
	if err != nil {
		return nil, err
	}
	return k.matches(text, re2, pattern.Shown)
}

func (k *check) hasMembers(s *subject, c rule.HasMembers) (breach, error) {
	var lacks []sql.Expr
	for _, name := range c.Names {
		member, err := k.table.subject(k.table.child(s.property, name))
		if _, absent := errors.AsType[*missingProperty](err); absent {
			lacks = append(lacks, sql.Truth(true))
		} else if err != nil {
			return breach{}, err
		} else if member.parent != s {
			return breach{}, s.wrongType("an object")
		} else {
			lacks = append(lacks, sql.IsNull(member.raw))
		}
	}
	return breach{sql.And(sql.NotNull(s.asObject().Expr), sql.Or(lacks...)), "that lacks one of " + listing(c.Names)}, nil
}
