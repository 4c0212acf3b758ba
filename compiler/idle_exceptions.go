package compiler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/segment"
	"github.com/assay/assay/internal/vars"
)

// idleExceptions lists the exceptions that cover nothing whatever the rows hold.
func (c *compilation) idleExceptions() (problems []contracts.Problem) {
	report := func(object *contracts.Object, settings contracts.Settings) {
		for _, e := range settings.Exceptions {
			if object != nil && slices.Contains(c.contract.Settings.Exceptions, e) {
				continue
			}
			if err := c.whyIdle(e, object, settings.Timezone); err != nil {
				problems = append(problems, contracts.Problem{Pos: e.Pos, Warning: true, Message: "this exception covers nothing: " + err.Error()})
			}
		}
	}
	report(nil, c.contract.Settings)
	for _, object := range c.contract.Objects {
		report(object, object.Settings)
	}
	return problems
}

// whyIdle takes the object that the exception is written on, or nil for the contract.
func (c *compilation) whyIdle(written contracts.Exception, object *contracts.Object, timezone string) error {
	ids := c.checkIDs(object)
	anyMatches := func(pattern string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return glob.Match(segment.WholePattern(pattern), id) })
	}
	switch {
	case anyMatches(written.Check):
		if err := c.checkLabels(written.Check); err != nil {
			return err
		}
	case object == nil:
		return fmt.Errorf("%s matches no check%s", written.Check, doc.Hint(written.Check, ids))
	case anyMatches(object.Name + "." + written.Check):
		return fmt.Errorf("%s matches no check of %s; write %[2]s.%[1]s", written.Check, object.Name)
	default:
		return fmt.Errorf("%s matches no check of %s%s", written.Check, object.Name, doc.Hint(written.Check, ids))
	}
	e, err := c.readException(written, timezone)
	switch {
	case err != nil && c.offline() && vars.Has(written.UpTo+written.Until+timezone):
		return nil // The variable may be set where the run happens.
	case err == nil && e.endedBy(c.AsOf):
		return errors.New("it expired on " + e.Until + "; remove or extend it")
	}
	return err
}

// checkLabels says if a pattern ends in labels that no segment can have.
func (c *compilation) checkLabels(pattern string) error {
	whole := segment.WholePattern(pattern)
	labels := pattern[len(whole):]
	if labels == "" || strings.ContainsAny(labels, "*?") {
		return nil
	}
	if segment.Parse(labels) == nil {
		return errors.New(`write the labels as a segment's id does, like {country="DE"}`)
	}
	for term, groups := range history.Groups(c.contract) {
		if glob.Match(whole, term.CheckID) && slices.Contains(groups, segment.GroupOf(term.CheckID+labels)) {
			return nil
		}
	}
	return fmt.Errorf("%s has no segments by those columns", whole)
}

// checkIDs lists those of an object, or of the whole contract for nil.
func (c *compilation) checkIDs(object *contracts.Object) (ids []string) {
	for _, term := range c.contract.Terms {
		if object == nil || term.Object == object {
			ids = append(ids, term.CheckID)
		}
	}
	for _, o := range c.contract.Objects {
		if (object == nil || o == object) && c.lengthOf(o) != "" {
			ids = append(ids, o.Name+".window")
		}
	}
	return ids
}
