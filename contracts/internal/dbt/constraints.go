package dbt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
)

// constraintRules measures a model's constraints, since warehouses enforce few of them.
// They only warn unless the model's contract is enforced, as dbt then ignores them.
func (p *Project) constraintRules(n *node) (rules []quality) {
	all := slices.Clone(n.Constraints)
	for _, c := range n.Columns {
		for _, own := range c.Constraints {
			own.Columns = []string{c.Name}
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

func (p *Project) measures(c constraint, n *node) (rules []quality) {
	column := ""
	if len(c.Columns) == 1 {
		column = strings.Trim(c.Columns[0], "\"`")
	}
	one := func(test string, arguments *doc.Node) quality {
		return quality{column: column, implementation: implementation(test, arguments)}
	}
	if c.Type == "not_null" || c.Type == "primary_key" {
		for _, name := range c.Columns {
			rules = append(rules, quality{name: c.Type + "_not_null", column: strings.Trim(name, "\"`"), implementation: implementation("not_null", nil)})
			if c.Type == "not_null" {
				rules[len(rules)-1].name = ""
			}
		}
	}
	switch c.Type {
	case "unique", "primary_key":
		if column != "" {
			return append(rules, one("unique", nil))
		}
		// As in SQL, a key with a NULL equals no other.
		return append(rules, one("dbt_expectations.expect_compound_columns_to_be_unique",
			mapping().Set("column_list", list(c.Columns)).Set("ignore_row_if", text("any_value_is_missing"))))
	case "check":
		column = ""
		return append(rules, one(expressionIsTrue, mapping().Set("expression", text(c.Expression))))
	case "foreign_key":
		to, fields := c.To, c.ToColumns
		if parts := parentInText.FindStringSubmatch(c.Expression); parts != nil && to == "" {
			to, fields = parts[1], strings.Split(parts[2], ",")
		}
		if parent := p.resolve(to, n); parent != nil {
			to = p.physicalName(parent)
		}
		return append(rules, one(foreignKey, mapping().Set("columns", list(c.Columns)).Set("to", text(strings.ReplaceAll(to, "`", ""))).Set("to_columns", list(fields))))
	}
	return rules
}
