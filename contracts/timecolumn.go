package contracts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	datedType   = regexp.MustCompile(`(?i)^(date|datetime|timestamp)`)
	datedFormat = regexp.MustCompile(`(?i)^date(-?time)?$|yy|%y`)
)

// holdsDates reports whether the contract says that a property has dates or timestamps.
func (p *Property) holdsDates() bool {
	switch p.LogicalType {
	case TypeDate, TypeTimestamp:
		return true
	case TypeTemporal:
		return !strings.EqualFold(p.PhysicalType, "time")
	case "", TypeString, TypeInteger:
		return datedType.MatchString(p.PhysicalType) || datedFormat.MatchString(p.Format)
	}
	return false
}

// timeColumn picks the property for a service level that names none: an object's
// partition column, or else its only date or timestamp. It also says why that one.
func (r *reader) timeColumn(within scope) (s scope, why string, err error) {
	var candidates []scope
	for _, object := range r.contract.Objects {
		if within.object != nil && within.object != object {
			continue
		}
		dated := slices.DeleteFunc(slices.Clone(object.Properties), func(p *Property) bool { return !p.holdsDates() })
		if slices.ContainsFunc(dated, func(p *Property) bool { return p.Partitioned }) {
			dated = slices.DeleteFunc(dated, func(p *Property) bool { return !p.Partitioned })
		}
		for _, p := range dated {
			candidates = append(candidates, scope{object, p})
		}
	}
	switch {
	case len(candidates) == 0:
		return s, "", errors.New("names no date or timestamp property to measure it on, and the contract declares none")
	case len(candidates) == 1 && candidates[0].property.Partitioned:
		return candidates[0], "the partition column", nil
	case len(candidates) == 1:
		return candidates[0], "the only date or timestamp", nil
	}
	const most = 10
	var names []string
	for _, candidate := range candidates[:min(most, len(candidates))] {
		names = append(names, candidate.name())
	}
	if len(candidates) > most {
		names = append(names, fmt.Sprintf("%d more", len(candidates)-most))
	}
	return s, "", fmt.Errorf("names no property to measure it on, and several could serve; name one of %s", strings.Join(names, ", "))
}
