package runner_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/ducktest"
	"github.com/assay/assay/runner"
)

// site builds the tables of a DuckDB script on some engine, and says how to reach them.
type site func(t *testing.T, script string) (*config.Config, runner.Options)

func inDuckDB(t *testing.T, script string) (*config.Config, runner.Options) {
	path := filepath.Join(t.TempDir(), "data.duckdb")
	if err := ducktest.Build(path, script); err != nil {
		t.Fatal(err)
	}
	return nil, runner.Options{DB: path}
}

func TestAgreesWithPlainGo(t *testing.T) { agreesWithPlainGo(t, inDuckDB, 60) }

// agreesWithPlainGo checks seeded tables against seeded contracts, and compares
// every value with one that is computed row by row. Every other table has segments.
func agreesWithPlainGo(t *testing.T, build site, seeds int) {
	var script strings.Builder
	worlds := make([]*world, seeds)
	for seed := range worlds {
		if name := fmt.Sprint("t", seed); seed%2 == 0 {
			worlds[seed] = newWorld(rand.New(rand.NewPCG(uint64(seed), 1)), name, everyRow)
		} else {
			worlds[seed] = newSegmentedWorld(uint64(seed), name)
		}
		script.WriteString(worlds[seed].script())
	}
	settings, options := build(t, script.String())
	r := runner.New(settings)
	defer func() { _ = r.Close() }()
	for _, w := range worlds {
		contract, err := contracts.Parse("contract.json", w.contract())
		if err != nil {
			t.Fatal(err)
		}
		options.AsOf, options.Window = worldNow, w.window
		run, err := r.Run(t.Context(), contract, options)
		if err != nil {
			t.Fatal(err)
		}
		if faults := disagreements(w.want, run.Results); len(faults) > 0 {
			t.Fatalf("%s\n\nwindow %q\n%s\n%s", strings.Join(faults, "\n"), w.window, w.script(), w.contract())
		}
	}
}

func disagreements(want map[string]outcome, results []compiler.Result) (faults []string) {
	matched := 0
	for _, got := range results {
		expected, listed := want[got.CheckID]
		if listed {
			matched++
		} else if got.Kind == "exists" || got.Kind == "type" {
			expected = outcome{compiler.Pass, got.Value}
			if got.Status == compiler.Skipped {
				continue // Inside JSON, only rows can show either.
			}
		}
		sameValue := got.Value == nil && expected.value == nil ||
			got.Value != nil && expected.value != nil && math.Abs(*got.Value-*expected.value) <= 1e-12*math.Abs(*expected.value)
		if got.Status != expected.status || !sameValue {
			faults = append(faults, fmt.Sprintf("%s is %v (%s), want %v", got.CheckID, outcome{got.Status, got.Value}, got.Message, expected))
		}
	}
	if matched != len(want) {
		faults = append(faults, fmt.Sprintf("%d of %d terms have a result", matched, len(want)))
	}
	return faults
}

type outcome struct {
	status compiler.Status
	value  *float64
}

func (o outcome) String() string {
	if o.value == nil {
		return string(o.status)
	}
	return fmt.Sprint(o.status, " ", *o.value)
}
