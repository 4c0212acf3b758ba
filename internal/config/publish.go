package config

// Catalog is a place to which results are published.
type Catalog struct {
	OpenLineage string `yaml:"openlineage"`
	DataHub     string `yaml:"datahub"`
	File        string `yaml:"file"`
}
