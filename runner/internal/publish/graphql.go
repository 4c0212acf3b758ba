package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/runner/internal/delivery"
)

const (
	mutationsAtOnce = 50
	// timePerMutation is added to a request's time-out, since its mutations run one after another.
	timePerMutation = 200 * time.Millisecond
	longestMessage  = 400
)

// call is a GraphQL mutation. # stands for its number in a request.
type call struct{ variables, field string }

var (
	upsertAssertion = call{"$u#: String, $i#: UpsertCustomAssertionInput!", "upsertCustomAssertion(urn: $u#, input: $i#) { urn }"}
	reportResult    = call{"$u#: String!, $i#: AssertionResultInput!", "reportAssertionResult(urn: $u#, result: $i#)"}
	softDelete      = call{"$i#: BatchUpdateSoftDeletedInput!", "batchUpdateSoftDeleted(input: $i#)"}
)

type mutation struct {
	owner   *attempt
	dataset string // Its urn, if the call is about one.
	call    call
	urn     string // Empty if the call takes none.
	input   any
	ended   func(error)
}

type graphQLRequest struct {
	Query     string         `json:"query"`
	Variables map[string]any `json:"variables"`
}

type graphQLAnswer struct {
	Data   map[string]json.RawMessage `json:"data"`
	Errors []graphQLError             `json:"errors"`
}

type graphQLError struct {
	Message    string `json:"message"`
	Path       []any  `json:"path"`
	Extensions struct {
		Code any `json:"code"` // DataHub's is an HTTP status, and a gateway's may be a word.
	} `json:"extensions"`
}

func (e graphQLError) Error() string {
	message := []rune(strings.Join(strings.Fields(e.Message), " "))
	if len(message) > longestMessage {
		message = append(message[:longestMessage], '…')
	}
	return fmt.Sprintf("DataHub answered %q", string(message))
}

// classified takes the failure of one mutation for the report's own, unless it says otherwise.
func (e graphQLError) classified() error {
	status, _ := e.Extensions.Code.(float64)
	if status == 0 || status == http.StatusNotFound || status == http.StatusConflict {
		return refused{e}
	}
	return classify(int(status), e)
}

func alias(number int) string { return fmt.Sprint("m", number) }

func requestOf(mutations []mutation) graphQLRequest {
	var variables, fields []string
	values := map[string]any{}
	for i, m := range mutations {
		number := fmt.Sprint(i)
		variables = append(variables, strings.ReplaceAll(m.call.variables, "#", number))
		fields = append(fields, alias(i)+": "+strings.ReplaceAll(m.call.field, "#", number))
		if values["i"+number] = m.input; m.urn != "" {
			values["u"+number] = m.urn
		}
	}
	return graphQLRequest{fmt.Sprintf("mutation assay(%s) {\n%s\n}", strings.Join(variables, ", "), strings.Join(fields, "\n")), values}
}

// mutate runs mutations in order, in few requests. It leaves out those that must wait.
func (e endpoint) mutate(ctx context.Context, mutations []mutation) {
	for size := mutationsAtOnce; ; {
		if mutations = slices.DeleteFunc(mutations, mutation.mustWait); len(mutations) == 0 {
			return
		}
		batch := mutations[:min(size, len(mutations))]
		outcomes, err := e.request(ctx, batch)
		switch refusal, _ := errors.AsType[delivery.Refusal](err); {
		case refusal.Code == http.StatusRequestEntityTooLarge && len(batch) > 1:
			size = len(batch) / 2
			continue
		case isUnavailable(err):
			batch = mutations
			fallthrough
		case err != nil:
			outcomes = slices.Repeat([]error{err}, len(batch))
		}
		for i, outcome := range outcomes {
			batch[i].ended(outcome)
		}
		mutations = mutations[len(outcomes):]
	}
}

// request gives the outcomes of the first mutations, and of at least one. A failure leaves the
// answer without data, and may have kept those after it from running. Those before it have run.
func (e endpoint) request(ctx context.Context, batch []mutation) (outcomes []error, err error) {
	content, err := e.post(ctx, delivery.Timeout+time.Duration(len(batch))*timePerMutation, requestOf(batch))
	if err != nil {
		return nil, err
	}
	var answer graphQLAnswer
	if json.Unmarshal(content, &answer) != nil || answer.Data == nil && len(answer.Errors) == 0 {
		return nil, errors.New("the answer is not GraphQL; give the address of DataHub's metadata service or of its front end")
	}
	failures := map[string]error{}
	for _, failure := range answer.Errors {
		if failure.Message = e.secrets.Hide(failure.Message); e.token != "" {
			failure.Message = strings.ReplaceAll(failure.Message, e.token, "…")
		}
		if len(failure.Path) == 0 {
			return nil, failure
		}
		failures[fmt.Sprint(failure.Path[0])] = failure.classified()
	}
	known := 0
	for i := range batch {
		outcome, value := failures[alias(i)], string(answer.Data[alias(i)])
		if outcome != nil || answer.Data != nil {
			known = i + 1
		}
		if answer.Data != nil && (value == "" || value == "null" || value == "false") {
			outcome = cmp.Or[error](outcome, refused{errors.New("DataHub did not confirm a change")})
		}
		outcomes = append(outcomes, outcome)
	}
	if known == 0 {
		return nil, errors.New("DataHub answered with an error about no change that was asked for")
	}
	return outcomes[:known], nil
}
