package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/planning"
	"github.com/assay/assay/runner/internal/schemas"
)

// Compare says which of an object's promises the latest schema of a subject breaks.
//
// A schema that is silent about a promise, such as a bound, breaks it only if an earlier version
// kept it. Otherwise the promise is about the data alone, and its own check judges it.
func (r *Registry) Compare(ctx context.Context, subject string, contract *contracts.Contract, object *contracts.Object) (found planning.SubjectComparison, err error) {
	v, err := r.subject(ctx, subject)
	if err != nil {
		return found, err
	}
	latest, err := v.schema(ctx, v.latest.Version)
	if err != nil {
		return found, err
	}
	promised := promisesOf(contract, object)
	findings, err := promised.judge(latest)
	if err != nil {
		return found, err
	}
	found.Version = latest.Version
	removed, err := v.findRemoved(ctx, latest, object)
	if removed != "" {
		found.Breaks = []string{removed}
		return found, nil
	}
	unknown := cmp.Or(err, v.findDropped(ctx, promised, findings))
	for _, f := range findings {
		switch text := f.about + " (" + f.change + ")"; {
		case f.outcome == broken && f.warnOnly:
			found.Warnings = append(found.Warnings, text)
		case f.outcome == broken:
			found.Breaks = append(found.Breaks, text)
		case (f.outcome == unstated || f.outcome == unsure) && !slices.Contains(found.Unstated, f.about):
			found.Unstated = append(found.Unstated, f.about)
		case f.outcome == unread:
			unknown = cmp.Or(unknown, fmt.Errorf("%s cannot be compared with %v: %s", f.about, latest, f.change))
		}
	}
	switch {
	case len(found.Breaks) > 0:
		return found, nil // That is certain, whatever else is not.
	case len(findings) == 0:
		return found, errors.New(object.Name + " declares no property to compare with the subject's schema")
	}
	return found, unknown
}

// findRemoved tells a record that was renamed from one that has left another behind, and describes the latter.
func (v *versions) findRemoved(ctx context.Context, latest *schemas.Registered, object *contracts.Object) (string, error) {
	left, isOwn, err := latest.Record(object.Name, object.PhysicalName)
	if isOwn || err != nil {
		return "", err
	}
	earlier, err := v.earlier(ctx)
	for _, version := range earlier {
		schema, err := v.schema(ctx, version)
		if err != nil {
			return "", err
		}
		// A version that cannot be read, or has neither record, shows nothing.
		if _, hadOwn, _ := schema.Record(object.Name, object.PhysicalName); hadOwn {
			if _, hadBoth, _ := schema.Record(left.Name); hadBoth {
				return fmt.Sprintf("%s (its record is removed, since version %d)", object.Name, version), nil
			}
			break
		}
	}
	return "", err
}

// findDropped marks as broken the unstated promises that an earlier version kept.
func (v *versions) findDropped(ctx context.Context, promised promises, findings []finding) error {
	isUnstated := func(f finding) bool { return f.outcome == unstated || f.outcome == namesake }
	if !slices.ContainsFunc(findings, isUnstated) {
		return nil
	}
	earlier, err := v.earlier(ctx)
	if err != nil {
		return err
	}
	for _, version := range earlier {
		schema, err := v.schema(ctx, version)
		if err != nil {
			return err
		}
		then, _ := promised.judge(schema) // A version that describes no such record kept nothing.
		wasKept := map[promiseKey]bool{}
		for _, f := range then {
			wasKept[f.promiseKey] = f.outcome == kept
		}
		for i, f := range findings {
			if isUnstated(f) && wasKept[f.promiseKey] {
				findings[i].outcome, findings[i].change = broken, fmt.Sprintf("%s, since version %d", f.change, version)
			}
		}
		if !slices.ContainsFunc(findings, isUnstated) {
			break
		}
	}
	return nil
}
