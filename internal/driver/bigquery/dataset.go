package bigquery

import (
	"strings"

	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver"
)

// Dataset keeps the case, which BigQuery tells names apart by.
func (Driver) Dataset(c config.Connection, table string) driver.Dataset {
	parts := strings.Split(strings.ReplaceAll(table, "`", ""), ".")
	return driver.Dataset{Platform: "bigquery", Namespace: "bigquery", Name: driver.Qualified(c.Project, c.Dataset, parts)}
}
