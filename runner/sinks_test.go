package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/catalogtest"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/durable"
)

func TestDatasetsAreNamedWhereTheyAreChecked(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	t.Setenv("STAGE", "dev")
	if err := errors.Join(durable.WriteFile("data/Orders.csv", nil), durable.WriteFile("lake/Orders/day=1/a.csv", nil)); err != nil {
		t.Fatal(err)
	}
	r := New(&config.Config{Connections: map[string]config.Connection{
		"copy":   {Type: "snowflake", Account: "xy123.eu-west-1", Database: "SHOP_${STAGE}"},
		"locked": {Type: "snowflake", Password: "${UNSET}"},
		"lost":   {Type: "snowflake", Database: "${UNSET}"},
	}})
	const snowflake = "type: snowflake, account: acme-eu, database: SHOP, schema: sales"
	for _, c := range []struct{ server, table, connection, want string }{
		{snowflake, "Orders", "", "snowflake://acme-eu SHOP.sales.Orders"},
		{snowflake, `raw."a.b"`, "", "snowflake://acme-eu SHOP.raw.a.b"},
		{snowflake, "Orders", "copy", "snowflake://xy123.eu-west-1.aws SHOP_dev.sales.Orders"},
		{snowflake, "Orders", "locked", "snowflake://acme-eu SHOP.sales.Orders"},
		{snowflake, "Orders", "lost", ""},
		{snowflake, "${UNSET}", "", ""},
		{"type: snowflake, account: xy123, database: a, schema: b", "x.y.z", "", "snowflake://xy123.us-west-1.aws x.y.z"},
		{"type: snowflake, database: a, schema: b", "Orders", "", ""},
		{"type: bigquery, project: p-1, dataset: 'Sales_${STAGE}'", "Orders", "", "bigquery p-1.Sales_dev.Orders"},
		{"type: bigquery, project: p-1, dataset: a", "`p-2.b.c`", "", "bigquery p-2.b.c"},
		{"type: bigquery, project: p-1", "Orders", "", ""},
		{"type: duckdb, database: shop.duckdb", "Orders", "", "duckdb://DIR/shop.duckdb shop.main.Orders"},
		{"type: duckdb, database: shop.duckdb, schema: a", "shop.Orders", "", "duckdb://DIR/shop.duckdb shop.a.Orders"},
		{"type: duckdb, database: shop.duckdb", "other.raw.Orders", "", "duckdb://DIR/shop.duckdb shop.raw.Orders"},
		{"type: duckdb, database: shop.duckdb, schema: '${UNSET}'", "Orders", "", ""},
		{"type: local, path: data", "Orders", "", "file DIR/data/Orders.csv"},
		{"type: local, path: lake/", "Orders", "", "file DIR/lake/Orders"},
		{"type: local, path: 'lake/{object}/day=*/*.csv'", "Orders", "", "file DIR/lake/Orders"},
		{"type: local, path: 'gone/{object}_*.csv'", "Orders", "", "file DIR/gone/Orders_*.csv"},
		{"type: local, path: gone.csv", "Orders", "", "file DIR/gone.csv"},
		{"type: s3, location: 's3://lake/raw/{object}/**/*.parquet'", "Orders", "", "s3://lake raw/Orders"},
		{"type: s3, location: 's3://lake/raw/'", "Orders", "", "s3://lake raw/Orders"},
		{"type: s3, location: 's3://lake/all.csv'", "Orders", "", "s3://lake all.csv"},
		{"type: kafka", "Orders", "", ""},
	} {
		contract, err := contracts.Parse("shop.yaml", fmt.Appendf(nil, `{apiVersion: v3.1.0, kind: DataContract, id: shop, version: 1.0.0, status: active,
  servers: [{server: prod, %s}], schema: [{name: orders, physicalName: '%s'}, {name: other}]}`, c.server, c.table))
		if err != nil {
			t.Fatal(err)
		}
		d := r.subjectOf(Request{Contract: contract, Options: Options{Server: c.connection}}).Datasets["orders"]
		if got := strings.TrimSpace(strings.ReplaceAll(d.Namespace+" "+d.Name, filepath.ToSlash(dir), "DIR")); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// wantPublished compares the last assertion of each run in the folder of events.
func wantPublished(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, path := range durable.List("events", "complete.json") {
		var event catalogtest.Event
		content, err := os.ReadFile(path)
		if err := errors.Join(err, json.Unmarshal(content, &event)); err != nil {
			t.Fatal(err)
		}
		lines := event.Assertions()
		got = append(got, filepath.Base(lines[len(lines)-1]))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the catalog got %q, want %q", got, want)
	}
}
