package contracts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/dcs"
	"github.com/assay/assay/internal/doc"
)

// The keys that the model holds in fields or terms of its own. Every other is a Detail.
var (
	contractKeys = strings.Fields(`apiVersion kind id name version status tags servers schema slaProperties slaDefaultElement
		description team support`)
	serverKeys = strings.Fields(`server type database schema account host project dataset path location endpointUrl format
		delimiter encoding`)
	objectKeys   = strings.Fields(`name physicalName description tags deprecated logicalType properties quality relationships`)
	propertyKeys = slices.Concat(objectKeys, strings.Fields(`physicalType primaryKey required unique partitioned classification pii
		items map enum logicalTypeOptions`))
	termKeys = slices.Concat(check.FilterKeys, elementKeys, strings.Fields(`type description schedule metric rule arguments validValues query
		engine implementation property value from to`))
	vectorKeys = []string{"elementType", "distanceMetric", "embeddingModel", "embeddingModelVersion"}
)

// defaults holds values that mean the same as leaving the key out, or that the model already holds.
var defaults = map[string][]string{
	"physicalType": {"table"}, "semanticType": {"column", "measure"}, "criticalDataElement": {"false"}, "severity": {"error"},
	"primaryKeyPosition": {"-1", "0"}, "partitionKeyPosition": {"-1", "0"}, "unit": {"rows"},
}

// detailsOf lists a mapping's keys and custom properties, except those that are modelled.
func detailsOf(n *doc.Node, prefix string, modelled ...string) (details []Detail) {
	add := func(key string, value *doc.Node) {
		if slices.Contains(modelled, key) {
			return
		}
		text := strings.Join(strings.Fields(value.String()), " ")
		if len(value.Each())+len(value.Pairs()) > 0 && !value.Is(doc.Scalar) {
			text = value.Canonical()
		}
		if text != "" && !slices.Contains(defaults[key], strings.ToLower(text)) {
			details = append(details, Detail{prefix + key, text})
		}
	}
	for _, entry := range n.Pairs() {
		if entry.Key != "customProperties" || !entry.Value.Is(doc.List) {
			add(entry.Key, entry.Value)
			continue
		}
		for _, custom := range entry.Value.Items {
			if name := custom.Word("property"); !strings.EqualFold(name, settingsProperty) && name != dcs.TypeProperty {
				add(name, custom.Get("value"))
				details = append(details, detailsOf(custom, prefix+name+".", "property", "value")...)
			}
		}
	}
	return details
}

func contractDetails(root *doc.Node) []Detail {
	team := root.Get("team")
	if team.Is(doc.List) {
		team = doc.NewMapping(team.Place).Set("members", team)
	}
	details := slices.Concat(detailsOf(root, "", contractKeys...), detailsOf(root.Get("description"), "", "purpose"), detailsOf(team, "team.", "name"))
	for _, channel := range root.Get("support").Each() {
		details = append(details, detailsOf(channel, "support."+channel.Word("channel")+".", "channel", "url")...)
	}
	for _, server := range root.Get("servers").Each() {
		details = append(details, detailsOf(server, "servers."+serverName(server)+".", serverKeys...)...)
	}
	return details
}

// elementDetails leaves out the keys that have a term, and what repeats a physical name or type.
func (r *reader) elementDetails(n *doc.Node, modelled []string) []Detail {
	for _, unknownEntry := range r.report.UnknownKeys[n] {
		modelled = append(slices.Clip(modelled), unknownEntry.Key)
	}
	return slices.DeleteFunc(detailsOf(n, "", modelled...), func(d Detail) bool {
		return strings.HasSuffix(d.Key, "Table") && d.Value == n.Word("physicalName") ||
			strings.HasSuffix(d.Key, "Type") && d.Key != "physicalType" && d.Value == n.Word("physicalType")
	})
}

func (r *reader) propertyDetails(n *doc.Node) []Detail {
	details := r.elementDetails(n, propertyKeys)
	details = append(details, slices.DeleteFunc(detailsOf(n.Get("logicalTypeOptions"), ""), func(d Detail) bool { return !slices.Contains(vectorKeys, d.Key) })...)
	for _, item := range n.Get("enum").Each() {
		about := &doc.Node{Kind: doc.Mapping, Entries: item.Entries}
		details = append(details, Detail{"enum." + cmp.Or(item.Get("value"), item).String(), about.Canonical("value")})
	}
	return details
}

// termDetails is for a quality rule, a service level or a relationship.
func termDetails(n *doc.Node) []Detail {
	modelled := slices.Concat(termKeys, check.Operators(n))
	if isPercent, _ := check.IsPercent(n.Word("unit")); isPercent || n.Has("property") && n.Has("value") {
		modelled = append(modelled, "unit")
	}
	if !n.Has("description") {
		modelled = append(modelled, "name")
	}
	return detailsOf(n, "", modelled...)
}
