package snowflake

import (
	"strings"

	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver"
)

// Dataset drops the quotes around names, and keeps their case, as dbt's events do.
func (Driver) Dataset(c config.Connection, table string) driver.Dataset {
	if c.Account == "" {
		return driver.Dataset{}
	}
	parts := namePart.FindAllString(table, -1)
	for i, part := range parts {
		parts[i] = unquoted(strings.TrimSuffix(part, "."))
	}
	return driver.Dataset{
		Platform: "snowflake", Namespace: "snowflake://" + fullAccount(c.Account), LowerName: true, LowerColumns: true,
		Name: driver.Qualified(unquoted(c.Database), unquoted(c.Schema), parts),
	}
}

func unquoted(name string) string {
	if strings.HasPrefix(name, `"`) {
		return StoredName(name)
	}
	return name
}

// fullAccount adds to an account locator the region and the cloud that OpenLineage's
// integrations assume. An identifier of the form org-account needs neither.
func fullAccount(account string) string {
	account = strings.TrimSuffix(account, ".privatelink")
	switch dots := strings.Count(account, "."); {
	case dots == 0 && !strings.ContainsAny(account, "-_"):
		return account + ".us-west-1.aws"
	case dots == 1:
		return account + ".aws"
	}
	return account
}
