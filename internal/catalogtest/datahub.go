package catalogtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// Assertion is what DataHub has of one check.
type Assertion struct {
	Dataset, Column, Description string
	Results                      map[int64]string // By time.
	Removed                      bool
	// Tries counts the results that were reported, taken or not.
	Tries int
}

// Objection gives the code and the message of a GraphQL error, or 0 to let a mutation run.
type Objection func(mutation string, about *Assertion) (code int, message string)

// DataHub runs the mutations that Assay uses, and fails the test on one that does not fit their schema.
type DataHub struct {
	Server
	assertions map[string]*Assertion
	objection  Objection
	upserts    int
}

// NewDataHub serves until the test ends.
func NewDataHub(t testing.TB) *DataHub {
	h := &DataHub{assertions: map[string]*Assertion{}}
	h.start(t, "/api/graphql", func(w http.ResponseWriter, body []byte) {
		var request struct {
			Query     string
			Variables map[string]any
		}
		_ = json.Unmarshal(body, &request)
		calls, err := parse(request.Query, request.Variables)
		if err != nil {
			t.Errorf("%v\n%s", err, body)
			return
		}
		_ = json.NewEncoder(w).Encode(h.answer(calls))
	})
	return h
}

// answer stops at the first error, and then has no data, as GraphQL does for a field that may not be null.
func (h *DataHub) answer(calls []call) map[string]any {
	data := map[string]any{}
	for _, c := range calls {
		code, message := h.run(c)
		if code != 0 {
			return map[string]any{"data": nil, "errors": []any{map[string]any{"message": message, "path": []string{c.alias}, "extensions": map[string]int{"code": code}}}}
		}
		if data[c.alias] = true; selections[c.name] != "" {
			data[c.alias] = map[string]any{"urn": c.arguments["urn"]}
		}
	}
	return map[string]any{"data": data}
}

func (h *DataHub) run(c call) (code int, message string) {
	urn, _ := c.arguments["urn"].(string)
	input, _ := c.arguments["input"].(map[string]any)
	about, known := h.assertions[urn]
	next := Assertion{Results: map[int64]string{}}
	if known {
		next = *about
	}
	switch c.name {
	case "upsertCustomAssertion":
		next.Dataset, next.Description = input["entityUrn"].(string), input["description"].(string)
		next.Column, _ = input["fieldPath"].(string)
	case "reportAssertionResult":
		if !known {
			return http.StatusInternalServerError, "there is no assertion " + urn
		}
		about.Tries++
		next.Tries++
	}
	if h.objection != nil {
		if code, message := h.objection(c.name, &next); code != 0 {
			return code, message
		}
	}
	switch c.name {
	case "upsertCustomAssertion":
		h.assertions[urn] = &next
		h.upserts++
	case "reportAssertionResult":
		result := c.arguments["result"].(map[string]any)
		about.Results[int64(result["timestampMillis"].(float64))] = result["type"].(string)
	default:
		for _, urn := range input["urns"].([]any) {
			h.assertions[urn.(string)].Removed = input["deleted"].(bool)
		}
	}
	return 0, ""
}

// SetObjection takes nil for none.
func (h *DataHub) SetObjection(objection Objection) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.objection = objection
}

// Clear deletes every assertion.
func (h *DataHub) Clear() {
	h.mu.Lock()
	defer h.mu.Unlock()
	clear(h.assertions)
}

// Upserts counts those since the last call.
func (h *DataHub) Upserts() (count int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	count, h.upserts = h.upserts, 0
	return count
}

// Shown has a sorted line for each assertion that is not removed: its dataset, its column, its description and its results.
func (h *DataHub) Shown() (lines []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, a := range h.assertions {
		line := fmt.Sprintf("%s [%s] %s", strings.TrimPrefix(a.Dataset, "urn:li:dataset:"), a.Column, a.Description)
		for _, time := range slices.Sorted(maps.Keys(a.Results)) {
			line += " " + a.Results[time]
		}
		if !a.Removed {
			lines = append(lines, line)
		}
	}
	return slices.Sorted(slices.Values(lines))
}
