package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/compiler/internal/scan"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// subject is a property of a contract, as the table has it.
type subject struct {
	table    *table
	property *contracts.Property
	parent   *subject
	// arrays are the arrays that enclose the property, outermost first. arrayPath names the innermost.
	arrays    []sql.Expr
	arrayPath string
	// inParent holds where the enclosing object is not NULL. It is nil for a column or an item.
	inParent sql.Expr
	// seen is set for a JSON or map key, which no catalog lists. It holds in the rows that have the key.
	seen sql.Expr

	stored sql.Type
	raw    sql.Expr // The stored value.
	// value is raw in the contract's type, where the contract decides the type. It
	// is then NULL where raw does not convert.
	value     scan.Typed
	converted bool
	// written is the column that keeps the original text, if the engine converted the value
	// while reading the file. needsText is set if a check needs that text.
	written   sql.Expr
	needsText bool
	// mismatch says how the stored type differs from the declared one, if it does.
	mismatch string
}

type resolved struct {
	subject *subject
	err     error
}

// missingProperty is the error for a property that the table lacks.
type missingProperty struct {
	property *contracts.Property
	message  string
}

func (a *missingProperty) Error() string { return a.message }

func (s *subject) name() string { return s.property.Path() }

// subject is the term's own property.
func (k *check) subject() (*subject, error) {
	if k.term.Property == nil {
		return nil, errors.New("the rule is about one property, and names none")
	}
	return k.table.usableSubject(k.term.Property)
}

// usableSubject resolves a property that a term depends on. If it is missing, the term is
// skipped when an exists check reports that, and is an error otherwise.
func (t *table) usableSubject(p *contracts.Property) (*subject, error) {
	s, err := t.subject(p)
	if absent, ok := errors.AsType[*missingProperty](err); ok && t.inContract && !absent.property.Undeclared {
		return nil, skip(absent.message)
	}
	return s, err
}

// subjectsAt resolves the properties that a rule names.
func (t *table) subjectsAt(paths ...rule.Path) ([]*subject, error) {
	subjects := make([]*subject, len(paths))
	for i, path := range paths {
		var err error
		if subjects[i], err = t.subjectAt(path); err != nil {
			return nil, err
		}
	}
	return subjects, nil
}

func (t *table) subjectAt(path rule.Path) (*subject, error) {
	var p *contracts.Property
	for _, step := range path {
		p = t.child(p, step)
	}
	if p == nil {
		return nil, errors.New("the rule names no property")
	}
	return t.usableSubject(p)
}

// child is the declared property of that name, or else an undeclared one.
func (t *table) child(parent *contracts.Property, name string) *contracts.Property {
	declared := t.object.Properties
	if parent != nil {
		declared = parent.Properties
	}
	if i, _ := sql.Resolve(name, len(declared), func(i int) string { return declared[i].Name }); i >= 0 {
		return declared[i]
	}
	return &contracts.Property{Element: contracts.Element{Name: name}, Parent: parent, Undeclared: true}
}

func (t *table) subject(p *contracts.Property) (*subject, error) {
	known, ok := t.subjects[p]
	if !ok {
		known.subject, known.err = t.resolve(p)
		t.subjects[p] = known
	}
	return known.subject, known.err
}

func (t *table) resolve(p *contracts.Property) (*subject, error) {
	name, err := t.expand(cmp.Or(p.PhysicalName, p.Name))
	if err != nil {
		return nil, err
	}
	s := &subject{table: t, property: p}
	if p.Parent == nil {
		field, err := t.field(t.stored.Columns, name, p)
		if err != nil {
			return nil, err
		}
		s.raw, s.stored = sql.Column{From: sql.RowAlias, Name: field.Name}, field.Type
		if field.Written != "" {
			s.adoptConverted(field)
			return s, nil
		}
		return s, s.adoptType()
	}
	parent, err := t.subject(p.Parent)
	if err != nil {
		return nil, err
	}
	isPart := name == rule.Items || name == rule.Keys || name == rule.Values
	if !isPart && parent.value.Type.Is(sql.Array) {
		// Members listed straight under an array are those of its items.
		if parent, err = t.subject(t.child(p.Parent, rule.Items)); err != nil {
			return nil, err
		}
	}
	s.parent, s.arrays, s.arrayPath = parent, parent.arrays, parent.arrayPath
	if isPart {
		err = s.enter(name)
	} else {
		err = s.reachMember(name)
	}
	if err != nil {
		return nil, err
	}
	return s, s.adoptType()
}

// field finds a column, or a member of a struct.
func (t *table) field(fields []sql.Field, name string, p *contracts.Property) (sql.Field, error) {
	if t.assumeTextCells {
		return sql.Field{Name: name, Type: cellType}, nil
	}
	if t.offline() {
		return sql.Field{Name: t.Dialect.Fold(name), Type: t.assumedType(p)}, nil
	}
	i, ambiguous := sql.Resolve(name, len(fields), func(i int) string { return fields[i].Name })
	if i >= 0 {
		return fields[i], nil
	}
	written := cmp.Or(p.PhysicalName, p.Name)
	switch {
	case ambiguous:
		return sql.Field{}, fmt.Errorf("several columns of %s differ from %s in case alone; spell it exactly", t.name(), written)
	case p.Parent != nil:
		return sql.Field{}, &missingProperty{p, fmt.Sprintf("%s has no member %s", p.Parent.Path(), written)}
	case t.stored.FromRecords:
		return sql.Field{}, &missingProperty{p, fmt.Sprintf("no record of %s has the key %s", t.name(), written)}
	}
	return sql.Field{}, &missingProperty{p, fmt.Sprintf("the table %s has no column %s", t.name(), written)}
}

