package rule

// Op is a comparison.
type Op string

// The comparisons, spelt as messages show them.
const (
	Equal          Op = "="
	NotEqual       Op = "!="
	Less           Op = "<"
	LessOrEqual    Op = "<="
	Greater        Op = ">"
	GreaterOrEqual Op = ">="
)

// Holds reports whether the comparison is true of a three-way comparison's result.
func (op Op) Holds(order int) bool {
	switch op {
	case Equal:
		return order == 0
	case NotEqual:
		return order != 0
	case Less:
		return order < 0
	case LessOrEqual:
		return order <= 0
	case Greater:
		return order > 0
	case GreaterOrEqual:
		return order >= 0
	}
	return false
}

// Negated is the comparison that holds exactly when op does not.
func (op Op) Negated() Op {
	switch op {
	case Equal:
		return NotEqual
	case NotEqual:
		return Equal
	case Less:
		return GreaterOrEqual
	case LessOrEqual:
		return Greater
	case Greater:
		return LessOrEqual
	case GreaterOrEqual:
		return Less
	}
	return op
}

// Comparison is "value Op Limit", where Limit is a number, true or false.
type Comparison struct {
	Op    Op
	Limit string
}

// Threshold holds when all its comparisons do: one for a plain operator, a
// lower and an upper one for a range.
type Threshold struct {
	All []Comparison
	// Negate makes it hold when they do not all hold: "not between".
	Negate bool
}

// Expect says how a rule's value is judged. With no thresholds and no Mostly,
// the value must be 0. Structure and service levels carry their own limits.
type Expect struct {
	Must []Threshold // Each must hold, or the term is broken.
	Warn []Threshold // Each should hold, or the result is a warning.
	// Percent turns a count into a percentage of the rows in scope.
	Percent bool
	// Mostly is the share, from 0 to 1, of the values looked at that must not
	// offend. The value stays the number that do.
	Mostly string
	// When, if set, picks the rows that all this is expected of.
	When *Filter
	// Remark ends the message of a measured result.
	Remark string
	// NullHolds lets an aggregate of no values pass.
	NullHolds bool `json:",omitempty"`
}
