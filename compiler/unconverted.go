package compiler

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/compiler/internal/scalar"
	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/compiler/internal/timeformat"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// doesNotConvert holds where there is a value that cannot be read as the declared type.
func (s *subject) doesNotConvert() sql.Expr {
	if !s.converted || s.isPlainCell() {
		return sql.Truth(false)
	}
	return sql.And(sql.NotNull(cmp.Or(s.written, s.raw)), sql.IsNull(s.value.Expr))
}

// isPlainCell reports whether the subject is a text cell that is declared as text.
func (s *subject) isPlainCell() bool {
	return s.converted && s.stored.Is(sql.Cell) && s.written == nil && s.table.declaredKind(s.property) == sql.Text
}

// needValues turns a pass into skipped if the subject has values and none converts, since
// the check then saw only NULLs.
func (k *check) needValues(in scope, s *subject) {
	if sql.Never(s.doesNotConvert()) {
		return
	}
	in.rows.Arrays = s.arrays
	read := k.measure(in.rows, scan.Count{Where: sql.And(in.where, sql.NotNull(s.value.Expr))})
	unread := k.measure(in.rows, scan.Count{Where: sql.And(in.where, s.doesNotConvert())})
	k.passGates = append(k.passGates, func(v values) verdict {
		if v.count(read).Sign() == 0 && v.count(unread).Sign() > 0 {
			return verdictf(Skipped, "no %s could be read as %s, so there was no value to check", s.name(), rule.Article(s.declared()))
		}
		return verdict{}
	})
}

// needNamedValues is needValues for each converted column that an author's SQL names.
func (k *check) needNamedValues(in scope, authored sql.Expr) {
	for _, field := range k.table.testedColumns(authored) {
		if field.Written == "" {
			continue
		}
		if s, err := k.table.subject(k.table.propertyNamed(field.Name)); err == nil {
			k.needValues(in, s)
		}
	}
}

// readsValues is false for rules that give a valid answer even when values do not convert.
func readsValues(r rule.Rule) bool {
	switch r.(type) {
	case rule.Type, rule.Missing, rule.Present:
		return false
	}
	return true
}

// likelyCause is a common reason why text does not convert: a pattern that detects it, and advice.
type likelyCause struct{ shape, cause string }

var (
	numberFormatCause = likelyCause{
		`^\s*[+-]?[0-9]+([.,' \x{a0}\x{202f}][0-9]+)*[,' \x{a0}\x{202f}][0-9]+(\.[0-9]+)?\s*$|^\s*[+-]?[1-9][0-9]{0,2}(\.[0-9]{3})+\s*$`,
		"a decimal comma or a thousands separator; say which with a format such as #.##0,00 or #,##0.00",
	}
	dateFormatCause = likelyCause{
		`^\s*[0-9]{1,2}[./-][0-9]{1,2}[./-][0-9]{2}`,
		"the day or the month first; say which with a format such as dd/MM/yyyy or MM/dd/yyyy",
	}
	nullMarkerCause = likelyCause{
		anyOfTexts(rule.NullMarkers),
		`a marker such as NA, NULL or \N; if that stands for a missing value, list it in the server's nullValues`,
	}
)

// anyOfTexts is a pattern that matches each of the texts as a whole.
func anyOfTexts(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(text)
	}
	return "^(" + strings.Join(quoted, "|") + ")$"
}

