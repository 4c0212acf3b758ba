package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/schedule"
	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

// recallTimeout keeps a store that does not answer from holding up a run for long.
const recallTimeout = 30 * time.Second

// recaller gathers the history that some terms are judged by.
type recaller struct {
	results  *store.Store
	defaults schedule.Defaults
	// deliver empties the outbox first, so that the history is complete.
	deliver bool

	mu      sync.Mutex
	trouble error // Once the store has failed, no later contract waits for it.
}

func (a *app) scheduleDefaults(cron string) schedule.Defaults {
	settings := a.config.Schedule
	return schedule.Defaults{Cron: cmp.Or(cron, settings.Cron), Timezone: settings.Timezone, Vars: vars.New(os.LookupEnv, a.config.Variables)}
}

func (a *app) newRecaller(f runFlags) *recaller {
	results, err := a.openStore(f.store)
	return &recaller{results: results, defaults: a.scheduleDefaults(""), deliver: !f.noStore, trouble: err}
}

func (c *recaller) history(ctx context.Context, r *runner.Runner, contract *contracts.Contract, options runner.Options) *history.History {
	recalled := &history.History{}
	if history.NeedsOf(contract).Any() {
		server, _, _ := r.Commands().Server(contract, options)
		recalled = c.recall(ctx, contract, server, cmp.Or(options.AsOf, time.Now()))
	}
	if slices.ContainsFunc(contract.Terms, func(t *contracts.Term) bool { _, is := t.Rule.(rule.TimeToDetect); return is }) {
		recalled.LongestGap = schedule.LongestGap(contract, c.defaults)
	}
	return recalled
}

func (c *recaller) recall(ctx context.Context, contract *contracts.Contract, server string, asOf time.Time) *history.History {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, recallTimeout)
	defer cancel()
	if c.trouble != nil {
		return &history.History{Unread: c.trouble}
	}
	// Reading comes first, because it gives up sooner on a store that is locked or down.
	recalled := c.results.Books().Recall(ctx, contract, server, asOf)
	if recalled.Unread == nil && c.deliver && c.results.Pending() > 0 {
		if recalled = (&history.History{Unread: c.results.Deliver(ctx)}); recalled.Unread == nil {
			recalled = c.results.Books().Recall(ctx, contract, server, asOf)
		}
	}
	c.trouble, c.deliver = recalled.Unread, false
	return recalled
}
