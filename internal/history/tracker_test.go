package history

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"
)

func runOn(day int, results ...Result) Run {
	at := time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC)
	return Run{Position: PositionOf(at, at, fmt.Sprint(day)), Results: results}
}

func TestATrackerIsTheSameAfterJSON(t *testing.T) {
	random, tracker := rand.New(rand.NewPCG(1, 2)), Tracker{}
	for day := range 20 {
		run := runOn(day)
		for _, check := range []Series{{"a", ""}, {"a", "1d"}, {"b\n{", "1d"}} {
			for _, suffix := range []string{"", `{s="x"}`, `{s="\"}\n"}`, `{s=null,t="y"}`} {
				status := []string{Pass, Pass, Pass, Pass, Fail, Skipped, Removed}[random.IntN(7)]
				run.Results = append(run.Results, Result{Series: Series{check.CheckID + suffix, check.Window}, Status: status})
			}
		}
		tracker.Add(run)
		var read Tracker
		text, err := json.Marshal(tracker)
		if err != nil || json.Unmarshal(text, &read) != nil || !reflect.DeepEqual(read, tracker) {
			t.Fatalf("%v: %s was read as %+v", err, text, read)
		}
		if again, _ := json.Marshal(read); string(again) != string(text) {
			t.Fatalf("%s was written again as %s", text, again)
		}
	}
}

func TestAnEndedSegmentIsForgottenInTime(t *testing.T) {
	var tracker Tracker
	gone, broken := Series{CheckID: `a{s="x"}`}, Series{CheckID: `a{s="y"}`}
	tracker.Add(runOn(10, Result{Series: gone, Status: Removed}, Result{Series: broken, Status: Fail}))
	for _, day := range []int{100, 101} {
		tracker.Add(runOn(day))
		if _, known := tracker.States[gone]; known != (day == 100) || !tracker.States[broken].IsOpen() {
			t.Errorf("on day %d: %+v", day, tracker.States)
		}
	}
	if tracker.Add(runOn(5, Result{Series: gone, Status: Fail})); tracker.States[gone].IsOpen() {
		t.Error("a result from before its end opened an incident")
	}
	if tracker.Add(runOn(102, Result{Series: gone, Status: Fail})); !tracker.States[gone].IsOpen() {
		t.Error("its return opened no incident")
	}
}
