package profile

import (
	"fmt"
	"slices"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/driver"
	sql "github.com/assay/assay/internal/sqltree"
)

// formatHints are loose, since the trial run decides.
var formatHints = []struct{ name, shape string }{
	{"email", `^[^@ ]+@[^@ ]+$`}, {"uuid", `^[0-9A-Fa-f-]{36}$`}, {"uri", `^https?://`}, {"ipv4", `^[0-9]+\.[0-9]+\.[0-9]+\.[0-9]+$`},
}

func (c *column) isText() bool {
	return c.Type == contracts.TypeString && c.stored.Is(sql.Text, sql.Cell)
}

func (c *column) couldBeKey() bool {
	return (c.Type == contracts.TypeInteger || c.Type == contracts.TypeString) && keyName.MatchString(words(c.Name))
}

// sample suggests terms from the first rows or, where that would cost as much, from all.
func (p *Profiler) sample(t *table) error {
	if t.stored.NeedsPartitionFilter {
		return driver.Errorf(driver.Refused, "it requires a partition filter")
	}
	var counts tally
	counts.add(&t.sampled, sql.CountRows.Of())
	hinted := make([][4]int64, len(t.columns))
	for i, c := range t.columns {
		counts.add(&c.filled, sql.CountWhere(sql.NotNull(c.value)))
		if c.Type == contracts.TypeString && !c.stored.Is(sql.JSON) || c.couldBeKey() && !c.stored.Is(sql.JSON) {
			counts.add(&c.distinct, sql.CountDistinct.Of(c.exact()))
		}
		for j, hint := range formatHints {
			if c.isText() {
				counts.add(&hinted[i][j], sql.CountWhere(p.matches(c.exact(), hint.shape)))
			}
		}
	}
	from, billed := t.from(), p.Dialect.Traits().BilledScans
	if !billed {
		from = []sql.From{{Select: &sql.Select{Outputs: []sql.Output{{Expr: sql.Star{}}}, From: from, Limit: sampleRows}, Alias: sql.RowAlias}}
	}
	if err := p.take(counts, from); err != nil {
		t.sampled = 0
		return err
	}
	if t.whole, t.rows = billed || t.sampled < sampleRows, t.sampled; t.sampled == 0 {
		return driver.Errorf(driver.Refused, "it has no rows")
	}
	t.Rules = []draft.Rule{{Metric: "rowCount", AtLeast: 1}}
	for i, c := range t.columns {
		c.Required = c.filled == t.sampled
		for j, hint := range formatHints {
			if hinted[i][j] == c.filled && c.filled >= minEvidence {
				c.Options = []draft.Option{{Name: "format", Value: draft.Scalar{Text: hint.name}}}
			}
			c.Personal = c.Personal || 2*hinted[i][j] > c.filled && (hint.name == "email" || hint.name == "ipv4")
		}
		if c.filled >= minEvidence {
			eachPart(c.Property, c.Name, func(part *draft.Property, _ string) { part.Required = part.Name != "" })
		}
	}
	t.suggestKey()
	if p.inJSON() {
		p.dropRareKeys(t)
	}
	return nil
}

// dropRareKeys leaves out what tomorrow's records may all lack, which would fail its exists check.
func (p *Profiler) dropRareKeys(t *table) {
	for _, c := range slices.Clone(t.columns) {
		if c.filled < leastSightings && c.filled*100 < t.sampled*leastPercent && len(t.columns) > 1 {
			p.Draft.Notef("%s.%s, because it has a value in only %s of %s", t.Name, c.Name, figure(c.filled), inRows(t.sampled))
			t.columns = slices.DeleteFunc(t.columns, func(other *column) bool { return other == c })
			t.Properties = slices.DeleteFunc(t.Properties, func(other *draft.Property) bool { return other == c.Property })
		}
	}
}

// exact is the value without its collation.
func (c *column) exact() sql.Expr {
	if c.stored.Collated {
		return sql.Exact.Of(c.value)
	}
	return c.value
}

// eachPart visits what is nested in a property, with its path in check ids.
func eachPart(p *draft.Property, path string, visit func(*draft.Property, string)) {
	for _, member := range p.Properties {
		visit(member, path+"."+member.Name)
		eachPart(member, path+"."+member.Name, visit)
	}
	if p.Items != nil {
		eachPart(p.Items, path+"[]", visit)
	}
}

// suggestKey goes by names too, since a column may be unique by chance.
func (t *table) suggestKey() {
	unique := func(c *column) bool { return c.couldBeKey() && c.Required && c.distinct == t.sampled }
	own := slices.IndexFunc(t.columns, func(c *column) bool { return namesOwnKey(t.Name, c.Name) })
	first, line := t.columns[0], slices.IndexFunc(t.columns, func(c *column) bool { return lineName.MatchString(words(c.Name)) })
	switch {
	case own >= 0:
		t.columns[own].PrimaryKey = unique(t.columns[own])
	case line > 0 && first.couldBeKey() && first.Required && t.columns[line].Required && t.columns[line].Type == contracts.TypeInteger && t.sampled >= minEvidence:
		first.PrimaryKey, t.columns[line].PrimaryKey = true, true
	default:
		first.PrimaryKey = unique(first) && t.sampled >= minEvidence
	}
}

