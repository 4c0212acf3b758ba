package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/runner"
)

type coverageFlags struct {
	checkFlags
	schemas     []string
	min, format string
}

func (a *app) coverageCommand() *cobra.Command {
	var f coverageFlags
	cmd := &cobra.Command{
		Use:   "coverage [PATH...] --db FILE | --server NAME",
		Short: "List the tables and columns that no contract covers",
		Long: `List the tables with no contract, the columns that their contracts do not
declare, and the tables with no freshness or no volume term. Only the catalog is
read. The percentage is the share of tables and views that have a contract.

It looks at every schema of a DuckDB file. On a server it looks at the
connection's schema and those that the contracts use.

Exit codes: 0 the list is complete, 1 the percentage is below --min, 2 there are
no tables, or a contract or a schema could not be read.`,
		Example: `  assay coverage contracts/ --db shop.duckdb
  assay coverage contracts/ --server warehouse --schema marts --min 80`,
		ValidArgsFunction: completeContracts,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.coverage(cmd.Context(), args, f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.db, "db", "", "look at this DuckDB `FILE`")
	flags.StringVar(&f.server, "server", "", "look at the server or connection of this `NAME`")
	flags.StringSliceVar(&f.schemas, "schema", nil, "look only at the schema or dataset of this `NAME`; may be repeated")
	flags.StringVar(&f.min, "min", "", "exit 1 if less than this `PERCENT` of the tables have a contract")
	flags.StringVar(&f.format, "format", "table", "print as table or json")
	flags.StringVar(&f.timeout, "timeout", "", "give up on a connection after this `TIME`, such as 90s or 10m")
	completeWith(cmd, "format", "table", "json")
	cmd.MarkFlagsMutuallyExclusive("db", "server")
	// An unset variable in a script must not switch the gate off.
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("min") && f.min == "" {
			return errors.New("--min needs a percentage from 0 to 100")
		}
		return nil
	}
	return cmd
}

var plainDecimal = regexp.MustCompile(`^\d+(\.\d+)?$`)

// parsePercent reads no text as 0.
func parsePercent(flag, text string) (*big.Rat, error) {
	percent := new(big.Rat)
	if number := strings.TrimSuffix(text, "%"); plainDecimal.MatchString(number) {
		percent.SetString(number)
	} else if text != "" {
		percent = nil
	}
	if percent == nil || percent.Cmp(big.NewRat(100, 1)) > 0 {
		return nil, fmt.Errorf("--%s: %q is not a percentage from 0 to 100", flag, text)
	}
	return percent, nil
}

func (a *app) coverage(ctx context.Context, args []string, f coverageFlags) error {
	if f.db+f.server == "" {
		return errors.New("say where the tables are, with --db FILE or --server NAME")
	}
	least, badMin := parsePercent("min", f.min)
	options, err := a.runOptions(f.checkFlags)
	if err := errors.Join(err, badMin, oneOf("format", f.format, "table", "json")); err != nil {
		return err
	}
	var loaded []*contracts.Contract
	complete := true
	if len(args)+len(a.config.Contracts) > 0 { // With no contracts yet, every table lacks one.
		loaded, complete = a.loadContracts(args, checkFlags{})
	}
	r := runner.New(a.config)
	defer func() { _ = r.Close() }()
	report, err := r.Commands().Coverage(ctx, loaded, f.schemas, options) //nolint:staticcheck // Its types are internal, so it has no exported twin.
	if err != nil {
		return err
	}
	if !complete {
		report.Unread = append(report.Unread, "not every contract could be read")
	}
	if len(report.Tables)+len(report.Unread) == 0 {
		report.Unread = []string{"the catalog has no tables"}
	}
	record := coverageJSON(report)
	err = a.emit("", func(colors palette) []byte {
		if f.format == "json" {
			return indentedJSON(record)
		}
		return []byte(coverageTable(record, colors))
	})
	for _, reason := range report.Unread {
		a.printError(errors.New(reason))
	}
	switch {
	case err != nil:
		return err
	case len(report.Unread) > 0:
		return exitUnchecked
	case big.NewRat(100*int64(record.WithContract), int64(record.Tables)).Cmp(least) < 0:
		a.printError(fmt.Errorf("coverage is %v%%, which is below --min %s", *record.Percent, f.min))
		return exitBroken
	}
	return nil
}
