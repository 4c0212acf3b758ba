package dbt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
)

// Custom properties of an object, which are true or absent.
const (
	// Documented says that its properties promise neither a column nor a type.
	Documented = "dbtColumnsOnlyDocumented"
	// NoTable says that it only holds SQL tests.
	NoTable = "dbtHasNoTable"
)

func mapping() *doc.Node { return doc.NewMapping(doc.Place{}) }

// text is nil for nothing, so that its key is left out.
func text(s string) *doc.Node {
	if s == "" {
		return nil
	}
	return doc.Text(doc.Place{}, s)
}

func flag(on bool) *doc.Node { return doc.Bare(doc.Place{}, fmt.Sprint(on)) }

func list(texts []string) *doc.Node {
	if len(texts) == 0 {
		return nil
	}
	n := &doc.Node{Kind: doc.List}
	for _, s := range texts {
		n.Items = append(n.Items, doc.Text(doc.Place{}, s))
	}
	return n
}

func custom(property string, value *doc.Node) *doc.Node {
	return mapping().Set("property", text(property)).Set("value", value)
}

// Contract is one of the project's contracts, in ODCS. It is safe for concurrent use.
func (p *Project) Contract(id string) *doc.Node {
	n := p.checked[id]
	labelled, settings := n.labels(), n.settings()
	version := cmp.Or(n.Version.String(), "1")
	if !strings.Contains(version, ".") {
		version += ".0.0"
	}
	root := mapping().Set("apiVersion", text("v3.1.0")).Set("kind", text("DataContract")).Set("id", text(id)).
		Set("name", text(qualified(n.SourceName, n.Name))).Set("version", text(cmp.Or(settings.Word("version"), version))).Set("status", text("active")).
		Set("tags", list(labelled.Tags)).Set("team", p.team(n, labelled.Owners))
	root.Append("servers", p.serverNode())
	root.Append("schema", p.object(n, labelled.Labels, settings))
	if day, _, _ := strings.Cut(n.DeprecationDate, "T"); day != "" {
		root.Append("slaProperties", mapping().Set("property", text("endOfSupport")).Set("value", text(day)))
	}
	own := &doc.Node{Kind: doc.Mapping, Entries: settings.Without("version", "quality", "subject", "dependsOn", "consumers")}
	for _, found := range []struct {
		key   string
		names []string
	}{{"dependsOn", p.upstream(n)}, {"consumers", p.consumers[id]}} {
		for _, item := range slices.Concat(list(found.names).Each(), settings.Get(found.key).Each()) {
			own.Append(found.key, item)
		}
	}
	if !settings.Is(doc.Null) && !settings.Is(doc.Mapping) {
		root.Append("customProperties", custom(settingsKey, settings)) // So that lint says what is wrong with it.
	}
	if len(own.Entries) > 0 {
		root.Append("customProperties", custom(settingsKey, own))
	}
	return root
}

func (p *Project) object(n *node, labelled marks, settings *doc.Node) *doc.Node {
	object, own := mapping().Set("name", text(n.Name)), mapping().Set("subject", settings.Get("subject"))
	enforced := n.Config.Contract.Enforced && n.hasTable()
	if n.hasTable() {
		object.Set("physicalName", text(p.physicalName(n)))
	}
	object.Set("description", text(n.Description)).Set("tags", list(maskingTags(labelled)))
	for _, c := range n.Columns {
		describe(property(object, c.Name, c.Quote), c, n.Config.Materialized == "view")
	}
	var rules []quality
	for _, test := range p.tests[n] {
		rules = append(rules, p.testRule(test, n))
	}
	if n.hasTable() {
		rules = append(rules, p.constraintRules(n)...)
	}
	if n.freshnessLimits() != nil {
		rules = append(rules, n.freshnessRule())
	}
	addRules(object, rules)
	for _, written := range settings.Get("quality").Each() {
		object.Append("quality", written)
	}
	if enforced && !settings.Has("additionalProperties") {
		own.Set("additionalProperties", flag(false))
	}
	if len(own.Entries) > 0 {
		object.Append("customProperties", custom(settingsKey, own))
	}
	if !n.hasTable() {
		object.Append("customProperties", custom(NoTable, flag(true)))
	} else if !enforced && object.Has("properties") {
		object.Append("customProperties", custom(Documented, flag(true)))
	}
	return object
}

