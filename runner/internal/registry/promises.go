package registry

import (
	"slices"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/diff"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

// promises is the part of an object that a schema can keep or break.
type promises struct {
	object *contracts.Object
	values map[*contracts.Property][]valuePromise
}

// valuePromise holds for every value of a property: it is not null, or it meets one constraint.
type valuePromise struct {
	checkID  string
	rule     rule.Rule
	warnOnly bool
}

func promisesOf(contract *contracts.Contract, object *contracts.Object) promises {
	p := promises{object, map[*contracts.Property][]valuePromise{}}
	for _, term := range contract.Terms {
		if term.Object != object || term.Property == nil {
			continue
		}
		// diff knows when a term is as strong as its bare rule, however it is written.
		implies := func(severity string) bool {
			return len(unsafeTerms(contracts.Term{Rule: term.Rule, Severity: severity}, meaningOf(term))) == 0
		}
		rules := valueRules(term.Rule)
		if len(rules) == 0 || !implies("warning") {
			continue
		}
		for _, r := range rules {
			p.values[term.Property] = append(p.values[term.Property], valuePromise{term.CheckID, r, !implies("")})
		}
	}
	return p
}

// valueRules splits a rule into the parts that a schema could state.
func valueRules(r rule.Rule) (rules []rule.Rule) {
	switch r := r.(type) {
	case rule.Missing:
		if len(r.Values) == 0 && r.Pattern == "" {
			return []rule.Rule{r}
		}
	case rule.Invalid:
		for _, constraint := range r.Constraints {
			if part := (rule.Invalid{Constraints: []rule.Constraint{constraint}, Missing: r.Missing}); !vars.Has(part.Describe()) {
				rules = append(rules, part)
			}
		}
	}
	return rules
}

// meaningOf leaves out what only describes a term.
func meaningOf(term *contracts.Term) contracts.Term {
	return contracts.Term{Rule: term.Rule, Expect: term.Expect, Where: term.Where, Severity: term.Severity}
}

// isDerived holds for a property that no message need have: the contract says that it is made later.
func isDerived(p *contracts.Property) bool {
	return p.Computed || slices.ContainsFunc(p.Details, func(d contracts.Detail) bool { return d.Key == "transformLogic" })
}

// oneProperty is a contract that has only a property with these terms, or else nothing, for diff to compare.
func oneProperty(p *contracts.Property, terms ...contracts.Term) *contracts.Contract {
	object := &contracts.Object{Element: contracts.Element{Name: "record"}}
	contract := &contracts.Contract{Objects: []*contracts.Object{object}}
	if p != nil {
		object.Properties = []*contracts.Property{{Element: contracts.Element{Name: "field", Deprecated: p.Deprecated}, LogicalType: p.LogicalType}}
	}
	for _, term := range terms {
		term.Object, term.Property = object, object.Properties[0]
		contract.Terms = append(contract.Terms, &term)
	}
	return contract
}

// changes lists what diff finds between two such contracts that is not safe.
func changes(before, after *contracts.Contract) []diff.Change {
	return slices.DeleteFunc(diff.Compare(before, after).Changes, func(c diff.Change) bool { return c.Impact == diff.Safe })
}

// unsafeTerms lists the changes from a term to others on the same property. Those that break come first.
func unsafeTerms(before contracts.Term, after ...contracts.Term) []diff.Change {
	return changes(oneProperty(&contracts.Property{}, before), oneProperty(&contracts.Property{}, after...))
}
