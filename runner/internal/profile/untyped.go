package profile

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/rule"
	sql "github.com/assay/assay/internal/sqltree"
)

// guess is a type that text may have.
type guess struct {
	logical contracts.LogicalType
	format  string
	reads   func(p *Profiler, text sql.Expr) sql.Expr // Holds where the text is of the type.
}

func converts(f sql.Func, shape string) func(*Profiler, sql.Expr) sql.Expr {
	return func(p *Profiler, text sql.Expr) sql.Expr {
		return sql.And(p.matches(text, shape), sql.NotNull(f.Of(text)))
	}
}

func looks(shape string) func(*Profiler, sql.Expr) sql.Expr {
	return func(p *Profiler, text sql.Expr) sql.Expr { return p.matches(text, shape) }
}

func dated(format, strftime, shape string) guess {
	return guess{contracts.TypeDate, format, func(p *Profiler, text sql.Expr) sql.Expr {
		return sql.And(p.matches(text, shape), sql.NotNull(sql.ParseTimestamp.Of(text, sql.String(strftime))))
	}}
}

// guesses are in the order of preference. A number has no leading zero or plus sign, unlike a postcode or a phone number.
var guesses = []guess{
	{contracts.TypeInteger, "", looks(`^ *-?(0|[1-9][0-9]{0,17}) *$`)},
	{contracts.TypeNumber, "", looks(`^ *-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?([eE][+-]?[0-9]{1,2})? *$`)},
	{contracts.TypeBoolean, "", looks(`^(true|false|True|False|TRUE|FALSE)$`)},
	{contracts.TypeDate, "", converts(sql.TextAsDate, `^[0-9-]{10}$`)},
	{contracts.TypeTimestamp, "", converts(sql.TextAsInstant, `^([0-9]{4}-|[0-9]{8}T)`)},
	{contracts.TypeTime, "", converts(sql.TextAsTime, `^[0-9]{2}:[0-9]{2}:`)},
	{contracts.TypeNumber, "#.##0,00", looks(`^-?(0|[1-9][0-9]*|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]+)?$`)},
	{contracts.TypeNumber, "#,##0.00", looks(`^-?(0|[1-9][0-9]*|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]+)?$`)},
	dated("d/M/yyyy", "%d/%m/%Y", `^[0-9]{1,2}/[0-9]{1,2}/[0-9]{4}$`),
	dated("M/d/yyyy", "%m/%d/%Y", `^[0-9]{1,2}/[0-9]{1,2}/[0-9]{4}$`),
	dated("d.M.yyyy", "%d.%m.%Y", `^[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4}$`),
}

// codeName matches columns of digits that are codes, not quantities, and may later start with a zero.
var codeName = anyWord(`zip\w* post_?code postal (tele)?phone mobile ssn ean isbn`)

// measureName matches quantities that may later have a fraction, though they have none yet.
var measureName = regexp.MustCompile(`(^|_)(price|amount|amt|cost|total|fee|tax|discount|balance|revenue|rate|ratio|percent|pct|score|weight|temperature|value)s?$`)

// widenedType turns integer into number for a column whose name suggests fractions.
func widenedType(found contracts.LogicalType, name string) contracts.LogicalType {
	if found == contracts.TypeInteger && measureName.MatchString(words(name)) {
		return contracts.TypeNumber
	}
	return found
}

// inJSON reports whether the tables are JSON files, where a column of text was written in quotes.
func (p *Profiler) inJSON() bool { return p.Draft.Server.Format == "json" }

// FindTypes types the cells of text files, and what is inside JSON where scans are free.
func (p *Profiler) FindTypes() error {
	err := p.eachTable("some of its types", func(t *table) (err error) {
		for _, c := range t.columns {
			switch place := t.Name + "." + c.Name; {
			case err != nil:
			case c.stored.Is(sql.Cell):
				err = p.typeText(c.Property, c.value, t.from(), place)
			case p.inJSON() && c.stored.Is(sql.Integer):
				c.Type = widenedType(c.Type, c.Name)
			case c.stored.Is(sql.JSON) && !p.Dialect.Traits().BilledScans:
				err = p.typeJSON(c.Property, sql.JSONOrNull.Of(c.value), t.from(), place, 0)
			}
		}
		return err
	})
	if err != nil || len(p.Draft.NullValues) == 0 {
		return err
	}
	return p.eachTable("where its text has a marker for a missing value", p.noteMarkersInText)
}

func among(text sql.Expr, values []string) sql.In {
	in := sql.In{Of: text}
	for _, value := range values {
		in.List = append(in.List, sql.String(value))
	}
	return in
}

// noteMarkersInText warns where the proposed nullValues match text that may be real, such
// as NA for Namibia.
func (p *Profiler) noteMarkersInText(t *table) error {
	var counts tally
	marked := make([]int64, len(t.columns))
	for i, c := range t.columns {
		isMarker := sql.Expr(sql.Truth(false))
		if c.stored.Is(sql.Cell) && (c.Type == contracts.TypeString || c.Type == "") {
			isMarker = among(c.value, p.Draft.NullValues)
		}
		counts.add(&marked[i], sql.CountWhere(isMarker))
	}
	err := p.take(counts, t.from())
	for i, c := range t.columns {
		if marked[i] > 0 {
			c.Evidence = append(c.Evidence, fmt.Sprintf("The server's nullValues make %d of its cells missing; take them out if those are real text", marked[i]))
		}
	}
	return err
}

