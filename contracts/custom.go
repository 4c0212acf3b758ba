package contracts

import (
	"cmp"
	"slices"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/dbt"
	"github.com/assay/assay/contracts/internal/gx"
	"github.com/assay/assay/contracts/internal/own"
	"github.com/assay/assay/contracts/internal/soda"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

// custom reads a rule that is written for an engine. It yields at least one check.
func (r *reader) custom(s scope, n *doc.Node) []check.Check {
	engine, written := n.Word("engine"), n.Get("implementation")
	failed := func(reason rule.Rule) []check.Check {
		return []check.Check{{Kind: "custom", Identity: engine + written.Canonical(), Wording: engine + " " + written.Canonical(), Rule: reason}}
	}
	var read func(*doc.Node) []check.Check
	switch doc.Fold(engine) {
	case "assay":
		read = func(body *doc.Node) []check.Check {
			return []check.Check{own.Read(body, n.Word("unit"), isInclusive(n))}
		}
	case "soda", "sodacl", "sodacore":
		read = func(body *doc.Node) []check.Check { return soda.Read(body, r.tableNames()) }
	case "greatexpectations", "gx", "ge":
		read = gx.Read
	case "dbt":
		if !written.Has("test") {
			return failed(check.Unmeasurable("a dbt rule is supported only with an implementation such as {test: not_null}"))
		}
		read = func(body *doc.Node) []check.Check {
			return []check.Check{dbt.Read(body, n.Word("severity"), s.property.Path())}
		}
	default:
		return failed(check.Unmeasurable("the engine %q is not supported%s", engine, doc.Hint(engine, []string{"assay", "soda", "greatExpectations", "dbt"})))
	}
	body, err := doc.Embedded(written)
	if err != nil {
		return failed(check.Broken("the implementation cannot be read: %v", err))
	}
	if !body.Is(doc.Null) {
		if checks := read(body); len(checks) > 0 {
			return checks
		}
	}
	return failed(check.Broken("the implementation holds no check"))
}

func (r *reader) tableNames() []string {
	names := make([]string, len(r.contract.Objects))
	for i, object := range r.contract.Objects {
		names[i] = cmp.Or(object.PhysicalName, object.Name)
	}
	return names
}

// verifyAnomalies marks an anomaly rule as broken if the check that it watches does not exist.
func (r *reader) verifyAnomalies() {
	var ids []string
	known := map[string]bool{}
	for _, term := range r.contract.Terms {
		if _, watches := term.Rule.(rule.Anomaly); !watches {
			ids, known[term.CheckID] = append(ids, term.CheckID), true
		}
	}
	for _, term := range r.contract.Terms {
		if anomaly, ok := term.Rule.(rule.Anomaly); ok && !known[anomaly.CheckID] && !vars.Has(anomaly.CheckID) {
			term.Rule = check.Broken("the contract has no check %s to watch%s", anomaly.CheckID, r.nearest(anomaly.CheckID, slices.Values(ids)))
		}
	}
}
