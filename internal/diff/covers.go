package diff

import (
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/rule"
)

func subset[T comparable](part, whole []T) bool {
	members := make(map[T]bool, len(whole))
	for _, item := range whole {
		members[item] = true
	}
	return !slices.ContainsFunc(part, func(item T) bool { return !members[item] })
}

// covers reports whether all that offends the rule b also offends a, which is of the same type.
func covers(a, b rule.Rule) bool {
	switch a := a.(type) {
	case rule.Missing:
		b := b.(rule.Missing)
		return subset(b.Values, a.Values) && (b.Pattern == "" || a.Pattern == b.Pattern)
	case rule.Invalid:
		b := b.(rule.Invalid)
		return a.Distinct == b.Distinct && (a.NullOffends || !b.NullOffends) && covers(b.Missing, a.Missing) && !slices.ContainsFunc(b.Constraints, func(weak rule.Constraint) bool {
			return !slices.ContainsFunc(a.Constraints, func(strong rule.Constraint) bool { return entails(strong, weak) })
		})
	case rule.Duplicates:
		b := b.(rule.Duplicates)
		return a.Count == b.Count && a.Ignore <= b.Ignore && subset(rule.Names(a.Columns), rule.Names(b.Columns))
	case rule.Columns:
		b := b.(rule.Columns)
		return subset(b.Required, a.Required) && subset(b.Forbidden, a.Forbidden) && subset(b.Types, a.Types) && subset(b.Indexes, a.Indexes) &&
			(!b.Exact || a.Exact && subset(a.Required, b.Required)) && (!b.Ordered || a.Ordered && slices.Equal(a.Required, b.Required))
	case rule.Lacks:
		b := b.(rule.Lacks)
		return subset(b.Values, a.Values) && (!b.Exact || a.Exact && subset(a.Values, b.Values))
	case rule.TypeAmong:
		return subset(a.Types, b.(rule.TypeAmong).Types)
	case rule.Reconcile:
		b := b.(rule.Reconcile)
		return reflect.DeepEqual(a.With, b.With) && reflect.DeepEqual(a.Keys, b.Keys) &&
			limitEntails(rule.LessOrEqual, orZero(a.Tolerance), rule.LessOrEqual, orZero(b.Tolerance), notNegative)
	case rule.Pair:
		b := b.(rule.Pair)
		return slices.Equal(a.Left, b.Left) && slices.Equal(a.Right, b.Right) && a.Ignore <= b.Ignore &&
			limitEntails(a.Op, "0", b.Op, "0", anyNumber)
	}
	return reflect.DeepEqual(a, b)
}

func orZero(text string) string {
	if text == "" {
		return "0"
	}
	return text
}

func limitEntails(op rule.Op, limit string, weakOp rule.Op, weakLimit string, d domain) bool {
	if limit == weakLimit {
		limit, weakLimit, d = "0", "0", anyNumber
	}
	return only(op, moment(limit)).within(only(weakOp, moment(weakLimit)), d, false)
}

// entails reports whether every value that meets the constraint a also meets b.
func entails(a, b rule.Constraint) bool {
	if reflect.TypeOf(a) != reflect.TypeOf(b) {
		return false
	}
	switch a := a.(type) {
	case rule.OneOf:
		return subset(a.Values, b.(rule.OneOf).Values)
	case rule.NoneOf:
		return subset(b.(rule.NoneOf).Values, a.Values)
	case rule.HasMembers:
		return subset(b.(rule.HasMembers).Names, a.Names)
	case rule.Bound:
		b := b.(rule.Bound)
		return limitEntails(a.Op, a.Limit, b.Op, b.Limit, anyNumber)
	case rule.Size:
		b := b.(rule.Size)
		return a.Of == b.Of && limitEntails(a.Op, a.Limit, b.Op, b.Limit, counts)
	case rule.MultipleOf:
		step, weak := number(a.Step), number(b.(rule.MultipleOf).Step)
		return a == b || step != nil && weak != nil && weak.Sign() != 0 && step.Quo(step, weak).IsInt()
	case rule.Digits:
		return a == b || digitsEntail(a, b.(rule.Digits))
	case rule.Format:
		return a == b || rangeEntails(a.Name, b.(rule.Format).Name)
	}
	return a == b
}

func digitsEntail(a, b rule.Digits) bool {
	atMost := func(x, y *big.Rat) bool { return x != nil && y != nil && x.Cmp(y) <= 0 }
	whole := func(d rule.Digits) *big.Rat {
		precision, scale := number(d.Precision), number(orZero(d.Scale))
		if precision == nil || scale == nil {
			return nil
		}
		return precision.Sub(precision, scale)
	}
	return (b.Scale == "" || atMost(number(a.Scale), number(b.Scale))) && (b.Precision == "" || atMost(whole(a), whole(b)))
}

var sizedNumber = regexp.MustCompile(`^([iu])(\d+)$`)

// rangeEntails reports whether a format such as u8 fits into one such as i16. Floats
// never do, since the narrower has the same values less exactly.
func rangeEntails(a, b string) bool {
	narrow, wide := sizedNumber.FindStringSubmatch(a), sizedNumber.FindStringSubmatch(b)
	if narrow == nil || wide == nil {
		return false
	}
	bits, _ := strconv.Atoi(narrow[2])
	room, _ := strconv.Atoi(wide[2])
	return bits < room && (narrow[1] == wide[1] || narrow[1]+wide[1] == "ui")
}

var sqlToken = regexp.MustCompile("'[^']*'|\"[^\"]*\"|`[^`]*`|--.*\n?|[\\pL\\d_.${}]+|[<>=!:|]+|\\S")

// foldSQL drops the layout of SQL, and keeps what is in quotes as it is.
func foldSQL(sql string) string {
	tokens := sqlToken.FindAllString(strings.TrimRight(sql, "; \t\r\n"), -1)
	for i, token := range tokens {
		if !strings.ContainsAny(token, "'\"`$") {
			tokens[i] = strings.ToLower(token)
		}
	}
	return strings.Join(tokens, " ")
}
