package alert

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/config"
)

// teamsLines reads a body by the names that Teams knows, and gives the text of its card.
func teamsLines(t *testing.T, body string) (lines []string) {
	t.Helper()
	message := decode[struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Type, Version string
				Body          []struct {
					Type    string
					Inlines []struct{ Type, Text string }
				}
			}
		}
	}](t, body)
	if message.Type != "message" || len(message.Attachments) != 1 || len(body) > teamsBytes {
		t.Fatalf("%d bytes: %s", len(body), body)
	}
	card := message.Attachments[0]
	if card.ContentType != "application/vnd.microsoft.card.adaptive" || card.Content.Type != "AdaptiveCard" || card.Content.Version == "" {
		t.Fatal(body)
	}
	for _, block := range card.Content.Body {
		if block.Type != "RichTextBlock" || len(block.Inlines) != 1 || block.Inlines[0].Type != "TextRun" {
			t.Fatalf("this may be read as Markdown: %+v", block)
		}
		lines = append(lines, block.Inlines[0].Text)
	}
	return lines
}

func TestTeamsTextStaysText(t *testing.T) {
	url, bodies := receiver(t)
	c := shop()
	c.Owner = "[click](http://example.com) <at>Ann</at> {{{DATE(2026-01-01T00:00:00Z)}}"
	sendOver(t, config.Config{Notify: []config.Route{{Channel: via("teams", url)}}}, c, []string{"a=fail"}, []string{"a=pass"})
	opened, resolved := <-bodies, <-bodies
	lines := teamsLines(t, opened)
	all := strings.Join(lines, "\n")
	if lines[0] != "shop on prod: a broke" || !strings.HasPrefix(lines[1], "FAIL a:") || !strings.Contains(opened, `"color":"Attention"`) {
		t.Error(opened)
	}
	if strings.Contains(all, "<at>") || strings.Contains(all, "{{") || !strings.Contains(strings.ReplaceAll(all, "\u200b", ""), "Owner: "+c.Owner) {
		t.Error(all)
	}
	if teamsLines(t, resolved)[0] != "shop on prod: a recovered" || !strings.Contains(resolved, `"color":"Good"`) {
		t.Error(resolved)
	}
}

func TestTeamsKeepsItsSizeLimit(t *testing.T) {
	url, bodies := receiver(t)
	c, results := oversized()
	long := strings.Repeat("<", 2000)
	c.Owner, c.Support = long, []string{long}
	sendOver(t, config.Config{Notify: []config.Route{{Channel: via("teams", url)}}}, c, results)
	all := strings.Join(teamsLines(t, <-bodies), "\n")
	if want := fmt.Sprintf("and %d more", len(results)-strings.Count(all, "\nFAIL ")); !strings.Contains(all, want) || !strings.Contains(all, "\nFAIL ") {
		t.Errorf("no %q in %s", want, all)
	}
}

func TestTeamsAnswers(t *testing.T) {
	for code, delivered := range map[int]bool{http.StatusAccepted: true, http.StatusTooManyRequests: false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }))
		kind := channelKinds[slices.IndexFunc(channelKinds, func(k channelKind) bool { return k.key == "teams" })]
		if err := must(kind.open(destination{target: server.URL})).send(t.Context(), testAlert(time.Now())); (err == nil) != delivered {
			t.Errorf("%d: %v", code, err)
		}
		server.Close()
	}
}
