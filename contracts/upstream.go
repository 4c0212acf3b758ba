package contracts

import (
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
)

// Upstream lists the ids of the contracts that this one's data comes from, sorted: those
// in dependsOn, and those that its terms refer to. Its own id is never among them.
func (c *Contract) Upstream() []string {
	ids := slices.Clone(c.Settings.DependsOn)
	for _, object := range c.Foreign {
		ids = append(ids, object.ContractID)
	}
	for _, object := range c.Objects {
		ids = append(ids, object.Settings.DependsOn...)
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == c.ID })
}

// readDependsOn adds the ids of a dependsOn setting to the inherited ones.
func (r *reader) readDependsOn(n *doc.Node, ids []string) []string {
	for _, item := range n.Each() {
		id := strings.TrimSpace(item.String())
		if id == "" {
			r.report.Warn(item.Place, "dependsOn takes the ids of contracts, such as [orders, customers]")
			continue
		}
		r.contract.Dependencies = append(r.contract.Dependencies, Dependency{r.position(item.Place), id})
		if !slices.Contains(ids, id) {
			ids = append(slices.Clip(ids), id)
		}
	}
	return ids
}
