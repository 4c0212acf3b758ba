package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/diff"
)

func (a *app) diffCommand() *cobra.Command {
	var format, output string
	var others []string
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Classify the changes between two versions of a contract",
		Long: `Diff compares what two versions of a contract promise, whatever their format and
order. Each change is breaking for consumers, worth a look, or safe. It exits 1
on a breaking change without a major version bump.

Either side may be a file, REVISION:FILE for a file in git, or only a revision
for the other side's file at that revision. Two dbt manifests are compared model
by model.`,
		Example: `  assay diff orders-1.yaml orders-2.yaml
  assay diff main orders.odcs.yaml
  assay diff prod/manifest.json target/manifest.json
  assay diff v1:orders.yaml HEAD:orders.odcs.yaml --format markdown`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			render, known := diffFormats[format]
			if !known {
				return fmt.Errorf("--format cannot be %q; use table, json or markdown", format)
			}
			report, err := a.compareVersions(cmd.Context(), parseVersions(args[0], args[1]), others)
			if err != nil {
				return err
			}
			if output != "" {
				err = os.WriteFile(output, []byte(render(report, false)), 0o666)
			} else {
				_, err = fmt.Fprint(a.stdout, render(report, paletteFor(a.stdout)))
			}
			if err == nil && slices.ContainsFunc(report.each, (*diffReport).Blocked) {
				return exitBroken
			}
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "table", "table, json or markdown")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the report to this `FILE`")
	cmd.Flags().StringArrayVar(&others, "contracts", nil,
		"look in this `PATH` for contracts that refer to this one (default: those in assay.yaml, else NEW's folder)")
	return cmd
}

func (a *app) compareVersions(ctx context.Context, versions [2]diffSide, others []string) (diffReports, error) {
	var loaded [2][]*contracts.Contract
	for i, v := range versions {
		var err error
		if loaded[i], err = v.load(ctx); err != nil {
			return diffReports{}, err
		}
		for _, contract := range loaded[i] {
			for _, problem := range contract.Problems {
				if !problem.Warning {
					a.warnf("%s: %s", v.source(problem.Pos), problem.Message)
				}
			}
		}
	}
	if isManifest(loaded[0]) || isManifest(loaded[1]) {
		return a.compareManifests(loaded[0], loaded[1], versions)
	}
	report := diff.Compare(loaded[0][0], loaded[1][0])
	if report.Needs == diff.Major {
		if err := a.addDependents(report, others); err != nil {
			return diffReports{}, err
		}
	}
	return diffReports{each: []*diffReport{{Report: report, sides: versions}}}, nil
}

// addDependents reads the other contracts as they were before the change, when
// their references still led somewhere.
func (a *app) addDependents(report *diff.Report, patterns []string) error {
	asked := len(patterns) > 0
	if !asked {
		for _, pattern := range a.config.Contracts {
			patterns = append(patterns, a.config.Path(pattern))
		}
	}
	if len(patterns) == 0 {
		patterns = []string{filepath.Dir(report.New.Path)}
	}
	paths, err := contracts.Find(patterns...)
	if err != nil && asked {
		return err
	}
	compared := func(path string) bool { return samePath(path, report.Old.Path) || samePath(path, report.New.Path) }
	for _, path := range paths {
		if compared(path) {
			continue
		}
		var names []string
		other, err := contracts.LoadAllWith(path, func(name string) ([]byte, error) {
			if compared(name) {
				names = append(names, name)
				return []byte(report.Old.Text), nil
			}
			return os.ReadFile(name)
		})
		if err != nil {
			a.warnf("cannot tell whether this contract is affected: %v", err)
			continue
		}
		for _, name := range names {
			report.AddDependent(other[0], name)
		}
	}
	return nil
}

func samePath(a, b string) bool {
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

// diffSide is a contract file, on disk or at a git revision.
type diffSide struct {
	revision, path string
	// guessed marks a revision that may as well be a mistyped file.
	guessed bool
}

func parseVersions(before, after string) [2]diffSide {
	var versions [2]diffSide
	for i, arg := range []string{before, after} {
		revision, path, inGit := strings.Cut(arg, ":")
		if _, err := os.Stat(arg); err == nil || !inGit && hasContractSuffix(arg) || filepath.IsAbs(arg) || revision == "" {
			versions[i] = diffSide{path: arg}
		} else {
			versions[i] = diffSide{revision: revision, path: path, guessed: !inGit}
		}
	}
	for i := range versions {
		if versions[i].path == "" {
			versions[i].path = versions[1-i].path
		}
	}
	return versions
}

func hasContractSuffix(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml" || extension == ".json"
}

// source names a place in the version.
func (v diffSide) source(at contracts.Position) string {
	source := at.File
	if at.Line > 0 {
		source = at.String()
	}
	return strings.TrimPrefix(v.revision+":"+source, ":")
}

func (v diffSide) load(ctx context.Context) ([]*contracts.Contract, error) {
	switch {
	case v.path == "":
		return nil, fmt.Errorf("%s is not a file; name one on at least one side, as in: assay diff main orders.yaml", v.revision)
	case v.revision == "":
		return contracts.LoadAll(v.path)
	}
	read := func(path string) ([]byte, error) { return readFromGit(ctx, v.revision, path) }
	path := v.path
	text, err := read(path)
	if err != nil && !filepath.IsAbs(path) && !v.guessed {
		// Git itself takes the path from the top of the repository.
		top, _ := runGit(ctx, ".", "rev-parse", "--show-cdup")
		if text, _ = read(filepath.Join(strings.TrimSpace(string(top)), path)); text != nil {
			path, err = filepath.Join(strings.TrimSpace(string(top)), path), nil
		}
	}
	if err != nil && v.guessed {
		return nil, fmt.Errorf("there is no file %s, and as a git revision: %w", v.revision, err)
	} else if err != nil {
		return nil, err
	}
	loaded, err := contracts.LoadAllWith(path, func(name string) ([]byte, error) {
		if name == path {
			return text, nil
		}
		return read(name)
	})
	if err != nil {
		return nil, fmt.Errorf("%s:%w", v.revision, err)
	}
	return loaded, nil
}

// readFromGit asks the repository that holds path, whose folder may be gone by now.
func readFromGit(ctx context.Context, revision, path string) ([]byte, error) {
	dir, rest := filepath.Dir(path), filepath.Base(path)
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir, rest = filepath.Dir(dir), filepath.Base(dir)+"/"+rest
	}
	text, err := runGit(ctx, dir, "cat-file", "blob", "--end-of-options", revision+":./"+rest)
	if err != nil {
		return nil, fmt.Errorf("%s:%s: %w", revision, path, err)
	}
	return text, nil
}

func runGit(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if failure, exited := errors.AsType[*exec.ExitError](err); exited {
		cause, _, _ := bytes.Cut(failure.Stderr, []byte("\n"))
		return nil, errors.New(strings.TrimPrefix(string(cause), "fatal: "))
	}
	return out, err
}
