package main

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assay/assay/internal/ducktest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"assay": main})
}

// TestScripts runs testdata/scripts. Beside testscript's own commands they have
//
//	duckdb FILE SCRIPT   run the SQL in the file SCRIPT in a database
//	hold FILE            keep a database open for writing until the script ends
//	exits CODE COMMAND…  like exec, and demand that exit code
//	alerts LINE…         demand that the webhook at $HOOK/ROUTE has had just these since the last time
//	await SQL            wait until a query of the store gives true
//	register SUBJECT FILE [NAME=SUBJECT…]  add a schema, with its references, to the registry at $REGISTRY
//	ago NAME SPAN        set a variable to the time that long ago
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			// Otherwise a BigQuery server would have Google's library look for a cloud's metadata service.
			env.Setenv("GOOGLE_APPLICATION_CREDENTIALS", "no-such-key.json")
			startReceiver(env)
			startRegistry(env)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"alerts": wantAlerts, "await": awaitQuery, "ago": setTimeAgo,
			"duckdb": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(ducktest.Build(ts.MkAbs(args[0]), strings.ReplaceAll(ts.ReadFile(args[1]), "$WORK", ts.Getenv("WORK"))))
			},
			"register": registerSchema,
			"hold": func(ts *testscript.TestScript, _ bool, args []string) {
				db, err := ducktest.Open(ts.MkAbs(args[0]))
				ts.Check(err)
				ts.Defer(func() { _ = db.Close() })
			},
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				code, err := 0, ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					code, err = exit.ExitCode(), nil
				}
				ts.Check(err)
				if strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d, want %s", code, args[0])
				}
			},
		},
	})
}
