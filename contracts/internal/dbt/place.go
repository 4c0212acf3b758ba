package dbt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/dcs"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// server is the same for all of a project's contracts, so that they share a login.
type server struct {
	// target is the database and schema that dbt was told to build in.
	target string
	// These two are of a table that the project has, since a login may fail on others.
	database, schema string
}

// findServer takes the target from the models that set no place of their own. With
// none it takes it from the tests, whose schema is by default the target's with a suffix.
func (p *Project) findServer(tests []*node) (s server) {
	var inTarget, built, sources, ofTests []*node
	for _, n := range p.enabled {
		if n.Type == "source" {
			sources = append(sources, n)
		} else if n.hasTable() {
			built = append(built, n)
		}
		if (n.Type == "model" || n.Type == "seed") && n.Config.Database+n.Config.Schema == "" {
			inTarget = append(inTarget, n)
		}
	}
	for _, test := range tests {
		if schema, suffixed := strings.CutSuffix(test.Schema, "_"+test.Config.Schema); suffixed {
			ofTests = append(ofTests, &node{Database: test.Database, Schema: schema})
		}
	}
	home, target := shortestSchema(built, sources), shortestSchema(inTarget, ofTests, built, sources)
	return server{target: qualified(target.Database, target.Schema), database: home.Database, schema: home.Schema}
}

// shortestSchema chooses from the first of the lists that is not empty.
func shortestSchema(lists ...[]*node) *node {
	for _, nodes := range lists {
		if len(nodes) > 0 {
			return slices.MinFunc(nodes, func(a, b *node) int {
				return cmp.Or(cmp.Compare(len(a.Schema), len(b.Schema)), cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Database, b.Database))
			})
		}
	}
	return &node{}
}

func qualified(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
}

func (p *Project) serverNode() *doc.Node {
	s, adapter := p.server, p.Metadata.Adapter
	n := mapping().Set("server", text(rule.DBTServer+s.target)).Set("type", text(adapter))
	switch adapter {
	case "duckdb":
		// The manifest has no path, but a database is named after its file.
		return n.Set("database", text(s.database+".duckdb")).Set("schema", text(s.schema))
	case "bigquery":
		return n.Set("project", text(s.database)).Set("dataset", text(s.schema))
	case "snowflake":
		n.Set("account", doc.Text(doc.Place{}, ""))
	default:
		n.Set("type", text("custom")).Append("customProperties", custom(dcs.TypeProperty, text(cmp.Or(adapter, "unknown"))))
	}
	return n.Set("database", text(s.database)).Set("schema", text(s.schema))
}

// physicalName keeps dbt's quotes on Snowflake, where they decide the letter case.
func (p *Project) physicalName(n *node) string {
	if p.Metadata.Adapter == "snowflake" && n.Relation != "" {
		return n.Relation
	}
	parts := []string{n.Database, n.Schema, n.tableName()}
	for i, part := range parts {
		if p.Metadata.Adapter != "bigquery" && strings.Contains(part, ".") && !strings.ContainsAny(part, `"$`) {
			parts[i] = `"` + part + `"`
		}
	}
	return qualified(parts...)
}

// reference is a call of ref or source.
type reference struct {
	isSource bool
	// within is a source's name, or a model's package.
	within, name, version string
}

var call = regexp.MustCompile(`^[{\s]*(?:get_where_subquery\(\s*)?(ref|source)\s*\(\s*(?:['"]([^'"]+)['"]\s*,\s*)?['"]([^'"]+)['"]\s*(?:,\s*v(?:ersion)?\s*=\s*['"]?([\w.]+)['"]?\s*)?\)[)}\s]*$`)

func parseReference(written string) (_ reference, isCall bool) {
	parts := call.FindStringSubmatch(written)
	if parts == nil {
		return reference{}, false
	}
	return reference{isSource: parts[1] == "source", within: parts[2], name: parts[3], version: parts[4]}, true
}

// resolve finds what a call of ref or source means, among the nodes that from depends on. It is nil for anything else.
func (p *Project) resolve(written string, from *node) (found *node) {
	ref, isCall := parseReference(written)
	if !isCall {
		return nil
	}
	for _, n := range p.parents(from) {
		within, version := cmp.Or(n.SourceName, n.Package), n.Version.String()
		if n.Name != ref.name || ref.isSource != (n.Type == "source") || cmp.Or(ref.within, within) != within {
			continue
		}
		if version == cmp.Or(ref.version, n.LatestVersion.String()) || found == nil && ref.version == "" {
			found = n
		}
	}
	return found
}

// withPlaceholders lets compiled SQL find its tables as any other rule does, whatever the database is called.
func (p *Project) withPlaceholders(sql string, tested *node, read []*node) string {
	for _, n := range read {
		if !n.hasTable() || n.Relation == "" {
			continue
		}
		placeholder := "{table:" + p.physicalName(n) + "}"
		if n == tested {
			placeholder = "{object}"
		}
		parts := strings.Split(sql, n.Relation)
		sql = parts[0]
		for _, after := range parts[1:] {
			if inName.MatchString(sql[max(len(sql)-1, 0):]) || inName.MatchString(after[:min(len(after), 1)]) {
				sql += n.Relation + after
			} else {
				sql += placeholder + after
			}
		}
	}
	return sql
}

// inName matches a character that, next to a table's name, shows it to be part of a longer name or of a string.
var inName = regexp.MustCompile(`[\w$']`)
