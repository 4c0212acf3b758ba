package compiler

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/compiler/internal/scalar"
	"github.com/assay/assay/compiler/internal/timeformat"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

const (
	hexDigit   = `[0-9A-Fa-f]`
	hostLabel  = `[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?`
	mailAtom   = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
	mailLabel  = `[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?`
	uriText    = `([A-Za-z0-9._~:/?@!$&'()*+,;=-]|%` + hexDigit + `{2})*`
	octet      = `(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])`
	ipv4       = octet + `(\.` + octet + `){3}`
	leapYear   = `([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)`
	fullDate   = `([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|` + leapYear + `-02-29)`
	hourMinute = `([01][0-9]|2[0-3]):[0-5][0-9]`
	timeOfDay  = hourMinute + `:([0-5][0-9]|60)(\.[0-9]+)?`
	utcOffset  = `([Zz]|[+-]` + hourMinute + `)`
	// longestHostname is in characters, without a closing dot.
	longestHostname = 253
)

// textFormats holds, in RE2, the formats of text that are checked.
var textFormats = map[string]string{
	"email":    mailAtom + `(\.` + mailAtom + `)*@` + mailLabel + `(\.` + mailLabel + `)+`,
	"uuid":     hexDigit + `{8}-` + hexDigit + `{4}-` + hexDigit + `{4}-` + hexDigit + `{4}-` + hexDigit + `{12}`,
	"uri":      `[A-Za-z][A-Za-z0-9+.-]*:(//(` + uriText + `@)?\[[0-9A-Za-z:.]+\])?` + uriText + `(#` + uriText + `)?`,
	"hostname": hostLabel + `(\.` + hostLabel + `)*\.?`,
	"ipv4":     ipv4,
	"ipv6":     ipv6(),
	// These are RFC 3339's, except that a time alone needs no offset.
	"date":      fullDate,
	"time":      timeOfDay + utcOffset + `?`,
	"date-time": fullDate + `[Tt]` + timeOfDay + utcOffset,
}

var formatSynonyms = map[string]string{"datetime": "date-time", "date_time": "date-time", "url": "uri", "guid": "uuid"}

// storedFormats lists the types whose every value is of a format.
var storedFormats = map[string][]sql.Kind{"date": {sql.Date}, "time": {sql.Time}, "date-time": {sql.Timestamp, sql.Instant}}

// ipv6 has one alternative for each number of groups that may follow "::".
func ipv6() string {
	const group = hexDigit + `{1,4}`
	groups := func(n int) string { return `(` + group + `:){` + strconv.Itoa(n) + `}` }
	lastTwo := `(` + group + `:` + group + `|` + ipv4 + `)`
	forms := []string{groups(6) + lastTwo}
	for after := range 8 {
		before := ""
		if after < 7 {
			before = `((` + group + `:){0,` + strconv.Itoa(6-after) + `}` + group + `)?`
		}
		tail := []string{"", group, groups(max(0, after-2)) + lastTwo}[min(after, 2)]
		forms = append(forms, before+"::"+tail)
	}
	return "(" + strings.Join(forms, "|") + ")"
}

var integerFormat = regexp.MustCompile(`^([iu])(8|16|32|64|128)$`)

func (k *check) format(s *subject, written string) (breach, error) {
	name, err := k.expand(written)
	if err != nil {
		return breach{}, err
	}
	lower := strings.ToLower(name)
	lower = cmp.Or(formatSynonyms[lower], lower)
	if _, known := textFormats[lower]; known {
		return k.textFormat(s, lower)
	}
	if parts := integerFormat.FindStringSubmatch(lower); parts != nil {
		column, err := s.as("a number", sql.Integer, sql.Decimal, sql.Float)
		if err != nil {
			return breach{}, err
		}
		bits, _ := strconv.Atoi(parts[2])
		least, greatest := scalar.Range(sql.Type{Kind: sql.Integer, Bits: bits, Unsigned: parts[1] == "u"})
		breaks, err := outside(column, rule.GreaterOrEqual, least, rule.LessOrEqual, greatest)
		return breach{breaks, "outside the range of " + written}, err
	}
	if _, isNumber := parseNumberFormat(name); isNumber && s.converted && s.inTextFile() {
		// A cell that is written otherwise counts against the type.
		return breach{sql.Truth(false), "that is not written as " + written}, nil
	}
	if timeformat.Looks(name) {
		return k.dateFormat(s, name)
	}
	return breach{}, skipf("the format %s is not one that can be checked", written)
}

func (k *check) textFormat(s *subject, name string) (breach, error) {
	phrase := "that is not in the " + name + " format"
	if s.stored.Is(storedFormats[name]...) {
		return breach{sql.Truth(false), phrase}, nil
	}
	if err := s.requireTextForm(); err != nil && storedFormats[name] != nil {
		return breach{}, err
	}
	text, err := s.asText()
	if err != nil {
		return breach{}, err
	}
	valid, err := k.matches(text, "^"+textFormats[name]+"$", "")
	var tooLong sql.Expr
	if name == "hostname" {
		tooLong = sql.Compare{Left: sql.Length.Of(text), Op: rule.Greater, Right: sql.Int(longestHostname)}
	}
	return breach{sql.Or(sql.Not(valid), tooLong, s.notScalar()), phrase}, err
}

// requireTextForm skips a format check on a column that is stored as a date or time.
func (s *subject) requireTextForm() error {
	if s.stored.Is(sql.Date, sql.Time, sql.Timestamp, sql.Instant) {
		return skipf("%s is stored as %s, which has no spelling to check", s.name(), s.stored.Name)
	}
	return nil
}

func (k *check) dateFormat(s *subject, name string) (breach, error) {
	if err := s.requireTextForm(); err != nil {
		return breach{}, err
	}
	format, err := timeformat.Parse(name)
	if err != nil {
		return breach{}, err
	}
	text, err := s.asText()
	if err != nil {
		return breach{}, err
	}
	parsed, err := k.parseMoment(text, format)
	breaks := sql.And(sql.NotNull(text), sql.IsNull(parsed.Expr))
	return breach{sql.Or(breaks, s.notScalar()), "that does not parse as " + name}, err
}
