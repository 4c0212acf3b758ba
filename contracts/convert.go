package contracts

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/contracts/internal/shape"
)

// Convert rewrites the Data Contract Specification file at path as ODCS that has
// the same checks. The notes say what ODCS has no place for.
//
// It fails if a part of the contract cannot be read, since that part would be lost.
func Convert(path string) (odcs []byte, notes []Problem, err error) {
	r, err := newFiles(readFile).open(path)
	if err != nil {
		return nil, nil, err
	}
	if r.translation == nil {
		return nil, nil, fmt.Errorf("%s: this contract is in ODCS already", path)
	}
	root, err := r.translation.Portable(r.contract.ID)
	notes = r.problems(slices.Concat(r.translation.Notes, r.unread))
	if at := slices.IndexFunc(notes, func(note Problem) bool { return !note.Warning }); at >= 0 {
		return nil, nil, notes[at]
	}
	if err == nil {
		odcs, err = root.YAML()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	var report shape.Report
	shape.ODCS(&report, root, shape.LatestODCS)
	for _, flaw := range r.problems(report.Remarks) {
		if !flaw.Warning {
			notes = append(notes, Problem{flaw.Pos, "the result is not valid ODCS: " + flaw.Message, true})
		}
	}
	slices.SortStableFunc(notes, func(a, b Problem) int { return cmp.Compare(a.Pos.Line, b.Pos.Line) })
	return odcs, notes, nil
}
