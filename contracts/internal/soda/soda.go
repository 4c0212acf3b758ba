// Package soda reads SodaCL, and Soda's checks that are written with a type.
package soda

import (
	"regexp"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
)

// header is the key of a section about one table, with the name of a filter or none.
var header = regexp.MustCompile(`^(checks for|filter|configurations for)\s+(.+?)(?:\s+\[(.*)\])?$`)

type section struct{ kind, table, filter string }

func parseHeader(key string) (section, bool) {
	parts := header.FindStringSubmatch(strings.TrimSpace(key))
	if parts == nil {
		return section{kind: key}, key == "checks"
	}
	return section{parts[1], unquote(parts[2]), strings.TrimSpace(parts[3])}, true
}

// Tables lists the tables that a SodaCL document has checks for.
func Tables(n *doc.Node) []*doc.Node {
	var tables []*doc.Node
	for _, entry := range n.Pairs() {
		if s, _ := parseHeader(entry.Key); s.kind == "checks for" && s.table != "" {
			tables = append(tables, doc.Text(entry.Place, s.table))
		}
	}
	return tables
}

// Read reads a SodaCL document, a list of checks, or one check. tables are those of the contract.
func Read(n *doc.Node, tables []string) []check.Check {
	if variables := n.Get("variables"); variables.Is(doc.Mapping) {
		n = withVariables(n, variables.Entries)
		n.Entries = n.Without("variables")
	}
	sections := map[section]*doc.Node{}
	for _, entry := range n.Pairs() {
		if s, known := parseHeader(entry.Key); known || strings.HasPrefix(entry.Key, "for each ") {
			sections[s.folded()] = entry.Value
		}
	}
	if len(sections) == 0 {
		return table{}.read(n)
	}
	var checks []check.Check
	for _, entry := range n.Entries {
		switch s, known := parseHeader(entry.Key); {
		case forEach.MatchString(entry.Key):
			checks = append(checks, readForEach(entry, tables, sections)...)
		case !known:
			checks = append(checks, check.Check{Place: entry.Place, Kind: snake(entry.Key),
				Wording: entry.Value.Canonical(), Identity: entry.Key, Rule: unknownSection(entry.Key)})
		case strings.HasPrefix(s.kind, "checks"):
			checks = append(checks, readSection(s, entry, sections)...)
		}
	}
	return checks
}

func (s section) folded() section { return section{s.kind, strings.ToLower(s.table), s.filter} }

// table is what a document says about all the checks of one section.
type table struct {
	name, where string
	// defaults holds options such as "missing values for name".
	defaults []doc.Entry
}

func readSection(s section, entry doc.Entry, sections map[section]*doc.Node) []check.Check {
	t := table{
		name:     s.table,
		where:    sections[section{"filter", s.table, s.filter}.folded()].Word("where"),
		defaults: sections[section{"configurations for", s.table, ""}.folded()].Pairs(),
	}
	checks := t.read(entry.Value)
	for i := range checks {
		c := &checks[i]
		c.Table, c.Identity = s.table, c.Identity+s.filter
		if s.filter != "" && t.where == "" {
			c.Rule = check.Broken("there is no filter %s [%s] with a where", s.table, s.filter)
		} else if filter := sections[section{"filter", s.table, s.filter}.folded()]; len(filter.Pairs()) > 1 {
			o := check.NewOptions(filter.Entries)
			o.Get("where")
			c.Rule = o.Verify(c.Rule)
		}
	}
	return checks
}

func (t table) read(list *doc.Node) []check.Check {
	var checks []check.Check
	for _, n := range list.Each() {
		first := len(checks)
		switch {
		case n.Is(doc.Scalar):
			checks = append(checks, t.readLine(doc.Entry{Place: n.Place, Key: n.Text})...)
		case n.Has("type"):
			checks = append(checks, t.readTyped(n))
		case len(n.Entries) == 1:
			checks = append(checks, t.readLine(n.Entries[0])...)
		case len(n.Entries) > 1:
			reason := check.Broken("%q has other keys beside it; indent its options below it", n.Entries[0].Key)
			checks = append(checks, check.Check{Place: n.Place, Kind: "custom", Identity: n.Canonical(), Rule: reason})
		default:
			checks = append(checks, check.Check{Place: n.Place, Kind: "custom", Rule: check.Broken("write a check like row_count > 0")})
		}
		for i := first; i < len(checks); i++ {
			checks[i].Wording = n.Canonical()
		}
	}
	return checks
}

// defaultsFor is the options that the table's configurations give a column.
func (t table) defaultsFor(columns []string) []doc.Entry {
	var entries []doc.Entry
	for _, entry := range t.defaults {
		option, column, _ := strings.Cut(entry.Key, " for ")
		if len(columns) == 1 && strings.EqualFold(unquote(column), unquote(columns[0])) {
			entries = append(entries, doc.Entry{Place: entry.Place, Key: option, Value: entry.Value})
		}
	}
	return entries
}

// unquote takes a name out of the quotes of any engine.
func unquote(name string) string {
	name = strings.TrimSpace(name)
	for _, quotes := range []string{`""`, "``", "[]"} {
		if len(name) > 2 && name[0] == quotes[0] && strings.IndexByte(name[1:], quotes[1]) == len(name)-2 {
			return name[1 : len(name)-1]
		}
	}
	return name
}

var word = regexp.MustCompile(`[\pL_]+`)

// snake names a check that is not understood by its first words.
func snake(text string) string {
	if words := word.FindAllString(text, 2); len(words) > 0 {
		return strings.Join(words, "_")
	}
	return "custom"
}
