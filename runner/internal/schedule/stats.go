package schedule

import (
	"maps"
	"sync"
	"time"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/store"
)

// ContractStats counts the slots of one contract on one server.
type ContractStats struct {
	ContractID, Server   string
	Runs                 map[compiler.Status]int64
	MissedSlots          int64
	LastRun, LastSuccess time.Time
	LastDuration         time.Duration
}

// Stats is what a scheduler has done since it started.
type Stats struct {
	Contracts        []ContractStats
	Loaded, BadFiles int
	LastPoll         time.Time
}

type counters struct {
	mu        sync.Mutex
	totals    Stats
	contracts map[jobKey]*ContractStats
}

// Stats is safe to call at any time.
func (s *Scheduler) Stats() Stats {
	c := &s.counters
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := c.totals
	for _, contract := range c.contracts {
		copied := *contract
		copied.Runs = maps.Clone(copied.Runs)
		stats.Contracts = append(stats.Contracts, copied)
	}
	return stats
}

func (c *counters) set(change func(*Stats)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.totals)
}

// track shows a contract before its first run, so that a monitor can see that it has had none.
func (c *counters) track(key jobKey, succeeded time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.contracts[key] == nil {
		c.contracts[key] = &ContractStats{ContractID: key.contractID, Server: key.server, Runs: map[compiler.Status]int64{}, LastSuccess: succeeded}
	}
}

func (c *counters) count(key jobKey, run store.Run, missed int64, succeeded time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if contract := c.contracts[key]; contract != nil {
		contract.Runs[run.Status]++
		contract.MissedSlots += missed
		contract.LastRun, contract.LastSuccess, contract.LastDuration = time.Now(), succeeded, time.Duration(run.DurationMS)*time.Millisecond
	}
}

func (c *counters) forget(key jobKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.contracts, key)
}
