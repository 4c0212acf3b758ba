package alert

import "encoding/json"

func init() {
	register(channelKind{key: "webhook", hasHeaders: true, open: func(to destination) (channel, error) {
		return newPoster(to, to.target, func(a Alert) []any { return []any{webhookMessage(a)} })
	}})
}

// webhookBytes is within the 1 MiB that many servers take by default.
const webhookBytes = 1_000_000

type webhookBody struct {
	Alert
	Omitted int `json:"omitted_checks,omitempty"`
}

// webhookMessage has every whole check, and as many of the worst segments of each as fit.
func webhookMessage(a Alert) webhookBody {
	body, topics, each := webhookBody{Alert: a}, topicsOf(a.Checks), 0
	for _, t := range topics {
		each = max(each, len(t.items))
	}
	for each > 1 {
		sent, _ := json.Marshal(body)
		if len(sent) <= webhookBytes {
			break
		}
		each = max(1, int(float64(each)*min(0.9, webhookBytes/float64(len(sent)))))
		body.Checks = changesOf(topics, each)
		body.Omitted = len(a.Checks) - len(body.Checks)
	}
	return body
}
