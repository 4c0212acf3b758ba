package runner_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/badrows"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

// keyShapes are ways to make a key from the row number i. %d is a seeded row that may be at fault.
var keyShapes = []string{
	"i",
	"CAST(i AS INTEGER) - 100000",
	"i * 3",
	"i * 1000003",
	"CASE WHEN i = %d THEN i - 1 ELSE i END",
	"CASE WHEN i = %d THEN 0 ELSE i * 1000003 END",
	"CASE WHEN i %% 1000 = %d %% 1000 THEN NULL ELSE i END",
	"i // 4",
	"CAST(i %% 256 - 128 AS TINYINT)",
	"9223372036854775807 - i",
	"-9223372036854775808 + i",
	"CASE WHEN i = %d THEN -9223372036854775808 ELSE 9223372036854775807 - i END",
	"CAST(18446744073709551615 - i AS UBIGINT)",
	"CAST(i AS HUGEINT)",
	"CAST(i AS DECIMAL(18, 0))",
	"CAST(i AS DOUBLE)",
	"CAST(NULL AS BIGINT)",
	"CAST(i AS VARCHAR)",
	"lpad(CAST(i AS VARCHAR), 9, '0')",
	"md5(CAST(CASE WHEN i = %d THEN 1 ELSE i END AS VARCHAR))",
	"CASE WHEN i %% 50 = 0 THEN NULL ELSE CAST(i %% 3000 AS VARCHAR) END",
	"CASE WHEN i = %d THEN 'K1' ELSE 'k' || i %% 7 END",
}

const tunedContract = `
apiVersion: v3.1.0
kind: DataContract
id: tuning
version: 1.0.0
status: active
schema:
  - name: child
    physicalName: SIDE.child
    relationships: [{from: [child.a, child.b], to: [parent.a, parent.b]}]
    properties:
      - {name: a, primaryKey: true, unique: true, relationships: [{to: parent.a}], logicalTypeOptions: {pattern: '^[a-z0-9]*[0-5]$'}}
      - {name: b, primaryKey: true, unique: true, relationships: [{to: parent.b}], logicalTypeOptions: {minimum: 1}}
      - {name: word, unique: true, logicalTypeOptions: {pattern: '^k'}}
      - {name: code, logicalTypeOptions: {pattern: '^[^-]{2}-[0-9a-f]{12}$'}}
      - {name: at, logicalType: timestamp, partitioned: true}
    quality:
      - {type: custom, engine: soda, implementation: {type: duplicate_count, columns: [a], must_be: 0}}
      - {id: some, type: custom, engine: dbt, implementation: {test: accepted_values, arguments: {column_name: word, values: [k0, k1]}}}
      - {id: all, type: custom, engine: dbt, implementation: {test: accepted_values, arguments: {column_name: word, values: [k0, k1, k2, K1]}}}
  - name: parent
    physicalName: SIDE.parent
    properties: [{name: a, unique: true}, {name: b}]
slaProperties:
  - {property: latency, value: 1, unit: d, element: child.at}
  - {property: retention, value: 1, unit: d, element: child.at}
`

