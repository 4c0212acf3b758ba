package duck

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver"
)

// Dataset names a table as dbt does, which is how catalogs learn of DuckDB's.
func (Driver) Dataset(c config.Connection, table string) driver.Dataset {
	file, _ := filepath.Abs(c.Database)
	database, parts := databaseName(file), strings.Split(strings.ReplaceAll(table, `"`, ""), ".")
	// As in resolve, the file is the database, whatever the name says.
	if len(parts) > 2 || len(parts) == 2 && strings.EqualFold(parts[0], database) {
		parts = parts[1:]
	}
	return driver.Dataset{
		Platform: "duckdb", Namespace: "duckdb://" + filepath.ToSlash(file), LowerName: true,
		Name: driver.Qualified(database, cmp.Or(c.Schema, defaultSchema), parts),
	}
}
