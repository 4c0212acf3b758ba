package alert

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// client follows no redirect: that would turn the POST into a GET, whose success means nothing.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// poster is a channel that posts JSON.
type poster struct {
	url     string
	headers http.Header
	bodies  func(Alert) []any
}

// newPoster makes a channel that posts each body that an alert gives, in turn.
func newPoster(to destination, target string, bodies func(Alert) []any) (channel, error) {
	p := poster{target, http.Header{"Content-Type": {"application/json"}, "User-Agent": {"assay"}}, bodies}
	for name, value := range to.Headers {
		p.headers.Set(name, to.expand(value))
	}
	_, err := webAddress(p.url)
	return p, err
}

func webAddress(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, errors.New("its address must be a URL that starts with https:// or http://")
	}
	return address, nil
}

func (p poster) send(ctx context.Context, alert Alert) error {
	for _, body := range p.bodies(alert) {
		if err := p.post(ctx, alert.ID, body); err != nil {
			return err
		}
	}
	return nil
}

// refusal is an answer other than success.
type refusal struct {
	code       int
	reason     string
	retryAfter time.Duration
}

func (r refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the receiver answered %d %s %s", r.code, http.StatusText(r.code), r.reason))
}

func (r refusal) RetryAfter() time.Duration { return r.retryAfter }

// errorCode is all of an answer that is shown, since the rest may repeat a secret.
var errorCode = regexp.MustCompile(`^[a-z]+(_[a-z]+)+$`)

func (p poster) post(ctx context.Context, alertID string, body any) error {
	content, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url, bytes.NewReader(content))
	if err != nil {
		return withoutURL(err)
	}
	request.Header = p.headers.Clone()
	request.Header.Set("X-Assay-Alert-Id", alertID)
	response, err := client.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, 1024))
	if response.StatusCode/100 == 2 {
		return nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	refused := refusal{response.StatusCode, string(errorCode.Find(answer)), time.Duration(min(seconds, 3600)) * time.Second}
	switch response.StatusCode {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return badContent{refused}
	}
	return refused
}

// withoutURL drops the address from an error, since a webhook's address is its password.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
