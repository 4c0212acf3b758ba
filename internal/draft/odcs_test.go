package draft

import (
	"strings"
	"testing"

	"github.com/assay/assay/contracts"
)

func TestNullValuesGoOnTheServer(t *testing.T) {
	c := Contract{ID: "orders", Server: contracts.Server{Name: "local", Type: "local", Path: "orders.csv", Format: "csv"}}
	if text, err := c.ODCS(); err != nil || strings.Contains(string(text), "customProperties") {
		t.Fatalf("with none set: %v\n%s", err, text)
	}
	c.NullValues = []string{"NA", "NULL", "-999", ""}
	const want = `    format: csv
    # These cells stand for a missing value.
    customProperties:
      - property: nullValues
        value: [NA, "NULL", "-999", ""]
`
	if text, err := c.ODCS(); err != nil || !strings.Contains(strings.ReplaceAll(string(text), "'", `"`), want) {
		t.Errorf("%v\n%s\nwant in it:\n%s", err, text, want)
	}
}
