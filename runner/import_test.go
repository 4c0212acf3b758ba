package runner

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The test binary imports runner, so it shows what any such program finds when main begins.
func TestImportingHasNoSideEffect(t *testing.T) {
	if os.Getenv("ASSAY_TEST_IMPORT") != "" {
		for _, path := range []string{"/debug/pprof/", "/debug/vars", "/metrics"} {
			if _, pattern := http.DefaultServeMux.Handler(httptest.NewRequest("GET", path, nil)); pattern != "" {
				fmt.Println("serves", pattern)
			}
		}
		fmt.Println(strings.Join(os.Environ(), "\n"))
		return
	}
	home := t.TempDir()
	program := exec.Command(os.Args[0], "-test.run=^TestImportingHasNoSideEffect$")
	program.Dir, program.Env = home, []string{"ASSAY_TEST_IMPORT=1", "HOME=" + home, "TMPDIR=" + home}
	output, err := program.CombinedOutput()
	environment, _, _ := bytes.Cut(output, []byte("\nPASS"))
	if err != nil || !slices.Equal(strings.Split(string(environment), "\n"), program.Env) {
		t.Errorf("got %v, and more than its environment:\n%s", err, output)
	}
	if files, _ := os.ReadDir(home); len(files) > 0 {
		t.Errorf("it made %v", files)
	}
}
