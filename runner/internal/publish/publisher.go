// Package publish sends results to data catalogs, through a queue on disk for each.
package publish

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/runner/internal/delivery"
)

// Options say where a Publisher keeps its state, and whom it reports to.
type Options struct {
	Dir  string
	Warn func(error)
	Log  *slog.Logger
}

// Publisher queues reports and delivers them. Goroutines and processes may share its state.
type Publisher struct {
	catalogs []*catalog

	writing sync.Mutex
	joining sync.Mutex // Guards next.
	next    *write
}

// write is the reports that arrived while the last ones were being written.
type write struct {
	reports []*Report
	done    bool
	err     error
}

// New makes a Publisher for the catalogs in cfg. It opens nothing. A variable that is not set,
// or an address that is not valid, is no error here: that catalog's reports stay queued.
func New(cfg *config.Config, options Options) (*Publisher, error) {
	catalogs, err := newCatalogs(cfg, options)
	return &Publisher{catalogs: catalogs}, err
}

// Enqueue returns once the report is on disk. Calls at the same time share a file, and so a wait for the disk.
func (p *Publisher) Enqueue(report *Report) error {
	p.joining.Lock()
	if p.next == nil {
		p.next = &write{}
	}
	w := p.next
	w.reports = append(w.reports, report)
	p.joining.Unlock()

	p.writing.Lock()
	defer p.writing.Unlock()
	if !w.done {
		p.joining.Lock()
		p.next, w.done = nil, true
		p.joining.Unlock()
		for _, c := range p.catalogs {
			w.err = errors.Join(w.err, c.queue.add(w.reports, ""))
			c.wake.Send()
		}
	}
	if w.err != nil {
		return fmt.Errorf("the results of %s cannot be queued for the catalogs: %w", report.ContractID, w.err)
	}
	return nil
}

// longestFlush is how long a command that has ended goes on sending to a catalog that is slow, but takes reports.
const longestFlush = 10 * time.Minute

// Start delivers reports as delivery.Start says.
func (p *Publisher) Start(ctx context.Context, unattended bool) (stop func(patience time.Duration)) {
	var workers []delivery.Worker
	for _, c := range p.catalogs {
		c.sweep()
		workers = append(workers, delivery.Worker{What: "a report to " + c.name, Deliver: c.deliver, Wake: c.wake, Unusable: c.unusable != nil, Warn: c.warn})
	}
	ctx, cancel := context.WithCancelCause(ctx)
	stopWorkers := delivery.Start(ctx, unattended, workers)
	return func(patience time.Duration) {
		defer cancel(nil)
		defer time.AfterFunc(longestFlush, func() { cancel(fmt.Errorf("the catalog did not take them all within %v", longestFlush)) }).Stop()
		stopWorkers(patience)
	}
}

// Pending is the number of reports that wait, counted once for each catalog.
func (p *Publisher) Pending() (pending int) {
	for _, c := range p.catalogs {
		pending += c.queue.depth()
	}
	return pending
}