// property finds or adds a column, following the dots in the name of a nested one.
func property(parent *doc.Node, name string, quoted bool) *doc.Node {
	bare := strings.Trim(name, "\"`")
	if step, rest, _ := strings.Cut(name, "."); step != "" && rest != "" && !quoted && bare == name {
		if parent = property(parent, step, false); parent.Word("logicalType") == "array" {
			parent = parent.Within("items", doc.Place{})
		}
		return property(parent, rest, false)
	}
	known := parent.Get("properties").Each()
	if i := slices.IndexFunc(known, func(p *doc.Node) bool { return strings.EqualFold(p.Word("name"), bare) }); i >= 0 {
		return known[i]
	}
	added := mapping().Set("name", text(bare))
	parent.Append("properties", added)
	return added
}

var typeSize = regexp.MustCompile(`\s*\([\d\s,]+\)`)

// describe leaves out the size of a view's type, which dbt neither sets nor compares.
func describe(property *doc.Node, c column, inView bool) {
	dataType, labelled := strings.TrimSpace(c.Type), c.labels()
	if inView {
		dataType = typeSize.ReplaceAllString(dataType, "")
	}
	if !property.Has("properties") {
		property.Set("logicalType", text(logicalType(dataType)))
	}
	property.Set("physicalType", text(dataType)).Set("description", text(c.Description)).
		Set("classification", text(labelled.Classification)).Set("tags", list(labelled.Tags))
	for _, setting := range c.settings().Pairs() { // They are a property's keys in ODCS, such as quality.
		property.Set(setting.Key, setting.Value)
	}
}

// logicalTypes let a type be checked on another engine than the project's, where its name may be unknown.
var logicalTypes = []struct {
	name    *regexp.Regexp
	logical string
}{
	{regexp.MustCompile(`^array|\[\d*\]$`), "array"},
	{regexp.MustCompile(`^(struct|record)\b`), "object"},
	{regexp.MustCompile(`^(u?(tiny|small|big|huge|byte)?int(eger|\d+)?)$`), "integer"},
	{regexp.MustCompile(`^((big)?(numeric|decimal)|number|float\d*|double|real)\b`), "number"},
	{regexp.MustCompile(`^(string|text|n?varchar|char(acter)?)\b`), "string"},
	{regexp.MustCompile(`^bool(ean)?$`), "boolean"},
	{regexp.MustCompile(`^date$`), "date"},
	{regexp.MustCompile(`^(timestamp|datetime)`), "timestamp"},
}

func logicalType(dataType string) string {
	dataType = strings.ToLower(dataType)
	for _, known := range logicalTypes {
		if dataType != "" && known.name.MatchString(dataType) {
			return known.logical
		}
	}
	return ""
}

func addRules(object *doc.Node, rules []quality) {
	nameRules(rules)
	for _, q := range rules {
		holder := object
		if q.column != "" {
			holder = property(object, q.column, false)
		}
		if q.sensitive && q.column != "" && !q.implementation.Has("sql") {
			holder.Append("tags", text("sensitive"))
		} else if q.sensitive {
			q.tags = append(q.tags, "sensitive")
		}
		holder.Append("quality", mapping().Set("id", text(q.name)).Set("name", text(q.dbtName)).Set("description", text(q.description)).
			Set("type", text("custom")).Set("engine", text("dbt")).Set("severity", text(q.severity)).Set("tags", list(q.tags)).
			Set("implementation", q.implementation))
	}
}
