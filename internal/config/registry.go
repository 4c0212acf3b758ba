package config

// SchemaRegistry is where the subjects that contracts name are looked up. Each text may hold variables.
type SchemaRegistry struct {
	URL string `yaml:"url"`
	// The login is a user and a password, a bearer token, or none.
	User     string `yaml:"user"`
	Password string `yaml:"password"`
	Token    string `yaml:"token"`
}
