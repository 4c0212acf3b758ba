package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/runner"
)

// checkFlags say what to check, and where.
type checkFlags struct {
	server, db, asOf, window string
	selects, tags            []string
	timeout, maxBytes        string
}

// registerTarget adds the flags of every command that connects to the data.
func (f *checkFlags) registerTarget(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.server, "server", "", "use the server or connection of this `NAME` (default the first server)")
	flags.StringVar(&f.db, "db", "", "check this DuckDB `FILE` instead of the contract's server")
	flags.StringArrayVar(&f.selects, "select", nil, "only the checks whose id matches `GLOB`; may be repeated")
	flags.StringSliceVar(&f.tags, "tag", nil, "only the terms with this `TAG`; may be repeated")
	flags.StringVar(&f.timeout, "timeout", "", "give up on a contract after this `TIME`, such as 90s or 10m")
	flags.StringVar(&f.maxBytes, "max-bytes", "", "run nothing that takes the bill past this `SIZE`, such as 10GB")
}

// register adds those flags, and the ones that place a run in time.
func (f *checkFlags) register(cmd *cobra.Command) {
	f.registerTarget(cmd)
	cmd.Flags().StringVar(&f.asOf, "as-of", "", "take this `TIME` (RFC 3339) for the present")
	cmd.Flags().StringVar(&f.window, "window", "", "check only the last complete `SPAN`, such as 1d or 6h; none for all rows")
}

// runOptions reads the flags, over the limits in assay.yaml.
func (a *app) runOptions(f checkFlags) (options runner.Options, err error) {
	options = runner.Options{Server: f.server, DB: f.db, Window: f.window, Warn: func(err error) { a.warnf("%v", err) }}
	if f.asOf != "" {
		if options.AsOf, err = parseMoment(f.asOf); err != nil {
			return options, err
		}
	}
	if err := rule.CheckWindow(f.window); err != nil {
		return options, fmt.Errorf("--window: %w", err)
	}
	if timeout := cmp.Or(f.timeout, a.config.Limits.Timeout); timeout != "" && timeout != "0" {
		if options.Timeout, err = parseTimeout(timeout); err != nil {
			return options, err
		}
	}
	if size := cmp.Or(f.maxBytes, a.config.Limits.MaxBytes); size != "" {
		bytes, err := humanize.ParseBytes(size)
		if err != nil || bytes == 0 || bytes > math.MaxInt64 {
			return options, fmt.Errorf("--max-bytes: %q is not a size such as 500MB or 2TiB", size)
		}
		options.MaxBytes = int64(bytes)
	}
	return options, nil
}

func parseMoment(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("--as-of: %q is not a time such as 2026-01-10T06:00:00Z", text)
}

func parseTimeout(text string) (time.Duration, error) {
	if timeout, err := time.ParseDuration(text); err == nil && timeout >= 0 {
		return timeout, nil
	}
	span, err := rule.Period{Value: text}.Span()
	if err != nil {
		return 0, fmt.Errorf("--timeout: %w", err)
	}
	return span.Approximate(), nil
}

// selection picks the terms of a contract that the flags ask for. It is nil for all.
func (f checkFlags) selection(contract *contracts.Contract) func(*contracts.Term) bool {
	if len(f.selects)+len(f.tags) == 0 {
		return nil
	}
	return func(term *contracts.Term) bool {
		matches := func(pattern string) bool { return glob.Match(pattern, term.CheckID) }
		tags := tagsOf(contract, term)
		tagged := func(tag string) bool {
			return slices.ContainsFunc(tags, func(own string) bool { return strings.EqualFold(own, tag) })
		}
		return (len(f.selects) == 0 || slices.ContainsFunc(f.selects, matches)) && (len(f.tags) == 0 || slices.ContainsFunc(f.tags, tagged))
	}
}

// tagsOf gives a term's own tags and those of everything that it is part of.
func tagsOf(contract *contracts.Contract, term *contracts.Term) []string {
	tags := slices.Concat(contract.Tags, term.Tags)
	if term.Object != nil {
		tags = append(tags, term.Object.Tags...)
	}
	for p := term.Property; p != nil; p = p.Parent {
		tags = append(tags, p.Tags...)
	}
	return tags
}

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