// looseJSON is the type of a value inside JSON.
var looseJSON = sql.Type{Kind: sql.JSON, Name: "JSON"}

// container is the value as something to look into. Untyped JSON may hold anything.
func (s *subject) container(read sql.Func, as sql.Type) scan.Typed {
	if s.stored.Is(sql.JSON) && !s.converted {
		return scan.Typed{Expr: read.Of(s.raw), Type: as}
	}
	return s.value
}

func (s *subject) asArray() scan.Typed {
	return s.container(sql.JSONAsArray, sql.Type{Kind: sql.Array, Elem: &looseJSON})
}

func (s *subject) asObject() scan.Typed { return s.container(sql.JSONAsObject, looseJSON) }

func (s *subject) reachMember(name string) error {
	object := s.parent.asObject()
	s.inParent = sql.NotNull(object.Expr)
	switch object.Type.Kind {
	case sql.Struct, sql.Unknown:
		field, err := s.table.field(object.Type.Fields, name, s.property)
		s.raw, s.stored = sql.Member{Of: object.Expr, Name: field.Name}, field.Type
		return err
	case sql.JSON:
		// The stored value gives the same members as the checked one, in less SQL.
		holder := s.parent.json()
		if strings.Trim(name, "-0123456789") == "" {
			holder = object.Expr // In an array, such a name would be taken for a position.
		}
		s.raw, s.stored = sql.Member{Of: holder, Name: name, JSON: true}, looseJSON
	case sql.Map:
		s.raw, s.stored = sql.MapEntry.Of(object.Expr, sql.String(name)), s.partType(object.Type.Elem)
	default:
		return s.parent.wrongType("an object")
	}
	s.seen = sql.NotNull(s.raw)
	return nil
}

// enter makes the subject an array's items, or a map's keys or values.
func (s *subject) enter(part string) error {
	var array sql.Expr
	items, object := s.parent.asArray(), s.parent.asObject()
	switch {
	case part == rule.Items && items.Type.Is(sql.Array, sql.Unknown):
		array, s.stored = items.Expr, s.partType(items.Type.Elem)
	case part == rule.Items:
		return s.parent.wrongType("an array")
	case object.Type.Is(sql.JSON) && part == rule.Keys:
		array, s.stored = sql.JSONKeys.Of(object.Expr), looseJSON
	case object.Type.Is(sql.JSON):
		array, s.stored = sql.JSONValues.Of(object.Expr), looseJSON
	case !object.Type.Is(sql.Map, sql.Unknown):
		return s.parent.wrongType("a map")
	case part == rule.Keys:
		array, s.stored = sql.MapKeys.Of(object.Expr), s.partType(object.Type.Key)
	default:
		array, s.stored = sql.MapValues.Of(object.Expr), s.partType(object.Type.Elem)
	}
	s.arrays, s.arrayPath = append(slices.Clip(s.arrays), array), s.name()
	s.raw = scan.Item(len(s.arrays))
	return nil
}

func (s *subject) partType(stored *sql.Type) sql.Type {
	switch {
	case stored != nil:
		return *stored
	case s.table.Dialect.Traits().LooseNesting || !s.table.offline():
		return looseJSON
	}
	return s.table.assumedType(s.property)
}

// wrongType is the error for a term that needs the subject to be of another type.
func (s *subject) wrongType(wanted string) error {
	switch {
	case s.mismatch != "" && s.table.inContract:
		return skip(s.mismatch)
	case s.converted:
		return fmt.Errorf("%s is declared as %s, and this term needs %s", s.name(), s.declared(), wanted)
	}
	return fmt.Errorf("%s is %s, and this term needs %s", s.name(), s.stored.Name, wanted)
}

// presence counts the rows that have a JSON or map key, and the rows that could have it.
func (k *check) presence(s *subject, rows scan.Rows) (seen, possible *scan.Measure) {
	rows.Arrays = s.arrays
	return k.measure(rows, scan.Count{Where: s.seen}), k.measure(rows, scan.Count{Where: s.inParent})
}

// gateOnPresence skips the check if no row has the subject's key. It does nothing in a run
// with a window, since rows outside the window may have it.
func (k *check) gateOnPresence(s *subject) {
	if s == nil || k.table.wantsWindow {
		return
	}
	k.gateOnPresence(s.parent)
	if s.seen == nil || s.property.Undeclared {
		return
	}
	seen, possible := k.presence(s, scan.Rows{Table: s.table.stored})
	k.gates = append(k.gates, func(v values) verdict {
		if v.count(seen).Sign() == 0 && v.count(possible).Sign() > 0 {
			return verdictf(Skipped, "%s", s.neverSeen())
		}
		return verdict{}
	})
}

func (s *subject) neverSeen() string {
	return fmt.Sprintf("no %s has the key %s", s.parent.name(), cmp.Or(s.property.PhysicalName, s.property.Name))
}
