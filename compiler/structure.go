package compiler

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

func init() {
	register((*check).declaredType)
	register((*check).typeAmong)
	register((*check).noExtraColumns)
	register((*check).columns)
	register((*check).columnCount)
}

func (k *check) declaredType(rule.Type) (judge, error) {
	s, err := k.subject()
	if err != nil {
		return nil, err
	}
	p := s.property
	if _, err := k.expand(p.PhysicalType); err != nil {
		return nil, err
	}
	_, known := k.physicalType(p)
	k.expected = s.declared()
	switch {
	case s.mismatch != "":
		return always(verdictf(Fail, "%s", s.mismatch)), nil
	case s.converted:
		return k.unconverted(s)
	case s.stored.Is(sql.Cell):
		return nil, skipf("a text cell cannot be checked against the type %s", s.declared())
	case !known && p.LogicalType == "" && p.PhysicalType != "":
		return nil, skipf("%s does not know the type %s, and there is no logical type to fall back on", k.Dialect.Name(), p.PhysicalType)
	}
	return always(verdictf(Pass, "%s is %s", s.name(), s.stored.Name)), nil
}

func (k *check) typeAmong(r rule.TypeAmong) (judge, error) {
	s, err := k.subject()
	if err != nil {
		return nil, err
	}
	k.expected = strings.Join(r.Names(), " or ")
	if k.offline() {
		return always(verdict{}), nil
	}
	if s.inTextFile() || s.stored.Base == "" {
		return nil, skipf("%s has no stored type to compare with %s; give the property a logicalType", s.name(), k.expected)
	}
	var holds, anyKnown bool
	for _, named := range r.Types {
		wanted, known := k.Dialect.ParseType(named.Name)
		switch anyKnown = anyKnown || known || named.Family != ""; named.Family {
		case "":
			holds = holds || known && sameType(wanted, s.stored)
		case rule.Floats:
			holds = holds || s.stored.Is(sql.Float)
		case rule.Decimals:
			holds = holds || s.stored.Is(sql.Decimal)
		default:
			holds = holds || accepts(contracts.LogicalType(named.Family), s.stored)
		}
	}
	if !anyKnown {
		return nil, skipf("%s does not know the type %s", k.Dialect.Name(), k.expected)
	}
	return always(verdictf(passIf(holds), "%s is %s", s.name(), s.stored.Name)), nil
}

// columnIndex finds a column by the logical name of its property, or else by its own.
func (t *table) columnIndex(name string) int {
	if physical, err := t.expand(t.child(nil, name).PhysicalName); err == nil && physical != "" {
		name = physical
	}
	i, _ := sql.Resolve(name, len(t.stored.Columns), func(i int) string { return t.stored.Columns[i].Name })
	return i
}

// countFaults judges the number of faults, and lists them in the message.
func (k *check) countFaults(faults []string, some, none string) (judge, error) {
	expect, err := k.expect()
	if len(faults) > 0 {
		none = some + listing(faults)
	}
	return always(expect.judge(big.NewRat(int64(len(faults)), 1), none)), err
}

func (k *check) noExtraColumns(rule.NoExtraColumns) (judge, error) {
	t := k.table
	fields, declared, holder := t.stored.Columns, t.object.Properties, t.name()
	if k.term.Property != nil {
		s, err := k.subject()
		if err != nil {
			return nil, err
		}
		if !s.stored.Is(sql.Struct) {
			return nil, skipf("the catalog does not list the members of %s", s.name())
		}
		fields, declared, holder = s.stored.Fields, s.property.Properties, s.name()
	}
	isDeclared := make([]bool, len(fields))
	for _, p := range declared {
		name, err := k.expand(cmp.Or(p.PhysicalName, p.Name))
		if err != nil {
			return nil, err
		}
		if i, _ := sql.Resolve(name, len(fields), func(i int) string { return fields[i].Name }); i >= 0 && !p.Undeclared {
			isDeclared[i] = true
		}
	}
	var extra []string
	for i, field := range fields {
		if !isDeclared[i] {
			extra = append(extra, field.Name)
		}
	}
	return k.countFaults(extra, holder+" has columns that the contract does not declare: ", holder+" has no undeclared columns")
}

func (k *check) columns(r rule.Columns) (judge, error) {
	t := k.table
	var faults []string
	var found []int
	for _, name := range r.Required {
		if i := t.columnIndex(name); i < 0 {
			faults = append(faults, name+" is missing")
		} else {
			found = append(found, i)
		}
	}
	if r.Ordered && !slices.IsSorted(found) {
		faults = append(faults, "the columns are in another order")
	}
	for i, column := range t.stored.Columns {
		forbidden := slices.ContainsFunc(r.Forbidden, func(pattern string) bool {
			return glob.Match(strings.ToLower(strings.ReplaceAll(pattern, "%", "*")), strings.ToLower(column.Name))
		})
		if forbidden || r.Exact && !slices.Contains(found, i) {
			faults = append(faults, column.Name+" should not be there")
		}
	}
	for _, wanted := range r.Indexes {
		switch i := t.columnIndex(wanted.Column); {
		case t.stored.FromRecords:
			return nil, skipf("the keys of JSON records have no order")
		case i < 0 && !slices.Contains(r.Required, wanted.Column):
			faults = append(faults, wanted.Column+" is missing")
		case i >= 0 && i != wanted.Index:
			faults = append(faults, fmt.Sprintf("%s has the index %d, not %d", wanted.Column, i, wanted.Index))
		}
	}
	for _, wanted := range r.Types {
		declared, known := k.Dialect.ParseType(wanted.Type)
		switch i := t.columnIndex(wanted.Column); {
		case !known:
			return nil, fmt.Errorf("%s does not know the type %s", k.Dialect.Name(), wanted.Type)
		case i < 0 && !slices.Contains(r.Required, wanted.Column):
			faults = append(faults, wanted.Column+" is missing")
		case i >= 0 && (t.stored.Columns[i].Type.Base == "" || t.stored.Columns[i].Written != ""):
			return nil, skipf("%s has no stored type to compare with %s", wanted.Column, wanted.Type)
		case i >= 0 && !sameType(declared, t.stored.Columns[i].Type):
			faults = append(faults, fmt.Sprintf("%s is %s, not %s", wanted.Column, t.stored.Columns[i].Type.Name, wanted.Type))
		}
	}
	return k.countFaults(faults, "in "+t.name()+", ", t.name()+" has the expected columns")
}

func (k *check) columnCount(rule.ColumnCount) (judge, error) {
	expect, err := k.expect()
	count := big.NewRat(int64(len(k.table.stored.Columns)), 1)
	return always(expect.judge(count, k.table.name()+" has "+counted(count, "column"))), err
}
