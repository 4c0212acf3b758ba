// Package draft holds the contract that assay init proposes, and writes it as ODCS.
package draft

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/labels"
	"github.com/assay/assay/internal/sqltree"
)

// Contract is a first draft.
type Contract struct {
	ID     string
	Origin string // What it was drafted from.
	Server contracts.Server
	// NullValues are the cells that stand for a missing value in the server's files.
	NullValues []string
	Objects    []*Object
	Team       Team
	// Notes say what was left out, and why.
	Notes []string
}

// Notef adds a note, once.
func (c *Contract) Notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

// Team is who is responsible for the data.
type Team struct {
	Name    string
	Members []labels.Owner
}

// Object is a table or a set of files.
type Object struct {
	Name, PhysicalName, Description string
	Tags                            []string
	Subject                         string // In the schema registry.
	Source                          Source

	Properties []*Property
	Rules      []Rule
	Closed     bool // Undeclared columns break the contract.
	Freshness  *Freshness
	Volume     *Volume
}

// Freshness is a limit on the age of a column's newest value.
type Freshness struct {
	Column   string
	Value    int
	Unit     string
	Evidence string
	// Suggested is set if the data does not support the limit. It is then written as a comment.
	Suggested bool
}

// Property is a column, or a part of one.
type Property struct {
	Name, Description string
	Type              contracts.LogicalType
	PhysicalType      string
	Personal          bool
	labels.Labels

	Required, Unique, PrimaryKey bool
	Options                      []Option
	References                   string // As object.property.
	Rules                        []Rule
	// CellFormat is how a text file spells its numbers.
	CellFormat string

	Properties []*Property
	Items      *Property
	// Evidence says why the terms were proposed.
	Evidence []string
	Source   Source
}

// Source is what a schema says beyond the draft. It is not written, and serves to compare the schema with a contract.
type Source struct {
	// Types replaces the draft's type: the branches of a union, or a type that ODCS 3.1 lacks.
	Types []contracts.LogicalType
	// Means is the type that Kafka Connect or Debezium has encoded as the value's own, if any.
	Means  contracts.LogicalType
	Values *Property // Of a map.
	// Allowed holds the only values that a choice between constants or enums may have.
	Allowed []Scalar
	// Closed is set if it has no members but those that are listed.
	Closed bool
	// NeverNull marks a value that has a default in place of null, and NoPresence one that the format cannot make required.
	NeverNull, NoPresence bool
	// Unread says why nothing is certain about the value, and UnreadMembers why it may have members that are not listed.
	Unread, UnreadMembers string
}

// Option is one of a property's logicalTypeOptions.
type Option struct {
	Name  string
	Value Scalar
}

// Scalar is a value. Bare is set for a number or a boolean.
type Scalar struct {
	Text string
	Bare bool
}

// Number is a whole number as a Scalar.
func Number(n int64) Scalar { return Scalar{Text: fmt.Sprint(n), Bare: true} }

// Rule is a metric that must be 0, or else at least AtLeast.
type Rule struct {
	Metric      string
	ValidValues []Scalar
	Properties  []string
	AtLeast     int64
	Warning     bool
	Evidence    string
}

// OneOf is the rule that allows only some values.
func OneOf(values []Scalar) Rule { return Rule{Metric: "invalidValues", ValidValues: values} }

// Texts makes a Scalar of each text.
func Texts(texts []string) []Scalar {
	values := make([]Scalar, len(texts))
	for i, text := range texts {
		values[i].Text = text
	}
	return values
}

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Reference spells object.property, if ODCS allows those names in one.
func Reference(object, property string) (string, bool) {
	return object + "." + property, plainName.MatchString(object) && plainName.MatchString(property)
}

var logicalTypes = map[sqltree.Kind]contracts.LogicalType{
	sqltree.Boolean: contracts.TypeBoolean, sqltree.Integer: contracts.TypeInteger,
	sqltree.Decimal: contracts.TypeNumber, sqltree.Float: contracts.TypeNumber,
	sqltree.Text: contracts.TypeString, sqltree.UUID: contracts.TypeString, sqltree.Enum: contracts.TypeString,
	sqltree.Date: contracts.TypeDate, sqltree.Time: contracts.TypeTime,
	sqltree.Timestamp: contracts.TypeTimestamp, sqltree.Instant: contracts.TypeTimestamp,
	sqltree.Struct: contracts.TypeObject, sqltree.Map: contracts.TypeObject, sqltree.Array: contracts.TypeArray,
}

// LogicalType is the ODCS type of a stored one. It is empty if there is none.
func LogicalType(of sqltree.Type) contracts.LogicalType {
	if of.Is(sqltree.Decimal) && of.Precision > 0 && of.Scale == 0 {
		return contracts.TypeInteger
	}
	return logicalTypes[of.Kind]
}
