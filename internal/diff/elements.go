package diff

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/contracts"
)

func storedName(e *contracts.Element) string { return cmp.Or(e.PhysicalName, e.Name) }

// matchElements follows an element through a change of name, by its id or its
// name in the database.
func matchElements[T any](before, after []T, element func(T) *contracts.Element) (pairs [][2]T, removed, added []T) {
	return match(before, after,
		func(item T) string { return element(item).ID },
		func(item T) string { return element(item).Name },
		func(item T) string { return strings.ToLower(storedName(element(item))) },
	)
}

func subject(object *contracts.Object, property *contracts.Property) string {
	if object == nil {
		return ""
	}
	return strings.TrimSuffix(object.Name+"."+property.Path(), ".")
}

func (c *comparison) compareObjects() {
	pairs, removed, added := matchElements(c.Old.Objects, c.New.Objects, func(o *contracts.Object) *contracts.Element { return &o.Element })
	for _, pair := range pairs {
		before, after := pair[0], pair[1]
		c.objects[before] = after
		about := Change{Subject: before.Name, Pos: after.Pos, object: before}
		c.compareElement(about, before.Element, after.Element)
		c.compareObjectSettings(about, before, after)
		c.compareExceptions(after, ownExceptions(c.Old, before), ownExceptions(c.New, after))
		c.compareProperties(before, before.Properties, after.Properties)
	}
	for _, object := range removed {
		c.addRemoval(Change{Subject: object.Name, Pos: object.Pos, Removed: true, object: object}, object.Deprecated, "removed")
	}
	for _, object := range added {
		c.add(Change{Subject: object.Name, Pos: object.Pos}, Safe, "added")
		c.compareExceptions(object, nil, ownExceptions(c.New, object))
	}
}

// addRemoval records that a name is gone, and whether it was deprecated first.
func (c *comparison) addRemoval(about Change, deprecated bool, what string) {
	for p := about.property; p != nil; p = p.Parent {
		deprecated = deprecated || p.Deprecated
	}
	if about.Unannounced = !deprecated && !about.object.Deprecated; about.Unannounced {
		what += " without being marked deprecated first"
	} else {
		what += " after being marked deprecated"
	}
	if notice := about.object.Settings.NoticePeriod; notice != "" {
		what += "; the notice period is " + notice
	}
	c.add(about, Breaking, "%s", what)
}

func (c *comparison) compareElement(about Change, before, after contracts.Element) {
	if before.Name != after.Name {
		c.addRemoval(about, before.Deprecated, "renamed to "+after.Name)
	} else if !strings.EqualFold(storedName(&before), storedName(&after)) {
		c.compareText(about, Breaking, "physical name", storedName(&before), storedName(&after))
	} else {
		// Case matters only to consumers who quote the name.
		c.compareText(about, Review, "physical name", storedName(&before), storedName(&after))
	}
	c.compareDescription(about, before.Description, after.Description)
	c.compareTags(about, before.Tags, after.Tags)
	c.compareDetails(about, before.Details, after.Details, breakingOfElements...)
	if after.Deprecated && !before.Deprecated {
		c.add(about, Safe, "marked deprecated")
	} else if before.Deprecated && !after.Deprecated {
		c.add(about, Safe, "no longer deprecated")
	}
}

func declared(properties []*contracts.Property) []*contracts.Property {
	return slices.DeleteFunc(slices.Clone(properties), func(p *contracts.Property) bool { return p.Undeclared })
}

func (c *comparison) compareProperties(object *contracts.Object, before, after []*contracts.Property) {
	pairs, removed, added := matchElements(declared(before), declared(after), func(p *contracts.Property) *contracts.Element { return &p.Element })
	for _, pair := range pairs {
		was, is := pair[0], pair[1]
		c.properties[was] = is
		about := Change{Subject: subject(object, was), Pos: is.Pos, object: object, property: was}
		c.compareElement(about, was.Element, is.Element)
		c.compareTypes(about, was, is)
		c.compareText(about, Review, "classification", was.Classification, is.Classification)
		c.compareText(about, Review, "personal data", strconv.FormatBool(was.Personal), strconv.FormatBool(is.Personal))
		c.compareText(about, Review, "partitioned", strconv.FormatBool(was.Partitioned), strconv.FormatBool(is.Partitioned))
		if is.Computed && !was.Computed {
			c.add(about, Breaking, "now computed, so it need not be stored")
		} else if was.Computed && !is.Computed {
			c.add(about, Safe, "now a stored column")
		}
		c.compareProperties(object, was.Properties, is.Properties)
	}
	for _, p := range removed {
		c.addRemoval(Change{Subject: subject(object, p), Pos: p.Pos, Removed: true, object: object, property: p}, p.Deprecated, "removed")
	}
	for _, p := range added {
		c.add(Change{Subject: subject(c.objects[object], p), Pos: p.Pos}, Safe, "added")
	}
}

var (
	// typeSynonyms mean the same in every engine that knows them.
	typeSynonyms = map[string]string{"int": "integer", "bool": "boolean", "numeric": "decimal",
		"charactervarying": "varchar", "doubleprecision": "double"}
	typeWord = regexp.MustCompile(`\w+`)
)

func foldType(name string) string {
	return typeWord.ReplaceAllStringFunc(strings.ToLower(strings.ReplaceAll(words(name), " ", "")), func(word string) string {
		return cmp.Or(typeSynonyms[word], word)
	})
}

func zoned(p *contracts.Property) string {
	if p.Zoned == nil {
		return ""
	}
	return strconv.FormatBool(*p.Zoned)
}

func (c *comparison) compareTypes(about Change, before, after *contracts.Property) {
	// Adding a type where there was none breaks nothing.
	compare := func(what, was, is string) {
		switch {
		case foldType(was) == foldType(is):
		case was == "":
			c.compareText(about, Safe, what, was, is)
		default:
			c.compareText(about, Breaking, what, was, is)
		}
	}
	was, is := before.LogicalType, after.LogicalType
	switch {
	case was == contracts.TypeTemporal && slices.Contains([]contracts.LogicalType{contracts.TypeDate, contracts.TypeTimestamp, contracts.TypeTime}, is):
		c.add(about, Safe, "type narrowed from any date or time to %s", is)
	case was == is && before.SourceType != "" && after.SourceType != "":
		compare("type", before.SourceType, after.SourceType)
	default:
		compare("type", string(was), string(is))
	}
	compare("physical type", before.PhysicalType, after.PhysicalType)
	compare("timezone", zoned(before), zoned(after))
	zone := func(p *contracts.Property) string { return cmp.Or(strings.TrimPrefix(p.Timezone, "Etc/"), "UTC") }
	compare("default time zone", zone(before), zone(after))
}
