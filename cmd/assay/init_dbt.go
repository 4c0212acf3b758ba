package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/runner"
)

// writeProject writes a file for each table of a dbt project. It leaves any other source of a draft alone.
func (a *app) writeProject(server contracts.Server, tables []string, f initFlags) (handled bool, err error) {
	info, _ := os.Stat(f.from)
	toFolder := f.output != "" && f.output != "-" && !hasContractSuffix(f.output)
	var all []*contracts.Contract
	switch {
	case info == nil:
		return false, nil
	case info.IsDir() && toFolder, endsInSeparator(f.output) && strings.HasPrefix(strings.ToLower(filepath.Ext(f.from)), ".y"):
		all, err = a.readProperties(f.from, server, f.schema)
	case info.IsDir():
		return false, nil
	default:
		all, err = contracts.LoadAll(f.from)
		// Of a file that does not load, only the name says whether this error or another reader's is the useful one.
		if err != nil && !strings.Contains(filepath.Base(f.from), "manifest") || err == nil && !isManifest(all) {
			return false, nil
		}
		if f.server != "" {
			a.warnf("--server is not written into the contracts, so that their history goes on; give it to 'assay run'")
		}
		if f.db == "" {
			server = contracts.Server{}
		}
	}
	switch {
	case err != nil:
		return true, err
	case !toFolder:
		return true, errors.New("a dbt manifest gives a contract for each table; name a folder for them, as in --output contracts/")
	case len(tables) > 0 || f.id != "":
		return true, errors.New("a dbt project gives a contract for each table, so it takes no TABLE and no --id")
	case len(all) == 0:
		return true, fmt.Errorf("%s has no test, enforced contract or source freshness", f.from)
	}
	return true, a.writeContracts(all, server, f.output)
}

func endsInSeparator(path string) bool { return path != "" && os.IsPathSeparator(path[len(path)-1]) }

// readProperties reads schema.yml files as the manifest that dbt would make of them, and so gives the same ids.
func (a *app) readProperties(from string, server contracts.Server, schema string) ([]*contracts.Contract, error) {
	if server.Type == "" {
		server.Schema = schema
	}
	manifest, notes, err := runner.New(a.config).Commands().Manifest(from, server) //nolint:staticcheck // Only this command needs it.
	if err != nil {
		return nil, err
	}
	for _, note := range notes {
		a.warnf("left out: %s", note)
	}
	return contracts.LoadAllWith(from, func(string) ([]byte, error) { return manifest, nil })
}

var notInFileName = regexp.MustCompile(`[^\pL\pN_.-]+`)

// writeContracts writes none if one of the files exists. A server that is not empty replaces the contracts' own.
func (a *app) writeContracts(all []*contracts.Contract, server contracts.Server, folder string) error {
	namesakes := map[string]int{}
	for _, contract := range all {
		namesakes[strings.ToLower(contract.Name)]++
	}
	paths := make([]string, len(all))
	for i, contract := range all {
		name := contract.Name
		if namesakes[strings.ToLower(name)] > 1 {
			name = contract.ID
		}
		paths[i] = filepath.Join(folder, strings.TrimLeft(notInFileName.ReplaceAllString(name, "_"), ".")+".odcs.yaml")
		if err := refuseExisting(paths[i]); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for i, contract := range all {
		text, err := onServer(contract.Text, asWrittenIn(paths[i], server))
		if err == nil {
			err = os.WriteFile(paths[i], text, 0o644)
		}
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(a.stderr, "Wrote %s to %s\n", quantity(len(all), "contract"), printable(folder))
	return nil
}

func onServer(text string, server contracts.Server) ([]byte, error) {
	if server.Type == "" {
		return []byte(text), nil
	}
	drafted, err := (&draft.Contract{Server: server}).ODCS()
	if err != nil {
		return nil, err
	}
	both, err := doc.Parse(text + "---\n" + string(drafted))
	if err != nil {
		return nil, err
	}
	return both.Documents[0].Set("servers", both.Documents[1].Get("servers")).YAML()
}
