package dbt

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/labels"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

// quality is a rule whose engine is dbt, before it has its id.
type quality struct {
	// name is the last part of its check id, unless another rule has the same.
	name, column                   string
	dbtName, description, severity string
	tags                           []string
	implementation                 *doc.Node
	otherID                        string // Of the table in its arguments, if any.
	// sensitive is set if its offending rows may hold marked values under other names.
	sensitive bool
}

func implementation(test string, arguments *doc.Node) *doc.Node {
	n := mapping().Set("test", text(test))
	if len(arguments.Pairs()) > 0 {
		n.Set("arguments", arguments)
	}
	return n
}

// tableArguments name another table.
var tableArguments = []string{"to", "compare_model"}

// testRule keeps a test's compiled SQL only if its arguments do not say enough. So most tests
// share a scan, and a contract stays the same whichever dbt command wrote the manifest.
func (p *Project) testRule(test, tested *node) quality {
	q, understood := p.asWritten(test, tested)
	name := q.implementation.Word("test")
	understood = understood && isUsualCalculation(name, test.Config.FailCalc)
	measured := understood && check.IsMeasured(Read(q.implementation, q.severity, q.column).Rule)
	read := slices.SortedFunc(maps.Keys(p.ancestors([]*node{test}, func(n *node) bool { return !n.hasTable() })),
		func(a, b *node) int { return strings.Compare(a.id, b.id) })
	q.sensitive = showsSensitiveValues(test, read, measured)
	sql := strings.TrimSpace(test.SQL)
	if measured {
		sql = ""
	}
	switch substituted := substitutionIn(q.implementation.Canonical() + sql); {
	case substituted != "" && (measured || sql != ""):
		q.skip(fmt.Sprintf("the test has the text %s, which Assay would replace", substituted))
	case readsSomeRows(sql):
		q.skip("dbt compiled this test with --empty or --sample, so it would not read all rows; run 'dbt compile' without them")
	case sql != "":
		if !isCount(test.Config.FailCalc) {
			q.implementation.Set("fail_calc", text(test.Config.FailCalc))
		}
		q.implementation.Set("sql", text(p.withPlaceholders(sql, tested, read)))
	case !understood:
		q.skip(fmt.Sprintf("this %s test %s", name, needsSQL))
	}
	return q
}

func (q quality) skip(reason string) { q.implementation.Set("skipped", text(reason)) }

// asWritten also reports whether the test means what its name and arguments usually do.
func (p *Project) asWritten(test, tested *node) (q quality, understood bool) {
	q = quality{name: test.Name, dbtName: test.Name, description: test.Description, tags: tagsOf(test.Tags, test.Config.Tags)}
	if strings.EqualFold(test.Config.Severity, "warn") {
		q.severity = "warn"
	}
	name, arguments := singular, mapping()
	if test.Test != nil {
		name = testName(test)
		arguments, understood = p.arguments(test)
		for _, key := range tableArguments {
			if other := p.resolve(test.Test.Kwargs.Word(key), test); other != nil {
				q.otherID = other.id
			}
		}
		if q.column = columnName(cmp.Or(test.Column, arguments.Word("column_name"))); q.column != "" {
			arguments.Entries = arguments.Without("column_name")
		}
		if hasGeneratedName(test, tested, q.column) {
			q.name = test.Test.Name
		}
	}
	q.implementation = implementation(name, arguments).Set("where", text(test.Config.Where))
	for _, limit := range [][2]string{{"warn_if", test.Config.WarnIf}, {"error_if", test.Config.ErrorIf}} {
		if strings.TrimSpace(limit[1]) != anyFailure {
			q.implementation.Set(limit[0], text(limit[1]))
		}
	}
	// In the table's scan it has an alias, and cannot be called by its name.
	written := strings.ToLower(strings.Join([]string{test.Config.Where, arguments.Word("expression"), arguments.Word("row_condition")}, " "))
	namesTable := slices.Contains(qualifier.FindAllString(strings.NewReplacer(`"`, "", "`", "").Replace(written), -1), strings.ToLower(tested.tableName())+".")
	return q, understood && tested.hasTable() && !namesTable && !p.isOverridden(test) && !labels.IsTemplate(test.Config.Where)
}

var (
	qualifier = regexp.MustCompile(`\w+\.`)
	// dbt puts this around each table under --empty and --sample. A test's own filter has the alias.
	someRows = regexp.MustCompile(`\(select \* from \S+ where (?:false limit 0|.+? < '[\d-]+ [\d:.]+\+00:00')\)( dbt_subquery)?`)
)

