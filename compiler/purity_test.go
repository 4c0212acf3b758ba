package compiler_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/assay/assay/"

// goList prints a template for packages and all that they import, as a build without cgo sees them.
func goList(t *testing.T, template string, packages ...string) []string {
	cmd := exec.Command("go", append([]string{"list", "-deps", "-f", template}, packages...)...)
	cmd.Dir, cmd.Env = "..", append(os.Environ(), "CGO_ENABLED=0")
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(out))
}

var purePackages = []string{"./contracts/...", "./compiler/...", "./dialects/..."}

func TestPurePackagesImportNoDriverOrNetwork(t *testing.T) {
	impure := regexp.MustCompile(`^(net|net/http|os/exec|database/sql)$|duckdb-go|gosnowflake|cloud\.google|^` + module + `(runner|store|cmd)`)
	for _, path := range goList(t, "{{.ImportPath}}", purePackages...) {
		if impure.MatchString(path) {
			t.Errorf("a pure package depends on %s", path)
		}
	}
}

func TestPurePackagesReadNoClockOrEnvironment(t *testing.T) {
	impure := regexp.MustCompile(`\btime\.(Now|Since|Until|Local)\b|\bos\.(Getenv|LookupEnv)\b`)
	files := goList(t, `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`, purePackages...)
	if !slices.Contains(files, module+"compiler/compile.go") {
		t.Fatalf("the compiler is not among %v", files)
	}
	for _, file := range files {
		source, err := os.ReadFile(filepath.Join("..", strings.TrimPrefix(file, module)))
		if err != nil {
			t.Fatal(err)
		}
		if use := impure.Find(source); use != nil {
			t.Errorf("%s uses %s", file, use)
		}
	}
}

// testRigs may import anything.
var testRigs = regexp.MustCompile(`^internal/(standin|bench|ducktest)$`)

func TestImportsRunOneWay(t *testing.T) {
	forbidden := map[string][]string{
		"runner": {"cmd"}, "store": {"cmd", "runner"}, "compiler": {"cmd", "runner", "store"},
		"internal": {"cmd", "runner", "store", "compiler"}, "dialects": {"cmd", "runner", "store", "compiler"}, "contracts": {"cmd", "runner", "store", "compiler"},
	}
	edges := goList(t, `{{if and .Module .Module.Main}}{{range .Imports}}{{$.ImportPath}}>{{.}} {{end}}{{end}}`, "-e", "./...")
	if !slices.Contains(edges, module+"runner>"+module+"store") {
		t.Fatalf("the runner is not among %v", edges)
	}
	folder := func(path string) string { return strings.Split(strings.TrimPrefix(path, module), "/")[0] }
	for _, edge := range edges {
		from, to, _ := strings.Cut(edge, ">")
		if strings.HasPrefix(to, module) && !testRigs.MatchString(strings.TrimPrefix(from, module)) && slices.Contains(forbidden[folder(from)], folder(to)) {
			t.Errorf("%s imports %s", from, to)
		}
	}
}
