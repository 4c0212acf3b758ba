package rule

import "strings"

// Describe puts a rule into words for diff, such as "unique by id". It is empty for
// a rule with no Describe method, where the check id and the limit say enough.
func Describe(r Rule) string {
	if described, ok := r.(interface{ Describe() string }); ok {
		return described.Describe()
	}
	return ""
}

// Excerpt is an author's text on one line, cut to a length that suits a message.
func Excerpt(text string) string {
	const most = 120
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}

// List is an Excerpt of items with commas between them.
func List(items []string) string { return Excerpt(strings.Join(items, ", ")) }

// Article puts "a" or "an" before a name.
func Article(name string) string {
	if name != "" && strings.ContainsRune("aeioAEIO", rune(name[0])) {
		return "an " + name
	}
	return "a " + name
}
