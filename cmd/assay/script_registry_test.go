package main

import (
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"
)

// startRegistry starts a schema registry at $REGISTRY, which demands the token $REGISTRY_TOKEN.
func startRegistry(env *testscript.Env) {
	const token = "token-of-the-registry"
	registry := srfake.New(srfake.WithAuth("Bearer " + token))
	env.Defer(registry.Close)
	env.Setenv("REGISTRY", registry.URL())
	env.Setenv("REGISTRY_TOKEN", token)
	env.Values["registry"] = registry
}

func registerSchema(ts *testscript.TestScript, _ bool, args []string) {
	registry := ts.Value("registry").(*srfake.Registry)
	ts.Check(registry.SetCompat(args[0], sr.CompatNone))
	formats := map[string]sr.SchemaType{".avsc": sr.TypeAvro, ".proto": sr.TypeProtobuf, ".json": sr.TypeJSON}
	schema := sr.Schema{Schema: ts.ReadFile(args[1]), Type: formats[filepath.Ext(args[1])]}
	for _, reference := range args[2:] {
		name, subject, _ := strings.Cut(reference, "=")
		schema.References = append(schema.References, sr.SchemaReference{Name: name, Subject: subject, Version: -1})
	}
	_, _, err := registry.RegisterSchema(args[0], schema)
	ts.Check(err)
}
