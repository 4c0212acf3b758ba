package store

import (
	"maps"
	"slices"
	"strings"
)

func (internalStore) OwnTables(columns map[string][]string) (own []string) {
	has := func(names []string, name string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	tables := slices.Collect(maps.Keys(columns))
	if !has(tables, formatTable.name) {
		return nil
	}
	for _, table := range tables {
		name := strings.ToLower(table)
		marker, isAdded := addedNames[name]
		// A staging table holds a large write on its way.
		if slices.Contains(ownNames(), name) && (!isAdded || has(columns[table], marker)) || strings.HasPrefix(name, "assay_staging_") {
			own = append(own, table)
		}
	}
	return own
}
