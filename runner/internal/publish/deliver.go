package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/retry"
	"github.com/assay/assay/runner/internal/delivery"
)

const (
	// reportsInMemory bounds how much of a long queue is read at once.
	reportsInMemory = 500
	requestsAtOnce  = 4
	// insistFor is how long a report that is refused holds back the later ones of its contract.
	insistFor = time.Hour
)

var whileProgressing = retry.Policy{First: time.Second, Longest: time.Second}

// deliver tries again for as long as each pass achieves something, so that
// a rate limit or one failure does not end a delivery of thousands.
func (c *catalog) deliver(ctx context.Context) error {
	if len(c.queue.files()) == 0 {
		return nil
	} else if c.unusable != nil {
		return c.unusable
	}
	release, err := delivery.TakeTurn(ctx, filepath.Join(c.dir, "send.lock"))
	if err != nil {
		return err
	}
	defer release()
	var p *pass
	return whileProgressing.Do(ctx, func() error {
		p = &pass{catalog: c, progressAt: time.Now(), seen: map[string]bool{}, held: map[history.Contract]bool{}}
		return p.run(ctx)
	}, func(f retry.Failure) bool { return p.progressed && p.unsaved == nil && f.Wait <= delivery.Timeout })
}

// pass is one try at each report in the queue.
type pass struct {
	*catalog
	seen     map[string]bool // By path, the files that it has read or written.
	setAside []*attempt
	// failure is that of the first report that stays queued, and unsaved the disk's.
	failure, unsaved error

	mu sync.Mutex // Guards what follows.
	// held has the contracts whose later reports must wait for one that was refused.
	held        map[history.Contract]bool
	refusing    bool
	unavailable error
	progressed  bool
	progressAt  time.Time
	taken       int
}

// attempt is a report on its way to a catalog.
type attempt struct {
	*Report
	sent *sent
	err  error
	// refusedOn lists the datasets for which DataHub has refused a change.
	refusedOn []string
	// progressed is set if the catalog has kept a part that need not be sent again.
	progressed bool
	// overdue is set if its contract's reports have been refused for longer than insistFor.
	overdue bool
	// isLast makes a refusal final.
	isLast bool
	done   bool
}

func (a *attempt) contract() history.Contract {
	return history.Contract{ID: a.ContractID, Server: a.Server}
}

// run also takes the files that are added meanwhile, whose processes may have given up waiting for their turn.
func (p *pass) run(ctx context.Context) error {
	for p.mayGoOn(ctx) {
		files := p.nextFiles()
		if len(files) == 0 {
			break
		}
		var attempts []*attempt
		for _, f := range files {
			attempts = append(attempts, f.attempts...)
		}
		p.sendInOrder(ctx, attempts)
		p.rejectOverdue(ctx, attempts)
		p.saveRejected(attempts)
		for _, f := range files {
			p.shorten(f)
		}
	}
	if p.taken > 0 {
		p.log.Info("results published", "catalog", p.name, "runs", p.taken)
	}
	if len(p.setAside) > 0 {
		first := p.setAside[0]
		p.warn(fmt.Errorf("%s rejected the results of %s, first those of %s: %w; they are kept in %s",
			p.name, english.Plural(len(p.setAside), "run", ""), first.ContractID, first.err, p.rejected.dir))
	}
	return cmp.Or(p.unavailable, p.unsaved, p.failure)
}

// mayGoOn also ends a pass in which the catalog has been refusing everything for as long as one request may take.
func (p *pass) mayGoOn(ctx context.Context) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unavailable = cmp.Or(p.unavailable, context.Cause(ctx))
	return p.unavailable == nil && (!p.refusing || time.Since(p.progressAt) < delivery.Timeout)
}

type openFile struct {
	path     string
	attempts []*attempt
}

func (p *pass) nextFiles() (files []openFile) {
	count := 0
	for _, path := range p.queue.files() {
		if count >= reportsInMemory {
			break
		} else if p.seen[path] {
			continue
		}
		p.seen[path] = true
		reports, err := readQueueFile(path)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				p.warn(err)
			}
			continue
		}
		f := openFile{path: path}
		for _, report := range reports {
			f.attempts = append(f.attempts, &attempt{Report: report})
		}
		files, count = append(files, f), count+len(reports)
	}
	return files
}

