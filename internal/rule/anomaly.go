package rule

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/holiday"
	"github.com/assay/assay/internal/vars"
)

// Anomaly judges another check's value against its history.
type Anomaly struct {
	CheckID string
	// Sensitivity and Direction are in lower case, unless they hold a variable. Each is empty for its default.
	Sensitivity, Direction string `json:",omitempty"`
	// Holidays holds country codes and dates. Unless it is nil, it replaces the setting.
	Holidays []string `json:",omitempty"`
}

// The sensitivities and the directions.
const (
	LowSensitivity, MediumSensitivity, HighSensitivity = "low", "medium", "high"
	Down, Up, BothWays                                 = "down", "up", "both"
)

func (Anomaly) Traits() Traits {
	return Traits{Dimension: Coverage, FromHistory: true, NoFilter: true, Opaque: true}
}

func (r Anomaly) Describe() string {
	what := "anomalies"
	switch r.Direction {
	case Down:
		what = "unusual falls"
	case Up:
		what = "unusual rises"
	}
	text := what + " in " + r.CheckID
	if r.Sensitivity != "" {
		text += ", at " + r.Sensitivity + " sensitivity"
	}
	if len(r.Holidays) > 0 {
		text += ", with the holidays " + strings.Join(r.Holidays, ", ")
	}
	return text
}

func (Anomaly) Key() string { return "anomaly" }

func (r Anomaly) Read(o Options) Rule {
	r = Anomaly{CheckID: strings.TrimSpace(o.NeedText(r.Key())), Sensitivity: o.Text("sensitivity"), Direction: o.Text("direction")}
	r, err := r.Normal()
	if written := o.Get("holidays"); written != nil && err == nil {
		if r.Holidays, err = ReadHolidays(written); err != nil {
			err = fmt.Errorf("holidays is not valid: %w", err)
		}
	}
	if err != nil {
		return Broken{err.Error()}
	}
	return r
}

// Normal spells the sensitivity and the direction in one way, and says if either is unknown.
func (r Anomaly) Normal() (_ Anomaly, err error) {
	if r.Sensitivity, err = choice("sensitivity", r.Sensitivity, MediumSensitivity, LowSensitivity, HighSensitivity); err == nil {
		r.Direction, err = choice("direction", r.Direction, BothWays, Down, Up)
	}
	return r, err
}

// choice is empty for the usual one.
func choice(option, written, usual string, others ...string) (string, error) {
	switch word := strings.ToLower(strings.TrimSpace(written)); {
	case vars.Has(written):
		return written, nil
	case word == "" || word == usual:
		return "", nil
	case slices.Contains(others, word):
		return word, nil
	}
	return "", fmt.Errorf("%s must be %s or %s, and it is %q", option, strings.Join(others, ", "), usual, written)
}

// ReadHolidays reads a country or a date, a list of those, or {country: ..., dates: ...}. The entries
// are never nil. With an error, one of them is not valid either, so that no rule is judged without it.
func ReadHolidays(n *doc.Node) (entries []string, err error) {
	entries = []string{}
	lists := []*doc.Node{n}
	if n.Is(doc.Mapping) && len(n.Without("country", "dates")) == 0 {
		lists = []*doc.Node{n.Get("country"), n.Get("dates")}
	}
	for _, list := range lists {
		texts, flat := list.Texts()
		if entries = append(entries, texts...); !flat || n.Is(doc.Null) {
			return []string{n.Canonical()}, errors.New("write a country, dates, or both, like [US, 2026-03-02]")
		}
	}
	_, err = holiday.New(slices.DeleteFunc(slices.Clone(entries), vars.Has))
	return entries, err
}
