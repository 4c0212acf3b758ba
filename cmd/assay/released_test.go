package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/dialects"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/ducktest"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

var release = flag.Bool("release", false, "add what this version offers to testdata/released")

// keepsReleased fails for each line of a file in testdata/released that is no longer offered.
func keepsReleased(t *testing.T, name string, offered []string, stillOffered func(line string) bool) {
	path := filepath.Join("../../testdata/released", name)
	text, err := os.ReadFile(path)
	released := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	if *release {
		released = slices.Compact(slices.Sorted(slices.Values(slices.Concat(released, offered))))
		err = os.WriteFile(path, []byte(strings.Join(released, "\n")+"\n"), 0o644)
	}
	if err != nil || len(released) == 0 {
		t.Fatalf("%s lists nothing: %v", name, err)
	}
	for _, line := range released {
		if !slices.Contains(offered, line) && (stillOffered == nil || !stillOffered(line)) {
			t.Errorf("a release offered this, and it is gone: %s", line)
		}
	}
}

func TestReleasedCommandsAndFlags(t *testing.T) {
	var offered []string
	root := (&app{}).rootCommand()
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		offered = append(offered, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			offered = append(offered, fmt.Sprintf("%s --%s %s default %q", cmd.CommandPath(), f.Name, f.Value.Type(), f.DefValue))
			if f.Shorthand != "" {
				offered = append(offered, fmt.Sprintf("%s -%s is --%s", cmd.CommandPath(), f.Shorthand, f.Name))
			}
		})
	}
	keepsReleased(t, "commands.txt", offered, nil)
}

func TestReleasedConfigKeys(t *testing.T) {
	var offered []string
	var walk func(path string, of reflect.Type)
	walk = func(path string, of reflect.Type) {
		if of = elementOf(of); of.Kind() != reflect.Struct {
			offered = append(offered, path[1:]+" "+of.Kind().String())
			return
		}
		for field := range of.Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "-" {
				walk(path+"."+key, field.Type)
			}
		}
	}
	walk("", reflect.TypeFor[config.Config]())
	// A channel's key is no field of a route.
	keepsReleased(t, "config.txt", offered, func(line string) bool {
		key, isRouteKey := strings.CutPrefix(strings.Fields(line)[0], "notify.")
		path := filepath.Join(t.TempDir(), config.FileName)
		_ = os.WriteFile(path, []byte("notify: [{"+key+": x}]"), 0o600)
		_, err := config.Load(path)
		return isRouteKey && err == nil
	})
}

const releasedContract = `
apiVersion: v3.1.0
kind: DataContract
id: shop
version: 1.0.0
status: active
team: {name: sales}
support: [{channel: "#data"}]
servers: [{server: prod, type: duckdb, database: data.duckdb}]
customProperties: [{property: assay, value: {window: 1d, tier: critical, objective: 99, consumers: [{name: finance}]}}]
slaProperties: [{property: latency, value: 1, unit: d, element: orders.placed}]
schema:
  - name: orders
    quality: [{metric: rowCount, mustBeBetween: [1, 9], tags: [volume]}, {metric: rowCount, mustBeLessThan: 9, severity: warning}]
    properties:
      - {name: id, logicalType: integer, primaryKey: true}
      - {name: status, logicalType: string, required: true, logicalTypeOptions: {maxLength: 2}}
      - {name: placed, logicalType: timestamp, partitioned: true}
`