// tuningScript makes two tables, the child of several row groups, and a view of
// each. A view's size is unknown, so it is checked with the plain plan.
func tuningScript(random *rand.Rand, childShape string) string {
	const rows = 260_000
	key := func(shape string) string {
		if !strings.Contains(shape, "%d") {
			return strings.ReplaceAll(shape, "%%", "%")
		}
		return fmt.Sprintf(shape, 2+random.IntN(20_000))
	}
	anyOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	second := anyOf("i %% 4", "i", "CASE WHEN i = %d THEN NULL ELSE i %% 4 END", "CAST(i %% 4 AS VARCHAR)")
	return fmt.Sprintf(`
CREATE SCHEMA tuned; CREATE SCHEMA plain;
CREATE TABLE tuned.child AS
SELECT %s AS a, %s AS b, CAST(CASE WHEN i = 9 THEN 'K1' ELSE 'k' || i %% 3 END AS VARCHAR) %s AS word, TIMESTAMP '2026-01-08 12:00:00' + to_seconds(i // 2) AS "at",
  CASE i %% 5000 WHEN 1 THEN NULL WHEN 2 THEN 'éa-' WHEN 3 THEN 'é-' WHEN 4 THEN '-a-' ELSE 'ab-' END || left(md5(CAST(i AS VARCHAR)), 12) ||
  CASE i %% 7000 WHEN 1 THEN chr(10) WHEN 5 THEN chr(0) ELSE '' END AS code
FROM range(%d) AS r(i) ORDER BY %s;
CREATE TABLE tuned.parent AS SELECT %s AS a, %s AS b FROM range(%s) AS r(i) WHERE %s;
CREATE VIEW plain.child AS FROM tuned.child; CREATE VIEW plain.parent AS FROM tuned.parent;`,
		key(childShape), key(second), anyOf("", "", "", "COLLATE NOCASE"), rows, anyOf("i", "i", "hash(i)"),
		key(anyOf(childShape, childShape, "i", anyOf(keyShapes...))), key(anyOf(second, "i")),
		anyOf("260000", "259000", "20000"), anyOf("true", "true", "i != 77", "i % 3 = 0"))
}

func TestTunedPlanAgreesWithPlain(t *testing.T) {
	var sent []string
	for seed, shape := range keyShapes {
		random := rand.New(rand.NewPCG(uint64(seed), 6))
		script := tuningScript(random, shape)
		settings, options := inDuckDB(t, script)
		options.AsOf, options.Window = worldNow, []string{"", "", "", "1d"}[random.IntN(4)]
		r := runner.New(settings)
		runOn := func(side string) store.Run {
			contract, err := contracts.Parse("contract.yaml", []byte(strings.ReplaceAll(tunedContract, "SIDE", side)))
			if err != nil {
				t.Fatal(err)
			}
			run, err := r.Run(t.Context(), contract, options)
			if err != nil || run.Outage != "" {
				t.Fatal(err, run.Outage)
			}
			return run
		}
		tuned, plain := runOn("tuned"), runOn("plain")
		_ = r.Close()
		if diff := cmp.Diff(outcomes(plain), outcomes(tuned)); diff != "" {
			t.Errorf("plain and tuned differ:\n%s\n%s", diff, script)
		}
		for _, query := range tuned.Queries {
			sent = append(sent, query.SQL)
		}
	}
	for shortcut, mark := range map[string]string{
		"key bitmap": "bit_count(bitstring_agg", "order": "_k1_before", "hashes": "_h = _before",
		"foreign key bitmap": "& ~", "gaps": "get_bit", "shape": "CASE WHEN (assay_misfit", "distinct values": "') THEN _n END", "distinct keys": "_k1 IS NOT NULL THEN _n",
	} {
		if !slices.ContainsFunc(sent, func(sql string) bool { return strings.Contains(sql, mark) }) {
			t.Errorf("no table took the shortcut by %s", shortcut)
		}
	}
}

// The file holds 1, NaN and 99. Its statistics say 1 to 99, as the format tells writers to.
func TestParquetStatisticsDoNotHideNaN(t *testing.T) {
	run, _ := place{}.list(t, odcs(t, `servers: [{server: s, type: local, path: testdata/nan.parquet, format: parquet}]
schema: [{name: t, properties: [{name: x, logicalTypeOptions: {minimum: 0, maximum: 100}}]}]
`), badrows.Want{})
	if got := outcomes(run); got["t.x.minimum"] != "fail 1" || got["t.x.maximum"] != "fail 1" {
		t.Errorf("got %v", got)
	}
}

func outcomes(run store.Run) map[string]string {
	all := map[string]string{}
	for _, r := range run.Results {
		all[r.CheckID] = outcome{r.Status, r.Value}.String()
	}
	return all
}
