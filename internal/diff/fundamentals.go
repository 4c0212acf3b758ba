package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

// words is text without its layout.
func words(text string) string { return strings.Join(strings.Fields(text), " ") }

func sorted(list []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(list))), ", ")
}

// compareText records a change of one value.
func (c *comparison) compareText(about Change, impact Impact, what, before, after string) {
	switch before, after = words(before), words(after); {
	case before == after:
	case before == "":
		c.add(about, impact, "%s set to %s", what, after)
	case after == "":
		c.add(about, impact, "%s removed; it was %s", what, before)
	default:
		c.add(about, impact, "%s changed from %s to %s", what, before, after)
	}
}

func (c *comparison) compareDescription(about Change, before, after string) {
	if words(before) != words(after) {
		c.add(about, Review, "description changed")
	}
}

func (c *comparison) compareTags(about Change, before, after []string) {
	about.needs = Patch
	c.compareText(about, Safe, "tags", sorted(before), sorted(after))
}

func (c *comparison) compareFundamentals() {
	before, after := c.Old, c.New
	about := Change{Subject: "contract", Pos: contracts.Position{File: after.Path}}
	c.compareText(about, Breaking, "id", before.ID, after.ID)
	c.compareText(about, Review, "name", before.Name, after.Name)
	c.compareText(about, Review, "status", status(before), status(after))
	c.compareText(about, Review, "owner", before.Owner, after.Owner)
	c.compareText(about, Review, "support", sorted(before.Support), sorted(after.Support))
	c.compareDescription(about, before.Description, after.Description)
	c.compareTags(about, before.Tags, after.Tags)
	c.compareSettings(about, settings(before.Settings), settings(after.Settings))
	c.compareExceptions(nil, before.Settings.Exceptions, after.Settings.Exceptions)
	c.compareDetails(about, withoutServers(before.Details), withoutServers(after.Details))
	c.compareServers()
}

func status(c *contracts.Contract) string { return cmp.Or(strings.ToLower(c.Status), "active") }

// address is where a server's data is and how it is spelt, without how it is reached.
func address(s contracts.Server) string {
	return words(strings.Join([]string{s.Type, s.EndpointURL, s.Account, s.Host, s.Project, s.Dataset, s.Database,
		s.Schema, s.Path, s.Location, strings.ToLower(s.Format), s.Delimiter, strings.ToLower(s.Encoding)}, " "))
}

func (c *comparison) compareServers() {
	about := func(s contracts.Server) Change { return Change{Subject: "server " + s.Name, Pos: s.Pos} }
	pairs, removed, added := match(c.Old.Servers, c.New.Servers, func(s contracts.Server) string { return s.Name }, address)
	for _, pair := range pairs {
		c.compareText(about(pair[1]), Review, "name", pair[0].Name, pair[1].Name)
		c.compareText(about(pair[1]), Breaking, "location", address(pair[0]), address(pair[1]))
		c.compareDetails(about(pair[1]), serverDetails(c.Old, pair[0]), serverDetails(c.New, pair[1]), breakingOfServers...)
	}
	for _, server := range removed {
		gone := about(server)
		gone.Removed = true
		c.add(gone, Breaking, "removed")
	}
	for _, server := range added {
		c.add(about(server), Safe, "added")
	}
}

type setting struct{ name, value string }

func settings(s contracts.Settings) []setting {
	var consumers []string
	for _, consumer := range s.Consumers {
		consumers = append(consumers, strings.TrimSuffix(consumer.Name+" ("+sorted(consumer.Uses)+")", " ()"))
	}
	return []setting{
		{"schedule", s.Schedule}, {"timezone", s.Timezone}, {"window", s.Window}, {"windowColumn", s.WindowColumn},
		{"windowKeys", strconv.FormatBool(s.WindowKeys)}, {"deliverySpan", s.DeliverySpan}, {"objective", s.Objective},
		{"tier", s.Tier}, {"noticePeriod", s.NoticePeriod}, {"consumers", sorted(consumers)}, {"dependsOn", sorted(s.DependsOn)},
		{"holidays", sorted(s.Holidays)}, {"lookback", s.Lookback},
	}
}

// compareObjectSettings leaves out what both versions of an object only inherit.
func (c *comparison) compareObjectSettings(about Change, before, after *contracts.Object) {
	own, inherited := [2][]setting{settings(before.Settings), settings(after.Settings)}, [2][]setting{settings(c.Old.Settings), settings(c.New.Settings)}
	for i := range own[0] {
		if own[0][i] == inherited[0][i] && own[1][i] == inherited[1][i] {
			own[1][i] = own[0][i]
		}
	}
	c.compareSettings(about, own[0], own[1])
}

func (c *comparison) compareSettings(about Change, before, after []setting) {
	for i, was := range before {
		impact := Review
		if was.name == "noticePeriod" {
			from, fromErr := rule.Period{Value: cmp.Or(was.value, "0d")}.Span()
			to, toErr := rule.Period{Value: cmp.Or(after[i].value, "0d")}.Span()
			switch {
			case fromErr != nil || toErr != nil:
			case to.Approximate() < from.Approximate():
				impact = Breaking
			case to.Approximate() > from.Approximate():
				impact = Safe
			default:
				continue
			}
		}
		c.compareText(about, impact, was.name, was.value, after[i].value)
	}
}
