package dbt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/labels"
)

// constraintRules measures a model's constraints, since warehouses enforce few of them.
// They only warn unless the model's contract is enforced, as dbt then ignores them.
func (p *Project) constraintRules(n *node) (rules []quality) {
	all := slices.Clone(n.Constraints)
	for _, c := range n.Columns {
		for _, own := range c.Constraints {
			if own.Columns = []string{c.Name}; c.Quote {
				own.Columns[0] = `"` + strings.Trim(c.Name, "\"`") + `"`
			}
			all = append(all, own)
		}
	}
	for _, c := range all {
		for _, q := range p.measures(c, n) {
			if q.name = cmp.Or(q.name, c.Name, c.Type+"_constraint"); !n.Config.Contract.Enforced {
				q.severity = "warn"
			}
			rules = append(rules, q)
		}
	}
	return rules
}

// parentInText is how a foreign key names its parent in an expression.
var parentInText = regexp.MustCompile(`^\s*([^\s({]+)\s*\(([^)]+)\)\s*$`)

// onColumn is a test of a column, which is written as SQL would name it.
func onColumn(name, test, written string) quality {
	q := quality{name: name, column: columnName(written), implementation: implementation(test, nil)}
	if q.column == "" {
		q.implementation.Set("arguments", mapping().Set("column_name", text(written)))
	}
	return q
}

func (p *Project) measures(c constraint, n *node) (rules []quality) {
	switch c.Type {
	case "not_null":
		for _, written := range c.Columns {
			rules = append(rules, onColumn("", "not_null", written))
		}
	case "primary_key":
		for _, written := range c.Columns {
			rules = append(rules, onColumn("primary_key_not_null", "not_null", written))
		}
		rules = append(rules, uniqueKey(c.Columns))
	case "unique":
		rules = append(rules, uniqueKey(c.Columns))
	case "check":
		rules = append(rules, quality{implementation: implementation(expressionIsTrue, mapping().Set("expression", text(c.Expression)))})
	case "foreign_key":
		rules = append(rules, p.foreignKeyRule(c, n))
	}
	return rules
}

func uniqueKey(columns []string) quality {
	if len(columns) == 1 {
		return onColumn("", "unique", columns[0])
	}
	// As in SQL, a key with a NULL equals no other.
	return quality{implementation: implementation("dbt_expectations.expect_compound_columns_to_be_unique",
		mapping().Set("column_list", list(columns)).Set("ignore_row_if", text("any_value_is_missing")))}
}

func (p *Project) foreignKeyRule(c constraint, n *node) (q quality) {
	to, fields := strings.ReplaceAll(c.To, "`", ""), c.ToColumns
	if parts := parentInText.FindStringSubmatch(c.Expression); parts != nil && to == "" {
		to, fields = parts[1], strings.Split(parts[2], ",")
	}
	if parent := p.resolve(to, n); parent != nil {
		to = p.physicalName(parent)
	}
	if len(c.Columns) == 1 {
		q.column = columnName(c.Columns[0])
	}
	q.implementation = implementation(foreignKey, mapping().Set("columns", list(c.Columns)).Set("to", text(to)).Set("to_columns", list(fields)))
	if to == "" || labels.IsTemplate(to) {
		q.skip("the foreign key's parent can be read only from to and to_columns, or from an expression such as crm.customers (id)")
	}
	return q
}
