package alert

import (
	"context"
	"errors"
	"net/http"

	"github.com/assay/assay/runner/internal/delivery"
)

// poster is a channel that posts JSON.
type poster struct {
	url     string
	headers http.Header
	bodies  func(Alert) []any
}

// newPoster makes a channel that posts each body that an alert gives, in turn.
func newPoster(to destination, target string, bodies func(Alert) []any) (channel, error) {
	p := poster{target, http.Header{}, bodies}
	for name, value := range to.Headers {
		p.headers.Set(name, to.expand(value))
	}
	_, err := delivery.ParseURL(p.url)
	return p, err
}

func (p poster) send(ctx context.Context, alert Alert) error {
	headers := p.headers.Clone()
	headers.Set("X-Assay-Alert-Id", alert.ID)
	for _, body := range p.bodies(alert) {
		_, err := delivery.Post(ctx, p.url, headers, body)
		switch refused, _ := errors.AsType[delivery.Refusal](err); refused.Code {
		case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
			return badContent{err}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
