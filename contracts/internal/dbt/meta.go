package dbt

import (
	"cmp"
	"slices"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/labels"
	"github.com/assay/assay/internal/rule"
)

type marks = labels.Labels

const settingsKey = "assay"

func (n *node) meta() *doc.Node {
	return doc.Merged(n.SourceMeta.Node, n.Meta.Node, n.Config.Meta.Node)
}

// settings are Assay's own, from meta.assay.
func (n *node) settings() *doc.Node { return n.meta().Get(settingsKey) }

func (c column) meta() *doc.Node { return doc.Merged(c.Meta.Node, c.Config.Meta.Node) }

func (c column) settings() *doc.Node { return c.meta().Get(settingsKey) }

func tagsOf(lists ...value) (tags []string) {
	for _, written := range lists {
		texts, _ := written.Texts()
		tags = append(tags, texts...)
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func readLabels(tags []string, meta *doc.Node) labels.Reader {
	r := labels.Reader{Labels: &marks{}}
	for _, tag := range tags {
		r.AddTag(tag)
	}
	for _, entry := range meta.Without(settingsKey) {
		r.Read(entry.Key, entry.Value)
	}
	return r
}

type tableLabels struct {
	labels.Labels
	Owners []labels.Owner
}

// labels puts a table's classification in a tag, since ODCS has none for a table.
func (n *node) labels() tableLabels {
	r := readLabels(tagsOf(n.Tags, n.Config.Tags), n.meta())
	if r.Classification != "" {
		r.AddTag("classification:" + r.Classification)
	}
	return tableLabels{*r.Labels, r.Owners}
}

func (c column) labels() marks {
	return *readLabels(tagsOf(c.Tags, c.Config.Tags), c.meta().Set("policy_tags", c.PolicyTags.Node)).Labels
}

// maskingTags are those that have all of a table's values masked.
func maskingTags(m marks) (tags []string) {
	for _, tag := range m.Tags {
		tags = append(tags, labels.MaskingTag(tag))
	}
	if !rule.HarmlessClass.MatchString(m.Classification) {
		tags = append(tags, "sensitive")
	}
	slices.Sort(tags)
	return slices.DeleteFunc(slices.Compact(tags), func(tag string) bool { return tag == "" })
}

func isSensitive(m marks) bool { return len(maskingTags(m)) > 0 }

// team is a node's group, with that group's owner and the owners in meta.
func (p *Project) team(n *node, owners []labels.Owner) *doc.Node {
	name := cmp.Or(n.Group.String(), n.Config.Group.String())
	r := labels.Reader{Labels: &marks{}, Owners: owners}
	for _, group := range p.Groups {
		if group != nil && group.Name == name {
			r.Read("owner", group.Owner.Node)
		}
	}
	if name == "" && r.Owners == nil {
		return nil
	}
	team := mapping().Set("name", text(name))
	for _, owner := range r.Owners {
		team.Append("members", mapping().Set("username", text(owner.Username)).Set("name", text(owner.Name)).Set("role", text(owner.Role)))
	}
	return team
}
