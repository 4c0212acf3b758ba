package schedule

import (
	"context"
	"sync"
)

// limiter bounds the runs that are under way, in all and on each server.
type limiter struct {
	all       chan struct{}
	perServer int
	servers   sync.Map
}

func newLimiter(all, perServer int) *limiter {
	return &limiter{all: make(chan struct{}, all), perServer: perServer}
}

// enter takes the server's place first, so that a queue for one server holds up no other.
func (l *limiter) enter(ctx context.Context, serverKey string) (leave func(), err error) {
	stored, _ := l.servers.LoadOrStore(serverKey, make(chan struct{}, l.perServer))
	server := stored.(chan struct{})
	select {
	case server <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case l.all <- struct{}{}:
		return func() { <-l.all; <-server }, nil
	case <-ctx.Done():
		<-server
		return nil, ctx.Err()
	}
}
