// Package shape validates a document against a short description of its format.
package shape

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// Report is what validation found.
type Report struct {
	Remarks []doc.Remark
	// UnknownKeys holds, for each mapping, the keys that look like rules about the data and
	// that no reader handles.
	UnknownKeys map[*doc.Node][]UnknownKey
	// schemaErrors counts what the standard's JSON Schema would refuse.
	schemaErrors int
}

// UnknownKey is a key that must yield a result although it cannot be measured.
type UnknownKey struct {
	doc.Place
	Key  string
	Rule rule.Rule
}

// AddUnknownKey records unknown keys of a mapping.
func (r *Report) AddUnknownKey(mapping *doc.Node, unknownEntries ...UnknownKey) {
	if r.UnknownKeys == nil {
		r.UnknownKeys = map[*doc.Node][]UnknownKey{}
	}
	for _, unknownEntry := range unknownEntries {
		if !slices.Contains(r.UnknownKeys[mapping], unknownEntry) {
			r.UnknownKeys[mapping] = append(r.UnknownKeys[mapping], unknownEntry)
		}
	}
}

// Forbid records something that the standard forbids.
func (r *Report) Forbid(at doc.Place, format string, args ...any) {
	r.schemaErrors++
	r.Remarks = append(r.Remarks, doc.Remark{Place: at, Message: fmt.Sprintf(format, args...)})
}

// warnOfSchema records something that the standard's text allows and its JSON Schema refuses.
func (r *Report) warnOfSchema(at doc.Place, format string, args ...any) {
	r.schemaErrors++
	r.Warn(at, format, args...)
}

// Warn records something doubtful.
func (r *Report) Warn(at doc.Place, format string, args ...any) {
	r.Remarks = append(r.Remarks, doc.Remark{Place: at, Message: fmt.Sprintf(format, args...), Warning: true})
}

// key is one key of a mapping. A description spells it name[!][*][@minor][:type]:
// ! if it is required, * if it bears on a verdict, and @ with the minor version
// that brought it in.
//
// A type is text (the default), one of the other names in scalar.go, any, a
// choice a|b|c@1, a list []type, a mapping of free names {}type, the Name of a
// mapping, or type/type for the first that has the value's form.
type key struct {
	name, kind     string
	required, term bool
	since          int
}

// mapping describes one kind of mapping.
type mapping struct {
	noun string
	keys []key
	// openBefore is the first minor version that forbids other keys.
	openBefore int
	// isElement is set for an object or a property, whose keys may be respelt.
	isElement bool
	// followed holds keys that Assay reads although the standard lacks them, and advice where they may stand.
	followed []string
	advice   string
	// refine gives the keys that depend on the mapping's content, and checks what
	// keys alone cannot say.
	refine func(v *validator, n *doc.Node) []key
}

const alwaysOpen = 1 << 30

var keySpelling = regexp.MustCompile(`^([$\w]+)(!?)(\*?)(?:@(\d))?(?::(.+))?$`)

func keys(description string) []key {
	var parsed []key
	for word := range strings.FieldsSeq(description) {
		part := keySpelling.FindStringSubmatch(word)
		k := key{name: part[1], required: part[2] != "", term: part[3] != "", kind: part[5]}
		if part[4] != "" {
			k.since = int(part[4][0] - '0')
		}
		parsed = append(parsed, k)
	}
	return parsed
}

type validator struct {
	*Report
	mappings map[string]mapping
	minor    int
	respelt  map[doc.Place]bool
}

func newValidator(report *Report, mappings map[string]mapping, minor int) *validator {
	return &validator{report, mappings, minor, map[doc.Place]bool{}}
}

func (v *validator) value(name string, n *doc.Node, kind string) {
	if first, second, either := strings.Cut(kind, "/"); either {
		if kind = first; !n.Is(v.form(first)) && n.Is(v.form(second)) {
			kind = second
		}
	}
	switch form := v.form(kind); {
	case kind == "any":
	case form == doc.Scalar:
		v.scalar(name, n, kind)
	case form == doc.List:
		if !n.Is(doc.List) {
			v.Forbid(n.Place, "%s must be a list", name)
		}
		if n.Is(doc.List) || n.Is(doc.Mapping) && v.form(kind[2:]) == doc.Mapping {
			for _, item := range n.Each() {
				v.value("each item of "+name, item, kind[2:])
			}
		}
	case !n.Is(doc.Mapping):
		v.Forbid(n.Place, "%s must be a mapping of keys to values", name)
	case strings.HasPrefix(kind, "{}"):
		for _, entry := range n.Entries {
			v.value(entry.Key, entry.Value, kind[2:])
		}
	default:
		v.mapping(n, v.mappings[kind])
	}
}

