package compiler

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"testing"
)

// Go cannot list the types that implement an interface, so this reads the source.
func TestEveryRuleHasABuilder(t *testing.T) {
	paths, err := filepath.Glob("../internal/rule/*.go")
	if err != nil {
		t.Fatal(err)
	}
	var rules, built []string
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if method, ok := decl.(*ast.FuncDecl); ok && method.Recv != nil && method.Name.Name == "Traits" {
				rules = append(rules, types.ExprString(method.Recv.List[0].Type))
			}
		}
	}
	for ruleType := range builders {
		built = append(built, ruleType.Name())
	}
	slices.Sort(rules)
	slices.Sort(built)
	if !slices.Equal(rules, built) {
		t.Errorf("register a builder for each rule\n   rules: %v\nbuilders: %v", rules, built)
	}
}
