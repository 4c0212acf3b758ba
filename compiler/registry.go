package compiler

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/assay/assay/internal/rule"
)

func init() { registerTableless((*check).registrySubject) }

// registrySubject asks for the comparison only when it judges, so that the statements do not wait for the registry.
func (k *check) registrySubject(r rule.Subject) (judge, error) {
	if _, err := k.expand(r.Name); err != nil {
		return nil, err
	}
	k.expected = "no breaking change"
	return func(values) verdict {
		if k.Inputs.Subjects == nil {
			return verdictf(Skipped, "the schema registry was not asked")
		}
		found, err := k.Inputs.Subjects(k.term)
		if err != nil {
			return verdictf(Error, "%v", err)
		}
		schema, broken := fmt.Sprintf("version %d of %s", found.Version, r.Name), slices.Concat(found.Breaks, found.Warnings)
		v := verdictf(Pass, "%s breaks no promise", schema)
		switch {
		case len(found.Breaks) > 0:
			v = verdictf(Fail, "%s breaks %s", schema, listing(broken))
		case len(found.Warnings) > 0:
			v = verdictf(Warn, "%s breaks %s", schema, listing(broken))
		case len(found.Unstated) > 0:
			v.message += "; it does not state " + listing(found.Unstated)
		}
		v.value = big.NewRat(int64(len(broken)), 1)
		return v
	}, nil
}
