package contracts

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/assay/assay/contracts/internal/dcs"
	"github.com/assay/assay/contracts/internal/shape"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// reader builds a Contract from an ODCS document. Other formats are translated
// into one first.
type reader struct {
	contract *Contract
	file     string // What positions call the contract's text.
	root     *doc.Node
	minor    int // Of ODCS 3.
	report   shape.Report
	files    *files
	// translation is set if root was translated from a file that is not ODCS.
	translation *dcs.Translation
	// unread holds the parts of the file that root leaves out.
	unread []doc.Remark

	names    names
	nodes    map[scope]*doc.Node
	siblings map[string]sibling
	// undeclared holds the columns that only rules mention.
	undeclared map[nameKey]*Property
	drafts     []*draft
	hints      int // How many names have been suggested.
}

// scope is what a term is about: a property, an object, or with neither the contract.
type scope struct {
	object   *Object
	property *Property
}

// name is the scope as check ids spell it.
func (s scope) name() string {
	switch {
	case s.object == nil:
		return ""
	case s.property == nil:
		return s.object.Name
	}
	return s.object.Name + "." + s.property.Path()
}

// draft is a term that has no check id yet.
type draft struct {
	*Term
	// under is the scope that the check id names.
	under scope
	// identity distinguishes the term from others of its kind, whatever their thresholds.
	identity string
}

func newReader(contract *Contract, root *doc.Node, f *files) *reader {
	return &reader{
		contract: contract, file: contract.Path, root: root, files: f, minor: shape.LatestODCS,
		names: names{}, nodes: map[scope]*doc.Node{}, siblings: map[string]sibling{},
		undeclared: map[nameKey]*Property{},
	}
}

func (r *reader) position(at doc.Place) Position {
	return Position{r.file, at.Line, at.Column}
}

func (p Position) place() doc.Place { return doc.Place{Line: p.Line, Column: p.Column} }

func (r *reader) add(s scope, at doc.Place, kind string, measure rule.Rule) *draft {
	d := &draft{under: s, Term: &Term{Pos: r.position(at), Kind: kind, Object: s.object, Property: s.property, Rule: measure}}
	r.drafts = append(r.drafts, d)
	return d
}

// addUnknownKeys gives a term to each misspelt or misplaced key of a mapping.
func (r *reader) addUnknownKeys(s scope, n *doc.Node) {
	for _, unknownEntry := range r.report.UnknownKeys[n] {
		r.add(s, unknownEntry.Place, unknownEntry.Key, unknownEntry.Rule)
	}
}

func (d *draft) plainID() string {
	last := cmp.Or(d.ID, d.Kind)
	if d.under.object == nil {
		return last
	}
	return d.under.name() + "." + last
}

// assignCheckIDs names each term. Terms that would share a name each get a suffix
// from their identity, and then a number.
func (r *reader) assignCheckIDs() {
	idUses := map[string]int{}
	for _, d := range r.drafts {
		d.CheckID = d.plainID()
		idUses[d.CheckID]++
	}
	repeats := map[string]int{}
	for _, d := range r.drafts {
		if idUses[d.CheckID] > 1 {
			r.warnShared(d)
			hash := sha256.Sum256([]byte(d.Kind + "\n" + d.identity + "\n" + d.Severity))
			suffixed := fmt.Sprintf("%s-%x", d.CheckID, hash[:3])
			for idUses[d.CheckID] > 0 {
				d.CheckID = suffixed
				if repeats[suffixed]++; repeats[suffixed] > 1 {
					d.CheckID = fmt.Sprintf("%s-%d", suffixed, repeats[suffixed])
				}
			}
			idUses[d.CheckID] = 1
		}
		r.contract.Terms = append(r.contract.Terms, d.Term)
	}
}

func (r *reader) warnShared(d *draft) {
	switch d.Rule.(type) {
	case rule.Exists:
		r.report.Warn(d.Pos.place(), "%s is declared more than once", d.under.name())
	case rule.Type, rule.Broken:
		// That line already gets a more useful message.
	default:
		r.report.Warn(d.Pos.place(), "several terms would have the check id %s; give each an id of its own, so that its history survives edits", d.CheckID)
	}
}
