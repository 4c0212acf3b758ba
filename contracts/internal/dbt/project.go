package dbt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
)

// Project is a manifest's tables, each with its tests and its place in the lineage.
type Project struct {
	*manifest
	// enabled holds the models, seeds, snapshots and sources, by id.
	enabled map[string]*node
	tests   map[*node][]*node
	// checked holds those that have something to check, and the tests that are about none of them.
	checked   map[string]*node
	consumers map[string][]string
	// overridden holds the macros that a project has put in place of dbt's or a package's.
	overridden map[string]bool
	server     server
}

// ReadProject reads the text of a manifest.json.
func ReadProject(text []byte) (*Project, error) {
	m, err := readManifest(text)
	if err != nil {
		return nil, err
	}
	p := &Project{
		manifest: m, enabled: map[string]*node{}, tests: map[*node][]*node{}, checked: map[string]*node{},
		consumers: map[string][]string{}, overridden: overriddenMacros(m.Macros),
	}
	var tests []*node
	for _, n := range slices.Concat(enabledIn(m.Nodes), enabledIn(m.Sources)) {
		switch n.Type {
		case "model", "seed", "snapshot", "source":
			p.enabled[n.id] = n
		case "test":
			tests = append(tests, n)
		}
	}
	for _, test := range tests {
		if !slices.ContainsFunc(test.DependsOn.Nodes, p.isDisabled) {
			tested := cmp.Or(p.testedBy(test), test)
			p.tests[tested], p.checked[tested.id] = append(p.tests[tested], test), tested
		}
	}
	for id, n := range p.enabled {
		if n.hasTable() && n.promisesMoreThanTests() || n.freshnessLimits() != nil {
			p.checked[id] = n
		}
	}
	for _, exposure := range enabledIn(m.Exposures) {
		for _, id := range p.upstream(exposure) {
			p.consumers[id] = append(p.consumers[id], exposure.Name)
		}
	}
	p.server = p.findServer(tests)
	return p, nil
}

// IDs lists the ids of the project's contracts, sorted.
func (p *Project) IDs() []string { return slices.Sorted(maps.Keys(p.checked)) }

func enabledIn(nodes map[string]*node) (enabled []*node) {
	for _, id := range slices.Sorted(maps.Keys(nodes)) {
		if n := nodes[id]; n != nil && n.isEnabled() {
			n.id, enabled = id, append(enabled, n)
		}
	}
	return enabled
}

func (p *Project) isDisabled(id string) bool {
	n := cmp.Or(p.Nodes[id], p.Sources[id])
	return n != nil && !n.isEnabled()
}

func (n *node) isEnabled() bool { return n.Config.Enabled == nil || *n.Config.Enabled }

// testedBy is the node that a test is written on. For a singular test it is the
// one furthest downstream of those that it reads, and nil if there is none.
func (p *Project) testedBy(test *node) *node {
	if attached := p.enabled[test.Attached]; attached != nil {
		return attached
	}
	if test.Test != nil {
		if tested := p.resolve(test.Test.Kwargs.Word("model"), test); tested != nil {
			return tested
		}
	}
	read := p.parents(test)
	if len(read) > 1 {
		upstream := p.ancestors(read, func(*node) bool { return true })
		read = slices.DeleteFunc(read, func(n *node) bool { return upstream[n] })
	}
	if len(read) == 0 {
		return nil
	}
	return slices.MinFunc(read, func(a, b *node) int { return strings.Compare(a.id, b.id) })
}

func (p *Project) parents(n *node) (parents []*node) {
	for _, id := range n.DependsOn.Nodes {
		if parent := p.enabled[id]; parent != nil {
			parents = append(parents, parent)
		}
	}
	return parents
}

// ancestors finds the parents of some nodes, and in turn the parents of each for which through is true.
func (p *Project) ancestors(of []*node, through func(*node) bool) map[*node]bool {
	found := map[*node]bool{}
	for queue := slices.Clone(of); len(queue) > 0; queue = queue[1:] {
		for _, parent := range p.parents(queue[0]) {
			if !found[parent] && through(parent) {
				queue = append(queue, parent)
			}
			found[parent] = true
		}
	}
	return found
}

// upstream lists the ids of a node's nearest ancestors that are contracts.
func (p *Project) upstream(n *node) (ids []string) {
	for ancestor := range p.ancestors([]*node{n}, func(parent *node) bool { return p.checked[parent.id] == nil }) {
		if p.checked[ancestor.id] != nil {
			ids = append(ids, ancestor.id)
		}
	}
	slices.Sort(ids)
	return ids
}

// hasTable is false of an ephemeral model, and of a source that stands for a file or a query.
func (n *node) hasTable() bool {
	if n.Type == "source" && n.Relation != "" {
		relation := strings.ToLower(strings.TrimRight(n.Relation, "\"`]"))
		return strings.HasSuffix(relation, strings.ToLower(strings.Trim(n.tableName(), "\"`")))
	}
	return n.Type != "test" && n.Config.Materialized != "ephemeral"
}

func (n *node) tableName() string { return cmp.Or(n.Identifier, n.Alias, n.Name) }

func (n *node) promisesMoreThanTests() bool {
	hasConstraints := slices.ContainsFunc(n.Columns, func(c column) bool { return len(c.Constraints) > 0 })
	hasRules := slices.ContainsFunc(n.Columns, func(c column) bool { return c.settings() != nil })
	// A misspelt key makes a contract too, so that lint can say so.
	asksForOne := func(setting doc.Entry) bool {
		return doc.Nearest(setting.Key, []string{"quality", "subject", "version"}) != ""
	}
	return n.Config.Contract.Enforced || hasConstraints || len(n.Constraints) > 0 || hasRules || slices.ContainsFunc(n.settings().Pairs(), asksForOne)
}

// overriddenMacros goes by the names that dbt's dispatch looks for.
func overriddenMacros(macros map[string]struct{}) map[string]bool {
	overridden := map[string]bool{}
	for id := range macros {
		owner, name, _ := strings.Cut(strings.TrimPrefix(id, "macro."), ".")
		if slices.Contains(packages, owner) {
			continue
		}
		if _, plain, dispatched := strings.Cut(name, "__"); dispatched {
			overridden[plain] = true
		} else if name == whereMacro {
			overridden[name] = true
		}
	}
	return overridden
}

const whereMacro = "get_where_subquery"

// packages are those whose macros give a test its usual meaning.
var packages = []string{"dbt", "dbt_utils", "dbt_expectations", "dbt_duckdb", "dbt_snowflake", "dbt_bigquery", "dbt_postgres"}
