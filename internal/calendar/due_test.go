package calendar

import (
	"testing"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
)

func TestNextDue(t *testing.T) {
	const layout = "Mon 2006-01-02 15:04"
	for _, c := range []struct{ contract, oneTerm, run, want string }{
		{"0 2 * * *", "", "Thu 2026-01-08 02:00", "Fri 2026-01-09 02:00"},
		{"0 2 * * *", "", "Thu 2026-01-08 01:59", "Fri 2026-01-09 01:59"},
		{"0 2 * * 1-5", "", "Thu 2026-01-08 02:00", "Fri 2026-01-09 02:00"},
		{"0 2 * * 1-5", "", "Fri 2026-01-09 02:05", "Mon 2026-01-12 02:00"},
		{"0 9-17 * * *", "", "Thu 2026-01-08 17:00", "Fri 2026-01-09 09:00"},
		{"@daily", "@hourly", "Thu 2026-01-08 00:00", "Fri 2026-01-09 00:00"},
		{"@daily", "@monthly", "Thu 2026-01-08 00:00", "Fri 2026-01-09 00:00"},
		{"", "@hourly", "Thu 2026-01-08 00:00", ""},
		{"", "", "Thu 2026-01-08 00:00", ""},
	} {
		contract := &contracts.Contract{Settings: contracts.Settings{Schedule: c.contract}, Terms: []*contracts.Term{{Schedule: c.oneTerm}, {}, {}}}
		plan, _ := NewPlan(contract, DefaultsOf(&config.Config{}, ""))
		run, _ := time.Parse(layout, c.run)
		got := ""
		if due := plan.NextDue(run); due != nil {
			got = due.Format(layout)
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
