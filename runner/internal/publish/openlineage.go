package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/runner/internal/delivery"
)

const (
	producer    = "https://github.com/assay/assay"
	eventSchema = "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent"
)

// openLineage sends a run as two events, to an endpoint or else to a folder.
type openLineage struct {
	endpoint          endpoint
	folder            string
	jobNamespace      string
	datasetNamespaces map[string]string // By platform.
	letters           letterCase
}

type runEvent struct {
	Type      string         `json:"eventType"`
	Time      time.Time      `json:"eventTime"`
	Producer  string         `json:"producer"`
	SchemaURL string         `json:"schemaURL"`
	Run       eventRun       `json:"run"`
	Job       named          `json:"job"`
	Inputs    []inputDataset `json:"inputs"`
	Outputs   [0]named       `json:"outputs"`
}

type named struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type eventRun struct {
	ID     uuid.UUID `json:"runId"`
	Facets struct {
		NominalTime nominalTimeFacet `json:"nominalTime"`
		Test        testFacet        `json:"test,omitzero"`
		Error       errorFacet       `json:"errorMessage,omitzero"`
	} `json:"facets"`
}

type inputDataset struct {
	named
	Facets struct {
		Quality assertionsFacet `json:"dataQualityAssertions"`
	} `json:"inputFacets,omitzero"`
}

type facet struct {
	Producer  string `json:"_producer"`
	SchemaURL string `json:"_schemaURL"`
}

func facetOf(name, version string) facet {
	return facet{producer, fmt.Sprintf("https://openlineage.io/spec/facets/%s/%s.json#/$defs/%[2]s", version, name)}
}

type nominalTimeFacet struct {
	facet
	Start time.Time `json:"nominalStartTime"`
}

type errorFacet struct {
	facet
	Message  string `json:"message"`
	Language string `json:"programmingLanguage"`
}

type testFacet struct {
	facet
	Tests []testExecution `json:"tests"`
}

type assertionsFacet struct {
	facet
	Assertions []qualityAssertion `json:"assertions"`
}

type testExecution struct {
	outcome
	Type   string `json:"type"`
	Status string `json:"status"`
}

type qualityAssertion struct {
	outcome
	Assertion string `json:"assertion"`
	Success   bool   `json:"success"`
	Column    string `json:"column,omitempty"`
}

// outcome is what a test and an assertion have in common.
type outcome struct {
	Name        string `json:"name"`
	Severity    string `json:"severity"`
	Description string `json:"description,omitempty"`
	Expected    string `json:"expected,omitempty"`
	Actual      string `json:"actual,omitempty"`
	Params      struct {
		Status  compiler.Status `json:"status"`
		Message string          `json:"message,omitempty"`
	} `json:"params"`
}

func outcomeOf(c check) outcome {
	o := outcome{Name: c.ID, Severity: "error", Description: c.Description, Expected: c.Expected, Actual: c.Actual}
	if o.Params.Status, o.Params.Message = c.Status, c.Message; c.OnlyWarns {
		o.Severity = "warn"
	}
	return o
}

func (openLineage) batchSize() int { return 0 }

func (o openLineage) send(ctx context.Context, attempts []*attempt) {
	for _, a := range attempts {
		for _, event := range o.events(a.Report) {
			verdicts := carryOver(&event, a)
			if a.err = o.emit(ctx, event); a.err != nil {
				break
			} else if event.Type == "COMPLETE" && !a.StartedAt.Before(a.sent.Newest) {
				a.sent.Verdicts = verdicts
			}
		}
	}
}

// carryOver adds the last verdicts of the checks that a run left out, and lists all. A facet
// replaces the one before, so a run of some terms would otherwise hide the others' failures.
func carryOver(event *runEvent, a *attempt) (verdicts []verdict) {
	if event.Type != "COMPLETE" {
		return nil
	}
	for i := range event.Inputs {
		input := &event.Inputs[i]
		for _, last := range a.sent.Verdicts {
			if last.Dataset == input.named && slices.Contains(a.NotRun, last.Assertion.Name) {
				input.assert(last.Assertion)
			}
		}
		for _, assertion := range input.Facets.Quality.Assertions {
			verdicts = append(verdicts, verdict{input.named, assertion})
		}
	}
	return verdicts
}

