package history

import (
	"slices"
	"strings"
	"testing"
)

func TestTheOrderOfStatuses(t *testing.T) {
	statuses := []string{"", Pass, Skipped, Missed, Warn, Error, Fail}
	if slices.SortFunc(statuses, Compare); strings.Join(statuses, " ") != "fail error warn missed skipped pass " {
		t.Errorf("got %q", statuses)
	}
	for parts, want := range map[string]string{"": Skipped, "skipped": Skipped, "skipped pass": Pass, "pass missed": Missed, "warn fail": Fail, "fail error": Error} {
		if got := Summary(strings.Fields(parts)...); got != want {
			t.Errorf("%q sum up as %s, want %s", parts, got, want)
		}
	}
}
