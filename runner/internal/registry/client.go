package registry

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/retry"
	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/runner/internal/delivery"
)

const (
	requestTimeout = 10 * time.Second
	// silentFor is how long a registry that timed out is not asked, so that each contract does not wait in turn.
	silentFor      = 30 * time.Second
	maxAnswerBytes = 32 << 20
	maxTries       = 3
)

// client sends requests to the one address in assay.yaml. Its errors hold no secret.
type client struct {
	api *sr.Client
	// variables and secrets are what its messages must not show.
	variables *vars.Resolver
	secrets   []string
	timedOut  atomic.Pointer[time.Time]
}

func newClient(settings config.SchemaRegistry, timeout time.Duration) (_ *client, err error) {
	if settings.URL == "" {
		return nil, fmt.Errorf("no schema registry is set; add schemaRegistry: {url: ...} to %s", config.FileName)
	}
	c := &client{variables: vars.New(os.LookupEnv, nil)}
	for _, text := range []*string{&settings.URL, &settings.User, &settings.Password, &settings.Token} {
		if *text, err = c.variables.Expand(*text); err != nil {
			return nil, fmt.Errorf("schemaRegistry: %w", err)
		}
	}
	c.secrets = []string{settings.Password, settings.Token}
	if err := checkSettings(settings); err != nil {
		return nil, fmt.Errorf("schemaRegistry: %s", c.hide(err.Error()))
	}
	// A redirect could take the login to another address.
	web := &http.Client{Timeout: timeout, Transport: boundedAnswers{}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	options := []sr.ClientOpt{sr.URLs(settings.URL), sr.HTTPClient(web), sr.UserAgent("assay"), sr.BearerToken(settings.Token)}
	if settings.User != "" {
		options = append(options, sr.BasicAuth(settings.User, settings.Password))
	}
	c.api, err = sr.NewClient(options...)
	return c, err
}

func checkSettings(s config.SchemaRegistry) error {
	address, err := delivery.ParseURL(s.URL)
	switch {
	case err != nil:
		return errors.New("url must start with https:// or http://")
	case address.User != nil:
		return errors.New("url must not hold a login; use user and password")
	case s.Token != "" && s.User+s.Password != "":
		return errors.New("give either a token, or a user and a password")
	case s.User == "" && s.Password != "":
		return errors.New("a password needs a user")
	case s.Token+s.User != "":
		_, err = driver.ParseEndpoint(s.URL)
	}
	return err
}

// boundedAnswers limits what is read, since the library reads each answer whole.
type boundedAnswers struct{}

func (boundedAnswers) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	}
	return response, err
}

func (c *client) hide(message string) string {
	return driver.Redact(c.variables.Hide(message), c.secrets...)
}

var errTimedOut = errors.New("the schema registry did not answer in time")

// call makes a request about a subject, and repeats it after a transient error.
func (c *client) call(ctx context.Context, subject string, request func() error) error {
	if last := c.timedOut.Load(); last != nil && time.Since(*last) < silentFor {
		return errTimedOut
	}
	err := retry.Policy{First: 100 * time.Millisecond, Longest: time.Second}.Do(ctx, request, func(f retry.Failure) bool {
		return f.Tries < maxTries && isTransient(f.Err)
	})
	refusal, refused := errors.AsType[*sr.ResponseError](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("the schema registry had not answered when %w", context.Cause(ctx))
	case isTimeout(err):
		c.timedOut.Store(new(time.Now()))
		return errTimedOut
	case !refused:
		return errors.New("the schema registry cannot be read: " + c.hide(driver.Cause(err)))
	case refusal.ErrorCode == sr.ErrSubjectNotFound.Code:
		return errors.New("the schema registry has no subject " + subject)
	}
	// The answer's own text may repeat the login.
	return fmt.Errorf("the schema registry answered %d %s for the subject %s", refusal.StatusCode, http.StatusText(refusal.StatusCode), subject)
}

func isTimeout(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}

func isTransient(err error) bool {
	if refusal, ok := errors.AsType[*sr.ResponseError](err); ok {
		return refusal.StatusCode == http.StatusTooManyRequests || refusal.StatusCode >= http.StatusInternalServerError
	}
	_, inTransit := errors.AsType[*url.Error](err)
	return inTransit && !isTimeout(err)
}

const latestVersion = -1

func (c *client) schema(ctx context.Context, subject string, version int) (schema sr.SubjectSchema, err error) {
	err = c.call(ctx, subject, func() (err error) {
		schema, err = c.api.SchemaByVersion(ctx, subject, version)
		return err
	})
	if err == nil && schema.Schema.Schema == "" {
		err = errors.New("the schema registry answered with no schema for the subject " + subject)
	}
	return schema, err
}

func (c *client) versions(ctx context.Context, subject string) (versions []int, err error) {
	err = c.call(ctx, subject, func() (err error) {
		versions, err = c.api.SubjectVersions(ctx, subject)
		return err
	})
	return versions, err
}
