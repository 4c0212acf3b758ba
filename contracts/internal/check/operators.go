package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// operators holds the folded spellings that ODCS, DCS and Soda use.
var operators = map[string]rule.Op{
	"mustbe":                     rule.Equal,
	"mustnotbe":                  rule.NotEqual,
	"mustbegreaterthan":          rule.Greater,
	"mustbegreaterorequalto":     rule.GreaterOrEqual,
	"mustbegreaterthanorequalto": rule.GreaterOrEqual,
	"mustbegreaterthanorequal":   rule.GreaterOrEqual,
	"mustbelessthan":             rule.Less,
	"mustbelessorequalto":        rule.LessOrEqual,
	"mustbelessthanorequalto":    rule.LessOrEqual,
	"mustbelessthanorequal":      rule.LessOrEqual,
}

// rangeOperators says of each whether it is negated.
var rangeOperators = map[string]bool{"mustbebetween": false, "mustnotbebetween": true, "mustbenotbetween": true}

// OperatorNames are the operators as ODCS spells them.
var OperatorNames = []string{"mustBe", "mustNotBe", "mustBeGreaterThan", "mustBeGreaterOrEqualTo",
	"mustBeLessThan", "mustBeLessOrEqualTo", "mustBeBetween", "mustNotBeBetween"}

// IsOperator reports whether a key is an operator in any spelling.
func IsOperator(key string) bool {
	_, isRange := rangeOperators[doc.Fold(key)]
	return isRange || operators[doc.Fold(key)] != ""
}

// Operators lists the operators among a mapping's keys, in order of name.
func Operators(n *doc.Node) []string {
	var names []string
	for _, entry := range n.Pairs() {
		if IsOperator(entry.Key) {
			names = append(names, entry.Key)
		}
	}
	slices.Sort(names)
	return names
}

// Thresholds reads the operators among a mapping's keys. inclusive says whether a range
// includes its bounds.
func Thresholds(n *doc.Node, inclusive bool) ([]rule.Threshold, error) {
	var thresholds []rule.Threshold
	for _, entry := range n.Pairs() {
		if op := operators[doc.Fold(entry.Key)]; op != "" {
			limit := strings.TrimSpace(entry.Value.String())
			if limit == "" {
				return nil, fmt.Errorf("%s needs a number", entry.Key)
			}
			thresholds = append(thresholds, Compare(op, limit))
		}
		if negate, isRange := rangeOperators[doc.Fold(entry.Key)]; isRange {
			bounds, ok := entry.Value.Texts()
			if !ok || len(bounds) != 2 || len(entry.Value.Items) != 2 {
				return nil, fmt.Errorf("%s needs two numbers, such as [1, 10]", entry.Key)
			}
			threshold, err := Range(bounds[0], bounds[1], inclusive, inclusive)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", entry.Key, err)
			}
			threshold.Negate = negate
			thresholds = append(thresholds, threshold)
		}
	}
	return thresholds, nil
}

// Compare is the threshold of one comparison.
func Compare(op rule.Op, limit string) rule.Threshold {
	return rule.Threshold{All: []rule.Comparison{{Op: op, Limit: limit}}}
}

// Range is the threshold of values between two bounds.
func Range(low, high string, withLow, withHigh bool) (rule.Threshold, error) {
	from, fromKnown := doc.Text(doc.Place{}, low).Number()
	to, toKnown := doc.Text(doc.Place{}, high).Number()
	if fromKnown && toKnown && from > to {
		return rule.Threshold{}, fmt.Errorf("the smaller bound comes first, and %s is above %s", low, high)
	}
	return rule.Threshold{All: []rule.Comparison{{Op: Above(withLow), Limit: low}, {Op: Below(withHigh), Limit: high}}}, nil
}

// Above is the comparison with a lower bound.
func Above(inclusive bool) rule.Op {
	if inclusive {
		return rule.GreaterOrEqual
	}
	return rule.Greater
}

// Below is the comparison with an upper bound.
func Below(inclusive bool) rule.Op { return Above(!inclusive).Negated() }

// IsPercent reads a rule's unit. A near miss of "percent" is an error, since
// taking it for rows would change the verdict.
func IsPercent(unit string) (bool, error) {
	spellings := []string{"percent", "percents", "percentage", "pct", "%"}
	if slices.Contains(spellings, doc.Fold(unit)) {
		return true, nil
	}
	if hint := doc.Hint(unit, spellings[:1]); hint != "" {
		return false, fmt.Errorf("the unit %q is unknown%s", unit, hint)
	}
	return false, nil
}

// CountsRows is false of a unit that is a share, a rate or a multiple, in which a limit
// would mean something else than a number of rows.
func CountsRows(unit string) bool {
	if strings.Contains(" "+strings.ToLower(unit), " per ") || strings.Contains(unit, "/") {
		return false
	}
	return !slices.Contains(strings.Fields("ratio fraction share proportion rate decimal permille ppm bp basispoint k m thousand million billion"),
		strings.TrimSuffix(doc.Fold(unit), "s"))
}