func readsSomeRows(sql string) bool {
	return slices.ContainsFunc(someRows.FindAllStringSubmatch(sql, -1), func(match []string) bool { return match[1] == "" })
}

// substitutionIn finds text that is a placeholder or a variable in a contract, and only text to dbt.
func substitutionIn(text string) string {
	return cmp.Or(rule.Placeholder.FindString(text), rule.TablePlaceholder.FindString(text), vars.First(text))
}

// testName has the package that the test's macro is in, which a project may leave out.
func testName(test *node) string {
	for _, macro := range test.DependsOn.Macros {
		if owner, found := strings.CutSuffix(strings.TrimPrefix(macro, "macro."), ".test_"+test.Test.Name); found {
			return strings.TrimPrefix(owner+"."+test.Test.Name, "dbt.")
		}
	}
	return qualified(test.Test.Namespace, test.Test.Name)
}

var notInName = regexp.MustCompile(`[^0-9A-Za-z_]+`)

// hasGeneratedName is true unless the project names the test. dbt's own names, such as
// source_unique_shop_orders_id, have the table and then the arguments, and change with those.
func hasGeneratedName(test, tested *node, column string) bool {
	prefix := test.Test.Name + "_" + tested.Name
	if tested.SourceName != "" {
		prefix = "source_" + test.Test.Name + "_" + tested.SourceName + "_" + tested.Name
	}
	arguments, found := strings.CutPrefix(strings.TrimPrefix(test.Name, test.Test.Namespace+"_"), prefix+"_")
	return test.Name == "" || found && strings.Contains(arguments, notInName.ReplaceAllString(column, "_"))
}

func (p *Project) isOverridden(test *node) bool {
	return p.overridden["test_"+test.Test.Name] || test.Config.Where != "" && p.overridden[whereMacro]
}

func isCount(calculation string) bool {
	return calculation == "" || strings.EqualFold(strings.ReplaceAll(calculation, " ", ""), countRows)
}

// isUsualCalculation is false if the project has given a test another fail_calc.
func isUsualCalculation(name, calculation string) bool {
	return isCount(calculation) || name == equalRowCount && strings.Contains(calculation, "diff_count")
}

// arguments gives tables their names. It reports whether all can be read without rendering them.
func (p *Project) arguments(test *node) (arguments *doc.Node, understood bool) {
	arguments, understood = mapping(), true
	kwargs := test.Test.Kwargs
	for _, entry := range slices.Concat(kwargs.Without("model", "arguments"), kwargs.Get("arguments").Pairs()) {
		if other := p.resolve(entry.Value.String(), test); other != nil && other.hasTable() && slices.Contains(tableArguments, entry.Key) {
			entry.Value = text(p.physicalName(other))
		}
		understood = understood && !needsRendering(entry.Value)
		arguments.Set(entry.Key, entry.Value)
	}
	// These engines read a backslash in a string as an escape.
	if slices.Contains([]string{"snowflake", "bigquery"}, p.Metadata.Adapter) && !arguments.Get("is_raw").True() {
		written := arguments.Get("regex", "values", "value_set")
		understood = understood && !slices.ContainsFunc(written.Each(), func(n *doc.Node) bool { return strings.Contains(n.Text, `\`) })
	}
	return arguments, understood
}

// bareCall is an argument that dbt renders although it has no braces.
var bareCall = regexp.MustCompile(`^\s*(env_var|ref|var|source|doc)\s*\(.+\)\s*$`)

func needsRendering(n *doc.Node) bool {
	return labels.IsTemplate(n.Text) || bareCall.MatchString(n.Text) || slices.ContainsFunc(n.Items, needsRendering) ||
		slices.ContainsFunc(n.Entries, func(e doc.Entry) bool { return needsRendering(e.Value) })
}

// showsSensitiveValues looks at a relationship's parent column, or else at all that
// compiled SQL reads, since that may give a column any name.
func showsSensitiveValues(test *node, read []*node, measured bool) bool {
	field := ""
	if measured {
		if field = columnName(test.Test.Kwargs.Word("field")); field == "" {
			return false
		}
	}
	return slices.ContainsFunc(read, func(n *node) bool {
		return isSensitive(n.labels().Labels) || slices.ContainsFunc(n.Columns, func(c column) bool {
			return (field == "" || strings.EqualFold(c.Name, field)) && isSensitive(c.labels())
		})
	})
}
