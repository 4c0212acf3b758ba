package publish

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/catalogtest"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver"
)

func newDataHubRig(t *testing.T) (*rig, *catalogtest.DataHub) {
	t.Parallel()
	hub := catalogtest.NewDataHub(t)
	return newRig(t, config.Catalog{DataHub: hub.URL, Token: "s3cret"}), hub
}

func wantShown(t *testing.T, hub *catalogtest.DataHub, want ...string) {
	t.Helper()
	for i := range want {
		want[i] = ordersURN + " " + want[i]
	}
	wantLines(t, hub.Shown(), want...)
}

func TestEachStatusInDataHub(t *testing.T) {
	r, hub := newDataHubRig(t)
	nowhere := outageOf(2)
	nowhere.Datasets, nowhere.Checks[0].Datasets, nowhere.NotRun = nil, nil, []string{"c1", "c2", "c3", "c4"}
	r.publish(reportOf("shop", 1, everyStatus...), nowhere)
	r.want(0)
	wantShown(t, hub, "[id] c0 SUCCESS ERROR", "[id] c1 FAILURE", "[id] c2 FAILURE", "[id] c3 ERROR")
}

func TestASkippedCheckIsHiddenUntilItIsMeasured(t *testing.T) {
	r, hub := newDataHubRig(t)
	r.publish(reportOf("shop", 1, good), reportOf("shop", 2, compiler.Skipped))
	wantShown(t, hub)
	r.publish(reportOf("shop", 3, bad))
	wantShown(t, hub, "[id] c0 SUCCESS FAILURE")
}

func TestAForbiddenTableHoldsBackNoOther(t *testing.T) {
	r, hub := newDataHubRig(t)
	hub.SetObjection(func(_ string, a *catalogtest.Assertion) (int, string) {
		return map[bool]int{true: 403}[strings.Contains(a.Dataset, "payroll")], "Unauthorized"
	})
	report := reportOf("shop", 1, good, bad)
	report.Datasets, report.Checks[0].Datasets = append(report.Datasets, driver.Dataset{Platform: "snowflake", Name: "payroll"}), []int{1}
	r.publish(report)
	r.want(1, "snowflake,payroll")
	wantShown(t, hub, "[id] c1 FAILURE")
}

func TestDatasetURNs(t *testing.T) {
	bigQuery := driver.Dataset{Platform: "bigquery", Name: "p-1.Sales.Orders"}
	for _, c := range []struct {
		entry   config.Catalog
		dataset driver.Dataset
		want    string
	}{
		{config.Catalog{Case: "keep", Env: "dev", PlatformInstance: map[string]string{"snowflake": "EU"}}, orders, "snowflake,EU.SHOP.Sales.Orders,DEV"},
		{config.Catalog{PlatformInstance: map[string]string{"snowflake": "EU"}}, bigQuery, "bigquery,p-1.Sales.Orders,PROD"},
		{config.Catalog{Case: "lower"}, bigQuery, "bigquery,p-1.sales.orders,PROD"},
		{config.Catalog{Case: "lower"}, driver.Dataset{Platform: "s3", Namespace: "s3://lake", Name: "raw/Orders"}, "s3,lake/raw/Orders,PROD"},
		{config.Catalog{}, driver.Dataset{Platform: "file", Namespace: "file", Name: "/data/a (1,2).csv"}, "file,data/a %281%2C2%29.csv,PROD"},
	} {
		c.entry.DataHub = "http://127.0.0.1"
		wantLines(t, []string{newRig(t, c.entry).receiver.(*dataHub).urnOf(c.dataset)}, "urn:li:dataset:(urn:li:dataPlatform:"+c.want+")")
	}
}

func TestManyContractsTakeFewRequests(t *testing.T) {
	r, hub := newDataHubRig(t)
	for day, want := range [][2]int{{40, 1000}, {20, 0}, {21, 1}} {
		var reports []*Report
		for i := range 200 {
			reports = append(reports, reportOf(fmt.Sprint(i), day+1, good, bad, good, bad, compiler.Error))
		}
		if day == 2 {
			reports[7].Checks[0].Description = "changed"
		}
		r.check(r.queue.add(reports, ""))
		r.publish()
		r.want(0)
		if got := [2]int{hub.Requests(), hub.Upserts()}; got != want {
			t.Errorf("day %d: %v requests and upserts, want %v", day, got, want)
		}
	}
}

func TestARemovedCheckIsHiddenUntilItReturns(t *testing.T) {
	r, hub := newDataHubRig(t)
	partial := reportOf("shop", 2, good)
	partial.NotRun = []string{"c1"}
	r.publish(reportOf("shop", 1, good, bad), partial)
	wantShown(t, hub, "[id] c0 SUCCESS SUCCESS", "[id] c1 FAILURE")

	hub.SetObjection(func(mutation string, _ *catalogtest.Assertion) (int, string) {
		return map[string]int{"batchUpdateSoftDeleted": 403}[mutation], "not allowed"
	})
	r.publish(reportOf("shop", 3, good))
	r.want(0, "a soft delete failed")
	hub.SetObjection(nil)
	r.publish(reportOf("shop", 4, good))
	wantShown(t, hub, "[id] c0 SUCCESS SUCCESS SUCCESS SUCCESS")

	r.publish(reportOf("shop", 6, bad, good))
	r.publish(reportOf("shop", 5, bad)) // Too late to say which checks there are.
	wantShown(t, hub, "[id] c0 SUCCESS SUCCESS SUCCESS SUCCESS FAILURE FAILURE", "[id] c1 FAILURE SUCCESS")
	r.publish(reportOf("shop", 7))
	wantShown(t, hub)
	r.want(0)
}