// unconverted counts the values that cannot be read as the declared type, or do not fit it.
func (k *check) unconverted(s *subject) (judge, error) {
	tooWide, err := k.exceedsPhysicalType(s)
	if err != nil {
		return nil, err
	}
	if s.isPlainCell() && sql.Never(tooWide) {
		return always(verdictf(Pass, "%s is text", s.name())), nil
	}
	scope, err := k.scope(s.reachOfMissingTimes(), s)
	if err != nil {
		return nil, err
	}
	phrase, candidates := s.conversionFault()
	if s.isPlainCell() {
		phrase = "does not fit " + s.property.PhysicalType
	} else if !sql.Never(tooWide) {
		phrase += ", or does not fit " + s.property.PhysicalType
	}
	count, err := k.countWhere(scope, sql.Or(s.doesNotConvert(), tooWide), nil, "have "+rule.Article(s.name())+" that "+phrase)
	if err != nil || !s.stored.Is(sql.Cell) || s.isPlainCell() {
		return count, err
	}
	ambiguous := make([]*scan.Measure, len(candidates))
	for i, candidate := range candidates {
		shaped, err := k.matches(cmp.Or(s.written, s.raw), candidate.shape, "")
		if err != nil {
			return nil, err
		}
		ambiguous[i] = k.measure(scope.rows, scan.Count{Where: sql.And(scope.where, s.doesNotConvert(), shaped)})
	}
	return func(v values) verdict {
		judged, causes := count(v), ""
		for i, candidate := range candidates {
			if n := v.count(ambiguous[i]); n.Sign() > 0 {
				causes += "; " + figure(n) + " of them " + agree(n, "have "+candidate.cause)
			}
		}
		if causes == "" && candidates[0] == dateFormatCause && judged.status == Fail {
			causes = "; for another spelling, give the property a format"
		}
		judged.message += causes
		return judged
	}, nil
}

// conversionFault completes "a price that …", and lists the likely causes.
func (s *subject) conversionFault() (phrase string, candidates []likelyCause) {
	phrase, format := "is not "+rule.Article(s.declared()), s.property.Format
	_, hasNumberFormat := parseNumberFormat(format)
	switch isMoment := s.value.Type.Is(sql.Date, sql.Time, sql.Timestamp, sql.Instant); {
	case hasNumberFormat, isMoment && timeformat.Looks(format):
		phrase += " written as " + format
	case isMoment:
		phrase, candidates = phrase+" written as in ISO 8601", []likelyCause{dateFormatCause}
	case s.value.Type.Is(sql.Integer, sql.Decimal, sql.Float):
		candidates = []likelyCause{numberFormatCause}
	}
	return phrase, append(candidates, nullMarkerCause)
}

// sizedType finds a length, or a precision and a scale, in any engine's type names.
// Contracts for files often use the types of the warehouse that will load them.
var sizedType = regexp.MustCompile(`(?i)^\s*(?:(\w*(?:char|string|text)\w*(?: varying)?)|(?:big)?(?:numeric|decimal|number|dec))\s*\(\s*(\d{1,9})\s*(?:char|byte|,\s*(\d+))?\s*\)[^\[]*$`)

// exceedsPhysicalType holds where a value converts but would not fit a column of the
// physical type. In a text file, nothing else enforces that.
func (k *check) exceedsPhysicalType(s *subject) (sql.Expr, error) {
	physical, _ := k.physicalType(s.property)
	name, _ := k.expand(s.property.PhysicalType)
	var limits []rule.Constraint
	switch value, size := s.value.Type, sizedType.FindStringSubmatch(name); {
	case physical.Length > 0 && physical.Is(sql.Array) && value.Is(sql.Array):
		limits = append(limits, rule.Size{Of: rule.Elements, Op: rule.Equal, Limit: strconv.Itoa(physical.Length)})
	case value.Is(sql.Array, sql.JSON):
	case size != nil && size[1] != "":
		limits = append(limits, rule.Size{Of: rule.Characters, Op: rule.LessOrEqual, Limit: size[2]})
	case !value.Is(sql.Integer, sql.Decimal, sql.Float, sql.Text):
	case size != nil:
		scale := cmp.Or(size[3], "0")
		limits = append(limits, rule.Digits{Precision: size[2], Scale: scale}, rule.Digits{Scale: scale})
	case physical.Is(sql.Integer) && physical.Bits > 0:
		least, greatest := scalar.Range(physical)
		limits = append(limits, rule.Bound{Op: rule.GreaterOrEqual, Limit: scalar.Digits(least)}, rule.Bound{Op: rule.LessOrEqual, Limit: scalar.Digits(greatest)})
	}
	broken, err := k.breachOfAny(s, limits)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be held to %s: %w", s.name(), s.property.PhysicalType, err)
	}
	return broken.where, nil
}
