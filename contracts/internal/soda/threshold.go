package soda

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

var (
	comparison = regexp.MustCompile(`^(<=|>=|!=|<>|==?|<|>)\s*(.+)$`)
	// A round bracket excludes its bound. A square bracket, or none, includes it.
	interval = regexp.MustCompile(`^(not\s+)?between\s*([(\[]?)\s*(.+?)\s+and\s+(.+?)\s*([)\]]?)$`)
	when     = regexp.MustCompile(`(?:^|\s)when\b\s*`)
	synonyms = map[string]rule.Op{"<>": rule.NotEqual, "==": rule.Equal}
)

// readThresholds reads the threshold on a check's line, which says what passes, and those
// under warn and fail, which say what does not.
func (r *checkReader) readThresholds(passes string) {
	if passes != "" {
		r.Expect.Must = append(r.Expect.Must, r.threshold(passes))
	}
	r.Expect.Must = append(r.Expect.Must, r.alerts("fail")...)
	r.Expect.Warn = r.alerts("warn")
}

func (r *checkReader) alerts(level string) []rule.Threshold {
	conditions, flat := r.Get(level).Texts()
	if !flat {
		r.Fail(check.Broken("write %s like %s: when > 10", level, level))
	}
	var thresholds []rule.Threshold
	for _, condition := range when.Split(strings.Join(conditions, " "), -1) {
		if condition == "" {
			continue
		}
		r.Check.Identity += level
		threshold := r.threshold(condition)
		if len(threshold.All) == 1 {
			threshold.All[0].Op = threshold.All[0].Op.Negated()
		} else {
			threshold.Negate = !threshold.Negate
		}
		thresholds = append(thresholds, threshold)
	}
	return thresholds
}

func (r *checkReader) threshold(text string) rule.Threshold {
	text = strings.TrimSpace(text)
	if parts := comparison.FindStringSubmatch(text); parts != nil {
		op := cmp.Or(synonyms[parts[1]], rule.Op(parts[1]))
		r.Check.Identity += string(op)
		return check.Compare(op, r.limit(parts[2]))
	}
	parts := interval.FindStringSubmatch(text)
	if parts == nil {
		r.Fail(check.Broken("%q is not a threshold; write one like < 10 or between 1 and 10", text))
		return rule.Threshold{}
	}
	r.Check.Identity += strings.TrimSpace(parts[1]) + "between"
	threshold, err := check.Range(r.limit(parts[3]), r.limit(parts[4]), parts[2] != "(", parts[5] != ")")
	if err != nil {
		r.Fail(check.Broken("%v", err))
	}
	threshold.Negate = parts[1] != ""
	return threshold
}

// limit is a threshold's number, in seconds if it is an age.
func (r *checkReader) limit(text string) string {
	if r.Kind == "freshness" {
		return r.seconds(rule.Period{Value: text})
	}
	text, percent := strings.CutSuffix(text, "%")
	text = strings.TrimSpace(text)
	if _, ok := doc.Bare(r.Place, text).Number(); !ok && !vars.Has(text) {
		r.Fail(check.Broken("the threshold %q is not a number", text))
	} else if percent && strings.HasSuffix(r.Kind, "_count") {
		r.Fail(check.Broken("%s counts rows, so its threshold cannot be a percentage", r.Kind))
	}
	return text
}

func (r *checkReader) seconds(age rule.Period) string {
	if vars.Has(age.Value) {
		r.Fail(check.Unmeasurable("a variable in a freshness threshold is not supported"))
	}
	span, err := age.Span()
	if err == nil && span.Months > 0 {
		err = fmt.Errorf("%q has no fixed length; write it in days, hours or minutes", age)
	}
	if err != nil {
		r.Fail(check.Broken("%v", err))
	}
	return strconv.FormatFloat(span.Fixed.Seconds(), 'f', -1, 64)
}
