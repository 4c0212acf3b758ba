package draft

import (
	"cmp"
	"time"

	"go.yaml.in/yaml/v4"
)

// Volume is an anomaly rule on a table's rows per day. It is written as an object
// of its own, so that its window does not narrow the table's other checks.
type Volume struct {
	Name     string
	Column   *Property
	From     time.Time // The first day that is worth a backfill.
	Evidence string
}

// Backfill is the command that gives the anomaly rules of a contract in a file their history. It is empty if there are none.
func (c *Contract) Backfill(file string) string {
	var from time.Time
	for _, o := range c.Objects {
		// From an earlier day, a younger table's history would start with empty days.
		if o.Volume != nil && o.Volume.From.After(from) {
			from = o.Volume.From
		}
	}
	if from.IsZero() {
		return ""
	}
	return "assay backfill " + file + " --from " + from.Format(time.DateOnly)
}

func (v *Volume) node(table *Object, backfill string) *yaml.Node {
	column := *v.Column
	column.Required, column.PrimaryKey, column.References, column.Rules, column.Evidence = false, false, "", nil, nil
	anomaly := newMapping().remark("It is skipped until it has a history: "+backfill).
		text("id", "volume").text("type", "custom").text("engine", "assay").
		set("implementation", newMapping().text("anomaly", v.Name+".rowCount").Node)
	rules := list([]Rule{{Metric: "rowCount", AtLeast: 1, Evidence: v.Evidence}}, Rule.node)
	rules.Content = append(rules.Content, anomaly.Node)
	return newMapping().remark("Yesterday's rows of "+table.Name+", in UTC. The checks above see all of its rows.").
		text("name", v.Name).text("physicalName", cmp.Or(table.PhysicalName, table.Name)).
		set("customProperties", custom("assay", newMapping().text("window", "1d").text("windowColumn", column.Name).Node)).
		set("properties", list([]*Property{&column}, (*Property).node)).set("quality", rules).Node
}