// sendInOrder sends the oldest report of each contract, then the next of each, and so on.
func (p *pass) sendInOrder(ctx context.Context, attempts []*attempt) {
	waiting := slices.SortedStableFunc(slices.Values(attempts), func(a, b *attempt) int { return a.StartedAt.Compare(b.StartedAt) })
	for len(waiting) > 0 && p.mayGoOn(ctx) {
		var now, later []*attempt
		busy := map[history.Contract]bool{}
		for _, a := range waiting {
			if busy[a.contract()] {
				later = append(later, a)
			} else if !p.held[a.contract()] {
				now, busy[a.contract()] = append(now, a), true
			}
		}
		p.sendSideBySide(ctx, now)
		waiting = later
	}
}

func (p *pass) sendSideBySide(ctx context.Context, attempts []*attempt) {
	var senders errgroup.Group
	senders.SetLimit(requestsAtOnce)
	for len(attempts) > 0 {
		size := 1
		for checks := len(attempts[0].Checks); size < len(attempts) && checks < p.receiver.batchSize(); size++ {
			checks += len(attempts[size].Checks)
		}
		batch := attempts[:size]
		attempts = attempts[size:]
		senders.Go(func() error {
			if p.mayGoOn(ctx) {
				p.send(ctx, batch)
			}
			return nil
		})
	}
	_ = senders.Wait()
}

func (p *pass) send(ctx context.Context, batch []*attempt) {
	var unsent []*attempt
	for _, a := range batch {
		a.sent, a.err, a.progressed = p.readSent(a.Report), nil, false
		if a.done = slices.Contains(a.sent.Runs, a.RunID); !a.done {
			unsent = append(unsent, a)
		}
	}
	p.receiver.send(ctx, unsent)
	for _, a := range unsent {
		if a.done = a.err == nil; a.done {
			a.sent.remember(a.Report)
		} else if isRefused(a.err) && a.isLast {
			a.err = rejected{errors.New(a.err.Error())} // It is no longer a refusal too.
		} else if isRefused(a.err) {
			a.sent.RefusedSince = cmp.Or(a.sent.RefusedSince, time.Now().UTC())
		}
		a.overdue = isRefused(a.err) && time.Since(a.sent.RefusedSince) > insistFor
		p.writeSent(a.Report, a.sent)
		p.note(a)
	}
}

func (p *pass) note(a *attempt) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if a.done || a.progressed || isRejected(a.err) {
		p.progressed, p.progressAt = true, time.Now()
	}
	switch {
	case a.done:
		p.taken++
	case isUnavailable(a.err):
		p.unavailable = cmp.Or(p.unavailable, a.err)
	case isRefused(a.err):
		p.held[a.contract()], p.refusing = !a.overdue, true
	}
}

// rejectOverdue gives up on the reports that the catalog still refuses after it has taken others.
func (p *pass) rejectOverdue(ctx context.Context, attempts []*attempt) {
	for _, a := range attempts {
		if a.overdue && p.taken > 0 && p.mayGoOn(ctx) {
			a.isLast = true
			p.send(ctx, []*attempt{a})
		}
	}
}

func (p *pass) saveRejected(attempts []*attempt) {
	byReason := map[string][]*attempt{}
	for _, a := range attempts {
		if isRejected(a.err) {
			byReason[a.err.Error()] = append(byReason[a.err.Error()], a)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		if err := p.rejected.add(undone(byReason[reason]), reason); err != nil {
			p.unsaved = err
			continue
		}
		for _, a := range byReason[reason] {
			a.done, p.setAside = true, append(p.setAside, a)
		}
	}
}

func undone(attempts []*attempt) (reports []*Report) {
	for _, a := range attempts {
		if !a.done {
			reports = append(reports, a.Report)
		}
	}
	return reports
}

// shorten takes out of the queue what the catalog has taken or rejected.
func (p *pass) shorten(f openFile) {
	for _, a := range f.attempts {
		if !a.done {
			p.failure = cmp.Or(p.failure, a.err)
		}
	}
	left := undone(f.attempts)
	if len(left) == len(f.attempts) {
		return
	} else if len(left) > 0 {
		p.seen[p.queue.path(left)] = true
	}
	p.unsaved = cmp.Or(p.unsaved, p.queue.keepOnly(f.path, left))
}
