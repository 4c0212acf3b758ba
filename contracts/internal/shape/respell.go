package shape

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
)

// synonyms maps keys from other formats, folded, to the standard's keys.
var synonyms = func() map[string]string {
	names := map[string]string{}
	for standard, written := range map[string]string{
		"required":   "notnull nonnull notnullable nonnullable mandatory",
		"!required":  "nullable optional allownull allownulls null",
		"primaryKey": "primary pk",
		"enum":       "allowedvalues acceptedvalues validvalues permittedvalues enumvalues values allowed choices",
		"minimum":    "min minvalue",
		"maximum":    "max maxvalue",
		"pattern":    "regex regexp",
		"references": "foreignkey fk",
		"type":       "datatype",
		"properties": "columns fields",
	} {
		for name := range strings.FieldsSeq(written) {
			names[name] = standard
		}
	}
	return names
}()

// otherTypes gives the logical type that a type's name stands for in other formats.
var otherTypes = map[string]string{
	"string": "string", "str": "string", "text": "string", "integer": "integer", "int": "integer", "long": "integer",
	"number": "number", "float": "number", "double": "number", "decimal": "number", "numeric": "number",
	"boolean": "boolean", "bool": "boolean", "date": "date", "timestamp": "timestamp", "datetime": "timestamp",
	"time": "time", "object": "object", "array": "array",
}

// spelling is the standard's equivalent of an unknown key.
type spelling struct {
	under string // logicalTypeOptions or assay, if it does not go on the element itself.
	key   string
	value *doc.Node
}

// respell rewrites the keys of an element that the standard lacks and whose meaning
// is plain, so that they are enforced, and says how the standard spells them.
func (v *validator) respell(n *doc.Node, m mapping) {
	has := func(name string) bool { return slices.ContainsFunc(m.keys, func(k key) bool { return k.name == name }) }
	for _, entry := range slices.Clone(n.Entries) {
		if has(entry.Key) {
			continue
		}
		if s, plain := v.standardSpelling(n, entry, m); plain && v.adopt(n, entry, s, m) {
			n.Entries = n.Without(entry.Key)
		}
	}
	options := n.Get("logicalTypeOptions")
	if !has("logicalTypeOptions") {
		return
	}
	for _, entry := range options.Pairs() {
		if isOption(entry.Key) {
			continue
		}
		if s, plain := v.standardSpelling(n, entry, m); plain && v.adopt(n, entry, s, mapping{noun: "logicalTypeOptions"}) {
			rest := n.Get("logicalTypeOptions").Without(entry.Key)
			n.Set("logicalTypeOptions", &doc.Node{Place: options.Place, Kind: doc.Mapping, Entries: rest})
		}
	}
}

func (v *validator) standardSpelling(n *doc.Node, entry doc.Entry, m mapping) (s spelling, plain bool) {
	find := func(keys []key, name string) string {
		at := slices.IndexFunc(keys, func(k key) bool { return doc.Fold(k.name) == doc.Fold(name) && k.term })
		if at < 0 {
			return ""
		}
		return keys[at].name
	}
	name := strings.TrimPrefix(doc.Fold(entry.Key), "is")
	name, negated := strings.CutPrefix(cmp.Or(synonyms[name], name), "!")
	flag, isFlag := entry.Value.Bool()
	kind := otherTypes[strings.ToLower(n.Word("logicalType", "type"))]
	isProperty, isODCS := find(m.keys, "required") != "", v.minor != dcsVersion
	s = spelling{key: find(m.keys, name), value: entry.Value}
	switch {
	case !isProperty:
		return s, s.key == "properties" && entry.Value.Is(doc.List)
	case name == "mode":
		flag, isFlag = strings.EqualFold(entry.Value.String(), "required"), slices.Contains([]string{"required", "nullable"}, doc.Fold(entry.Value.String()))
		s.key = "required"
		fallthrough
	case s.key == "required" || s.key == "unique" || s.key == "primaryKey":
		s.value = doc.Bare(entry.Value.Place, strconv.FormatBool(flag != negated))
		return s, isFlag
	case s.key == "enum":
		if isODCS {
			s.value = enumValues(entry.Value)
		}
		return s, entry.Value.Is(doc.List) && len(entry.Value.Items) > 0
	case (name == "minimum" || name == "maximum") && doc.Fold(entry.Key) != name && (kind == "string" || kind == "array" || kind == "object"):
		return s, false // It may be a length.
	case s.key != "":
		return s, s.key != "properties" || entry.Value.Is(doc.List)
	case !isODCS || !entry.Value.Is(doc.Scalar):
		return s, false
	case find(anyOptions, name) != "":
		return spelling{"logicalTypeOptions", find(anyOptions, name), entry.Value}, true
	case name == "precision" || name == "scale":
		return spelling{"assay", name, entry.Value}, kind == "number" || kind == "integer"
	case name == "references":
		reference := doc.NewMapping(entry.Place).Set("to", entry.Value)
		return spelling{key: "relationships", value: &doc.Node{Place: entry.Place, Kind: doc.List, Items: []*doc.Node{reference}}}, strings.Contains(entry.Value.Text, ".")
	case name == "type" && otherTypes[strings.ToLower(entry.Value.Text)] != "":
		return spelling{key: "logicalType", value: doc.Text(entry.Value.Place, otherTypes[strings.ToLower(entry.Value.Text)])}, true
	case name == "type":
		return spelling{key: "physicalType", value: entry.Value}, !n.Has("logicalType")
	}
	return s, false
}

