package alert

import (
	"regexp"
	"strings"
)

func init() {
	register(channelKind{key: "slack", open: func(to destination) (channel, error) {
		return newPoster(to, to.target, func(a Alert) []any { return []any{slackMessage(a)} })
	}})
}

type slackText struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Emoji *bool  `json:"emoji,omitempty"` // Only plain text may have it.
}

type slackBlock struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackBody struct {
	Text     string       `json:"text"`
	Markdown bool         `json:"mrkdwn"`
	Blocks   []slackBlock `json:"blocks"`
}

// Slack takes 150 characters in a header, 3,000 in a section, and about 13,000 in all.
const slackHeader, slackSection, slackChanges = 150, 3000, 12

var (
	slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	broadcast    = regexp.MustCompile(`(?i)@(channel|here|everyone)`)
	cutEscape    = regexp.MustCompile(`&[a-z]*…$`)
)

func slackPlain(text string, limit int) string {
	text = broadcast.ReplaceAllString(slackEscapes.Replace(text), "@\u200b$1")
	return cutEscape.ReplaceAllString(clip(text, limit), "…")
}

func slackMessage(a Alert) slackBody {
	body := slackBody{Text: slackPlain(a.Summary, slackSection)}
	add := func(kind, text string, limit int) {
		body.Blocks = append(body.Blocks, slackBlock{kind, slackText{Type: "plain_text", Text: slackPlain(text, limit), Emoji: new(false)}})
	}
	add("header", a.Summary, slackHeader)
	for _, line := range a.lines(slackChanges) {
		add("section", line, 700)
	}
	add("section", strings.Join(a.contacts(), "\n"), slackSection)
	if link := "<" + slackEscapes.Replace(a.Link) + "|" + linkText + ">"; a.Link != "" && len(link) <= slackSection {
		body.Blocks = append(body.Blocks, slackBlock{"section", slackText{Type: "mrkdwn", Text: link}})
	}
	return body
}
