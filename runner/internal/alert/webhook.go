package alert

func init() {
	register(channelKind{key: "webhook", hasHeaders: true, open: func(to destination) (channel, error) {
		return newPoster(to, to.target, func(a Alert) []any { return []any{a} })
	}})
}
