// Package labels finds tags, marks of sensitive data and owners among a schema's free-form annotations.
package labels

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// Labels say what kind of data a property holds, and so whether its values are masked.
type Labels struct {
	Tags           []string
	Classification string
}

// Owner is someone who is responsible for data.
type Owner struct{ Username, Name, Role string }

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

// MetaPrefix shows in a note where a key of dbt's was written. It is no part of a tag.
const MetaPrefix = "meta."

var afterCapitals = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)

// Words turns x-hasPIIData into x_has_pii_data.
func Words(text string) string {
	return strings.Trim(SnakeCase(afterCapitals.ReplaceAllString(text, "${1}_$2")), "_")
}

// MaskingTag is the tag that has values masked, if a key or a tag asks for that.
func MaskingTag(text string) string {
	text = Words(text)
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

// AddTag also adds the tag that has values masked, if this one asks for that.
func (l *Labels) AddTag(tag string) {
	if tag == "" || slices.Contains(l.Tags, tag) {
		return
	}
	l.Tags = append(l.Tags, tag)
	if masking := MaskingTag(tag); !slices.Contains(notAWord.Split(strings.ToLower(tag), -1), masking) {
		l.AddTag(masking)
	}
}

// Classify keeps a second classification as a tag. A sensitive classification replaces a harmless one.
func (l *Labels) Classify(class string) {
	if rule.HarmlessClass.MatchString(l.Classification) {
		l.Classification, class = class, l.Classification
	}
	if class != "" && !strings.EqualFold(class, l.Classification) {
		l.AddTag("classification:" + class)
	}
}

// Reader gathers the labels and the owners of one element.
type Reader struct {
	*Labels
	Owners []Owner
}

// Read takes one annotation, and gives the keys of what it did not carry over.
func (r *Reader) Read(key string, value *doc.Node) (left []string) {
	name, masking := Words(strings.TrimPrefix(key, MetaPrefix)), MaskingTag(key)
	texts, plain := value.Texts()
	plain = plain && !slices.ContainsFunc(texts, IsTemplate)
	texts = slices.DeleteFunc(texts, falseValue.MatchString)
	switch {
	case ownerKey.MatchString(name):
		if r.ReadOwners(name, value) {
			return nil
		}
	case masking != "" && !plain:
		r.AddTag(masking)
	case masking != "":
		for _, text := range texts {
			if r.AddTag(masking); !doc.Text(value.Place, text).True() {
				r.AddTag(name + ":" + text)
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
			r.Classify(text)
		}
		return nil
	case classKey.MatchString(name) && !value.Is(doc.Mapping):
		r.AddTag("sensitive") // It cannot be read, so assume that it is.
	case classKey.MatchString(name):
		return r.readInside(key, value, true)
	case kindKey.MatchString(name) && plain && slices.ContainsFunc(texts, func(text string) bool { return MaskingTag(text) != "" }):
		for _, text := range texts {
			r.AddTag(name + ":" + text)
		}
		return nil
	case !plain:
		return r.readInside(key, value, false)
	}
	return []string{key}
}

// readInside looks through a mapping or a list of them. If nothing in it is of use, it is listed as one.
func (r *Reader) readInside(key string, value *doc.Node, isClass bool) (left []string) {
	used := false
	for _, item := range value.Each() {
		if !item.Is(doc.Mapping) {
			left = append(left, key)
		}
		for _, entry := range item.Pairs() {
			if isClass && slices.Contains([]string{"level", "name", "value"}, entry.Key) {
				entry.Key = "classification"
			}
			inner := r.Read(entry.Key, entry.Value)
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
func (r *Reader) readTags(value *doc.Node) (all bool) {
	all = true
	for _, item := range value.Each() {
		if all = all && !item.Is(doc.List) && !IsTemplate(item.Text); !IsTemplate(item.Text) {
			r.AddTag(item.String())
		} else {
			r.AddTag("sensitive") // It cannot be read, so assume that it is.
		}
		for _, entry := range item.Pairs() {
			texts, plain := entry.Value.Texts()
			all = all && plain
			r.AddTag(strings.TrimSuffix(entry.Key+":"+strings.Join(texts, ","), ":"))
			if classKey.MatchString(Words(entry.Key)) {
				r.Read(entry.Key, entry.Value)
			}
		}
	}
	return all
}

// IsTemplate holds for text that only dbt can render.
func IsTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%")
}

// ownerKey ends in the role, as in x_owner and business_owners.
var ownerKey = regexp.MustCompile(`(?:^|_)((?:business_|technical_|data_)?owner)s?$`)

// ReadOwners takes names, or mappings with a name or an email. It reports whether that was all.
func (r *Reader) ReadOwners(key string, value *doc.Node) (all bool) {
	all = true
	for _, item := range value.Each() {
		owner := Owner{
			Username: cmp.Or(strings.TrimSpace(item.String()), item.Word("email"), item.Word("name")),
			Role:     strings.ReplaceAll(ownerKey.FindStringSubmatch(key)[1], "_", " "),
		}
		if item.Word("name") != owner.Username {
			owner.Name = item.Word("name")
		}
		if owner.Username == "" || IsTemplate(owner.Username) {
			all = false
			continue
		}
		r.Owners, all = append(r.Owners, owner), all && len(item.Without("name", "email")) == 0
	}
	return all
}

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	notAWord  = regexp.MustCompile(`[^\pL\pM\pN]+`)
)

// SnakeCase turns OrderLine into order_line.
func SnakeCase(name string) string {
	return strings.ToLower(notAWord.ReplaceAllString(wordStart.ReplaceAllString(name, "${1}_$2"), "_"))
}
