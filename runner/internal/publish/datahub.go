package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/runner/internal/delivery"
)

// dataHub keeps a custom assertion for each check, and reports its results.
type dataHub struct {
	endpoint  endpoint
	env       string
	instances map[string]string // By platform.
	letters   letterCase

	warn                             func(error)
	warnedOfColumns, warnedOfRemoval sync.Once
}

type assertionInput struct {
	EntityURN   string `json:"entityUrn"`
	Type        string `json:"type"`
	Description string `json:"description"`
	FieldPath   string `json:"fieldPath,omitempty"`
	Platform    struct {
		Name string `json:"name"`
	} `json:"platform"`
}

type resultInput struct {
	TimestampMillis int64      `json:"timestampMillis"`
	Type            string     `json:"type"`
	Properties      []property `json:"properties"`
	Error           struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"error,omitzero"`
}

type property struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

type softDeleteInput struct {
	URNs    []string `json:"urns"`
	Deleted bool     `json:"deleted"`
}

// assertion is one check on one dataset.
type assertion struct {
	urn   string
	check check
	// definition is nil if the run does not know the dataset, and DataHub has the assertion from an earlier one.
	definition *assertionInput
	upserted   bool
}

// dataset is the urn of the assertion's, or empty if the run does not know it.
func (one *assertion) dataset() string { return cmp.Or(one.definition, &assertionInput{}).EntityURN }

func (*dataHub) batchSize() int { return 4 * mutationsAtOnce }

// send defines all the assertions before it reports on any, since DataHub may take a moment to index them.
func (h *dataHub) send(ctx context.Context, attempts []*attempt) {
	assertions := map[*attempt][]*assertion{}
	for _, a := range attempts {
		assertions[a], a.refusedOn = h.assertionsOf(a), nil
	}
	for _, step := range []func(*attempt, []*assertion) []mutation{h.definitions, h.results, h.removals} {
		var mutations []mutation
		for _, a := range attempts {
			mutations = append(mutations, step(a, assertions[a])...)
		}
		h.endpoint.mutate(ctx, mutations)
	}
}

// assertionsOf leaves out skipped checks, which are then hidden: DataHub counts any result but a success as failing.
func (h *dataHub) assertionsOf(a *attempt) (assertions []*assertion) {
	for _, c := range a.Checks {
		if c.Status == compiler.Skipped {
			continue
		}
		for _, at := range c.Datasets {
			dataset := a.Datasets[at]
			definition := &assertionInput{EntityURN: h.urnOf(dataset), Type: cmp.Or(c.Kind, "custom"), Description: c.ID}
			if definition.Platform.Name = "assay"; c.Description != "" {
				definition.Description += ": " + c.Description
			}
			if !a.sent.NoColumns {
				definition.FieldPath = cmp.Or(h.letters, lower).ofColumn(dataset, c.Column)
			}
			urn := "urn:li:assertion:" + delivery.Digest("assay", a.ContractID, a.Server, c.ID, definition.EntityURN)
			assertions = append(assertions, &assertion{urn: urn, check: c, definition: definition})
		}
		if len(c.Datasets) == 0 {
			for _, urn := range a.sent.assertionsWhere(func(known knownAssertion) bool { return known.CheckID == c.ID && !known.Removed }) {
				assertions = append(assertions, &assertion{urn: urn, check: c})
			}
		}
	}
	return assertions
}

func (s *sent) assertionsWhere(holds func(knownAssertion) bool) (urns []string) {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Assertions)), func(urn string) bool { return !holds(s.Assertions[urn]) })
}

var inURN = strings.NewReplacer(",", "%2C", "(", "%28", ")", "%29")

// urnOf spells a dataset as DataHub's own sources do.
func (h *dataHub) urnOf(d driver.Dataset) string {
	letters := h.letters
	if d.LowerName {
		letters = cmp.Or(letters, lower)
	}
	name := letters.ofTable(d)
	if bucket, isS3 := strings.CutPrefix(d.Namespace, "s3://"); isS3 {
		name = bucket + "/" + name
	}
	if isPath(d) {
		name = strings.Trim(name, "/")
	}
	if instance := h.instances[d.Platform]; instance != "" {
		name = instance + "." + name
	}
	return fmt.Sprintf("urn:li:dataset:(urn:li:dataPlatform:%s,%s,%s)", d.Platform, inURN.Replace(name), h.env)
}

func (h *dataHub) definitions(a *attempt, assertions []*assertion) (mutations []mutation) {
	for _, one := range assertions {
		known, isKnown := a.sent.Assertions[one.urn]
		if one.definition == nil {
			continue
		}
		now := delivery.Digest(fmt.Sprint(*one.definition))
		if known.Digest == now {
			continue
		}
		mutations = append(mutations, mutation{owner: a, dataset: one.dataset(), call: upsertAssertion, urn: one.urn, input: one.definition, ended: func(err error) {
			if a.fail(one.dataset(), err); err == nil {
				a.sent.Assertions[one.urn] = knownAssertion{one.check.ID, now, known.Removed}
				one.upserted, a.progressed = true, a.progressed || !isKnown
			}
		}})
	}
	return mutations
}

func (h *dataHub) results(a *attempt, assertions []*assertion) (mutations []mutation) {
	for _, one := range assertions {
		if _, isKnown := a.sent.Assertions[one.urn]; !isKnown {
			continue // Its definition has failed.
		}
		mutations = append(mutations, mutation{owner: a, dataset: one.dataset(), call: reportResult, urn: one.urn, input: resultOf(a.Report, one.check), ended: func(err error) {
			switch answer, _ := errors.AsType[graphQLError](err); {
			case isAboutColumn(answer):
				h.warnedOfColumns.Do(func() {
					h.warn(errors.New("this release of DataHub takes no results for an assertion on a column, so the assertions go on their tables"))
				})
				a.progressed, a.sent.NoColumns = a.progressed || !a.sent.NoColumns, true
				err = refused{answer}
			case isRefused(err) && !one.upserted: // Someone may have deleted the assertions.
				for urn, known := range a.sent.Assertions {
					a.sent.Assertions[urn] = knownAssertion{CheckID: known.CheckID, Removed: known.Removed}
				}
			}
			a.fail(one.dataset(), err)
		}})
	}
	return mutations
}

// isAboutColumn recognizes the releases that take the column for the asserted entity, and then demand a dataset.
func isAboutColumn(failure graphQLError) bool {
	return strings.Contains(failure.Message, "asserteeUrn") && strings.Contains(failure.Message, "urn:li:schemaField:")
}

// resultOf takes its time from the run, so that a result which is sent again replaces itself.
func resultOf(r *Report, c check) resultInput {
	result := resultInput{TimestampMillis: r.StartedAt.UnixMilli()}
	switch {
	case c.isBroken():
		result.Type = "FAILURE"
	case c.Status == compiler.Pass:
		result.Type = "SUCCESS"
	case r.Outage != "":
		result.Type, result.Error.Type, result.Error.Message = "ERROR", "SOURCE_CONNECTION_ERROR", c.Message
	default:
		result.Type, result.Error.Type, result.Error.Message = "ERROR", "UNKNOWN_ERROR", c.Message
	}
	result.Properties = slices.DeleteFunc([]property{
		{"status", string(c.Status)}, {"message", c.Message}, {"expected", c.Expected}, {"actual", c.Actual},
		{"column", c.Column}, {"contract", r.ContractID}, {"server", r.Server}, {"run_id", r.RunID},
	}, func(p property) bool { return p.Value == "" })
	return result
}

// removals hides the assertions whose checks have left the contract, which would otherwise show
// their last result for ever, and brings back those that have returned.
func (h *dataHub) removals(a *attempt, assertions []*assertion) (mutations []mutation) {
	if a.StartedAt.Before(a.sent.Newest) {
		return nil
	}
	present := map[string]bool{}
	for _, one := range assertions {
		present[one.urn] = true
	}
	for _, remove := range []bool{true, false} {
		urns := a.sent.assertionsWhere(func(known knownAssertion) bool {
			return known.Removed != remove && !slices.Contains(a.NotRun, known.CheckID)
		})
		if urns = slices.DeleteFunc(urns, func(urn string) bool { return present[urn] == remove }); len(urns) > 0 {
			mutations = append(mutations, mutation{owner: a, call: softDelete, input: softDeleteInput{urns, remove}, ended: func(err error) {
				h.noteRemoval(a, urns, remove, err)
			}})
		}
	}
	return mutations
}

// noteRemoval lets the results count as delivered where the token may not delete. The next run tries again.
func (h *dataHub) noteRemoval(a *attempt, urns []string, removed bool, err error) {
	if isUnavailable(err) {
		a.fail("", err)
		return
	} else if err != nil {
		h.warnedOfRemoval.Do(func() {
			h.warn(fmt.Errorf("DataHub's list of the assertions of %s is out of date, since a soft delete failed: %w", a.ContractID, err))
		})
	}
	for _, urn := range urns {
		if known := a.sent.Assertions[urn]; !isRefused(err) {
			known.Removed = removed
			a.sent.Assertions[urn] = known
		}
	}
}

// fail keeps the failure that holds back the most. It takes the urn of the dataset that failed, if there is one.
func (a *attempt) fail(dataset string, err error) {
	if isRefused(err) && dataset != "" {
		a.refusedOn, err = append(a.refusedOn, dataset), fmt.Errorf("%w, for %s", err, dataset)
	}
	if err != nil && (a.err == nil || isRejected(a.err) || isUnavailable(err)) {
		a.err = err
	}
}

// mustWait is false after a rejection, and after a refusal for another dataset, since DataHub may still take this change.
func (m mutation) mustWait() bool {
	a := m.owner
	return isUnavailable(a.err) || isRefused(a.err) && (m.dataset == "" || slices.Contains(a.refusedOn, m.dataset))
}
