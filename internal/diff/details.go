package diff

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
)

// detailImpacts classifies the keys that bear on no check. A change to any other is for review.
var detailImpacts = map[string]Impact{
	// Vectors of another type, model or metric cannot be compared with the old ones.
	"elementType": Breaking, "distanceMetric": Breaking, "embeddingModel": Breaking, "embeddingModelVersion": Breaking,
	// How a file spells a number.
	"format": Breaking,
	// Where a server's data is.
	"catalog": Breaking, "serviceName": Breaking, "stream": Breaking, "topic": Breaking, "region": Breaking, "regionName": Breaking,

	"examples": Safe, "tags": Safe, "synonyms": Safe, "authoritativeDefinitions": Safe, "contractCreatedTs": Safe,
}

// mayComeAndGo reports whether only a change from one value to another means something.
func mayComeAndGo(key string) bool {
	return key == "id" || key == "primaryKeyPosition" || strings.HasPrefix(key, "enum.")
}

func (c *comparison) compareDetails(about Change, before, after []contracts.Detail) {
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
		impact, listed := detailImpacts[key]
		if !listed || impact == Breaking && was == "" {
			impact = Review
		}
		if about.needs = Patch; impact == Breaking {
			about.needs = Major
		}
		const longestShown = 80
		switch {
		case was == is, mayComeAndGo(key) && (was == "" || is == ""):
		case !strings.HasPrefix(was, "(") && !strings.HasPrefix(is, "(") && len(was+is) <= longestShown && !mayBeSecret.MatchString(key):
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

// mayBeSecret keeps what people put on a server against all advice out of a pull request's comments.
var mayBeSecret = regexp.MustCompile(`(?i)passw|pwd|secret|token|credential|key$|connection|dsn|url$`)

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
