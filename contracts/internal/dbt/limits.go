package dbt

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/rule"
)

const anyFailure = "!= 0"

var (
	comparison = regexp.MustCompile(`^(!=|<>|<=|>=|==?|<|>)\s*(-?\d+(?:\.\d+)?)$`)
	between    = regexp.MustCompile(`(?i)^(not\s+)?between\s+(-?\d+(?:\.\d+)?)\s+and\s+(-?\d+(?:\.\d+)?)$`)
	operators  = strings.NewReplacer("<>", "!=", "==", "=")
)

// readLimits is empty for dbt's default, that the count is 0. At the severity warn, dbt ignores error_if.
func readLimits(config *check.Options, severity string) (limits rule.Expect) {
	warnIf, errorIf := cmp.Or(config.Text("warn_if"), anyFailure), cmp.Or(config.Text("error_if"), anyFailure)
	if rule.OnlyWarns(severity) {
		errorIf = warnIf
	}
	if warnIf == anyFailure && errorIf == anyFailure {
		return limits
	}
	limits.Must = []rule.Threshold{unless(config, errorIf)}
	if warnIf != errorIf {
		limits.Warn = []rule.Threshold{unless(config, warnIf)}
	}
	return limits
}

// unless is the threshold that holds where a condition on the count does not.
func unless(config *check.Options, condition string) rule.Threshold {
	condition = strings.TrimSpace(condition)
	if parts := comparison.FindStringSubmatch(condition); parts != nil {
		return check.Compare(rule.Op(operators.Replace(parts[1])).Negated(), parts[2])
	}
	parts := between.FindStringSubmatch(condition)
	if parts == nil {
		config.Fail(check.Unmeasurable("the condition %q is not supported; write warn_if and error_if like '> 10' or 'between 1 and 10'", condition))
		return rule.Threshold{}
	}
	return rule.Threshold{Negate: parts[1] == "", All: []rule.Comparison{{Op: rule.GreaterOrEqual, Limit: parts[2]}, {Op: rule.LessOrEqual, Limit: parts[3]}}}
}