func (v *validator) form(kind string) doc.Kind {
	if strings.HasPrefix(kind, "[]") {
		return doc.List
	}
	if _, named := v.mappings[kind]; named || strings.HasPrefix(kind, "{}") {
		return doc.Mapping
	}
	return doc.Scalar
}

func (v *validator) mapping(n *doc.Node, m mapping) {
	if m.isElement {
		v.respell(n, m)
	}
	known := m.keys
	if m.refine != nil {
		known = slices.Concat(m.refine(v, n), known)
	}
	for _, entry := range n.Entries {
		at := slices.IndexFunc(known, func(k key) bool { return k.name == entry.Key })
		if at < 0 {
			v.unknown(n, entry, m, known)
			continue
		}
		v.since(entry.Place, entry.Key, known[at].since)
		v.value(entry.Key, entry.Value, known[at].kind)
	}
	for _, k := range known {
		if k.required && !n.Has(k.name) {
			v.Forbid(n.Place, "%s needs the key %q", m.noun, k.name)
		}
	}
}

func (v *validator) since(at doc.Place, what string, minor int) {
	if minor > max(v.minor, 0) && !v.respelt[at] {
		v.warnOfSchema(at, "%s came with ODCS 3.%d, and this contract declares 3.%d", what, minor, v.minor)
	}
}

// ruleLikeKeys holds, folded, the keys that state a rule in other formats or elsewhere in this one.
var ruleLikeKeys = strings.Fields(`nullable notnull null optional mandatory required unique primarykey primary
	foreignkey references relationships enum values validvalues allowedvalues acceptedvalues missingvalues
	pattern regex format min max minimum maximum exclusiveminimum exclusivemaximum range multipleof length
	minlength maxlength minitems maxitems uniqueitems minproperties maxproperties dimensions precision scale
	type datatype columns fields properties items models tables additionalproperties additionalfields
	quality checks tests rules constraints expectations sla slas slaproperties servicelevels freshness
	nonnull notempty allownull allownulls nulls distinct minvalue maxvalue invalidvalues regexp validations assertions
	validation validators validate constraint check test rule expect expectation nullability gt gte ge lt lte le between const
	oneof allowed choices fk pk datatests where filter threshold arguments query metric implementation`)

func (v *validator) unknown(n *doc.Node, entry doc.Entry, m mapping, known []key) {
	names := make([]string, len(known))
	for i, k := range known {
		names[i] = k.name
	}
	folded := doc.Fold(entry.Key)
	promises := slices.Contains(ruleLikeKeys, strings.TrimPrefix(folded, "is")) || strings.HasPrefix(folded, "must")
	promises = promises || m.isElement && isMisspeltSynonym(folded)
	hint := doc.Hint(entry.Key, names)
	if at := slices.Index(names, doc.Nearest(entry.Key, names)); slices.Contains(m.followed, entry.Key) {
		hint = "; Assay follows it, and the standard allows it " + m.advice
	} else if at >= 0 {
		promises = promises || known[at].term
	} else if slices.Contains(names, "logicalTypeOptions") && isOption(entry.Key) {
		hint, promises = "; it belongs under logicalTypeOptions", true
	}
	if message := v.unknownKey(entry, m, hint); promises {
		v.AddUnknownKey(n, UnknownKey{entry.Place, entry.Key, rule.Unmeasurable{Reason: message}})
	}
}

func (v *validator) unknownKey(entry doc.Entry, m mapping, hint string) (message string) {
	message = fmt.Sprintf("%s has no key %q%s", m.noun, entry.Key, hint)
	switch {
	case v.minor >= m.openBefore: // Never so in DCS.
		v.Forbid(entry.Place, "%s", message)
	case hint != "":
		v.Warn(entry.Place, "%s", message)
	}
	return message
}