// loadContracts reads the contracts that have something selected. It complains of
// those that cannot be read, warns of the others' problems, and reports whether all were read.
func (a *app) loadContracts(args []string, flags checkFlags) (loaded []*contracts.Contract, complete bool) {
	paths, err := a.contractPaths(args)
	if complete = err == nil; !complete {
		a.complain(err)
	}
	var read []*contracts.Contract
	pathOf := map[string]string{}
	for _, path := range paths {
		contract, err := contracts.Load(path)
		if err != nil {
			a.complain(err)
			complete = false
			continue
		}
		read = append(read, contract)
		if selects := flags.selection(contract); selects != nil && !slices.ContainsFunc(selectable(contract), selects) {
			continue
		}
		for _, problem := range contract.Problems {
			a.warnf("%v", problem)
		}
		if other, taken := pathOf[contract.ID]; taken {
			a.warnf("%s and %s have the same id, %s, so they share one history", other, path, contract.ID)
		}
		pathOf[contract.ID], loaded = path, append(loaded, contract)
	}
	switch idle := idleSelects(flags, read); {
	case len(read) == 0:
	case len(loaded) > 0:
		for _, flag := range idle {
			a.warnf("%s matches no term", flag)
		}
	case len(idle) > 0:
		a.complain(errors.New("nothing to check: no term matches " + strings.Join(idle, " or ")))
	default:
		a.complain(fmt.Errorf("nothing to check: no term matches both --select %s and --tag %s", strings.Join(flags.selects, ", "), strings.Join(flags.tags, ", ")))
	}
	return loaded, complete && len(loaded) > 0
}

// selectable adds to a contract's terms the one that a window gives each object.
func selectable(contract *contracts.Contract) []*contracts.Term {
	terms := slices.Clone(contract.Terms)
	for _, object := range contract.Objects {
		terms = append(terms, &contracts.Term{CheckID: object.Name + ".window", Object: object})
	}
	return terms
}

// idleSelects lists the patterns and tags that match no term, as they were typed.
func idleSelects(flags checkFlags, read []*contracts.Contract) (idle []string) {
	addIfIdle := func(one checkFlags, flag string) {
		if !slices.ContainsFunc(read, func(c *contracts.Contract) bool { return slices.ContainsFunc(selectable(c), one.selection(c)) }) {
			idle = append(idle, flag)
		}
	}
	for _, pattern := range flags.selects {
		addIfIdle(checkFlags{selects: []string{pattern}}, "--select "+pattern)
	}
	for _, tag := range flags.tags {
		addIfIdle(checkFlags{tags: []string{tag}}, "--tag "+tag)
	}
	return idle
}

// emit writes a command's result to the file, or else to standard output.
func (a *app) emit(path string, render func(colors palette) []byte) error {
	if path == "" || path == "-" {
		_, err := a.stdout.Write(render(paletteFor(a.stdout)))
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, render(false), 0o644)
}

// emitVerbatim is emit for text that has no colours, and may hold any character.
func (a *app) emitVerbatim(path string, text []byte) error {
	if path == "" || path == "-" {
		_, err := a.verbatim().Write(text)
		return err
	}
	return a.emit(path, func(palette) []byte { return text })
}

// sparesContracts refuses an output that would replace one of the contracts.
func sparesContracts(output string, loaded []*contracts.Contract) error {
	if existing, err := os.Stat(output); err == nil {
		for _, contract := range loaded {
			if info, err := os.Stat(contract.Path); err == nil && os.SameFile(existing, info) {
				return fmt.Errorf("--output would overwrite the contract %s", contract.Path)
			}
		}
	}
	return nil
}

// oneOf checks a flag that takes one of a few words.
func oneOf(flag, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("--%s: %q is not one of %s", flag, value, strings.Join(choices, ", "))
}

func completeWith(cmd *cobra.Command, flag string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func completeContracts(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt
}
