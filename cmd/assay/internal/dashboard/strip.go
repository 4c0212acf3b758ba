package dashboard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/store"
)

// strip is a row of bars, one for each day or run.
type strip struct {
	Width   int
	Summary string
	Bars    []bars
}

// bars is one path for all the bars of a status.
type bars struct {
	Status compiler.Status
	Path   string
}

const barPitch = 7

// barShapes tell the statuses apart without colour. Each starts at its bottom left corner.
var barShapes = map[compiler.Status]string{
	compiler.Pass:    "v-7h5v7z",
	compiler.Warn:    "v-13h5v13z",
	compiler.Fail:    "v-20h5v20z",
	compiler.Error:   "v-5h5v5zm0-8v-12h5v12z",
	store.Missed:     "v-2h5v2zm0-6v-2h5v2zm0-6v-2h5v2z",
	compiler.Skipped: "v-7h5v7zm1-1h3v-5h-3z",
	noRun:            "m1.5 0v-2h2v2z",
}

// stripOf leaves the place of an empty status blank.
func stripOf(statuses []compiler.Status, noun string) strip {
	s := strip{Width: len(statuses)*barPitch - 2}
	var parts []string
	for _, status := range drawn {
		var path strings.Builder
		n := 0
		for i, own := range statuses {
			if own == status {
				n++
				fmt.Fprintf(&path, "M%d 20%s", i*barPitch, barShapes[status])
			}
		}
		if n > 0 {
			s.Bars, parts = append(s.Bars, bars{status, path.String()}), append(parts, labels[status]+": "+plural(n, noun))
		}
	}
	s.Summary = strings.Join(parts, ", ")
	return s
}

var drawn = append(slices.Clone(worstFirst), noRun)

var legend = func() (samples []strip) {
	for _, status := range slices.Backward(drawn) {
		sample := stripOf([]compiler.Status{status}, "")
		sample.Summary = labels[status]
		samples = append(samples, sample)
	}
	return samples
}()
