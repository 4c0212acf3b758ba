package config

// Catalog is a place to which results are published. A valid one has one of OpenLineage, DataHub and File.
type Catalog struct {
	Place string `yaml:"-"` // As file:line:column.

	OpenLineage string `yaml:"openlineage"`
	DataHub     string `yaml:"datahub"`
	File        string `yaml:"file"`

	Name  string `yaml:"name"`
	Token string `yaml:"token"`
	Case  string `yaml:"case"` // Of datasets' names: lower, upper or keep.

	// These are OpenLineage's: the namespace of the jobs, and by platform that of the datasets.
	Namespace        string            `yaml:"namespace"`
	DatasetNamespace map[string]string `yaml:"datasetNamespace"`

	// These are DataHub's. The instance is by platform.
	Env              string            `yaml:"env"`
	PlatformInstance map[string]string `yaml:"platformInstance"`
}
