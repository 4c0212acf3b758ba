package gx

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/rule"
)

// frameType gives the family that some types of Python, pandas and Spark stand for.
type frameType struct {
	name   *regexp.Regexp
	family string
}

var frameTypes = []frameType{
	{regexp.MustCompile(`^(u?int(8|16|32|64|_)?|U?Int(8|16|32|64)|long|(Byte|Short|Integer|Long)Type)$`), "integer"},
	{regexp.MustCompile(`^(float(16|32|64|_)?|Float(32|64)|(Float|Double)Type)$`), rule.Floats},
	{regexp.MustCompile(`^Decimal(Type)?$`), rule.Decimals},
	{regexp.MustCompile(`^(str_?|string|object|O|unicode|StringType)$`), "string"},
	{regexp.MustCompile(`^(bool_?|BooleanType)$`), "boolean"},
	{regexp.MustCompile(`^(datetime(64.*)?|Timestamp|Timestamp(NTZ)?Type)$`), "timestamp"},
	{regexp.MustCompile(`^DateType$`), "date"},
}

// typeAmong treats a name that is not in frameTypes as one of the warehouse's own types.
func (e *expectationReader) typeAmong(names ...string) rule.Rule {
	e.Get("mostly") // All of a column's values have its type.
	if strings.Join(names, "") == "" {
		e.Fail(check.Broken("%s names no type", e.Kind))
	}
	var among rule.TypeAmong
	for _, name := range names {
		named := rule.NamedType{Name: name}
		if at := slices.IndexFunc(frameTypes, func(t frameType) bool { return t.name.MatchString(strings.TrimSuffix(name, "()")) }); at >= 0 {
			named.Family = frameTypes[at].family
		}
		among.Types = append(among.Types, named)
	}
	return among
}
