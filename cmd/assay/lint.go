package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/spf13/cobra"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/dialects"
	"github.com/assay/assay/internal/lineage"
	"github.com/assay/assay/runner"
)

func (a *app) lintCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find mistakes in contracts, and terms that will not be enforced",
		Long: `Report what the contract's standard forbids as errors, and likewise a cycle or
an unknown id in dependsOn. Report doubtful or unenforced terms, and exceptions
that cover nothing, as warnings. No connection is opened.

Exit codes: 0 valid, 1 invalid, 2 a file could not be read.`,
		Example: `  assay lint contracts/
  assay lint --strict orders.odcs.yaml`,
		ValidArgsFunction: completeContracts,
		RunE:              func(_ *cobra.Command, args []string) error { return a.lint(args, strict) },
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "exit 1 on warnings too")
	return cmd
}

func (a *app) lint(args []string, strict bool) error {
	paths, unreadable := a.contractPaths(args)
	found, err := a.problemsOfAll(paths)
	unreadable = errors.Join(unreadable, err)
	var mistakes, warnings int
	for _, one := range found {
		for _, p := range one.problems {
			a.showProblem(p, one.lines)
			if p.Warning {
				warnings++
			} else {
				mistakes++
			}
		}
	}
	if len(paths) > 0 {
		fmt.Fprintf(a.stdout, "%s: %s, %s\n", quantity(len(found), "contract"), quantity(mistakes, "error"), quantity(warnings, "warning"))
	}
	if unreadable == nil && (mistakes > 0 || strict && warnings > 0) {
		return exitBroken
	}
	return unreadable
}

// linted is a contract's problems, and the lines that they point into.
type linted struct {
	problems []contracts.Problem
	lines    []string
}

// problemsOfAll gives all that it can, even beside an error. A file that cannot be read counts as one contract.
func (a *app) problemsOfAll(paths []string) (found []linted, unreadable error) {
	all, failures := loadAll(paths)
	graph := a.knownLineage(slices.Concat(all...))
	for i := range paths {
		if problem, isInvalid := errors.AsType[contracts.Problem](failures[i]); isInvalid {
			found = append(found, linted{[]contracts.Problem{problem}, sourceLines(problem.Pos.File)})
		} else if failures[i] != nil {
			found, unreadable = append(found, linted{}), errors.Join(unreadable, failures[i])
		}
		for _, contract := range all[i] {
			problems, err := a.problemsOf(contract, graph)
			found, unreadable = append(found, linted{problems, strings.Split(contract.Text, "\n")}), errors.Join(unreadable, err)
		}
	}
	return found, unreadable
}

// problemsOf lists a contract's problems in the order of its lines.
func (a *app) problemsOf(contract *contracts.Contract, graph lineage.Graph) ([]contracts.Problem, error) {
	dialect := dialects.DuckDB()
	if len(contract.Servers) > 0 {
		if own, err := dialects.ByName(contract.Servers[0].Type); err == nil {
			dialect = own
		}
	}
	_, unenforced, err := a.previewOffline(contract, dialect, runner.Options{}, false)
	problems := slices.Concat(contract.Problems, unreported(unenforced, contract), lineageProblems(contract, graph))
	slices.SortStableFunc(problems, func(a, b contracts.Problem) int {
		return cmp.Or(cmp.Compare(a.Pos.Line, b.Pos.Line), cmp.Compare(a.Pos.Column, b.Pos.Column))
	})
	return problems, err
}

// sourceLines is empty for a file that is too large to be a contract.
func sourceLines(path string) []string {
	const largest = 64 << 20
	if info, err := os.Stat(path); err != nil || info.Size() > largest {
		return []string{}
	}
	content, _ := os.ReadFile(path)
	return strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n")
}

func (a *app) showProblem(p contracts.Problem, lines []string) {
	colors := paletteFor(a.stdout)
	label := colors.status(compiler.Fail, "error")
	if p.Warning {
		label = colors.status(compiler.Warn, "warning")
	}
	place := fmt.Sprintf("%s:%d:%d:", p.Pos.File, p.Pos.Line, p.Pos.Column)
	fmt.Fprintf(a.stdout, "%s %s: %s\n", colors.bold(oneLine(place)), label, oneLine(p.Message))
	if p.Pos.Line < 1 || p.Pos.Line > len(lines) || strings.ContainsRune(lines[p.Pos.Line-1], 0) {
		return
	}
	// A long line, such as that of minified JSON, is cut to the part around the column.
	const width, lead = lineWidth - 9, 40
	line := []rune(oneLine(lines[p.Pos.Line-1]))
	column, start := min(max(p.Pos.Column-1, 0), len(line)), 0
	if len(line) > width {
		start = max(0, column-lead)
	}
	shown := string(line[start:min(len(line), start+width)])
	fmt.Fprintf(a.stdout, "%s %s\n%s %s^\n", colors.faint(fmt.Sprintf("%6d |", p.Pos.Line)), shown,
		colors.faint("       |"), strings.Repeat(" ", text.StringWidth(string(line[start:column]))))
}

func quantity(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
