package history

import (
	"cmp"
	"slices"
)

// The statuses, as compiler.Status spells them. Only a run can be Missed, and only a Mark Removed.
const (
	Fail    = "fail"
	Error   = "error"
	Warn    = "warn"
	Missed  = "missed"
	Skipped = "skipped"
	Pass    = "pass"
	Removed = "removed"
)

// WorstFirst is the one order of statuses. Bad data is worse than an error, which may hide none.
func WorstFirst[S ~string]() []S { return []S{Fail, Error, Warn, Missed, Skipped, Pass} }

// Compare sorts the worse status first. Any other text comes after them all.
func Compare[S ~string](a, b S) int {
	order := WorstFirst[S]()
	return cmp.Compare(uint(slices.Index(order, a)), uint(slices.Index(order, b)))
}

// Worse reports whether a is worse than b.
func Worse[S ~string](a, b S) bool { return Compare(a, b) < 0 }

// IsBroken reports whether a status opens an incident.
func IsBroken[S ~string](status S) bool { return Worse(status, Missed) }

// Summary is the status of a whole: Error if any part is, since the verdict is then
// incomplete, and otherwise the worst part that was not skipped.
func Summary[S ~string](parts ...S) S {
	if slices.Contains(parts, Error) {
		return Error
	}
	for _, status := range WorstFirst[S]() {
		if status != Skipped && slices.Contains(parts, status) {
			return status
		}
	}
	return Skipped
}
