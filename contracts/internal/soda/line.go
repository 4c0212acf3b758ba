package soda

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// checkReader builds a check from one Soda check.
type checkReader struct {
	check.Check
	*check.Options
	// arguments are the metric's columns, quoted as they were written.
	arguments []string
	ownFilter string
}

// columnLabel says which column an author's SQL is about, and does not change what that does.
const columnLabel = "column"

// remarks are options that cannot change a verdict.
var remarks = []string{"name", "identity", "description", "attributes", "samples limit", "samples columns",
	"collect failed rows", "failed rows query"}

func (t table) start(at doc.Place, kind string, arguments []string, options []doc.Entry) *checkReader {
	o := check.NewOptions(options, t.defaultsFor(arguments))
	o.Get(remarks...)
	r := &checkReader{Options: o, arguments: arguments, Check: check.Check{
		Place: at, Kind: kind, ID: o.Text("identity"), Description: cmp.Or(o.Get("name").String(), o.Get("description").String()),
		Identity: strings.Join(arguments, ",") + o.Identity(slices.Concat(remarks, []string{"warn", "fail"})...),
		Where:    t.where,
	}}
	if kind == "percentile" && len(arguments) == 2 {
		// Released check ids do not depend on these defaults.
		r.Options = check.NewOptions(options, t.defaultsFor(arguments[:1]))
		r.Get(remarks...)
	}
	r.ownFilter = r.Text("filter", "filter_sql")
	r.Narrow(r.ownFilter)
	return r
}

func (r *checkReader) finish(measure rule.Rule) check.Check {
	switch r.Rule = r.Verify(measure); r.Rule.(type) {
	case rule.Query:
		// As in Soda, a table's filter does not reach a query.
		if r.Where = ""; r.ownFilter != "" {
			r.Rule = check.Unmeasurable("a filter cannot be applied to a query; write it into the query")
		}
	case rule.Columns:
		r.Where = ""
	case rule.RowCountGap:
		if r.Where != "" {
			r.Rule = check.Unmeasurable("a cross check with a filter is not supported")
		}
	}
	return r.Check
}

var (
	metricLine    = regexp.MustCompile(`(?s)^([\pL_][\pL\d_]*)\s*(?:\((.*?)\))?\s*((?:[<>=]|!=|between\b|not\s+between\b).*)?$`)
	referenceLine = regexp.MustCompile(`(?s)^values in\s+(.+?)\s+must\s+(not\s+)?exist in\s+("[^"]+"|[^\s(]+)\s*(.+)$`)
	crossLine     = regexp.MustCompile(`^row_count\s+same\s+as\s+("[^"]+"|\S+)$`)
	// otherChecks are the kinds of check that Soda has and Assay does not.
	otherChecks = regexp.MustCompile(`^(change|anomaly|group|distribution_difference|template|reconciliation|rows diff)\b|^row_count same as\b`)
)

// readLine reads a check such as "missing_count(name) = 0", and the options under it.
func (t table) readLine(entry doc.Entry) []check.Check {
	line := strings.TrimSpace(entry.Key)
	r := t.start(entry.Place, snake(line), nil, entry.Value.Pairs())
	var measure rule.Rule
	metric, reference := metricLine.FindStringSubmatch(line), referenceLine.FindStringSubmatch(line)
	switch {
	case !entry.Value.Is(doc.Null) && !entry.Value.Is(doc.Mapping):
		measure = check.Broken("the options of %q must be a mapping", line)
	case line == "schema":
		return r.schema()
	case line == "failed rows":
		r.readThresholds("")
		measure = r.failedRows()
	case reference != nil:
		r = t.start(entry.Place, "reference", nil, entry.Value.Pairs())
		r.Check.Identity += line
		r.readThresholds("")
		measure = r.reference(reference)
	case metric != nil:
		r = t.start(entry.Place, metric[1], splitArguments(metric[2]), entry.Value.Pairs())
		measure = r.metric()
		if r.readThresholds(metric[3]); len(r.Expect.Must)+len(r.Expect.Warn) == 0 {
			r.Fail(check.Broken("%s needs a threshold, such as = 0, or a warn or a fail", r.Kind))
		}
	case crossLine.MatchString(line):
		r.Check.Identity += strings.Join(word.FindAllString(line, -1), " ")
		measure = rule.RowCountGap{Other: rule.Ref{Object: unquote(crossLine.FindStringSubmatch(line)[1])}}
	case otherChecks.MatchString(line):
		r.Check.Identity += strings.Join(word.FindAllString(line, -1), " ")
		measure = check.Unmeasurable("the SodaCL check %q is not supported", line)
	default:
		r.Check.Identity += line
		measure = check.Broken("%q is not a SodaCL check; write one like missing_count(name) = 0", line)
	}
	return []check.Check{r.finish(measure)}
}

func unknownSection(key string) rule.Rule {
	if words := strings.Fields(key); len(words) > 2 && doc.Nearest(words[0]+words[1], []string{"checks for"}) != "" {
		return check.Broken("the SodaCL section %q is unknown; did you mean \"checks for\"?", key)
	}
	return check.Unmeasurable("the SodaCL section %q is not supported", key)
}

// splitArguments cuts at the commas that are outside brackets and quotes.
func splitArguments(text string) []string {
	var arguments []string
	depth, from, quote := 0, 0, rune(0)
	for i, c := range text + "," {
		switch {
		case quote != 0 && i < len(text):
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0 || i == len(text):
			if argument := strings.TrimSpace(text[from:i]); argument != "" {
				arguments = append(arguments, argument)
			}
			from = i + 1
		}
	}
	return arguments
}

func (r *checkReader) failedRows() rule.Rule {
	condition, query := r.Text("fail condition"), r.Text("fail query")
	r.Get(columnLabel)
	switch {
	case condition != "" && query == "":
		return rule.Condition{SQL: condition, Offends: true}
	case condition == "" && query != "":
		return rule.Query{SQL: query, CountRows: true}
	}
	r.Fail(check.Broken("failed rows needs either a fail condition or a fail query"))
	return nil
}

func (r *checkReader) reference(parts []string) rule.Rule {
	columns := func(list string) []string {
		return splitArguments(strings.TrimSuffix(strings.TrimPrefix(list, "("), ")"))
	}
	r.arguments = columns(parts[1])
	own, parent := r.columns(), columns(parts[4])
	if len(parent) != len(r.arguments) || len(parent) == 0 {
		return check.Broken("the reference names %d columns here and %d in %s", len(r.arguments), len(parent), parts[3])
	}
	return rule.ForeignKey{Columns: own, Parent: rule.Ref{Object: unquote(parts[3]), Columns: paths(parent)}, Forbidden: parts[2] != ""}
}

func paths(names []string) []rule.Path {
	var paths []rule.Path
	for _, name := range names {
		paths = append(paths, rule.Path{unquote(name)})
	}
	return paths
}
