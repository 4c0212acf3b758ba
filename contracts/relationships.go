package contracts

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

var errRemote = errors.New("contracts are not fetched over the network; refer to a local copy")

func (r *reader) readRelationships(s scope, list *doc.Node) {
	for _, n := range list.Each() {
		r.liftRuleSettings(n)
		// On a property, a list of references is one key for each.
		targets := []*doc.Node{n.Get("to")}
		if s.property != nil && !n.Has("from") && len(n.Get("to").Each()) > 1 {
			targets = n.Get("to").Items
		}
		for _, to := range targets {
			c := check.Check{Rule: r.foreignKey(s, n, to), Identity: n.Get("from").Canonical() + to.Canonical()}
			applyOtherKeys(&c, n.Pairs(), "type", "from", "to")
			d := r.add(s, n.Place, "foreignKey", c.Rule)
			d.ID, d.identity, d.Where, d.Wording = n.Word("id"), c.Identity, c.Where, c.Wording
			d.Description, d.Details = cmp.Or(n.Get("description"), customProperty(n, "description")).String(), termDetails(n)
		}
	}
}

func (r *reader) foreignKey(s scope, n, to *doc.Node) rule.Rule {
	if kind := n.Word("type"); kind != "" && doc.Fold(kind) != "foreignkey" {
		return check.Unsupported("the relationship type", kind, []string{"foreignKey"})
	}
	var key rule.ForeignKey
	var err error
	if key.Parent, err = r.parentOf(to); errors.Is(err, errRemote) {
		return check.Unmeasurable("%v", err)
	} else if err != nil {
		return check.Broken("%v", err)
	}
	if s.property == nil || n.Has("from") {
		if key.Columns, err = r.childColumns(s.object, n.Get("from")); err != nil {
			return check.Broken("%v", err)
		}
	}
	if from, to := max(len(key.Columns), 1), len(key.Parent.Columns); from != to {
		return check.Broken("from names %d properties and to names %d", from, to)
	}
	return key
}

func references(key string, n *doc.Node) ([]string, error) {
	texts, ok := n.Texts()
	if !ok || len(texts) == 0 {
		return nil, fmt.Errorf("a relationship needs %q, written as object.property", key)
	}
	return texts, nil
}

func (r *reader) childColumns(object *Object, from *doc.Node) ([]rule.Path, error) {
	texts, err := references("from", from)
	var columns []rule.Path
	for _, text := range texts {
		if own, ok := r.names.find(scope{object: object}, text); ok {
			columns = append(columns, own.property.steps())
			continue
		}
		owner, column, err := r.resolve(text)
		if err != nil {
			return nil, err
		}
		if owner != object {
			return nil, fmt.Errorf("from must name properties of %s, and %s is not one", object.Name, text)
		}
		columns = append(columns, column)
	}
	return columns, err
}

func (r *reader) parentOf(to *doc.Node) (rule.Ref, error) {
	texts, err := references("to", to)
	var parent rule.Ref
	for i, text := range texts {
		object, column, err := r.resolve(text)
		if err != nil {
			return rule.Ref{}, err
		}
		if !slices.Contains(r.contract.Objects, object) && object.File == "" {
			r.warnOfNearObject(to.Place, object.Name)
		}
		if i > 0 && (parent.File != object.File || parent.Object != object.Name) {
			return rule.Ref{}, errors.New("to must name properties of one object")
		}
		parent = rule.Ref{File: object.File, Object: object.Name, Columns: append(parent.Columns, column)}
	}
	return parent, err
}

