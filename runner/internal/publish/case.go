package publish

import (
	"strings"

	"github.com/assay/assay/internal/driver"
)

// letterCase is how a catalog spells names. The empty one is the catalog's own default.
type letterCase string

const (
	lower letterCase = "lower"
	upper letterCase = "upper"
	keep  letterCase = "keep"
)

func (c letterCase) apply(name string) string {
	switch c {
	case lower:
		return strings.ToLower(name)
	case upper:
		return strings.ToUpper(name)
	}
	return name
}

// ofTable leaves a path alone, since files have the case that they have.
func (c letterCase) ofTable(d driver.Dataset) string {
	if isPath(d) {
		return d.Name
	}
	return c.apply(d.Name)
}

func isPath(d driver.Dataset) bool { return d.Platform == "file" || d.Platform == "s3" }

// ofColumn changes only the columns of an engine whose names have no case of their own.
func (c letterCase) ofColumn(d driver.Dataset, column string) string {
	if d.LowerColumns {
		return c.apply(column)
	}
	return column
}
