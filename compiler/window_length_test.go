package compiler

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/assay/assay/internal/rule"
)

func TestWindowEdges(t *testing.T) {
	for _, c := range []struct{ written, name, zone, asOf, start, end string }{
		{"24h", "1d", "UTC", "2026-01-10T00:00:00Z", "2026-01-09T00:00:00Z", "2026-01-10T00:00:00Z"},
		{"1 week", "7d", "UTC", "2026-01-10T06:00:00Z", "2026-01-03T00:00:00Z", "2026-01-10T00:00:00Z"},
		{"P1M", "1mo", "UTC", "2026-03-31T06:00:00Z", "2026-02-01T00:00:00Z", "2026-03-01T00:00:00Z"},
		{"6h", "6h", "Asia/Kolkata", "2026-01-10T06:00:00Z", "2026-01-10T00:00:00+05:30", "2026-01-10T06:00:00+05:30"},
		{"5h", "5h", "UTC", "2026-01-10T06:59:00Z", "2026-01-10T01:00:00Z", "2026-01-10T06:00:00Z"},
		{"1d", "1d", "Europe/Berlin", "2026-03-30T06:00:00Z", "2026-03-29T00:00:00+01:00", "2026-03-30T00:00:00+02:00"},
		{"6h", "6h", "Europe/Berlin", "2026-10-25T06:00:00Z", "2026-10-25T00:00:00+02:00", "2026-10-25T06:00:00+01:00"},
		// Here the clocks skip midnight.
		{"1d", "1d", "America/Santiago", "2026-09-07T12:00:00Z", "2026-09-06T01:00:00-03:00", "2026-09-07T00:00:00-03:00"},
	} {
		zone, _ := time.LoadLocation(c.zone)
		asOf, _ := time.Parse(time.RFC3339, c.asOf)
		l, err := parseLength(c.written)
		if err != nil {
			t.Fatal(err)
		}
		edges := l.before(asOf.In(zone))
		if start, end := edges[0].Format(time.RFC3339), edges[1].Format(time.RFC3339); l.String() != c.name || start != c.start || end != c.end {
			t.Errorf("%v: got %s from %s to %s", c, l, start, end)
		}
	}
	for _, written := range []string{"0d", "1", "-1d", "30s", "1mo 1d", "soon"} {
		if rule.CheckWindow(written) == nil {
			t.Errorf("%s was taken for a window", written)
		}
	}
}
