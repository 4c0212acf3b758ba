package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
	"github.com/assay/assay/store"
)

// sparkWidth is the number of runs in a line of the history.
const sparkWidth = 30

func (a *app) historyCommand() *cobra.Command {
	var where storeFlags
	var filter store.Filter
	var format string
	cmd := &cobra.Command{
		Use:   "history [GLOB]",
		Short: "Show each check's values and statuses over time",
		Long: `Show the stored values and statuses of each check whose id matches GLOB, oldest
on the left. When one check matches, its runs are listed too. Without a GLOB,
broken checks come first, and those with nothing to show share an entry. Under a
check are its few worst segments; end the GLOB in {*} to list them all.`,
		Example: `  assay history
  assay history 'orders.*' --contract shop
  assay history 'orders.rowCount{*}'
  assay history orders.rowCount --last 90 --format json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if format != "table" && format != "json" {
				return fmt.Errorf("--format is table or json, not %q", format)
			}
			if filter.Last < 0 {
				return errors.New("--last cannot be negative")
			}
			if format == "table" {
				filter.Last = cmp.Or(filter.Last, sparkWidth)
			}
			filter.Check = strings.Join(args, "")
			results, err := a.storeToRead(cmd.Context(), where)
			if err != nil {
				return err
			}
			series, err := results.History(cmd.Context(), filter)
			if err != nil {
				return withFirstStep(err)
			}
			return a.printHistory(series, format, filter.Check == "")
		},
	}
	where.register(cmd)
	cmd.Flags().StringVar(&filter.Contract, "contract", "", "only contracts whose id matches `GLOB`")
	cmd.Flags().StringVar(&filter.Server, "server", "", "only runs on the server with this `NAME`")
	cmd.Flags().IntVar(&filter.Last, "last", 0, fmt.Sprintf("only each check's newest `N` runs (default %d in a table, all in JSON)", sparkWidth))
	cmd.Flags().StringVar(&format, "format", "table", "table or json")
	return cmd
}

func withFirstStep(err error) error {
	if errors.Is(err, store.ErrEmpty) {
		return fmt.Errorf("%w; try 'assay run', or name another store with --results", err)
	}
	return err
}

func (a *app) printHistory(series []store.Series, format string, fold bool) error {
	if len(series) == 0 {
		a.warnf("no stored check matches; a GLOB covers the whole id, as in 'orders.*'")
	}
	if format == "json" {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(struct {
			Series []store.Series `json:"series"`
		}{append([]store.Series{}, series...)})
	}
	entries := historyEntries(series)
	if fold && len(entries) > 1 {
		entries = foldHistory(entries)
	}
	_, err := io.WriteString(a.stdout, historyTable(entries, paletteFor(a.stdout)))
	return err
}

var statusMarks = map[compiler.Status]string{
	compiler.Pass: ".", compiler.Warn: "w", compiler.Fail: "F", compiler.Error: "E", compiler.Skipped: "-",
}

func historyTable(all []historyEntry, colors palette) string {
	if len(all) == 0 {
		return ""
	}
	var out strings.Builder
	for i, series := range all {
		if i == 0 || series.ContractID != all[i-1].ContractID || series.Server != all[i-1].Server {
			heading := series.ContractID
			if series.Server != "" {
				heading += " on " + series.Server
			}
			out.WriteString(colors.bold(strings.TrimSuffix(wrap(heading, ""), "\n")) + "\n\n")
		}
		writeSeries(&out, series.Series, colors)
		if len(all) == 1 {
			writePoints(&out, series.Points, colors)
		}
		for _, segment := range series.segments {
			writeSeries(&out, segment, colors)
		}
		if series.rest != "" {
			out.WriteString(wrap(series.rest, seriesIndent) + colors.faint(seriesIndent+oneLine(series.command)) + "\n\n")
		}
	}
	out.WriteString(colors.faint("Oldest first:  . pass   w warn   F fail   E error   - skipped   Times are UTC.") + "\n")
	return out.String()
}

const seriesIndent = "          "

func writeSeries(out *strings.Builder, series store.Series, colors palette) {
	newest := newestOf(series)
	name := series.CheckID
	if series.Window != "" {
		name += " (window " + series.Window + ")"
	}
	if newest.Ended {
		name += ", which has ended"
	}
	fmt.Fprintf(out, "  %s %s", colors.status(newest.Status, fmt.Sprintf("%-7s", newest.Status)), strings.TrimPrefix(wrap(name, seriesIndent), seriesIndent))

	row := func(chart, caption string) {
		caption = text.Snip(caption, lineWidth-len(seriesIndent)-sparkWidth-2, "…")
		out.WriteString(strings.TrimRight(seriesIndent+text.Pad(chart, sparkWidth+2, ' ')+caption, " ") + "\n")
	}
	drawn := inNewestUnit(series.Points)
	low, high, measured := valueRange(drawn)
	for points := range slices.Chunk(drawn, sparkWidth) {
		if measured {
			row(sparkline(points, low, high), valueCaption(points))
		}
		var marks strings.Builder
		for _, point := range points {
			marks.WriteString(colors.status(point.Status, cmp.Or(statusMarks[point.Status], "?")))
		}
		row(marks.String(), colors.faint(timeCaption(points)))
	}
	out.WriteString("\n")
}

const minuteLayout = "2006-01-02 15:04"

func writePoints(out *strings.Builder, points []store.Point, colors palette) {
	for _, point := range points {
		detail := pointValue(point)
		if point.Status != compiler.Pass && point.Message != "" {
			detail = strings.Join(strings.Fields(printable(point.Message)), " ")
		}
		line := fmt.Sprintf("  %s  %s %s", point.AsOf.Format(time.DateTime), colors.status(point.Status, fmt.Sprintf("%-7s", point.Status)), detail)
		out.WriteString(strings.TrimRight(text.Snip(line, lineWidth, "…"), " ") + "\n")
	}
	out.WriteString("\n")
}

// inNewestUnit drops the values from before an edit changed the unit, which share no scale with the others.
func inNewestUnit(points []store.Point) []store.Point {
	points = slices.Clone(points)
	var newest *store.Point
	for i := range slices.Backward(points) {
		if p := &points[i]; p.Value != nil {
			if newest = cmp.Or(newest, p); p.Unit != newest.Unit {
				p.Value = nil
			}
		}
	}
	return points
}

func valueRange(points []store.Point) (low, high float64, measured bool) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, point := range points {
		if point.Value != nil {
			low, high, measured = min(low, *point.Value), max(high, *point.Value), true
		}
	}
	return low, high, measured
}

// sparkline leaves a gap for a run without a value. Only the lowest value gets
// the lowest bar, so that one bad row shows beside a thousand.
func sparkline(points []store.Point, low, high float64) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	line := make([]rune, len(points))
	for i, point := range points {
		switch {
		case point.Value == nil:
			line[i] = ' '
		case *point.Value == low:
			line[i] = bars[0]
		default:
			share := (*point.Value/2 - low/2) / (high/2 - low/2) // Halved, so that it cannot overflow.
			line[i] = bars[min(max(int(math.Ceil(share*7)), 1), 7)]
		}
	}
	return string(line)
}

func valueCaption(points []store.Point) string {
	low, high, measured := valueRange(points)
	newest := points[len(points)-1]
	if !measured {
		return pointValue(newest)
	}
	judged := points[slices.IndexFunc(points, func(p store.Point) bool { return p.Value != nil })].Result
	if newest.Value != nil {
		judged = newest.Result
	}
	if low == high {
		return figure.Of(judged)
	}
	span := figure.Range(judged, low, high)
	if newest.Value == nil {
		return span
	}
	return pointValue(newest) + " (" + span + ")"
}

func timeCaption(points []store.Point) string {
	first, last := points[0].AsOf.Format(minuteLayout), points[len(points)-1].AsOf.Format(minuteLayout)
	if first == last {
		return last
	}
	return first + " to " + last
}

func pointValue(point store.Point) string { return figure.Of(point.Result) }