// typeText tries on all rows only the types that the first rows leave open.
func (p *Profiler) typeText(property *draft.Property, text sql.Expr, from []sql.From, place string) error {
	cell, open := sql.Named{From: "_v", Name: "cell"}, slices.Clone(guesses)
	if p.inJSON() {
		open = slices.DeleteFunc(open, func(g guess) bool {
			return slices.Contains([]contracts.LogicalType{contracts.TypeInteger, contracts.TypeNumber, contracts.TypeBoolean}, g.logical)
		})
	}
	isMarker := among(text, rule.NullMarkers)
	for _, limit := range []int{sampleRows / 20, 0} {
		var counts tally
		var filled int64
		read := make([]int64, len(open))
		counts.add(&filled, sql.CountRows.Of())
		for i, g := range open {
			counts.add(&read[i], sql.CountWhere(g.reads(p, cell)))
		}
		cells := &sql.Select{Outputs: []sql.Output{{Expr: text, Alias: cell.Name}}, From: from, Where: sql.Not(isMarker), Limit: limit}
		if err := p.take(counts, []sql.From{{Select: cells, Alias: cell.From}}); err != nil || filled == 0 {
			return err
		}
		var left []guess
		for i, g := range open {
			if read[i] == filled {
				left = append(left, g)
			}
		}
		if open = left; len(open) == 0 || filled < int64(limit) {
			break
		}
	}
	property.Type = contracts.TypeString
	switch {
	case len(open) == 0, codeName.MatchString(words(property.Name)):
		return nil
	case len(open) > 1 && open[0].format != "":
		p.Draft.Notef("%s: its type, because both %s and %s fit; give it one as its format", place, open[0].format, open[1].format)
		return nil
	case open[0].logical == contracts.TypeDate && open[0].format != "":
		property.Type, property.Options = open[0].logical, []draft.Option{{Name: "format", Value: draft.Scalar{Text: open[0].format}}}
	default:
		property.Type, property.CellFormat = widenedType(open[0].logical, property.Name), open[0].format
	}
	return p.proposeNullValues(isMarker, from)
}

// proposeNullValues takes the markers in a column whose other cells all have a type.
func (p *Profiler) proposeNullValues(isMarker sql.In, from []sql.From) error {
	found, err := p.Ask(&sql.Select{Distinct: true, Outputs: []sql.Output{{Expr: isMarker.Of}}, From: from, Where: isMarker, Sorted: true})
	for _, row := range found {
		if marker := *row[0].Text; !slices.Contains(p.Draft.NullValues, marker) {
			p.Draft.NullValues = append(p.Draft.NullValues, marker)
		}
	}
	return err
}

const (
	maxDepth = 5
	// An object with more keys than this is a map, whose keys are data.
	maxMembers = 50
)

var (
	memberName = regexp.MustCompile(`^[A-Za-z_][A-Za-z_]*[0-9]{0,2}$`)
	jsonTypes  = []struct {
		logical contracts.LogicalType
		read    sql.Func
	}{
		{contracts.TypeObject, sql.JSONAsObject}, {contracts.TypeArray, sql.JSONAsArray}, {contracts.TypeBoolean, sql.JSONAsBoolean},
		{contracts.TypeInteger, sql.JSONAsInteger}, {contracts.TypeNumber, sql.JSONAsFloat}, {contracts.TypeString, sql.JSONAsText},
	}
)

func (p *Profiler) typeJSON(property *draft.Property, value sql.Expr, from []sql.From, place string, depth int) error {
	// Each level is a subquery, so that the SQL does not double with the depth.
	node := sql.Named{From: "_v", Name: "node"}
	from = []sql.From{{Select: &sql.Select{Outputs: []sql.Output{{Expr: value, Alias: node.Name}}, From: from}, Alias: node.From}}
	var counts tally
	var filled int64
	read := make([]int64, len(jsonTypes))
	counts.add(&filled, sql.Count.Of(node))
	for i, t := range jsonTypes {
		counts.add(&read[i], sql.Count.Of(t.read.Of(node)))
	}
	if err := p.take(counts, from); err != nil || filled == 0 || !slices.Contains(read, filled) {
		return err
	}
	property.Type = widenedType(jsonTypes[slices.Index(read, filled)].logical, property.Name)
	item := sql.Element{From: fmt.Sprint("_e", depth)}
	switch {
	case depth == maxDepth:
	case property.Type == contracts.TypeArray:
		property.Items = &draft.Property{}
		return p.typeJSON(property.Items, sql.JSONOrNull.Of(item), append(from, sql.From{Unnest: sql.JSONAsArray.Of(node), Alias: item.From}), place+"[]", depth+1)
	case property.Type == contracts.TypeObject:
		keys, err := p.Ask(&sql.Select{
			Outputs: []sql.Output{{Expr: sql.JSONAsText.Of(item), Alias: "name"}}, GroupBy: 1, Limit: maxMembers + 1,
			From: append(from, sql.From{Unnest: sql.JSONKeys.Of(node), Alias: item.From}),
			// A rare key may be missing tomorrow, which would fail its exists check.
			Having: sql.Compare{Left: sql.CountRows.Of(), Op: rule.GreaterOrEqual, Right: sql.Int(filled / 10)},
		})
		if err != nil || len(keys) > maxMembers {
			return err
		}
		var names []string
		for _, key := range keys {
			if memberName.MatchString(*key[0].Text) {
				names = append(names, *key[0].Text)
			}
		}
		slices.Sort(names)
		for _, name := range names {
			member := &draft.Property{Name: name, Personal: hasPersonalName(name)}
			property.Properties = append(property.Properties, member)
			if err := p.typeJSON(member, sql.JSONOrNull.Of(sql.Member{Of: node, Name: name, JSON: true}), from, place+"."+name, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}
