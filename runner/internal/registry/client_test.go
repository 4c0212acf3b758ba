package registry

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"github.com/assay/assay/internal/config"
)

func TestSettings(t *testing.T) {
	t.Setenv("SECRET", "s3cret-value")
	f := start(t, srfake.WithAuth("Basic "+base64.StdEncoding.EncodeToString([]byte("me:s3cret-value"))))
	f.seed(subject, 1, sr.TypeAvro, fmt.Sprintf(avroFrame, `"string"`))
	url := f.fake.URL()
	for settings, want := range map[config.SchemaRegistry]string{
		{URL: url, User: "me", Password: "${SECRET}"}:   "pass",
		{URL: url, User: "you", Password: "${SECRET}"}:  "error the schema registry answered 40*",
		{URL: url, User: "me", Password: "${NOT_SET}"}:  "error schemaRegistry: the variable NOT_SET is not set",
		{URL: url, User: "me", Token: "${SECRET}"}:      "error schemaRegistry: give either *",
		{URL: url, Password: "${SECRET}"}:               "error schemaRegistry: a password needs a user",
		{URL: strings.TrimPrefix(url, "http://")}:       "error schemaRegistry: url must start with *",
		{URL: strings.Replace(url, "//", "//me:x@", 1)}: "error schemaRegistry: url must not hold a login*",
		{}: "error no schema registry is set*",
	} {
		f.registry = New(settings)
		f.want(f.verdict("{name: a}"), want)
	}
	if err := checkSettings(config.SchemaRegistry{URL: "http://registry.example", Token: "t"}); err == nil {
		t.Error("a token may travel unencrypted")
	}
}

func TestAnswersThatAreNoSchema(t *testing.T) {
	var redirected atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { redirected.Store(true) }))
	defer elsewhere.Close()
	for want, answer := range map[string]http.HandlerFunc{
		"error the schema registry answered 307 *": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		},
		"error the schema registry answered 500 Internal Server Error for the subject orders-value": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("Authorization"), http.StatusInternalServerError)
		},
		"error the schema registry answered with no schema *": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") },
		"error the schema registry cannot be read: *":         func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
	} {
		f := start(t)
		f.fake.Intercept(func(w http.ResponseWriter, r *http.Request) bool { answer(w, r); return true })
		f.registry = New(config.SchemaRegistry{URL: f.fake.URL(), Token: "s3cret-value"})
		f.want(f.verdict("{name: a}"), want)
	}
	if redirected.Load() {
		t.Error("a redirect was followed")
	}
	f := start(t)
	f.want(f.verdict("{name: a}"), "error the schema registry has no subject orders-value")
	f.fake.Close()
	f.want(f.verdict("{name: a}"), "error the schema registry cannot be read: *refused")
}

func TestASubjectCannotChangeThePath(t *testing.T) {
	f := start(t)
	contract := []byte("{apiVersion: v3.2.0, kind: DataContract, id: c, schema: [{name: orders, properties: [{name: a}]}]}")
	f.seed(subject, 1, sr.TypeAvro, fmt.Sprintf(avroFrame, `"string"`))
	for _, name := range []string{"x/../" + subject, subject + "/versions/1?", ".."} {
		f.want(f.verdictOn(contract, name), "error *")
	}
}

func TestRequests(t *testing.T) {
	f := start(t)
	var requests, failures atomic.Int32
	f.fake.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		requests.Add(1)
		if failures.Add(-1) < 0 {
			return false
		}
		w.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
	f.seed("text", 1, sr.TypeJSON, `{"type": "string"}`)
	f.seed(subject, 1, sr.TypeJSON, `{"properties": {"a": {"$ref": "text"}}}`, sr.SchemaReference{Name: "text", Subject: "text", Version: 1})
	failures.Store(1)
	for range 10 {
		f.want(f.verdict("{name: a, logicalType: string}"), "pass")
	}
	if got := requests.Load(); got != 12 {
		t.Errorf("%d requests; want one that failed, one for the reference, and one for each contract", got)
	}
}

func TestASilentRegistryIsWaitedForOnce(t *testing.T) {
	f := start(t)
	var requests atomic.Int32
	f.fake.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		requests.Add(1)
		<-r.Context().Done()
		return true
	})
	c, err := newClient(config.SchemaRegistry{URL: f.fake.URL()}, 200*time.Millisecond)
	f.registry.client = func() (*client, error) { return c, err }
	for range 3 {
		f.want(f.verdict("{name: a}"), "error the schema registry did not answer in time")
	}
	if got := requests.Load(); got > 1 {
		t.Errorf("%d requests", got)
	}
}
