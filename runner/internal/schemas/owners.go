package schemas

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/draft"
)

// ownership is who owns a table, or a part of one.
type ownership struct {
	path string
	draft.Team
}

// own adds to the owners of the element at a path.
func (im *importer) own(path string, team draft.Team) {
	if team.Name == "" && team.Members == nil {
		return
	}
	path = strings.TrimSuffix(path, "[]")
	i := slices.IndexFunc(im.owned, func(o *ownership) bool { return o.path == path })
	if i < 0 {
		i, im.owned = len(im.owned), append(im.owned, &ownership{path: path})
	}
	o := im.owned[i]
	o.Name = cmp.Or(o.Name, team.Name)
	for _, member := range team.Members {
		if !slices.Contains(o.Members, member) {
			o.Members = append(o.Members, member)
		}
	}
}

func (o *ownership) names() string {
	var names []string
	for _, member := range o.Members {
		names = append(names, member.Username)
	}
	slices.Sort(names)
	if o.Name != "" {
		names = slices.Insert(names, 0, o.Name)
	}
	return strings.Join(names, ", ")
}

// resolveOwners makes the tables' owners the team if they agree, and lists all others.
func (im *importer) resolveOwners() {
	ofTables := slices.DeleteFunc(slices.Clone(im.owned), func(o *ownership) bool {
		return !slices.ContainsFunc(im.Objects, func(object *draft.Object) bool { return object.Name == o.path })
	})
	team := ""
	if len(ofTables) > 0 && !slices.ContainsFunc(ofTables, func(o *ownership) bool { return o.names() != ofTables[0].names() }) {
		im.Team, team = ofTables[0].Team, ofTables[0].names()
	}
	for _, o := range im.owned {
		if o.names() != team {
			im.Notef("%s: its owner (%s), since a contract has one team for all of it", o.path, o.names())
		}
	}
}