func TestAssertionsThatDataHubHasLostAreDefinedAgain(t *testing.T) {
	r, hub := newDataHubRig(t)
	r.publish(reportOf("shop", 1, good, good))
	hub.Clear()
	r.publish(reportOf("shop", 2, good, bad))
	r.want(1, "there is no assertion")
	r.publish()
	r.want(0)
	wantShown(t, hub, "[id] c0 SUCCESS", "[id] c1 FAILURE")
}

func TestAResultWaitsUntilItsAssertionIsIndexed(t *testing.T) {
	r, hub := newDataHubRig(t)
	hub.SetObjection(func(_ string, a *catalogtest.Assertion) (int, string) { return map[int]int{1: 500}[a.Tries], "not yet" })
	r.publish(reportOf("shop", 1, bad))
	r.want(0)
	wantShown(t, hub, "[id] c0 FAILURE")
}

func TestADataHubThatTakesNoColumnGetsTheTable(t *testing.T) {
	r, hub := newDataHubRig(t)
	hub.SetObjection(func(mutation string, a *catalogtest.Assertion) (int, string) {
		if mutation == "reportAssertionResult" && a.Column != "" {
			return 400, "/asserteeUrn may not be urn:li:schemaField:(x,id)"
		}
		return 0, ""
	})
	r.publish(reportOf("shop", 1, bad, good))
	r.want(0, "go on their tables")
	wantShown(t, hub, "[] c0 FAILURE", "[] c1 SUCCESS")
}

func TestOneRejectedMutationCostsOnlyItself(t *testing.T) {
	for _, rejects := range []string{"upsertCustomAssertion", "reportAssertionResult"} {
		t.Run(rejects, func(t *testing.T) {
			r, hub := newDataHubRig(t)
			hub.SetObjection(func(mutation string, a *catalogtest.Assertion) (int, string) {
				if mutation == rejects && a.Description == "c1" {
					return 400, "s3cret may not\nsend that"
				}
				return 0, ""
			})
			r.check(r.queue.add([]*Report{reportOf("shop", 1, good, good, bad), reportOf("till", 1, bad)}, ""))
			r.publish()
			r.want(0, `datahub rejected the results of 1 run, first those of shop: DataHub answered "… may not send that"`)
			if shown := strings.Join(hub.Shown(), "\n"); strings.Count(shown, "FAILURE") != 2 || strings.Count(shown, "SUCCESS") != 1 || r.rejected.depth() != 1 {
				t.Errorf("%d are set aside, and DataHub has\n%s", r.rejected.depth(), shown)
			}
		})
	}
}

func TestAnswersWith200ThatAreNoSuccess(t *testing.T) {
	r, hub := newDataHubRig(t)
	r.check(r.Enqueue(reportOf("shop", 1, bad)))
	for answer, warning := range map[string]string{
		`<html>Log in</html>`: "not GraphQL", `{}`: "not GraphQL", `{"data": {"m0": {"ur`: "not GraphQL",
		`{"errors": [{"message": "no such field"}]}`:                                            "no such field",
		`{"data": {"m0": null}}`:                                                                "did not confirm",
		`{"errors": [{"message": "?", "path": ["other"]}]}`:                                     "no change that was asked for",
		`{"errors": [{"message": "denied", "path": ["m0"], "extensions": {"code": 403}}]}`:      "denied",
		`{"errors": [{"message": "busy", "path": ["m0"], "extensions": {"code": "THROTTLE"}}]}`: "busy",
	} {
		hub.SetFault(func(w http.ResponseWriter, _ *http.Request, _ []byte) bool {
			fmt.Fprint(w, answer)
			return true
		})
		r.publish()
		r.want(1, warning)
	}
	hub.SetFault(nil)
	r.publish()
	wantShown(t, hub, "[id] c0 FAILURE")
}

func TestARequestThatIsTooLargeIsSplit(t *testing.T) {
	r, hub := newDataHubRig(t)
	hub.SetFault(func(w http.ResponseWriter, request *http.Request, body []byte) bool {
		return len(body) > 900 && catalogtest.Answer(http.StatusRequestEntityTooLarge)(w, request, body)
	})
	r.publish(reportOf("shop", 1, good, good, good, bad))
	r.want(0)
	wantShown(t, hub, "[id] c0 SUCCESS", "[id] c1 SUCCESS", "[id] c2 SUCCESS", "[id] c3 FAILURE")
}
