package schemas

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/rule"
)

// No format fixes the keys that say how sensitive data is, so they are known by
// their words: x-pii, containsPII and contains_pii all have the word pii.
var (
	tagsKey  = regexp.MustCompile(`(^|_)(tags?|labels)$`)
	classKey = regexp.MustCompile(`(^|_)(classification|sensitivity|confidentiality|privacy|security)(_level)?$`)
	// Under a kindKey, the value decides whether the data is sensitive.
	kindKey = regexp.MustCompile(`(^|_)(category|categories|class|classifications|compliance|kind|level|type)$`)

	// A tag with one of the maskedWords makes Assay mask values. The maskingSynonyms do not,
	// so they are mapped to the tag "sensitive".
	maskedWords     = regexp.MustCompile(`(?:^|_)(` + rule.SensitiveWords + `)(?:$|_)`)
	maskingSynonyms = regexp.MustCompile(`(^|_)(mask(ed|ing)?|redact(ed)?|encrypt(ed)?|private|hipaa|ccpa|policy_tags?)($|_)`)
	negation        = regexp.MustCompile(`^((x|meta|is|has|contains)_)*(no|non|not)_|_(false|no|none)$|case_sensitive`)

	falseValue = regexp.MustCompile(`(?i)^(|false|no|n|off|none|0)$`)
)

// metaPrefix shows in a note where a key of dbt's was written. It is no part of a tag.
const metaPrefix = "meta."

var afterCapitals = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)

// words turns x-hasPIIData into x_has_pii_data.
func words(text string) string {
	return strings.Trim(tableName(afterCapitals.ReplaceAllString(text, "${1}_$2")), "_")
}

// maskingTag is the tag that has values masked, if a key or a tag asks for that.
func maskingTag(text string) string {
	text = words(text)
	switch word := maskedWords.FindStringSubmatch(text); {
	case negation.MatchString(text):
		return ""
	case word != nil:
		return word[1]
	case maskingSynonyms.MatchString(text):
		return "sensitive"
	}
	return ""
}

// label takes the tags, marks and owners among an element's annotations, and lists the rest.
func (im *importer) label(l *draft.Labels, path string, annotations []doc.Entry) {
	r := labelReader{Labels: l}
	for _, entry := range annotations {
		for _, key := range r.read(entry.Key, entry.Value) {
			im.Notef("%s: %s", path, key)
		}
	}
	im.own(path, draft.Team{Members: r.owners})
}

// markFromPart marks a property as its part is marked, where that part is not in the draft.
func markFromPart(l *draft.Labels, annotations []doc.Entry) {
	part := labelReader{Labels: &draft.Labels{}}
	for _, entry := range annotations {
		part.read(entry.Key, entry.Value)
	}
	for _, tag := range part.Tags {
		addTag(l, maskingTag(tag))
	}
	if !rule.HarmlessClass.MatchString(part.Classification) {
		classify(l, part.Classification)
	}
}

// labelTable puts a table's classification in a tag and on its columns, since ODCS has none for a table.
func labelTable(object *draft.Object, l draft.Labels) {
	if l.Classification != "" {
		addTag(&l, "classification:"+l.Classification)
	}
	object.Tags = l.Tags
	for _, p := range object.Properties {
		p.Classification = cmp.Or(p.Classification, l.Classification)
	}
}

func addTag(l *draft.Labels, tag string) {
	if tag == "" || slices.Contains(l.Tags, tag) {
		return
	}
	l.Tags = append(l.Tags, tag)
	if masking := maskingTag(tag); !slices.Contains(notAWord.Split(strings.ToLower(tag), -1), masking) {
		addTag(l, masking)
	}
}

// classify keeps a second classification as a tag. A sensitive classification replaces a harmless one.
func classify(l *draft.Labels, class string) {
	if rule.HarmlessClass.MatchString(l.Classification) {
		l.Classification, class = class, l.Classification
	}
	if class != "" && !strings.EqualFold(class, l.Classification) {
		addTag(l, "classification:"+class)
	}
}

type labelReader struct {
	*draft.Labels
	owners []draft.Member
}

// read gives the keys of what it did not carry over.
func (r *labelReader) read(key string, value *doc.Node) (left []string) {
	name, masking := words(strings.TrimPrefix(key, metaPrefix)), maskingTag(key)
	texts, plain := value.Texts()
	plain = plain && !slices.ContainsFunc(texts, isTemplate)
	texts = slices.DeleteFunc(texts, falseValue.MatchString)
	switch {
	case ownerKey.MatchString(name):
		if r.readOwners(name, value) {
			return nil
		}
	case masking != "" && !plain:
		addTag(r.Labels, masking)
	case masking != "":
		for _, text := range texts {
			if addTag(r.Labels, masking); !doc.Text(value.Place, text).True() {
				addTag(r.Labels, name+":"+text)
			}
		}
		return nil
	case tagsKey.MatchString(name):
		if r.readTags(value) {
			return nil
		}
	case classKey.MatchString(name) && plain:
		for _, text := range texts {
			if doc.Text(value.Place, text).True() {
				text = "sensitive"
			}
			classify(r.Labels, text)
		}
		return nil
	case classKey.MatchString(name) && !value.Is(doc.Mapping):
		addTag(r.Labels, "sensitive") // It cannot be read, so assume that it is.
	case classKey.MatchString(name):
		return r.readInside(key, value, true)
	case kindKey.MatchString(name) && plain && slices.ContainsFunc(texts, func(text string) bool { return maskingTag(text) != "" }):
		for _, text := range texts {
			addTag(r.Labels, name+":"+text)
		}
		return nil
	case !plain:
		return r.readInside(key, value, false)
	}
	return []string{key}
}

// readInside looks through a mapping or a list of them. If nothing in it is of use, it is listed as one.
func (r *labelReader) readInside(key string, value *doc.Node, isClass bool) (left []string) {
	used := false
	for _, item := range value.Each() {
		if !item.Is(doc.Mapping) {
			left = append(left, key)
		}
		for _, entry := range item.Pairs() {
			if isClass && slices.Contains([]string{"level", "name", "value"}, entry.Key) {
				entry.Key = "classification"
			}
			inner := r.read(entry.Key, entry.Value)
			used = used || !slices.Equal(inner, []string{entry.Key})
			for _, name := range inner {
				left = append(left, key+"."+name)
			}
		}
	}
	if !used {
		return []string{key}
	}
	return left
}

// readTags spells a tag that has a value as key:value. It reports whether it read them all.
func (r *labelReader) readTags(value *doc.Node) (all bool) {
	all = true
	for _, item := range value.Each() {
		if all = all && !item.Is(doc.List) && !isTemplate(item.Text); !isTemplate(item.Text) {
			addTag(r.Labels, item.String())
		} else {
			addTag(r.Labels, "sensitive") // It cannot be read, so assume that it is.
		}
		for _, entry := range item.Pairs() {
			texts, plain := entry.Value.Texts()
			all = all && plain
			addTag(r.Labels, strings.TrimSuffix(entry.Key+":"+strings.Join(texts, ","), ":"))
			if classKey.MatchString(words(entry.Key)) {
				r.read(entry.Key, entry.Value)
			}
		}
	}
	return all
}

// isTemplate holds for text that only dbt can render.
func isTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%")
}