// TestReleasedOutput pins the fields of each JSON output, the store's columns, and the ids of series.
func TestReleasedOutput(t *testing.T) {
	var offered []string
	t.Run("collect", func(t *testing.T) {
		webhook := make(chan []byte, 1)
		receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			webhook <- body
		}))
		defer receiver.Close()
		conformanceCase{files: map[string]string{
			"assay.yaml": "notify: [{webhook: '" + receiver.URL + "'}]", "shop.yaml": releasedContract,
			"next.yaml": strings.Replace(releasedContract, "required: true, ", "", 1),
		}}.enter(t)
		const rows = "CREATE TABLE orders AS SELECT 1 AS id, 'paid' AS status, (current_date - range::INT)::TIMESTAMP AS placed FROM range(3)"
		if err := ducktest.Build("data.duckdb", rows); err != nil {
			t.Fatal(err)
		}
		output := func(command string) []byte {
			var stdout bytes.Buffer
			execute(t.Context(), words(command), &stdout, io.Discard)
			return stdout.Bytes()
		}
		for _, command := range []string{
			"run shop.yaml --samples 1", "run shop.yaml --dry-run", "history", "diff shop.yaml next.yaml", "backfill shop.yaml --from 2026-01-01 --to 2026-01-01",
		} {
			offered = append(offered, jsonFields(t, command, output(command+" --format json"))...)
		}
		offered = append(offered, jsonFields(t, "webhook", <-webhook)...)
		for _, query := range []string{
			"SELECT 'column', table_name, column_name, data_type FROM duckdb_columns() WHERE NOT internal",
			"SELECT DISTINCT 'series', contract_id, server, check_id, window_length, series_id FROM results",
		} {
			offered = append(offered, strings.Split(strings.TrimSpace(string(output(`query --format csv "`+query+`"`))), "\n")[1:]...)
		}
	})
	keepsReleased(t, "output.txt", offered, nil)
}

// jsonFields lists the path and the type of each value in a document.
func jsonFields(t *testing.T, name string, document []byte) (fields []string) {
	var root any
	if err := json.Unmarshal(document, &root); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				walk(path+"."+key, member)
			}
		case []any:
			for _, item := range value {
				walk(path+"[]", item)
			}
		default:
			fields = append(fields, fmt.Sprintf("json,%s,%s,%T", name, path, value))
		}
	}
	walk("", root)
	return fields
}

// TestReleasedGoMembers covers what apidiff does not look into: the fields and
// methods of internal types that a program can reach through exported ones.
func TestReleasedGoMembers(t *testing.T) {
	roots := map[string]reflect.Type{}
	var queue, offered []string
	for _, root := range []any{contracts.Contract{}, compiler.Options{}, new(dialects.Dialect), store.Store{}, store.Run{}, store.Options{}, runner.Runner{}, runner.Options{}} {
		of := elementOf(reflect.TypeOf(root))
		name := strings.Replace(of.String(), ".", ":", 1)
		roots[name], queue = of, append(queue, name)
	}
	resolve := func(path string) reflect.Type {
		steps := strings.Split(path, ".")
		of := roots[steps[0]]
		for _, step := range steps[1:] {
			if of = membersOf(of)[step]; of == nil {
				break
			}
		}
		return of
	}
	for seen := map[reflect.Type]bool{}; len(queue) > 0; queue = queue[1:] {
		of := resolve(queue[0])
		if seen[of] || !strings.HasPrefix(of.PkgPath(), "github.com/assay/assay/") {
			continue
		}
		seen[of] = true
		var paths []string
		for name := range membersOf(of) {
			paths = append(paths, queue[0]+"."+name)
		}
		if slices.Sort(paths); strings.Contains(of.PkgPath(), "/internal/") {
			offered = append(offered, paths...)
		}
		queue = append(queue, paths...)
	}
	keepsReleased(t, "members.txt", offered, func(path string) bool { return resolve(path) != nil })
}

// membersOf gives the type of each exported field, and of each exported method's first result.
func membersOf(of reflect.Type) map[string]reflect.Type {
	members := map[string]reflect.Type{}
	if of.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(of) {
			if field.IsExported() {
				members[field.Name] = elementOf(field.Type)
			}
		}
	}
	if of.Kind() != reflect.Interface {
		of = reflect.PointerTo(of)
	}
	for method := range of.Methods() {
		if members[method.Name] = method.Type; !method.IsExported() {
			delete(members, method.Name)
		} else if method.Type.NumOut() > 0 {
			members[method.Name] = elementOf(method.Type.Out(0))
		}
	}
	return members
}

// elementOf looks through pointers and collections.
func elementOf(of reflect.Type) reflect.Type {
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, of.Kind()) {
		of = of.Elem()
	}
	return of
}
