// Package rule is the format-neutral vocabulary of what a term can promise.
//
// Readers translate every contract format into these types, and the compiler
// turns each into measures. Scalars stay as the text the author wrote, with
// any ${VAR} unresolved, so that no digit is lost and no secret is held.
package rule

// Rule says what a term measures. Unless a rule names columns, it is about the
// property or object that holds its term.
type Rule interface{ Traits() Traits }

// Traits is what readers, the compiler, diff and export need to know about a rule.
type Traits struct {
	// Dimension is used unless the author names one. Empty means Conformity.
	Dimension Dimension
	// NeedsProperty makes the rule an error unless it is under a property or names one.
	NeedsProperty bool
	// NoFilter is set if a where clause cannot narrow the rule to some rows.
	NoFilter bool
	// CountsOffenders is set if the value is a count of faults: 0 is perfect, and less is better.
	CountsOffenders bool
	// FromHistory is set if the rule is judged from earlier runs or the schedule.
	FromHistory bool
	// AboutObject is set if the rule is a promise about the whole object, though one property measures it.
	AboutObject bool
	// Opaque is set if diff cannot tell whether a change to the rule's arguments,
	// such as its SQL, tightens or loosens it.
	Opaque bool
}

// Dimension is a data quality dimension, as ODCS names them.
type Dimension string

// The dimensions.
const (
	Accuracy     Dimension = "accuracy"
	Completeness Dimension = "completeness"
	Conformity   Dimension = "conformity"
	Consistency  Dimension = "consistency"
	Coverage     Dimension = "coverage"
	Timeliness   Dimension = "timeliness"
	Uniqueness   Dimension = "uniqueness"
)

// Unmeasurable is a valid term that cannot be measured. It is reported as skipped.
type Unmeasurable struct{ Reason string }

func (Unmeasurable) Traits() Traits { return Traits{Opaque: true} }

// Broken is a term that should be measured and is written wrongly. It is
// reported as an error.
type Broken struct{ Reason string }

func (Broken) Traits() Traits { return Traits{Opaque: true} }
