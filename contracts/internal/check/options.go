package check

import (
	"cmp"
	"slices"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// Options looks up a check's options under any spelling of their names. It remembers which
// were read, so that none is silently ignored.
type Options struct {
	entries []doc.Entry
	asked   []string
	failure rule.Rule
}

// NewOptions reads entries. Of two with one name, the first counts.
func NewOptions(entries ...[]doc.Entry) *Options {
	return &Options{entries: slices.Concat(entries...)}
}

// Get is the value of the first of the names that is set. Null counts as not set.
func (o *Options) Get(names ...string) *doc.Node {
	o.asked = append(o.asked, names...)
	for _, entry := range o.entries {
		if !entry.Value.Is(doc.Null) && named(names, entry.Key) {
			return entry.Value
		}
	}
	return nil
}

func named(names []string, key string) bool {
	key = doc.Fold(key)
	return slices.ContainsFunc(names, func(name string) bool { return doc.Fold(name) == key })
}

// Text is an option's single value, or empty.
func (o *Options) Text(names ...string) string {
	value := o.Get(names...)
	if value != nil && !value.Is(doc.Scalar) {
		o.Fail(Broken("%s needs a single value", names[0]))
	}
	return value.String()
}

// NeedText is like Text for an option that must be set.
func (o *Options) NeedText(names ...string) string {
	text := o.Text(names...)
	if text == "" {
		o.Fail(Broken("%s is missing", names[0]))
	}
	return text
}

// List is an option's values, and whether it is set.
func (o *Options) List(names ...string) ([]string, bool) {
	value := o.Get(names...)
	texts, flat := value.Texts()
	if value != nil && (!flat || !value.Is(doc.List)) {
		o.Fail(Broken("%s must be a list of values", names[0]))
	}
	return texts, value != nil
}

// NeedList is like List for an option that must be set.
func (o *Options) NeedList(names ...string) []string {
	texts, set := o.List(names...)
	if !set {
		o.Fail(Broken("%s is missing", names[0]))
	}
	return texts
}

// Flag is an option that is true or false.
func (o *Options) Flag(name string, unset bool) bool {
	value := o.Get(name)
	flag, ok := value.Bool()
	if value == nil {
		return unset
	} else if !ok {
		o.Fail(Broken("%s must be true or false", name))
	}
	return flag
}

// Under gives the options in the mapping that is an option's value.
func (o *Options) Under(name string) rule.Options { return NewOptions(o.Get(name).Pairs()) }

// Thresholds reads the operators among the options. See the function Thresholds.
func (o *Options) Thresholds(inclusive bool) []rule.Threshold {
	n := &doc.Node{Kind: doc.Mapping, Entries: o.entries}
	o.asked = slices.Concat(o.asked, Operators(n), OperatorNames)
	thresholds, err := Thresholds(n, inclusive)
	if err != nil {
		o.Fail(Broken("%v", err))
	}
	return thresholds
}

// Fail records why the check cannot be measured, unless a reason is known already.
func (o *Options) Fail(reason rule.Rule) { o.failure = cmp.Or(o.failure, reason) }

// Verify returns measure if every option was understood. Otherwise it returns a Broken or
// Unmeasurable that says why.
func (o *Options) Verify(measure rule.Rule) rule.Rule {
	if measure != nil && !IsMeasured(measure) {
		return measure
	}
	var unsupported rule.Rule
	for _, entry := range o.entries {
		if entry.Value.Is(doc.Null) || named(o.asked, entry.Key) {
			continue
		}
		reason := Unsupported("the option", entry.Key, o.asked)
		if _, misspelt := reason.(rule.Broken); misspelt {
			return reason
		}
		if !IsRemark(entry) {
			unsupported = cmp.Or(unsupported, reason)
		}
	}
	for _, reason := range []rule.Rule{o.failure, unsupported} {
		if reason != nil {
			return reason
		}
	}
	return measure
}

// Identity spells the options other than the named ones, for Check.Identity.
func (o *Options) Identity(without ...string) string {
	n := doc.NewMapping(doc.Place{})
	for _, entry := range o.entries {
		if IsOperator(entry.Key) {
			entry.Value = nil
		}
		if entry.Key = doc.Fold(entry.Key); !named(without, entry.Key) {
			n.Entries = append(n.Entries, entry)
		}
	}
	return n.Canonical()
}

// IsMeasured reports whether a rule is neither broken nor unmeasurable.
func IsMeasured(measure rule.Rule) bool {
	switch measure.(type) {
	case rule.Broken, rule.Unmeasurable:
		return false
	}
	return true
}
