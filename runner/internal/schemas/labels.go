package schemas

import (
	"cmp"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/labels"
	"github.com/assay/assay/internal/rule"
)

// label takes the tags, marks and owners among an element's annotations, and lists the rest.
func (im *importer) label(l *labels.Labels, path string, annotations []doc.Entry) {
	r := labels.Reader{Labels: l}
	for _, entry := range annotations {
		for _, key := range r.Read(entry.Key, entry.Value) {
			im.Notef("%s: %s", path, key)
		}
	}
	im.own(path, draft.Team{Members: r.Owners})
}

// markFromPart marks a property as its part is marked, where that part is not in the draft.
func markFromPart(l *labels.Labels, annotations []doc.Entry) {
	part := labels.Reader{Labels: &labels.Labels{}}
	for _, entry := range annotations {
		part.Read(entry.Key, entry.Value)
	}
	for _, tag := range part.Tags {
		l.AddTag(labels.MaskingTag(tag))
	}
	if !rule.HarmlessClass.MatchString(part.Classification) {
		l.Classify(part.Classification)
	}
}

// labelTable puts a table's classification in a tag and on its columns, since ODCS has none for a table.
func labelTable(object *draft.Object, l labels.Labels) {
	if l.Classification != "" {
		l.AddTag("classification:" + l.Classification)
	}
	object.Tags = l.Tags
	for _, p := range object.Properties {
		p.Classification = cmp.Or(p.Classification, l.Classification)
	}
}
