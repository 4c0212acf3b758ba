package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/assay/assay/internal/driver"
)

// budget counts the bytes that have been billed, or are about to be.
type budget struct {
	mu    sync.Mutex
	spent int64
	warn  sync.Once
	// round is held through each round under a cap. Its statements may use all that
	// is left, so those of two contracts together could use it twice.
	round chan struct{}
}

// reserve sets bytes aside if the cap allows, and says how many would be left.
func (b *budget) reserve(bytes, limit int64) (left int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if left = limit - b.spent - bytes; left >= 0 {
		b.spent += bytes
	}
	return left
}

// charge puts what was billed in place of what was reserved.
func (b *budget) charge(reserved, billed *int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if reserved != nil && billed != nil {
		b.spent += *billed - *reserved
	}
}

// estimated has the engine price the jobs. Those that it finds fault with are
// split or failed now, before anything is paid for.
func (s *session) estimated(estimator driver.Estimator, jobs []job) (priced []job, total int64) {
	for ; len(jobs) > 0; jobs = s.next() {
		prices, faults := make([]int64, len(jobs)), make([]error, len(jobs))
		group, ctx := s.group()
		for i, job := range jobs {
			group.Go(func() error {
				prices[i], faults[i] = estimator.Estimate(ctx, job.request)
				return onlyOutage(faults[i])
			})
		}
		if s.outage = s.cause(group.Wait()); s.outage != nil {
			return nil, 0
		}
		for i, job := range jobs {
			if faults[i] != nil {
				job.Fail(faults[i], isStatementError(faults[i]))
				continue
			}
			job.estimate = &prices[i]
			priced, total = append(priced, job), total+prices[i]
		}
	}
	return priced, total
}

// runWithinBudget runs the jobs only if all of them together fit under the cap.
func (s *session) runWithinBudget(jobs []job) error {
	limit, budget := s.options.MaxBytes, &s.runner.budget
	estimator, canEstimate := s.conn.(driver.Estimator)
	if limit > 0 && !canEstimate && s.target.dialect.Traits().BilledScans && s.options.Warn != nil {
		budget.warn.Do(func() {
			s.options.Warn(errors.New(s.target.dialect.Name() + " bills by time and has no cap on bytes; --timeout limits the cost there"))
		})
	}
	if limit <= 0 || !canEstimate {
		s.runRound(jobs)
		return nil
	}
	jobs, total := s.estimated(estimator, jobs)
	if len(jobs) == 0 {
		return nil
	}
	select {
	case budget.round <- struct{}{}:
		defer func() { <-budget.round }()
	case <-s.ctx.Done():
		s.outage = context.Cause(s.ctx)
		return nil
	}
	left := budget.reserve(total, limit)
	if left < 0 {
		return fmt.Errorf("not run: the checks would be billed for %s, and --max-bytes leaves %s",
			humanize.Bytes(uint64(total)), humanize.Bytes(uint64(max(0, left+total))))
	}
	// An estimate can be too low, so the warehouse holds each job to its share too.
	for i := range jobs {
		jobs[i].request.MaxBytes = max(1, *jobs[i].estimate+left/int64(len(jobs)))
	}
	s.runRound(jobs)
	return nil
}