func (d *inputDataset) assert(assertion qualityAssertion) {
	quality := &d.Facets.Quality
	quality.facet, quality.Assertions = facetOf("DataQualityAssertionsDatasetFacet", "1-1-0"), append(quality.Assertions, assertion)
}

func (o openLineage) emit(ctx context.Context, event runEvent) error {
	if o.folder == "" {
		answer, err := o.endpoint.post(ctx, delivery.Timeout, event)
		if strings.HasPrefix(http.DetectContentType(answer), "text/html") {
			return errors.New("the answer is a web page, such as one to sign in on; give the address of the API")
		}
		return err
	}
	content, err := json.Marshal(event)
	if err != nil {
		return err
	}
	// The name sorts by time, and is the same if the event is written again.
	name := fmt.Sprintf("%s-%s-%s.json", event.Time.Format("20060102T150405.000000Z"), event.Run.ID, strings.ToLower(event.Type))
	return durable.WriteShared(filepath.Join(o.folder, name), append(content, '\n'))
}

// events has none for a retirement, which OpenLineage cannot express.
func (o openLineage) events(r *Report) []runEvent {
	if len(r.Checks) == 0 {
		return nil
	}
	start := runEvent{
		Type: "START", Time: r.StartedAt, Producer: producer, SchemaURL: eventSchema,
		Job: named{o.jobNamespace, r.ContractID + "." + r.Server}, Inputs: []inputDataset{},
	}
	var err error
	if start.Run.ID, err = uuid.Parse(r.RunID); err != nil { // A program that embeds Assay may choose any id.
		start.Run.ID = uuid.NewSHA1(uuid.NameSpaceOID, []byte(r.RunID))
	}
	start.Run.Facets.NominalTime = nominalTimeFacet{facetOf("NominalTimeRunFacet", "1-0-1"), r.AsOf}
	for _, d := range r.Datasets {
		start.Inputs = append(start.Inputs, inputDataset{named: named{cmp.Or(o.datasetNamespaces[d.Platform], d.Namespace), o.letters.ofTable(d)}})
	}
	return []runEvent{start, o.ending(start, r)}
}

// ending is COMPLETE if any check has a verdict, even a bad one: some catalogs read no other event.
func (o openLineage) ending(event runEvent, r *Report) runEvent {
	event.Type, event.Time, event.Inputs = "COMPLETE", r.EndedAt, slices.Clone(event.Inputs)
	tests := testFacet{facet: facetOf("TestRunFacet", "1-0-1")}
	var errored []string
	for _, c := range r.Checks {
		test := testExecution{outcomeOf(c), c.Kind, "skip"}
		switch {
		case c.Status == compiler.Error:
			errored = append(errored, c.ID+": "+c.Message)
		case c.isBroken():
			test.Status = "fail"
		case c.Status == compiler.Pass:
			test.Status = "pass"
		}
		if tests.Tests = append(tests.Tests, test); !c.hasVerdict() {
			continue
		}
		for _, at := range c.Datasets {
			event.Inputs[at].assert(qualityAssertion{test.outcome, c.Kind, !c.isBroken(), o.letters.ofColumn(r.Datasets[at], c.Column)})
		}
	}
	if event.Run.Facets.Test = tests; len(errored) > 0 {
		event.Run.Facets.Error = errorFacet{facetOf("ErrorMessageRunFacet", "1-0-1"), cmp.Or(r.Outage, strings.Join(errored, "\n")), "Go"}
		if !slices.ContainsFunc(r.Checks, check.hasVerdict) {
			event.Type = "FAIL"
		}
	}
	return event
}