func (t *table) key() (key []*column) {
	for _, c := range t.columns {
		if c.PrimaryKey {
			key = append(key, c)
		}
	}
	return key
}

func (p *Profiler) suggestForeignKeys() {
	for _, t := range p.tables {
		for _, c := range t.columns {
			var parents []*table
			for _, other := range p.tables {
				key := other.key()
				isOwnKey := c.PrimaryKey && namesOwnKey(t.Name, c.Name)
				if len(key) == 1 && key[0] != c && key[0].Type == c.Type && c.filled > 0 && !isOwnKey && namesKeyOf(c.Name, other.Name, key[0].Name) {
					parents = append(parents, other)
				}
			}
			if len(parents) > 1 {
				parents = slices.DeleteFunc(parents, func(other *table) bool { return !namesOwnKey(other.Name, other.key()[0].Name) })
			}
			if len(parents) != 1 {
				continue
			}
			if reference, plain := draft.Reference(parents[0].Name, parents[0].key()[0].Name); plain {
				c.References, c.parent = reference, parents[0].key()[0]
			}
			// Another table's key may be unique here only until a second row refers to it.
			c.PrimaryKey = c.PrimaryKey && (len(t.key()) > 1 || t.sampled >= sampleRows)
		}
	}
}

// trial runs the suggested terms on all rows, and keeps those that hold.
func (p *Profiler) trial() error {
	type term struct{ object, property, kind string }
	proven := map[term]bool{}
	for _, t := range p.tables {
		proven[term{t.Name, "", "rowCount"}], proven[term{t.Name, "", "primaryKey"}] = t.whole, t.whole && len(t.key()) == 1
		for _, c := range t.columns {
			proven[term{t.Name, c.Name, "required"}] = t.whole && !c.stored.Is(sql.JSON)
		}
	}
	results, err := p.Try(func(t *contracts.Term) bool {
		return t.Kind != "exists" && t.Kind != "type" && !proven[term{t.Object.Name, t.Property.Path(), t.Kind}]
	})
	if err != nil {
		return err
	}
	rows := map[term]int64{}
	for _, r := range results {
		tried := term{r.Object, r.Property, r.Kind}
		if proven[tried] = r.Status == compiler.Pass; r.RowCount != nil {
			rows[tried] = *r.RowCount
		}
		if r.Status == compiler.Error {
			p.Draft.Notef("%s: some of its rules, because they could not be tried: %s", r.Object, r.Message)
		}
	}
	for _, t := range p.tables {
		t.rows = max(t.rows, rows[term{t.Name, "", "rowCount"}])
		holds := func(property, kind string) bool { return proven[term{t.Name, property, kind}] }
		key := t.key()
		keyHolds := holds("", "primaryKey") && !slices.ContainsFunc(key, func(c *column) bool { return !holds(c.Name, "required") })
		for _, c := range t.columns {
			c.PrimaryKey = c.PrimaryKey && keyHolds
			c.Required = c.Required && holds(c.Name, "required") && t.rows >= minEvidence
			c.keepWhatHolds(t.rows, holds)
			eachPart(c.Property, c.Name, func(part *draft.Property, path string) {
				if part.Required = part.Required && holds(path, "required") && rows[term{t.Name, path, "required"}] >= minEvidence; part.Required {
					part.Evidence = []string{"never NULL"}
				}
			})
		}
		if t.Rules != nil {
			t.Rules[0].AtLeast, t.Rules[0].Evidence = volumeFloor(t.rows), inRows(t.rows)+" now"
		}
	}
	for _, t := range p.tables {
		for _, c := range t.columns {
			if c.References != "" && c.parent.PrimaryKey && proven[term{t.Name, c.Name, "foreignKey"}] {
				c.Evidence = append(c.Evidence, "every value is in "+c.References)
			} else {
				c.References = ""
			}
		}
	}
	return nil
}

func (c *column) keepWhatHolds(rows int64, holds func(property, kind string) bool) {
	switch {
	case c.PrimaryKey:
		c.Evidence = append(c.Evidence, "the key is distinct and never NULL in "+inRows(rows))
	case c.Required:
		c.Evidence = append(c.Evidence, "never NULL in "+inRows(rows))
	}
	if c.Type != contracts.TypeString || c.Options == nil {
		return
	}
	if holds(c.Name, "format") {
		c.Evidence = append(c.Evidence, "every value is a valid "+c.Options[0].Value.Text)
	} else {
		c.Options = nil
	}
}

// volumeFloor is half of the rows, rounded down to one digit.
func volumeFloor(rows int64) int64 {
	unit := int64(1)
	for range fmt.Sprint(rows / 2)[1:] {
		unit *= 10
	}
	return max(1, rows/2/unit*unit)
}
