package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/contracts"
)

// contractPaths lists the contracts that the arguments name, or else assay.yaml.
// It lists all that it can, even beside an error.
func (a *app) contractPaths(args []string) ([]string, error) {
	patterns, err := a.contractPatterns(args)
	if err != nil {
		return nil, err
	}
	return contracts.Find(patterns...)
}

func (a *app) contractPatterns(args []string) ([]string, error) {
	if len(args) == 0 {
		for _, path := range a.config.Contracts {
			args = append(args, a.config.Path(path))
		}
	}
	if len(args) == 0 {
		return nil, errors.New("name a contract, a folder or a glob, or list them under contracts in assay.yaml")
	}
	return args, nil
}

// loadContracts reads the contracts that have something selected. It reports
// those that cannot be read, warns of the others' problems, and reports whether all were read.
func (a *app) loadContracts(args []string, flags checkFlags) (loaded []*contracts.Contract, complete bool) {
	paths, err := a.contractPaths(args)
	if complete = err == nil; !complete {
		a.printError(err)
	}
	var read []*contracts.Contract
	pathOf := map[string]string{}
	all, failures := loadAll(paths)
	for i, path := range paths {
		if failures[i] == nil && len(all[i]) == 0 {
			failures[i] = fmt.Errorf("nothing to check: %s has no test, enforced contract or source freshness", path)
		}
		if failures[i] != nil {
			a.printError(failures[i])
			complete = false
		}
		read = append(read, all[i]...)
	}
	for _, contract := range read {
		path := contract.Path
		if selects := flags.selection(contract); selects != nil && !slices.ContainsFunc(selectable(contract), selects) {
			continue
		}
		for _, problem := range contract.Problems {
			a.warnf("%v", problem)
		}
		if other, taken := pathOf[contract.ID]; taken {
			a.warnf("%s and %s have the same id, %s, so they are stored and alerted on as one contract; give each its own", other, path, contract.ID)
		}
		pathOf[contract.ID], loaded = path, append(loaded, contract)
	}
	switch unmatched := unmatchedSelects(flags, read); {
	case len(read) == 0:
	case len(loaded) > 0:
		for _, flag := range unmatched {
			a.warnf("%s matches no term", flag)
		}
	case len(unmatched) > 0:
		a.printError(errors.New("nothing to check: no term matches " + strings.Join(unmatched, " or ")))
	default:
		a.printError(fmt.Errorf("nothing to check: no term matches both --select %s and --tag %s", strings.Join(flags.selects, ", "), strings.Join(flags.tags, ", ")))
	}
	return loaded, complete && len(loaded) > 0
}

// loadAll reads each file's contracts, on every core.
func loadAll(paths []string) ([][]*contracts.Contract, []error) {
	all, failures := make([][]*contracts.Contract, len(paths)), make([]error, len(paths))
	var loading errgroup.Group
	loading.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		loading.Go(func() error {
			all[i], failures[i] = contracts.LoadAll(path)
			return nil
		})
	}
	_ = loading.Wait()
	return all, failures
}

// selectable adds to a contract's terms the one that a window gives each object.
func selectable(contract *contracts.Contract) []*contracts.Term {
	terms := slices.Clone(contract.Terms)
	for _, object := range contract.Objects {
		terms = append(terms, &contracts.Term{CheckID: object.Name + ".window", Object: object})
	}
	return terms
}

// unmatchedSelects lists the patterns and tags that match no term, as they were typed.
func unmatchedSelects(flags checkFlags, read []*contracts.Contract) (unmatched []string) {
	addIfUnmatched := func(one checkFlags, flag string) {
		if !slices.ContainsFunc(read, func(c *contracts.Contract) bool { return slices.ContainsFunc(selectable(c), one.selection(c)) }) {
			unmatched = append(unmatched, flag)
		}
	}
	for _, pattern := range flags.selects {
		addIfUnmatched(checkFlags{selects: []string{pattern}}, "--select "+pattern)
	}
	for _, tag := range flags.tags {
		addIfUnmatched(checkFlags{tags: []string{tag}}, "--tag "+tag)
	}
	return unmatched
}

// isManifest reports whether a file's contracts are translations, whose positions are not in the file itself.
func isManifest(ofFile []*contracts.Contract) bool {
	return len(ofFile) != 1 || len(ofFile[0].Servers) > 0 && ofFile[0].Servers[0].Pos.File != ofFile[0].Path
}
