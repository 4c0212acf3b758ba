package compiler

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/assay/assay/internal/rule"
)

// builders holds, for each type of rule, the function that asks for a check's measures
// and returns its judge. Each file registers its own in an init function.
var builders = map[reflect.Type]func(*check) (judge, error){}

// register adds the builder of a rule that is measured on a table. It is called
// only if the table exists and can be read.
func register[R rule.Rule](build func(*check, R) (judge, error)) {
	registerTableless(func(k *check, r R) (judge, error) {
		if k.table == nil {
			return nil, errors.New("the rule belongs to no object")
		}
		if err := k.table.usable(); err != nil {
			return nil, err
		}
		return build(k, r)
	})
}

// registerTableless adds a builder that is called even if the term has no usable table.
func registerTableless[R rule.Rule](build func(*check, R) (judge, error)) {
	builders[reflect.TypeFor[R]()] = func(k *check) (judge, error) { return build(k, k.term.Rule.(R)) }
}

func (k *check) build() (judge, error) {
	if build := builders[reflect.TypeOf(k.term.Rule)]; build != nil {
		return build(k)
	}
	return nil, fmt.Errorf("a rule of type %T cannot be compiled", k.term.Rule)
}

func init() {
	registerTableless(func(_ *check, r rule.Unmeasurable) (judge, error) { return nil, skip(r.Reason) })
	registerTableless(func(_ *check, r rule.Broken) (judge, error) { return nil, errors.New(r.Reason) })
}
