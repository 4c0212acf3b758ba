package runner_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/runner"
)

// A pipeline checks a contract, stores the results, and alerts a webhook.
func ExamplePipeline() {
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var alert struct{ Summary string }
		_ = json.NewDecoder(r.Body).Decode(&alert)
		fmt.Println("alert:", alert.Summary)
	}))
	defer webhook.Close()

	dir, err := os.MkdirTemp("", "assay")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, text := range map[string]string{
		"assay.yaml": "notify:\n  - webhook: " + webhook.URL,
		"orders.csv": "id\n1\n2\n2\n",
		"orders.odcs.yaml": `
apiVersion: v3.1.0
kind: DataContract
id: orders
version: 1.0.0
status: active
servers: [{server: prod, type: local, path: orders.csv, format: csv}]
schema: [{name: orders, properties: [{name: id, unique: true}]}]`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}

	contract, err := contracts.Load(filepath.Join(dir, "orders.odcs.yaml"))
	if err != nil {
		log.Fatal(err)
	}
	settings, err := runner.Open(filepath.Join(dir, "assay.yaml"))
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := runner.OpenPipeline(runner.PipelineOptions{Runner: settings})
	if err != nil {
		log.Fatal(err)
	}
	outcomes, err := pipeline.Run(context.Background(), runner.Request{Contract: contract})
	if err != nil || outcomes[0].Err != nil {
		log.Fatal(err, outcomes[0].Err)
	}
	fmt.Println("status:", outcomes[0].Runs[0].Status)

	open, err := pipeline.Store().OpenIncidents(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("open incident:", open[0].CheckID)
	// Output:
	// alert: orders on prod: orders.id.unique broke
	// status: fail
	// open incident: orders.id.unique
}
