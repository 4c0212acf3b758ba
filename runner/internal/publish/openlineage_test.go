package publish

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/catalogtest"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/internal/standardtest"
)

func outageOf(day int) *Report {
	r := reportOf("shop", day, compiler.Error)
	r.Outage = "the login was refused"
	return r
}

func TestOnlyVerdictsAreAssertions(t *testing.T) {
	receiver := catalogtest.NewOpenLineage(t)
	r := newRig(t, config.Catalog{OpenLineage: receiver.URL})
	r.publish(reportOf("shop", 1, everyStatus...), outageOf(2), reportOf("shop", 3))
	r.want(0)
	events := receiver.Events()
	var types, tests []string
	for _, event := range events {
		types = append(types, event.EventType+" "+event.Inputs[0].Namespace+" "+event.Run.Facets.ErrorMessage.Message)
	}
	wantLines(t, types, "START snowflake://acme-eu ", "COMPLETE snowflake://acme-eu c3: it is a error", "START snowflake://acme-eu ", "FAIL snowflake://acme-eu the login was refused")
	wantLines(t, events[1].Assertions(), "SHOP.Sales.Orders [Id] c0 error true", "SHOP.Sales.Orders [Id] c1 error false", "SHOP.Sales.Orders [Id] c2 warn false")
	for _, test := range events[1].Run.Facets.Test.Tests {
		tests = append(tests, test.Status)
	}
	wantLines(t, tests, "pass", "fail", "fail", "skip", "skip")
	wantLines(t, append(events[0].Assertions(), events[3].Assertions()...))
}

func TestEventsFitTheStandard(t *testing.T) {
	validate, folder := standardtest.OpenLineage(t), t.TempDir()
	nowhere := outageOf(3)
	nowhere.RunID, nowhere.Datasets, nowhere.Checks[0].Datasets = "no uuid", nil, nil
	newRig(t, config.Catalog{File: folder}).publish(reportOf("shop", 1, everyStatus...), outageOf(2), nowhere)
	paths := durable.List(folder, "")
	if len(paths) != 6 {
		t.Fatalf("the folder has %q", paths)
	}
	for _, path := range paths {
		event, _ := os.ReadFile(path)
		if err := validate(event); err != nil {
			t.Errorf("%v\n%s", err, event)
		}
	}
	complete, _ := os.ReadFile(paths[1])
	for right, wrong := range map[string]string{`"success":true`: `"success":"yes"`, `"test":`: `"tests":`, `"runId":"0`: `"runId":"x`} {
		if validate(bytes.Replace(complete, []byte(right), []byte(wrong), 1)) == nil {
			t.Errorf("an event with %s passes", wrong)
		}
	}
}

func TestAFolderThatCannotBeWrittenLosesNothing(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "events")
	r := newRig(t, config.Catalog{File: folder})
	r.check(os.WriteFile(folder, nil, 0o644))
	r.publish(reportOf("shop", 1, good))
	r.want(1, "it stays queued")
	r.check(os.Remove(folder))
	r.publish()
	r.want(0)
	if info, err := os.Stat(filepath.Join(folder, "20260101T020001.000000Z-"+runID("shop", 1)+"-complete.json")); err != nil || info.Mode().Perm()&0o044 == 0 {
		t.Errorf("another user cannot read the event: %v, %v", info, err)
	}
}

func TestSettingsRenameEvents(t *testing.T) {
	receiver := catalogtest.NewOpenLineage(t)
	t.Setenv("TEAM", "sales")
	newRig(t, config.Catalog{
		OpenLineage: receiver.URL + "/api/v1/lineage", Namespace: "${TEAM}", Case: "upper", DatasetNamespace: map[string]string{"snowflake": "snowflake://xy1"},
	}).publish(reportOf("shop", 1, good))
	event := receiver.Events()[1]
	wantLines(t, append(event.Assertions(), event.Inputs[0].Namespace, event.Job.Namespace, event.Job.Name), "SHOP.SALES.ORDERS [ID] c0 error true", "snowflake://xy1", "sales", "shop.prod")
}

func TestARunOfSomeTermsKeepsTheOthersVerdicts(t *testing.T) {
	receiver := catalogtest.NewOpenLineage(t)
	r := newRig(t, config.Catalog{OpenLineage: receiver.URL})
	r.publish(reportOf("shop", 1, bad, bad))
	for day := 2; day <= 3; day++ {
		partial := reportOf("shop", day, good)
		partial.NotRun = []string{"c1"}
		r.publish(partial)
	}
	r.publish(reportOf("shop", 4, good))
	events := receiver.Events()
	wantLines(t, events[5].Assertions(), "SHOP.Sales.Orders [Id] c0 error true", "SHOP.Sales.Orders [Id] c1 error false")
	wantLines(t, events[7].Assertions(), "SHOP.Sales.Orders [Id] c0 error true")
}

func TestAWebPageIsNoDelivery(t *testing.T) {
	receiver := catalogtest.NewOpenLineage(t)
	receiver.SetFault(func(w http.ResponseWriter, _ *http.Request, _ []byte) bool {
		fmt.Fprint(w, "<!DOCTYPE html><title>Sign in</title>")
		return true
	})
	r := newRig(t, config.Catalog{OpenLineage: receiver.URL})
	r.publish(reportOf("shop", 1, bad))
	r.want(1, "a web page")
}
