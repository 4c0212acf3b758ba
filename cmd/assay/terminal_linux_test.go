package main

import (
	"bytes"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal gives what a command writes to a pseudo-terminal.
func onTerminal(t *testing.T, args ...string) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skipf("there is no pseudo-terminal: %v", err)
	}
	defer func() { _ = screen.Close() }()
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	terminal, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		execute(t.Context(), args, terminal, io.Discard)
		_ = terminal.Close()
	}()
	// Reading ends in an error once the other side is closed.
	shown, _ := io.ReadAll(screen)
	return string(shown)
}

func TestNamesAndCellsCannotSteerATerminal(t *testing.T) {
	conformanceCase{files: map[string]string{"t.csv": "id,v\x1b[31m\n\x1b[2J,\n", "c.yaml": `
{apiVersion: v3.1.0, kind: DataContract, id: c, version: 1.0.0, status: active,
 servers: [{server: s, type: local, path: t.csv, format: csv}],
 schema: [{name: t, properties: [{name: id}, {name: "v\e[31m", required: true}]}]}`}}.enter(t)
	t.Setenv("NO_COLOR", "1")
	for _, command := range []string{
		"run c.yaml --samples 1", "run c.yaml --dry-run", "compile c.yaml --dialect duckdb", "export c.yaml --output -",
		"history", "query --format csv 'FROM results'",
	} {
		if shown := onTerminal(t, words(command)...); !strings.Contains(shown, "v\ufffd[31m") || strings.Contains(shown, "\x1b") {
			t.Errorf("%s shows %q", command, shown)
		}
	}
	var piped bytes.Buffer
	if execute(t.Context(), words("compile c.yaml --dialect duckdb"), &piped, io.Discard); !strings.Contains(piped.String(), "\"v\x1b[31m\"") {
		t.Errorf("SQL that is piped must name the column exactly: %q", &piped)
	}
}
