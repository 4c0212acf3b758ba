package contracts

import (
	"cmp"
	"slices"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// liftSettings copies the wanted assay settings of an element into its own keys. That lets
// a contract use keys that ODCS lacks, and still be valid ODCS.
func liftSettings(n *doc.Node, wanted func(key string) bool) {
	for _, entry := range ownSettings(n) {
		switch own := n.Get(entry.Key); {
		case !wanted(entry.Key) || own == entry.Value:
		case own.Is(doc.Mapping) && entry.Value.Is(doc.Mapping):
			more := slices.DeleteFunc(slices.Clone(entry.Value.Entries), func(e doc.Entry) bool { return own.Has(e.Key) })
			n.Set(entry.Key, &doc.Node{Place: own.Place, Kind: doc.Mapping, Entries: slices.Concat(own.Entries, more)})
		case own == nil:
			n.Put(entry.Key, entry)
		}
	}
}

// liftRuleSettings is liftSettings for a quality rule, a service level or a relationship.
func (r *reader) liftRuleSettings(n *doc.Node) {
	r.checkSettingsForm(n)
	liftSettings(n, func(key string) bool { return key != "inclusive" })
	for _, key := range check.FilterKeys {
		if !n.Has(key) && n.Is(doc.Mapping) {
			n.Set(key, customProperty(n, key))
		}
	}
}

// applyOtherKeys applies the keys of a rule that its reader did not handle. A filter
// narrows the check. Any other key that could change the result makes it unmeasurable.
func applyOtherKeys(c *check.Check, entries []doc.Entry, handled ...string) {
	for _, entry := range entries {
		isFilter := slices.Contains(check.FilterKeys, doc.Fold(entry.Key))
		switch other, unmeasurable := c.Rule.(rule.Unmeasurable); {
		case slices.Contains(handled, entry.Key), check.IsRemark(entry):
			continue
		case unmeasurable && !isFilter:
			// The key may be the misspelt one that the rule lacks.
			c.Rule = check.Unmeasurable("%s; the key %q is not supported either", other.Reason, entry.Key)
			return
		case !check.IsMeasured(c.Rule):
			continue
		case !isFilter:
			hint := doc.Hint(entry.Key, slices.Concat(handled, check.FilterKeys))
			c.Rule = check.Unmeasurable("the key %q is not supported here, and could change the answer%s", entry.Key, hint)
		case !entry.Value.Is(doc.Scalar):
			c.Rule = check.Unmeasurable("%s is supported only as a SQL predicate, such as country = 'NZ'", entry.Key)
		case c.Rule.Traits().NoFilter:
			c.Rule = check.Unmeasurable("%s cannot be applied to this kind of rule%s", entry.Key, filterHint(c.Rule))
		default:
			c.Narrow(entry.Value.Text)
			c.Identity += entry.Value.Canonical()
			continue
		}
		c.Wording = cmp.Or(c.Wording, (&doc.Node{Kind: doc.Mapping, Entries: entries}).Canonical("description"))
	}
}

func filterHint(measure rule.Rule) string {
	if _, isQuery := measure.(rule.Query); isQuery {
		return "; write it into the query"
	}
	return ""
}
