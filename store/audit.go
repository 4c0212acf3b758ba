package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/books"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/rule"
)

// Describe fills in all that a run takes from its contract.
func (r *Run) Describe(contract *contracts.Contract) {
	r.ContractID, r.ContractVersion, r.ContractHash, r.Owner = contract.ID, contract.Version, contract.Hash, contract.Owner
	r.ContractPath, r.ContractText, r.TermsHash = contract.Path, contract.Text, termsHash(contract)
	r.Declared, r.Upstream = nil, contract.Upstream()
	seen := map[string]bool{}
	declare := func(checkID string, object *contracts.Object) {
		check := books.Declared{CheckID: checkID}
		if object != nil {
			check.Window = rule.WindowLabel(object.Settings.Window)
		}
		if !seen[checkID] {
			seen[checkID], r.Declared = true, append(r.Declared, check)
		}
	}
	groups := history.Groups(contract)
	for _, term := range contract.Terms {
		declare(term.CheckID, term.Object)
		for _, group := range groups[term] {
			declare(group, term.Object)
		}
	}
	for _, object := range contract.Objects {
		declare(object.Name+".window", object)
	}
}

// termsHash changes with what is promised, and not with comments, descriptions or order.
func termsHash(contract *contracts.Contract) string {
	promises := make([]string, len(contract.Terms))
	for i, term := range contract.Terms {
		parts := []any{term.CheckID, term.Rule, term.Expect, term.Where, term.Severity}
		if object := term.Object; object != nil {
			parts = append(parts, object.PhysicalName, rule.WindowLabel(object.Settings.Window), object.Settings.WindowColumn)
		}
		if p := term.Property; p != nil {
			parts = append(parts, p.PhysicalName, p.LogicalType, p.PhysicalType, p.Format, p.Timezone, p.Zoned)
		}
		promise, _ := json.Marshal(parts)
		promises[i] = string(promise)
	}
	slices.Sort(promises)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(promises, "\n"))))
}

// unversionedEdits finds the runs that bring a new text with other terms than the
// last one had under the same version number.
func unversionedEdits(ctx context.Context, db session, runs []Run) ([]error, error) {
	versioned := slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return run.TermsHash == "" || run.ContractVersion == "" })
	if len(versioned) == 0 {
		return nil, nil
	}
	texts, err := selectRows[contractRow](ctx, db, `
		SELECT contract_hash, contract_id, contract_version, terms_hash FROM {{table "contract_texts"}} ORDER BY first_run_at`)
	type version struct{ id, number string }
	known, terms := map[string]bool{}, map[version]string{}
	for _, text := range texts {
		known[text.ContractHash], terms[version{text.ContractID, text.ContractVersion}] = true, text.TermsHash
	}
	var edits []error
	for _, run := range versioned {
		if known[run.ContractHash] {
			continue
		}
		key := version{run.ContractID, run.ContractVersion}
		if earlier := terms[key]; earlier != "" && earlier != run.TermsHash {
			edits = append(edits, fmt.Errorf("%s: the terms of %s have changed, but its version is still %s; raise it, so that each version means one thing",
				run.ContractPath, run.ContractID, run.ContractVersion))
		}
		known[run.ContractHash], terms[key] = true, run.TermsHash
	}
	return edits, err
}
