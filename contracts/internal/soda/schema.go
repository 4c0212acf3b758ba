package soda

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

var schemaConditions = []string{"when required column missing", "when forbidden column present", "when wrong column type"}

const wrongIndex = "when wrong column index"

func indexes(n *doc.Node) rule.Rule {
	var columns rule.Columns
	for _, entry := range n.Pairs() {
		if index, err := strconv.Atoi(entry.Value.String()); err == nil && index >= 0 {
			columns.Indexes = append(columns.Indexes, rule.ColumnIndex{Column: entry.Key, Index: index})
		}
	}
	if len(columns.Indexes) < max(1, len(n.Pairs())) {
		return check.Broken("%s must be a mapping of columns to their places, counted from 0", wrongIndex)
	}
	return columns
}

// schema reads a schema check: a check for what fails, one for what warns, and one
// for each other condition.
func (r *checkReader) schema() []check.Check {
	fail, warn := r.Get("fail"), r.Get("warn")
	if fail == nil && warn == nil || fail != nil && len(fail.Entries) == 0 || warn != nil && len(warn.Entries) == 0 {
		return []check.Check{r.finish(check.Broken("write a schema check like fail: {when required column missing: [id]}"))}
	}
	checks := r.schemaLevel(fail, rule.Expect{})
	warnings := r.schemaLevel(warn, rule.Expect{Warn: []rule.Threshold{check.Compare(rule.Equal, "0")}})
	for _, c := range warnings {
		if fail != nil {
			c.ID = c.Name() + "_warn"
		}
		checks = append(checks, c)
	}
	return checks
}

func (r *checkReader) schemaLevel(conditions *doc.Node, expect rule.Expect) []check.Check {
	var checks []check.Check
	var known []doc.Entry
	for _, entry := range conditions.Pairs() {
		if slices.Contains(schemaConditions, entry.Key) {
			known = append(known, entry)
			continue
		}
		name := strings.TrimPrefix(strings.TrimPrefix(entry.Key, "when "), "schema ")
		c := check.Check{Place: entry.Place, Kind: r.Kind, ID: r.Name() + "_" + snake(name), Expect: expect,
			Rule: check.Unsupported("the schema condition", entry.Key, append(slices.Clip(schemaConditions), wrongIndex))}
		if entry.Key == wrongIndex {
			c.Rule = r.Verify(indexes(entry.Value))
		}
		checks = append(checks, c)
	}
	if len(known) == 0 {
		return checks
	}
	o := check.NewOptions(known)
	var columns rule.Columns
	columns.Required, _ = o.List(schemaConditions[0])
	columns.Forbidden, _ = o.List(schemaConditions[1])
	types := o.Get(schemaConditions[2])
	for _, entry := range types.Pairs() {
		if entry.Value.Is(doc.Scalar) {
			columns.Types = append(columns.Types, rule.ColumnType{Column: entry.Key, Type: entry.Value.Text})
		}
	}
	if types != nil && (!types.Is(doc.Mapping) || len(columns.Types) < len(types.Entries)) {
		o.Fail(check.Broken("%s must be a mapping of columns to types", schemaConditions[2]))
	}
	c := r.finish(o.Verify(columns))
	c.Expect, c.Identity = expect, c.Identity+o.Identity()
	return append([]check.Check{c}, checks...)
}
