package dashboard

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// browser starts a Chromium that can reach only loopback, or skips the test.
// Once ASSAY_BROWSER names one, failing to start it is a failure.
func browser(t *testing.T) context.Context {
	path := os.Getenv("ASSAY_BROWSER")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path == "" {
			path, _ = exec.LookPath(name)
		}
	}
	if path == "" {
		t.Skip("the browser test is skipped: install Chromium, or name it in ASSAY_BROWSER")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, stop := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true))...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return ctx
}

// visible is the one page that the reader sees.
const visible = `[...document.querySelectorAll(".page")].filter((page) => page.checkVisibility())`

func TestFromTheOverviewToAFailingChart(t *testing.T) {
	ctx, results := browser(t), filledStore(t)
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, []byte(report(t, results)), 0o644); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(LocalOnly(Handler(results)))
	defer server.Close()

	do := func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(ctx, steps...); err != nil {
			t.Fatal(err)
		}
	}
	want := func(expression, answer string) {
		t.Helper()
		if got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")")); err != nil || got != answer {
			t.Fatalf("%s is %q, want %q: %v", expression, got, answer, err)
		}
	}
	wantPage := func(heading string) {
		t.Helper()
		want(visible+`.map((page) => page.querySelector("h1").textContent)`, heading)
		want(`[document.documentElement.scrollWidth <= innerWidth, scrollY, window.injected]`, "true,0,")
	}
	err := chromedp.Listen(ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			if url := sent.Request.URL; !strings.HasPrefix(url, "file://"+file) && url != "data:," && !strings.HasPrefix(url, server.URL+"/") {
				t.Errorf("a page asked for %s", url)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}

	const shop = `//section[.//dd[starts-with(., "shop/eu")]]`
	for _, start := range []string{"file://" + file, server.URL} {
		for _, width := range []int64{1200, 360} {
			do(chromedp.EmulateViewport(width, 700), chromedp.Navigate("about:blank"), chromedp.Navigate(start))
			wantPage("1 of 2 contracts needs attention")
			const shown = `[...document.querySelectorAll(".name")].filter((a) => a.checkVisibility()).map((a) => a.title) + "|" + count.textContent`
			do(chromedp.SendKeys(chromedp.CSS("[name=q]"), "sales"))
			want(shown, "|0 of 2 shown") // An owner is not text.
			want(`location.search`, "?q=sales")
			for query, answer := range map[string]string{
				"?owner=logistics": "archive|1 of 2 shown", "?owner=logistic": "|0 of 2 shown", "?state=overdue": "|0 of 2 shown",
				"?owner=logistics&state=failing": "|0 of 2 shown", "?q=PROD+required&state=failing": "shop/eu & co|1 of 2 shown",
			} {
				do(chromedp.Navigate(start + query))
				want(shown, answer)
			}

			// This is how alerts link to a contract.
			do(chromedp.Navigate(start+"?contract=shop%2Feu+%26+co&server=prod"), chromedp.WaitVisible(shop))
			wantPage(markup)
			do(chromedp.Click(shop+`//a[. = "All contracts"]`), chromedp.WaitVisible(chromedp.CSS("#filter")))
			want(shown, "shop/eu & co,archive|")

			do(chromedp.Click(chromedp.CSS(".name")), chromedp.WaitVisible(shop))
			wantPage(markup)
			const check = `//section[.//h1[. = "orders.status.required"]]`
			do(chromedp.Click(shop+`//a[. = "status.required"]`), chromedp.WaitVisible(check))
			wantPage("orders.status.required")

			// Failures are drawn above the limit, newest on the right, and the new version is marked.
			boxes := `((kind) => [...` + visible + `[0].querySelectorAll(".plot " + kind)].map((e) => e.getBoundingClientRect()))`
			want(boxes+`(".mark.fail").map((box) => box.width > 5 && box.bottom < `+boxes+`(".limit")[0].top)`, "true,true,true,true")
			want(boxes+`(".mark").at(-1).left > `+boxes+`(".version")[0].left`, "true")
		}
	}
}
