package history

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheWorstSegmentComesFirst(t *testing.T) {
	of := func(name, status string, value, low, high float64, rows int64) Standing {
		return Standing{Series{CheckID: `t.a{s="` + name + `"}`}, status, &value, &low, &high, &rows}
	}
	want := []Standing{
		of("infinite", Fail, math.Inf(1), 0, 1, 1),
		of("large and gone", Fail, 0, 9000, 11000, 0),
		of("large and halved", Fail, 5000, 9000, 11000, 5000),
		of("small and gone", Fail, 0, 90, 110, 0),
		of("large and barely over", Fail, 11300, 9000, 11000, 11300),
		of("on the limit and large", Fail, 5, 5, 9, 100),
		of("on the limit a", Fail, 5, 5, 9, 10),
		of("on the limit b", Fail, 5, 5, 9, 10),
		{Series: Series{CheckID: `t.a{s=null}`}, Status: Error},
		of("far out", Warn, 1e9, 0, 0, 1e9),
		of("fine", Pass, 1, 0, 2, 1),
	}
	whole, other := Standing{Series: Series{CheckID: "t.a"}}, Standing{Series: Series{CheckID: `t.a{s="x"}`, Window: "1d"}}
	for seed := range uint64(20) {
		mixed := append(slices.Clone(want), whole)
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
		got := Ranked(append(mixed, other), func(s Standing) Standing { return s })
		if len(got) != 2 || !slices.Equal(got[0].Whole, []Standing{whole}) || !slices.Equal(got[0].Segments, want) ||
			got[1].Series != (Series{"t.a", "1d"}) || got[1].Whole != nil {
			t.Fatalf("got %+v", got)
		}
	}
}
