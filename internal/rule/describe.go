package rule

import "strings"

// Describe puts a rule into words, such as "unique by id". It is empty for
// a rule with no Describe method, where the check id and the limit say enough.
func Describe(r Rule) string {
	if described, ok := r.(interface{ Describe() string }); ok {
		return described.Describe()
	}
	return ""
}

// DescribeThresholds spells what a value must be, such as ">= 10 and <= 20".
func DescribeThresholds(thresholds []Threshold) string {
	texts := make([]string, len(thresholds))
	for i, t := range thresholds {
		parts := make([]string, len(t.All))
		for j, c := range t.All {
			if t.Negate {
				c.Op = c.Op.Negated()
			}
			parts[j] = string(c.Op) + " " + c.Limit
		}
		switch {
		case !t.Negate:
			texts[i] = strings.Join(parts, " and ")
		case len(thresholds) > 1 && len(parts) > 1:
			texts[i] = "(" + strings.Join(parts, " or ") + ")"
		default:
			texts[i] = strings.Join(parts, " or ")
		}
	}
	return strings.Join(texts, " and ")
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
func List(items []string) string { return Excerpt(commas(items)) }

func commas(items []string) string { return strings.Join(items, ", ") }

// Article puts "a" or "an" before a name.
func Article(name string) string {
	if name != "" && strings.ContainsRune("aeioAEIO", rune(name[0])) {
		return "an " + name
	}
	return "a " + name
}
