package publish

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/runner/internal/delivery"
)

// endpoint is an API that takes JSON.
type endpoint struct {
	url, token string
	secrets    *vars.Resolver
}

func (e endpoint) post(ctx context.Context, timeout time.Duration, body any) (answer []byte, err error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	headers := http.Header{}
	if e.token != "" {
		headers.Set("Authorization", "Bearer "+e.token)
	}
	err = delivery.Send(ctx, timeout, e.secrets, func(ctx context.Context) (err error) {
		answer, err = delivery.Post(ctx, e.url, headers, body)
		return err
	})
	refusal, _ := errors.AsType[delivery.Refusal](err)
	return answer, classify(refusal.Code, err)
}

// A failure is the catalog's as a whole, and ends a pass over the queue, unless it is one of these.
type (
	// rejected is a report that the catalog will never take.
	rejected struct{ error }
	// refused is a failure that may be the report's or the catalog's.
	refused struct{ error }
)

func (r rejected) Unwrap() error { return r.error }
func (r refused) Unwrap() error  { return r.error }

// classify goes by an HTTP status, which DataHub's errors have too.
func classify(status int, err error) error {
	switch status {
	case http.StatusUnauthorized, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusProxyAuthRequired,
		http.StatusRequestTimeout, http.StatusTooManyRequests:
		return err
	case http.StatusForbidden, http.StatusInternalServerError:
		return refused{err}
	}
	if status/100 == 4 {
		return rejected{err}
	}
	return err
}

func isRejected(err error) bool { return errors.As(err, new(rejected)) }

func isRefused(err error) bool { return errors.As(err, new(refused)) }

func isUnavailable(err error) bool { return err != nil && !isRejected(err) && !isRefused(err) }