// resolve finds the property that a reference names, in this contract or another.
func (r *reader) resolve(reference string) (*Object, rule.Path, error) {
	home, path := r, strings.TrimSpace(reference)
	if file, within, found := strings.Cut(path, "#"); found && (file == "" || hasContractExtension(file) || strings.Contains(file, "://")) {
		var err error
		if home, err = r.sibling(file); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", reference, err)
		}
		path = within
	}
	object, column, ok := home.locate(path)
	if !ok && home == r {
		object, column, ok = r.onServer(path)
	}
	if !ok {
		return nil, nil, fmt.Errorf("%s names no property in the contract%s", reference, home.hint(path))
	}
	if home != r && !slices.Contains(r.contract.Foreign, object) {
		object.File, object.ContractID = home.contract.Path, home.contract.ID
		r.contract.Foreign = append(r.contract.Foreign, object)
	}
	return object, column, nil
}

func (r *reader) locate(path string) (*Object, rule.Path, bool) {
	if found, ok := r.lookUp(path); ok && found.property != nil {
		return found.object, found.property.steps(), true
	}
	// If an object declares no properties, any column of its table may be named.
	name, column, dotted := strings.Cut(path, ".")
	if found, ok := r.names.child(scope{}, name); ok && dotted && !r.nodes[found].Has("properties") {
		return found.object, rule.Path{column}, true
	}
	return nil, nil, false
}

// onServer reads a reference to a table that the contract does not declare, such as
// customers.id or crm.customers.id. Whether it exists shows only in a run.
func (r *reader) onServer(path string) (*Object, rule.Path, bool) {
	table, column := path, ""
	if steps := strings.Split(strings.TrimPrefix(path, "/"), "/"); len(steps) == 4 && steps[0] == "schema" {
		table, column = steps[1], steps[3]
	} else if dot := strings.LastIndex(path, "."); dot > 0 && len(steps) == 1 {
		table, column = path[:dot], path[dot+1:]
	}
	first, _, _ := strings.Cut(table, ".")
	_, declared := r.names.child(scope{}, first)
	_, declaredWhole := r.names.child(scope{}, table)
	return &Object{Element: Element{Name: table}}, rule.Path{column}, column != "" && !declared && !declaredWhole
}

func (r *reader) warnOfNearObject(at doc.Place, table string) {
	if hint := r.nearest(table, slices.Values(r.tableNames())); hint != "" {
		r.report.Warn(at, "%s is not in the contract, so it is looked for on the server%s", table, hint)
	}
}

// lookUp follows object.property or schema/<id>/properties/<id>.
func (r *reader) lookUp(path string) (scope, bool) {
	steps := strings.Split(strings.TrimPrefix(path, "/"), "/")
	if steps[0] != "schema" || len(steps)%2 != 0 {
		return r.names.find(scope{}, strings.TrimPrefix(path, "/"))
	}
	found, ok := scope{}, true
	for i := 1; i < len(steps) && ok; i += 2 {
		found, ok = r.names.withID(found, steps[i])
	}
	return found, ok
}

// maxHints keeps a contract full of bad names from taking quadratic time.
const maxHints = 20

// nearest suggests the name that a word may have meant.
func (r *reader) nearest(word string, names iter.Seq[string]) string {
	if r.hints++; r.hints > maxHints {
		return ""
	}
	return doc.Hint(word, slices.Collect(names))
}

// hint suggests the column that a path may have meant.
func (r *reader) hint(path string) string {
	return r.nearest(path, func(yield func(string) bool) {
		for _, object := range r.contract.Objects {
			for _, p := range object.Properties {
				if !yield(scope{object, p}.name()) {
					return
				}
			}
		}
	})
}

// sibling is another contract, or why it could not be read.
type sibling struct {
	reader *reader
	err    error
}

func (r *reader) sibling(name string) (*reader, error) {
	if name == "" {
		return r, nil
	}
	if strings.Contains(name, "://") {
		return nil, errRemote
	}
	name = filepath.Clean(name)
	other, known := r.siblings[name]
	if !known {
		path, err := referencedPath(r.contract.Path, name)
		switch {
		case err != nil:
			other.err = err
		case canonicalPath(path) == canonicalPath(r.contract.Path):
			other.reader = r
		default:
			other.reader, other.err = r.files.open(path)
		}
		r.siblings[name] = other
	}
	return other.reader, other.err
}
