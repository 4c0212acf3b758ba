package config

// SchemaRegistry is where the subjects that contracts name are looked up.
type SchemaRegistry struct {
	URL string `yaml:"url"`
}
