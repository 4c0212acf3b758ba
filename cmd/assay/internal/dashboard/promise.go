package dashboard

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

// promise is what a term says, with its values as the contract writes them.
type promise struct {
	Words string
	// Code is the author's SQL, and Where the SQL that limits the rows.
	Code, Where string
	Description string
}

// promiseOf is empty for nil, which stands for a check that the contract's text lacks.
func promiseOf(term *contracts.Term) (p promise) {
	if term == nil {
		return p
	}
	p = promise{Words: cmp.Or(serviceLevel(term), measure(term)), Where: term.Where, Description: term.Description}
	switch r := term.Rule.(type) {
	case rule.Condition:
		p.Code = r.SQL
	case rule.Query:
		p.Code = r.SQL
	case rule.Expression:
		p.Code = r.SQL
	case rule.Freshness:
		p.Code = r.SQL
	}
	if p.Words = strings.TrimSpace(p.Words + tolerance(term)); term.Expect.Remark != "" {
		p.Words += "; " + term.Expect.Remark
	}
	return p
}

// serviceLevel is empty for any other term.
func serviceLevel(term *contracts.Term) string {
	column := cmp.Or(term.Property.Path(), "value")
	switch r := term.Rule.(type) {
	case rule.Freshness:
		if r.Limit.Value == "" {
			return "the age of the newest " + column
		} else if term.Kind == "frequency" {
			return fmt.Sprintf("a new %s every %s", column, r.Limit)
		}
		return fmt.Sprintf("the newest %s is at most %s old", column, r.Limit)
	case rule.Deadline:
		words := "delivered by " + r.At
		if r.Every.Value != "" {
			words += ", every " + r.Every.String()
		}
		if term.Object != nil && term.Object.Settings.Timezone != "" {
			words += "; the contract's time zone is " + term.Object.Settings.Timezone
		}
		return words
	case rule.Retention:
		return fmt.Sprintf("no %s is older than %s", column, r.Limit)
	case rule.Lag:
		return fmt.Sprintf("%s is at most %s after %s", column, r.Limit, r.Since.Name())
	case rule.Expiry:
		if r.WarnOnly {
			return "supported until " + r.At
		}
		return "available until " + r.At
	case rule.Availability:
		return "readable in " + r.Percent + "% of runs"
	case rule.TimeToDetect:
		return "a fault is detected within " + r.Limit.String()
	case rule.TimeToNotify:
		return "a fault is notified within " + r.Limit.String()
	case rule.TimeToRepair:
		return "a fault is repaired within " + r.Limit.String()
	}
	return ""
}

// measure is rule.Describe, where that suits a reader who cannot see the contract.
func measure(term *contracts.Term) string {
	switch r := term.Rule.(type) {
	case rule.Unmeasurable:
		return spaced(term.Wording)
	case rule.Exists:
		return "present"
	case rule.Type:
		return strings.Trim(string(term.Property.LogicalType)+", "+term.Property.PhysicalType, ", ")
	case rule.ColumnCount:
		return "columns"
	case rule.Anomaly:
		return r.CheckID + " stays in the range that its history predicts"
	case rule.Aggregate:
		if r.OfLength {
			return r.Describe() + " length"
		}
	case rule.Duplicates:
		if len(r.Columns) == 0 {
			return "unique"
		}
	case rule.Condition:
		if r.Offends {
			return "no row meets this"
		}
		return "every row meets this"
	case rule.Query:
		if r.CountRows {
			return "this query returns no rows"
		}
	}
	return rule.Describe(term.Rule)
}

const quoted = `"(?:[^"\\]|\\.)*"`

var quotedOrSeparator, keyAndText = regexp.MustCompile(quoted + `|[:,]`), regexp.MustCompile(`[\w-]+:` + quoted)

// spaced lets a rule that was stored as (key:"value",…) be read, and wrapped. It hides what may be a secret.
func spaced(wording string) string {
	if !strings.HasSuffix(wording, ")") {
		return wording
	}
	wording = keyAndText.ReplaceAllStringFunc(wording, func(pair string) string {
		if key, _, _ := strings.Cut(pair, ":"); vars.MayBeSecret(key) {
			return key + `:"…"`
		}
		return pair
	})
	return quotedOrSeparator.ReplaceAllStringFunc(wording, func(part string) string {
		if len(part) == 1 {
			return part + " "
		}
		return part
	})
}

// tolerance is a term's thresholds, to follow its measure.
func tolerance(term *contracts.Term) (words string) {
	e := term.Expect
	must, warn := rule.DescribeThresholds(e.Must), rule.DescribeThresholds(e.Warn)
	unit := ""
	if _, isAge := term.Rule.(rule.Freshness); isAge {
		unit = "seconds"
	} else if e.Percent {
		unit = "percent"
	}
	countsOffenders := term.Rule.Traits().CountsOffenders
	switch {
	case e.Mostly != "":
		words = ", for a share of at least " + e.Mostly + " of the values"
	case must == "", countsOffenders && must == "= 0":
	case countsOffenders && strings.Contains(must, ">"): // It asks for some, so they are no exception.
		words = "; cases that are not: " + limits(must, unit)
	case countsOffenders && e.Percent:
		words = ", except in " + limits(must, unit) + " of rows"
	case countsOffenders:
		words = ", except in " + limits(must, unit) + " cases"
	default:
		words = " " + limits(must, unit)
	}
	if warn != "" {
		words += "; warns unless " + limits(warn, unit)
	}
	return words
}
