package rule

import (
	"fmt"
	"strings"
)

// Constraint is something that each non-NULL value must satisfy.
type Constraint interface{ describe() string }

// OneOf allows only the listed values. A null in the author's list is left out.
type OneOf struct{ Values []string }

func (c OneOf) describe() string { return "one of " + commas(c.Values) }

// NoneOf forbids the listed values.
type NoneOf struct{ Values []string }

func (c NoneOf) describe() string { return "none of " + commas(c.Values) }

// Bound demands "value Op Limit" of a number, date or time.
type Bound struct {
	Op    Op
	Limit string
}

func (c Bound) describe() string { return fmt.Sprintf("%s %s", c.Op, c.Limit) }

// MultipleOf demands a multiple of Step, in decimal arithmetic.
type MultipleOf struct{ Step string }

func (c MultipleOf) describe() string { return "a multiple of " + c.Step }

// Size demands "size Op Limit".
type Size struct {
	Of    Sized
	Op    Op
	Limit string
}

func (c Size) describe() string { return fmt.Sprintf("%s %s %s", c.Op, c.Limit, c.Of) }

// Sized is what a Size counts.
type Sized string

// The things that have a size.
const (
	Characters Sized = "characters"
	Elements   Sized = "items"
	Members    Sized = "properties"
)

// Pattern demands that an ECMA-262 expression is found in the value.
type Pattern struct {
	Regex  string
	Negate bool
}

func (c Pattern) describe() string {
	if c.Negate {
		return "not matching " + c.Regex
	}
	return "matching " + c.Regex
}

// Format demands a named format (email, u8) or a date format (yyyy-MM-dd).
type Format struct{ Name string }

func (c Format) describe() string { return "format " + c.Name }

// Digits demands that a number fits a precision and a scale. Either may be empty.
type Digits struct{ Precision, Scale string }

func (c Digits) describe() string {
	return fmt.Sprintf("digits (%s)", strings.Trim(c.Precision+", "+c.Scale, ", "))
}

// UniqueItems demands that no item of an array repeats.
type UniqueItems struct{}

func (UniqueItems) describe() string { return "no repeated items" }

// HasMembers demands that the named members of an object are not NULL.
type HasMembers struct{ Names []string }

func (c HasMembers) describe() string { return "has " + commas(c.Names) }
