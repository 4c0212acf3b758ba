package dcs

import (
	"cmp"
	"slices"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
)

// LagLevel is the ODCS name of the latency of DCS: the element's time minus that
// of the property which valueExt names.
const LagLevel = "processingLatency"

// levelKeys gives the ODCS key for each key of a service level.
var levelKeys = map[string]map[string]string{
	"availability": {"percentage": "value"},
	"retention":    {"period": "value", "timestampField": "element"},
	"latency":      {"threshold": "value", "processedTimestampField": "element", "sourceTimestampField": "valueExt"},
	"freshness":    {"threshold": "value", "timestampField": "element"},
	"frequency":    {"interval": "value", "cron": "valueExt", "timestampField": "element"},
	"support":      {"time": "value", "responseTime": "valueExt"},
	"backup":       {"interval": "value", "cron": "valueExt"},
}

var measuredLevels = []string{"availability", "retention", "latency", "freshness", "frequency"}

func (t *Translation) serviceLevels(root *doc.Node) {
	for _, level := range t.named(t.Root, root, "servicelevels") {
		if !level.Value.Is(doc.Mapping) && levelKeys[level.Key] != nil {
			t.addUnmeasured(t.Root, level, check.Broken("%s must be a mapping of keys to values", level.Key))
			continue
		}
		t.Root.Append("slaProperties", t.serviceLevel(level))
	}
}

func (t *Translation) serviceLevel(level doc.Entry) *doc.Node {
	n, name := level.Value, level.Key
	if name == "latency" {
		name = LagLevel
	}
	out := doc.NewMapping(level.Place)
	out.Set("property", doc.Text(level.Place, name)).Set("value", cmp.Or(asText(n), &doc.Node{Place: level.Place}))
	for _, entry := range n.Pairs() {
		switch key := levelKeys[level.Key][entry.Key]; {
		case entry.Key == "description":
			out.Set(entry.Key, asText(entry.Value))
		case key != "":
			out.Put(key, entry)
		case entry.Key == "unlimited":
		case slices.Contains(measuredLevels, level.Key) && entry.Key != "type" && !check.IsRemark(entry):
			out.Put(entry.Key, entry)
		default:
			entry.Key = level.Key + "." + entry.Key
			t.other(t.Root, entry)
		}
	}
	if n.Get("unlimited").True() {
		out.Set("value", doc.Text(level.Place, "unlimited"))
	}
	return out
}
