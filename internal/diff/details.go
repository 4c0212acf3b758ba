package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/vars"
)

// Keys that affect no check are reported for review, except these.
var (
	// Vectors of another type, model or metric cannot be compared with the old ones. A format is how a file spells a number.
	breakingOfElements = []string{"elementType", "distanceMetric", "embeddingModel", "embeddingModelVersion", "format"}
	breakingOfServers  = []string{"catalog", "serviceName", "stream", "topic", "region", "regionName"}
	safeDetails        = []string{"examples", "tags", "synonyms", "authoritativeDefinitions", "contractCreatedTs"}
)

// ignoresAddOrRemove reports whether only a change from one value to another means something.
func ignoresAddOrRemove(key string) bool {
	return key == "id" || key == "primaryKeyPosition" || strings.HasPrefix(key, "enum.")
}

func (c *comparison) compareDetails(about Change, before, after []contracts.Detail, breaking ...string) {
	values := map[string]*[2][]string{}
	for side, details := range [][]contracts.Detail{before, after} {
		for _, detail := range details {
			if values[detail.Key] == nil {
				values[detail.Key] = &[2][]string{}
			}
			values[detail.Key][side] = append(values[detail.Key][side], detail.Value)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		was, is := sorted(values[key][0]), sorted(values[key][1])
		impact := Review
		if about.needs = Patch; slices.Contains(safeDetails, key) {
			impact = Safe
		} else if slices.Contains(breaking, key) && was != "" {
			impact, about.needs = Breaking, Major
		}
		const longestShown = 80
		switch {
		case was == is, ignoresAddOrRemove(key) && (was == "" || is == ""):
		case !strings.HasPrefix(was, "(") && !strings.HasPrefix(is, "(") && len(was+is) <= longestShown && !vars.MayBeSecret(key):
			c.compareText(about, impact, key, was, is)
		case was == "":
			c.add(about, impact, "%s added", key)
		case is == "":
			c.add(about, impact, "%s removed", key)
		default:
			c.add(about, impact, "%s changed", key)
		}
	}
}

const serverPrefix = "servers."

// serverDetails gives a server's details by their own keys.
func serverDetails(contract *contracts.Contract, server contracts.Server) (own []contracts.Detail) {
	for _, detail := range contract.Details {
		if key, isOwn := strings.CutPrefix(detail.Key, serverPrefix+server.Name+"."); isOwn {
			own = append(own, contracts.Detail{Key: key, Value: detail.Value})
		}
	}
	return own
}

func withoutServers(details []contracts.Detail) []contracts.Detail {
	return slices.DeleteFunc(slices.Clone(details), func(d contracts.Detail) bool { return strings.HasPrefix(d.Key, serverPrefix) })
}
