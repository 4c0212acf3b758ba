package runner_test

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/ducktest"
	"github.com/assay/assay/runner"
)

func TestSubjects(t *testing.T) {
	t.Setenv("TOPIC", "private-topic")
	db := filepath.Join(t.TempDir(), "shop.duckdb")
	if err := ducktest.Build(db, "CREATE TABLE orders AS SELECT 1 AS id"); err != nil {
		t.Fatal(err)
	}
	contract, err := contracts.Parse("c.yaml", []byte(`{apiVersion: v3.1.0, kind: DataContract, id: c, schema: [{name: orders,
		customProperties: [{property: assay, value: {subject: "${TOPIC}-value"}}], properties: [{name: id, required: true}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	fake := srfake.New()
	defer fake.Close()
	r := runner.New(&config.Config{SchemaRegistry: config.SchemaRegistry{URL: fake.URL()}})
	defer func() { _ = r.Close() }()
	want := func(timeout time.Duration, status compiler.Status, message string) {
		t.Helper()
		run, err := r.Run(t.Context(), contract, runner.Options{DB: db, Timeout: timeout})
		if err != nil || run.Outage != "" || run.Status != status {
			t.Fatalf("got %v, %s and the outage %q", err, run.Status, run.Outage)
		}
		for _, result := range run.Results {
			if isSubject := result.CheckID == "orders.subject"; isSubject && result.Message != message || !isSubject && result.Status != compiler.Pass {
				t.Errorf("%s is %s: %s", result.CheckID, result.Status, result.Message)
			}
		}
	}
	register := func(version int, of string) {
		fake.SeedSchema("private-topic-value", version, version, sr.Schema{Schema: `{"type": "record", "name": "Order", "fields": [{"name": "id", "type": ` + of + `}]}`})
	}
	want(0, compiler.Error, "the schema registry has no subject ${TOPIC}-value")
	register(1, `"long"`)
	want(0, compiler.Pass, "version 1 of ${TOPIC}-value breaks no promise")
	register(2, `["null", "long"]`)
	want(0, compiler.Fail, "version 2 of ${TOPIC}-value breaks orders.id.required (guarantee dropped: never NULL)")

	fake.Intercept(func(_ http.ResponseWriter, request *http.Request) bool {
		<-request.Context().Done()
		return true
	})
	want(2*time.Second, compiler.Error, "the schema registry had not answered when the run timed out after 2s")

	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(300*time.Millisecond, cancel).Stop()
	if _, err := r.Run(ctx, contract, runner.Options{DB: db}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted run gave %v", err)
	}
}
