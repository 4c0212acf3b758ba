package alert

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
)

func init() {
	register(channelKind{key: "teams", open: func(to destination) (channel, error) {
		return newPoster(to, to.target, func(a Alert) []any { return []any{teamsMessage(a)} })
	}})
}

// teamsBody is what the webhook of a Teams workflow takes: a message that holds an Adaptive Card.
type teamsBody struct {
	Type        string            `json:"type"`
	Attachments []teamsAttachment `json:"attachments"`
}

type teamsAttachment struct {
	ContentType string    `json:"contentType"`
	Content     teamsCard `json:"content"`
}

type teamsCard struct {
	Schema  string       `json:"$schema"`
	Type    string       `json:"type"`
	Version string       `json:"version"`
	Body    []teamsBlock `json:"body"`
	Actions []teamsLink  `json:"actions,omitempty"`
}

type teamsLink struct {
	Type  string `json:"type"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

// teamsBlock is a RichTextBlock, since a TextBlock would read a contract's text as Markdown.
type teamsBlock struct {
	Type      string     `json:"type"`
	Inlines   []teamsRun `json:"inlines"`
	Separator bool       `json:"separator,omitempty"`
	Spacing   string     `json:"spacing,omitempty"`
}

type teamsRun struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	Weight string `json:"weight,omitempty"`
	Color  string `json:"color,omitempty"`
	Subtle bool   `json:"isSubtle,omitempty"`
}

// Teams takes about 28 KB, which includes what it adds itself. A workflow answers 202 before
// it posts, so a card that is too large would be lost without an error.
const teamsBytes, teamsTitle, teamsChanges = 20_000, 300, 12

var (
	// teamsInert breaks up mentions, and the {{DATE()}} and {{TIME()}} that even plain text may hold.
	teamsInert  = strings.NewReplacer("<at", "<\u200bat", "{{", "{\u200b{\u200b")
	teamsColors = map[compiler.Status]string{compiler.Pass: "Good", compiler.Warn: "Warning", compiler.Fail: "Attention", compiler.Error: "Attention"}
)

// teamsMessage lists as many changes as fit. JSON can spell one byte as six, so the body is measured.
func teamsMessage(a Alert) teamsBody {
	for changes := teamsChanges; ; changes-- {
		body := teamsBody{"message", []teamsAttachment{{"application/vnd.microsoft.card.adaptive", teamsCardOf(a, changes)}}}
		if sent, _ := json.Marshal(body); len(sent) <= teamsBytes || changes == 0 {
			return body
		}
	}
}

func teamsCardOf(a Alert, changes int) teamsCard {
	card := teamsCard{Schema: "http://adaptivecards.io/schemas/adaptive-card.json", Type: "AdaptiveCard", Version: "1.4"}
	add := func(block teamsBlock, run teamsRun) {
		run.Type, run.Text = "TextRun", teamsInert.Replace(run.Text)
		block.Type, block.Inlines = "RichTextBlock", []teamsRun{run}
		card.Body = append(card.Body, block)
	}
	title := teamsRun{Text: clip(a.Summary, teamsTitle), Weight: "Bolder", Color: teamsColors[a.Status]}
	if a.Status == compiler.Pass && slices.ContainsFunc(a.Checks, func(c Change) bool { return c.ClosedBy != history.Pass }) {
		title.Color = "" // Nothing was repaired.
	}
	add(teamsBlock{}, title)
	for _, line := range a.lines(changes) {
		add(teamsBlock{Spacing: "Small"}, teamsRun{Text: line})
	}
	for i, line := range a.contacts() {
		block := teamsBlock{Spacing: "None"}
		if i == 0 {
			block = teamsBlock{Separator: true}
		}
		add(block, teamsRun{Text: line, Subtle: true})
	}
	if a.Link != "" {
		card.Actions = []teamsLink{{"Action.OpenUrl", linkText, a.Link}}
	}
	return card
}
