package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyFoldersWithoutAProcessAreSwept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live, liveErr := New()
	killed, killedErr := New()
	other := filepath.Join(os.TempDir(), "assay-demo")
	if err := errors.Join(liveErr, killedErr, os.Mkdir(other, 0o700), os.WriteFile(filepath.Join(killed.Path, "spill"), nil, 0o600), killed.lock.Close()); err != nil {
		t.Fatal(err)
	}
	sweep()
	for path, kept := range map[string]bool{live.Path: true, other: true, killed.Path: false} {
		if _, err := os.Stat(path); (err == nil) != kept {
			t.Errorf("%s: %v", path, err)
		}
	}
}
