package runner

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/assay/assay/internal/driver"
)

// pool lets contracts that name one server share a connection. It remembers a
// failure to connect too, so that a wrong password is not tried once per contract.
type pool struct {
	mu     sync.Mutex
	leases map[string]*lease
}

type lease struct {
	key   string
	users int

	opened chan struct{} // Closed once conn and err are set.
	conn   driver.Conn
	err    error
}

func (p *pool) acquire(ctx context.Context, t target, open func() (driver.Conn, error)) (*lease, error) {
	l, isNew := p.join(t.key)
	if isNew {
		if opened, err := open(); err != nil {
			l.err = err
		} else {
			l.conn = opened
		}
		close(l.opened)
	}
	select {
	case <-l.opened:
	case <-ctx.Done():
		p.release(l, isNew)
		return nil, ctx.Err()
	}
	if l.err != nil {
		// Running out of this contract's time says nothing about the next one's chances.
		p.release(l, t.once || isNew && ctx.Err() != nil)
	}
	return l, l.err
}

func (p *pool) join(key string) (l *lease, isNew bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l = p.leases[key]; l == nil {
		// Files are held no longer than they are needed.
		for _, other := range p.leases {
			if other.users == 0 && other.err == nil {
				delete(p.leases, other.key)
				_ = other.close()
			}
		}
		if p.leases == nil {
			p.leases = map[string]*lease{}
		}
		l, isNew = &lease{key: key, opened: make(chan struct{})}, true
		p.leases[key] = l
	}
	l.users++
	return l, isNew
}

// release ends one use. A discarded connection is closed after its last.
func (p *pool) release(l *lease, discard bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if discard && p.leases[l.key] == l {
		delete(p.leases, l.key)
	}
	if l.users--; l.users == 0 && p.leases[l.key] != l {
		_ = l.close()
	}
}

func (p *pool) close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, l := range p.leases {
		if l.users == 0 {
			err = errors.Join(err, l.close())
		}
	}
	p.leases = nil
	return err
}

func (l *lease) close() error {
	if l.conn == nil {
		return nil
	}
	return l.conn.Close()
}

// slotPools holds a pool for each slot that has runs under way, by its time in microseconds.
type slotPools struct {
	mu     sync.Mutex
	bySlot map[int64]*pool
	users  map[*pool]int
}

func (s *slotPools) join(slot time.Time) *pool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bySlot == nil {
		s.bySlot, s.users = map[int64]*pool{}, map[*pool]int{}
	}
	p := cmp.Or(s.bySlot[slot.UnixMicro()], &pool{})
	s.bySlot[slot.UnixMicro()] = p
	s.users[p]++
	return p
}

// leave gives later runs a new pool after an outage, since this one may remember a failure to connect.
func (s *slotPools) leave(slot time.Time, p *pool, outage bool) {
	s.mu.Lock()
	s.users[p]--
	unused := s.users[p] == 0
	if (unused || outage) && s.bySlot[slot.UnixMicro()] == p {
		delete(s.bySlot, slot.UnixMicro())
	}
	if unused {
		delete(s.users, p)
	}
	s.mu.Unlock()
	if unused {
		_ = p.close()
	}
}
