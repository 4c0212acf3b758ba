package runner

import (
	"testing"
	"time"
)

func TestOnlyASlotsOverlappingRunsShareConnections(t *testing.T) {
	var pools slotPools
	slot := time.Date(2026, 1, 10, 2, 0, 0, 0, time.UTC)
	first, second := pools.join(slot), pools.join(slot.In(time.FixedZone("", 3600)))
	if next := pools.join(slot.Add(time.Hour)); first != second || next == first {
		t.Fatal("pools are not shared by slot")
	}
	pools.leave(slot, first, true)
	retried := pools.join(slot)
	pools.leave(slot, second, false)
	if retried == first || pools.join(slot) != retried {
		t.Fatal("a run after an outage needs a new pool, which the others then share")
	}
	pools.leave(slot, retried, false)
	pools.leave(slot, retried, false)
	if pools.join(slot) == retried {
		t.Error("a pool outlived its runs")
	}
}