func enumValues(list *doc.Node) *doc.Node {
	values := &doc.Node{Place: list.Place, Kind: doc.List}
	for _, item := range list.Items {
		if !item.Is(doc.Mapping) {
			item = doc.NewMapping(item.Place).Set("value", item)
		}
		values.Items = append(values.Items, item)
	}
	return values
}

// adopt gives an element a key in the standard's spelling. It reports false if the
// element says something else there, which leaves the key as one that is unknown.
func (v *validator) adopt(n *doc.Node, written doc.Entry, s spelling, m mapping) bool {
	holder := n
	if s.under != "" {
		// A copy, since an anchor may share the options with another property.
		holder = &doc.Node{Place: written.Place, Kind: doc.Mapping, Entries: slices.Clone(n.Get(s.under).Pairs())}
	}
	own := holder.Get(s.key)
	ownFlag, isFlag := own.Bool()
	switch {
	case own == nil && (s.under == "" || n.Get(s.under).Is(doc.Null) || n.Get(s.under).Is(doc.Mapping)):
		holder.Put(s.key, doc.Entry{Place: written.Place, Value: s.value})
		v.respelt[written.Place] = true
	case isFlag && !ownFlag && s.value.True():
		message := written.Key + " contradicts " + s.key + ": false; keep one of them"
		v.AddUnknownKey(n, UnknownKey{written.Place, written.Key, check.Broken("%s", message)})
		v.Forbid(written.Place, "%s", message)
		return true
	case isFlag && ownFlag != s.value.True(), !isFlag && own.Canonical() != s.value.Canonical():
		return false
	}
	switch s.under {
	case "assay":
		settings := doc.NewMapping(written.Place).Set("property", doc.Text(written.Place, s.under)).Set("value", holder)
		n.Set("customProperties", &doc.Node{Place: written.Place, Kind: doc.List, Items: append(slices.Clip(n.Get("customProperties").Each()), settings)})
	case "logicalTypeOptions":
		n.Set(s.under, holder)
	}
	v.unknownKey(written, m, "; Assay follows it, and the standard writes "+v.advice(s))
	return true
}

func (v *validator) advice(s spelling) string {
	written := s.key
	if s.value.Is(doc.Scalar) && len(s.value.Text) <= 20 {
		written += ": " + s.value.Text
	}
	switch {
	case s.under == "assay":
		return "it as customProperties: [{property: assay, value: {" + written + "}}]"
	case s.under != "":
		return written + " under " + s.under
	case s.key == "relationships":
		return "relationships: [{to: " + s.value.Items[0].Word("to") + "}]"
	case s.key == "enum" && v.minor != dcsVersion && v.minor < 2:
		return "a quality rule {metric: invalidValues, arguments: {validValues: […]}, mustBe: 0}"
	case s.key == "enum" && v.minor != dcsVersion:
		return "enum: [{value: …}]"
	}
	return written
}

// isMisspeltSynonym reports whether a key is close to one that respell would have taken.
func isMisspeltSynonym(name string) bool {
	return len(name) > 5 && doc.Nearest(name, slices.Sorted(maps.Keys(synonyms))) != ""
}
