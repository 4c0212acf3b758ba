package dashboard

import (
	"fmt"
	"html"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/books"
	"github.com/assay/assay/internal/segment"
	"github.com/assay/assay/store"
)

const (
	shopPage = "?contract=shop%2Feu+%26+co&server=prod"
	oddLabel = `a/b {"c"} #d&e=f+` + markup
)

func segmentResult(whole, label string, value float64, status compiler.Status) compiler.Result {
	labels := segment.Labels{{Column: "s", Value: &label}}
	return compiler.Result{
		CheckID: whole + labels.String(), Segment: labels.Object(), Object: "orders", Status: status,
		Value: &value, Unit: "rows", Expected: "= 0", High: new(0.0), Message: fmt.Sprint(value, " are bad"),
	}
}

// segmentedStore has 30 segments of a check that passes as a whole. On the last night 20 of them fail, and one that failed ends.
func segmentedStore(t *testing.T, more ...store.Run) *store.Store {
	for n := 5; n <= 7; n++ {
		run := shopRun(t, n)
		for i := range 30 {
			r := segmentResult("orders.rowCount", fmt.Sprint("s", i), 0, compiler.Pass)
			if n == 7 && i < 20 {
				r = segmentResult("orders.rowCount", strings.Replace(fmt.Sprint("s", i), "s19", oddLabel, 1), float64(i+1), compiler.Fail)
			}
			run.Results = append(run.Results, r)
		}
		gone := segmentResult("orders.rowCount", "gone", 1000, compiler.Fail)
		if n == 7 {
			gone.Status, gone.Value, gone.Ended = compiler.Skipped, nil, true
		}
		run.Declared = append(run.Declared, books.Declared{CheckID: "orders.rowCount{s}"})
		run.Results, run.NextDueAt = append(run.Results, gone), new(night(12))
		more = append(more, run)
	}
	return storeWith(t, more...)
}

func TestPagesLeadWithTheWorstSegments(t *testing.T) {
	results := segmentedStore(t)
	overview := served(t, results, "")
	wantInOrder(t, overview, "a/b", `orders.rowCount{s="s18"}`, `orders.rowCount{s="s17"}`, "and 17 more")
	contract := served(t, results, shopPage)
	wantInOrder(t, contract, "20 failing 1 skipped 13 passing", "Passing rowCount", `Failing s="a/b`, `s="s18"`, "Failing: 1 run, Passing: 2 runs", `s="s17"`,
		"and 17 more of 30 segments fail", "status.required",
		"Incidents", "a/b", `"s18"`, `"s17"`, "and 17 more segments of orders.rowCount", `Ended orders.rowCount{s="gone"}`)
	wantNone(t, overview+contract, `"s16"`, `"s25"`)
	wantInOrder(t, served(t, results, shopPage+"&check=orders.rowCount"),
		"20 failing 10 passing", "Segments", `Failing s="a/b`, `"s18"`, `"s9"`, `"s0"`, `Passing s="s20"`, `"s29"`, "2 earlier segments", `Ended s="gone"`, `Uncounted s="s19"`)
	ended := served(t, results, shopPage+"&check="+url.QueryEscape(`orders.rowCount{s="gone"}`))
	wantInOrder(t, ended, `"gone"} Ended`, "This segment has ended")
	wantNone(t, ended, "Open for", "no longer has this check")
}

func TestEachSegmentLinksToItsChart(t *testing.T) {
	results, reply := segmentedStore(t), httptest.NewRecorder()
	Handler(results).ServeHTTP(reply, httptest.NewRequest("GET", "/"+shopPage+"&check=orders.rowCount", nil))
	links := regexp.MustCompile(`href="([^"]*)">(s=[^<]*)</a>`).FindAllStringSubmatch(reply.Body.String(), -1)
	if len(links) != 32 || strings.Contains(reply.Body.String(), "<img") {
		t.Fatalf("%d segments have a link, or a label is markup", len(links))
	}
	for _, link := range [][]string{links[0], links[29]} {
		wantInOrder(t, served(t, results, html.UnescapeString(link[1])), "orders.rowCount{"+html.UnescapeString(link[2])+"}", "Passed in 30 days", "target 95%", "The last ")
	}
	wantInOrder(t, served(t, results, html.UnescapeString(links[29][1])), "3 of 3", "The last 3 runs")
}

func TestAReportChartsOnlyTheWorstSegments(t *testing.T) {
	var many []store.Run
	for n := range manyContracts {
		many = append(many, passingRun(fmt.Sprint("c", n)))
	}
	for pages, results := range map[int]*store.Store{pagedSegments: segmentedStore(t), 3: segmentedStore(t, many...)} {
		page := report(t, results)
		wantInOrder(t, page, "and 17 more of 30 segments fail", "<h1>orders.rowCount</h1>", "charts of only the worst", "s29", "<h1>orders.rowCount{s=&#34;s17", "The last 3 runs")
		if wantWholeLinks(t, page); strings.Count(page, "<h1>orders.rowCount{") != pages || strings.Contains(page, "<img") {
			t.Errorf("%d segments have a page, want %d; or a label is markup", strings.Count(page, "<h1>orders.rowCount{"), pages)
		}
	}
}

// BenchmarkSegments has 90 days of 5 checks with 1,000 segments each, of which 1.5% fail.
func BenchmarkSegments(b *testing.B) {
	var runs []store.Run
	for n := -79; n <= 10; n++ {
		run := shopRun(b, max(n, 0))
		run.ID, run.AsOf, run.StartedAt = fmt.Sprint(n), night(n), night(n)
		for c := range 5 {
			whole := fmt.Sprint("orders.c", c)
			run.Results = append(run.Results, compiler.Result{CheckID: whole, Object: "orders", Status: compiler.Pass})
			for i := range 1000 {
				r := segmentResult(whole, fmt.Sprint("s", i), 0, compiler.Pass)
				if (i+7*n+c)%67 == 0 {
					r.Status, r.Value = compiler.Fail, new(float64(i))
				}
				run.Results = append(run.Results, r)
			}
		}
		runs = append(runs, run)
	}
	benchmarkPages(b, storeWith(b, runs...), shopPage, "orders.c1")
}
