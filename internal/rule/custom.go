package rule

import "github.com/assay/assay/internal/doc"

// Custom is a kind of rule that a contract writes as
//
//	{type: custom, engine: assay, implementation: {KEY: ...}}
type Custom interface {
	Rule
	// Key names the kind in the implementation, and in check ids.
	Key() string
	// Read builds a rule from the kind's own options, or returns a Broken. The
	// caller reads where, unit and the operators, and rejects unknown options.
	Read(Options) Rule
}

// Customs holds a zero value of each Custom. A new kind appends itself in an init function.
var Customs = []Custom{Condition{}, Aggregate{}, Reconcile{}, Anomaly{}, Drift{}}

// Options are the keys of an implementation. A value of the wrong form is recorded
// as a failure, so Read need not check for one.
type Options interface {
	Get(names ...string) *doc.Node
	Text(names ...string) string
	NeedText(names ...string) string
	NeedList(names ...string) []string
	Flag(name string, unset bool) bool
	// Under gives the options in a nested mapping. They need a Verify of their own.
	Under(name string) Options
	// Fail records a Broken as the reason why the rule cannot be measured.
	Fail(reason Rule)
	// Verify returns the rule, or else the first failure or unknown option.
	Verify(Rule) Rule
}
