package runner

import (
	"context"
	"os"
	"sync"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/planning"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

// subjects is one run's comparisons with the schema registry. They go on beside its
// statements, so that neither a slow registry nor a slow warehouse uses up the other's time.
type subjects struct {
	// comparisons each wait for their outcome, and give the same to every caller.
	comparisons map[*contracts.Term]func() (planning.SubjectComparison, error)
	chosen      []*contracts.Term
	stop        context.CancelFunc
}

func (r *Runner) compareSubjects(ctx context.Context, contract *contracts.Contract, options Options) *subjects {
	s := &subjects{comparisons: map[*contracts.Term]func() (planning.SubjectComparison, error){}}
	if options.Timeout > 0 {
		ctx, s.stop = context.WithTimeoutCause(ctx, options.Timeout, timeoutError(options.Timeout))
	} else {
		ctx, s.stop = context.WithCancel(ctx)
	}
	for _, term := range contract.Terms {
		subject, isSubject := term.Rule.(rule.Subject)
		if !isSubject {
			continue
		}
		compare := sync.OnceValues(func() (planning.SubjectComparison, error) {
			name, err := vars.New(os.LookupEnv, r.config.Variables).Expand(subject.Name)
			if err != nil {
				return planning.SubjectComparison{}, err
			}
			return r.registry.Compare(ctx, name, contract, term.Object)
		})
		// One that is not selected is still there for an anomaly rule on it.
		if s.comparisons[term] = compare; options.Select == nil || options.Select(term) {
			s.chosen = append(s.chosen, term)
			go func() { _, _ = compare() }()
		}
	}
	return s
}

func (s *subjects) result(term *contracts.Term) (planning.SubjectComparison, error) {
	return s.comparisons[term]()
}

// interrupted waits for the comparisons, and reports whether the end of ctx cut one short.
func (s *subjects) interrupted(ctx context.Context) bool {
	for _, term := range s.chosen {
		if _, err := s.result(term); err != nil && ctx.Err() != nil {
			return true
		}
	}
	return false
}
