package bigquery

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
)

var (
	projectName = regexp.MustCompile(`^([a-z0-9][a-z0-9.-]*:)?[A-Za-z0-9][\w-]*$`)
	datasetName = regexp.MustCompile(`^\w+$`)
	labelKey    = regexp.MustCompile(`^\p{Ll}[\p{Ll}\p{Nd}_-]*$`)
	notInLabel  = regexp.MustCompile(`[^a-z0-9_-]`)
)

// Resolve takes each setting from the first that has it: the connection, the
// DATACONTRACT_BIGQUERY_* variables, the contract's project and dataset.
func (Driver) Resolve(c config.Connection, server contracts.Server, getenv func(string) string) (config.Connection, error) {
	get := func(name string) string { return getenv("DATACONTRACT_BIGQUERY_" + name) }
	c.Project = cmp.Or(c.Project, get("PROJECT"), server.Project)
	c.Dataset = cmp.Or(c.Dataset, get("DATASET"), server.Dataset)
	c.BillingProject = cmp.Or(c.BillingProject, get("BILLING_PROJECT"), c.Project)
	c.KeyFile = cmp.Or(c.KeyFile, config.ExpandHome(get("ACCOUNT_INFO_JSON_PATH")))
	c.Impersonate = cmp.Or(c.Impersonate, get("IMPERSONATION_ACCOUNT"))
	if c.Project == "" || c.Dataset == "" {
		return c, errors.New("a BigQuery server needs a project and a dataset")
	}
	for key := range c.Labels {
		if !labelKey.MatchString(key) || utf8.RuneCountInString(key) > 63 {
			return c, fmt.Errorf("the label %q must start with a lower-case letter, and have at most 63 lower-case letters, digits, _ and -", key)
		}
	}
	return c, cmp.Or(checkDataset(c.Project, c.Dataset), checkDataset(c.BillingProject, c.Dataset))
}

// checkDataset refuses names that BigQuery could not have.
func checkDataset(project, dataset string) error {
	if !projectName.MatchString(project) {
		return fmt.Errorf("%q is not a Google Cloud project id", project)
	}
	if !datasetName.MatchString(dataset) {
		return fmt.Errorf("%q is not a BigQuery dataset name, which has only letters, digits and _", dataset)
	}
	return nil
}

// labelValue is the nearest to text that a label can hold.
func labelValue(text string) string {
	value := notInLabel.ReplaceAllString(strings.ToLower(text), "_")
	return value[:min(len(value), 63)]
}
