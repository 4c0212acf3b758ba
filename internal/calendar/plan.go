package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

// Defaults serve contracts that name no schedule or time zone.
type Defaults struct {
	Cron, Timezone string
	Vars           *vars.Resolver
}

// DefaultsOf takes the defaults from the settings, unless cron is set.
func DefaultsOf(settings *config.Config, cron string) Defaults {
	return Defaults{cmp.Or(cron, settings.Schedule.Cron), settings.Schedule.Timezone, vars.New(os.LookupEnv, settings.Variables)}
}

// Validate reports a default that no contract could use.
func (d Defaults) Validate() error {
	_, err := d.parse([2]string{cmp.Or(d.Cron, "@daily"), d.Timezone})
	return err
}

// Plan says when each of a contract's terms is due.
type Plan struct {
	Contract    *contracts.Contract
	Rounds      []*Round
	Unscheduled []*contracts.Term
}

// Round is the terms that share a calendar.
type Round struct {
	Calendar *Calendar
	Terms    []*contracts.Term
}

// NewPlan gives each term the first valid one of its own schedule, its
// object's, the contract's and the default. It returns a plan even with an error.
func NewPlan(contract *contracts.Contract, defaults Defaults) (*Plan, error) {
	p := &Plan{Contract: contract}
	calendars := map[[2]string]*Calendar{}
	var problems []error
	for _, term := range contract.Terms {
		settings := contract.Settings
		if term.Object != nil {
			settings = term.Object.Settings
		}
		scheduled := false
		for _, choice := range defaults.choices(settings.Timezone, term.Schedule, settings.Schedule, contract.Settings.Schedule) {
			calendar, parsed := calendars[choice]
			if !parsed {
				var err error
				if calendar, err = defaults.parse(choice); err != nil {
					problems = append(problems, fmt.Errorf("%s: %w", term.Pos, err))
				}
				calendars[choice] = calendar
			}
			if scheduled = calendar != nil; scheduled {
				p.add(calendar, term)
				break
			}
		}
		if deadline := defaults.deadline(term, settings.Timezone); deadline != nil {
			p.add(deadline, term)
		} else if !scheduled {
			p.Unscheduled = append(p.Unscheduled, term)
		}
	}
	return p, errors.Join(problems...)
}

// choices pairs each expression that is set, and then the default, with its zone.
func (d Defaults) choices(zone string, expressions ...string) (choices [][2]string) {
	for _, expression := range append(expressions, d.Cron) {
		if expression != "" {
			choices = append(choices, [2]string{expression, cmp.Or(zone, d.Timezone)})
		}
	}
	return choices
}

func (d Defaults) parse(choice [2]string) (*Calendar, error) {
	expression, err := d.Vars.Expand(choice[0])
	zone, zoneErr := d.Vars.Expand(choice[1])
	if err = cmp.Or(err, zoneErr); err != nil {
		return nil, err
	}
	calendar, err := Parse(expression, zone)
	if err != nil {
		return nil, errors.New(d.Vars.Hide(err.Error()))
	}
	return calendar, nil
}

// deadline is nil unless the term has a valid one. An invalid one is the term's own error.
func (d Defaults) deadline(term *contracts.Term, zoneName string) *Calendar {
	deadline, has := term.Rule.(rule.Deadline)
	if !has {
		return nil
	}
	deadline.At, _ = d.Vars.Expand(deadline.At)
	zoneName, _ = d.Vars.Expand(zoneName)
	zone, known := rule.Zone(zoneName)
	at, valid := deadline.Clock(zone)
	if !known || !valid {
		return nil
	}
	calendar, _ := calendarIn(fmt.Sprintf("%d %d * * *", at.Minute(), at.Hour()), at.Location())
	calendar.times.Second = 1 << at.Second()
	return calendar
}

func (p *Plan) add(calendar *Calendar, term *contracts.Term) {
	at := slices.IndexFunc(p.Rounds, func(r *Round) bool { return r.Calendar == calendar || r.Calendar.String() == calendar.String() })
	if at < 0 {
		at, p.Rounds = len(p.Rounds), append(p.Rounds, &Round{Calendar: calendar})
	}
	if round := p.Rounds[at]; len(round.Terms) == 0 || round.Terms[len(round.Terms)-1] != term {
		round.Terms = append(round.Terms, term)
	}
}

// Due lists, in the contract's order, the terms that have a slot.
func (p *Plan) Due(slot time.Time) []*contracts.Term {
	due := map[*contracts.Term]bool{}
	for _, round := range p.Rounds {
		if round.Calendar.Next(slot.Add(-time.Second)).Equal(slot) {
			for _, term := range round.Terms {
				due[term] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Contract.Terms), func(term *contracts.Term) bool { return !due[term] })
}

// LongestGap is that of the contract's schedule, else of the default, else the
// longest of its terms' own. It is 0 for a contract with no schedule.
func LongestGap(contract *contracts.Contract, defaults Defaults) (longest time.Duration) {
	for _, choice := range defaults.choices(contract.Settings.Timezone, contract.Settings.Schedule) {
		if calendar, err := defaults.parse(choice); err == nil {
			return calendar.LongestGap()
		}
	}
	plan, _ := NewPlan(contract, defaults)
	for _, round := range plan.Rounds {
		longest = max(longest, round.Calendar.LongestGap())
	}
	return longest
}

// Loaded is the plan of one of a file's contracts, and why its schedule is invalid, if it is.
type Loaded struct {
	*Plan
	Invalid error
}

// Load reads a file's contracts and plans them.
func Load(path string, defaults Defaults) (loaded []Loaded, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			loaded, err = nil, fmt.Errorf("%s: Assay failed on this contract: %v", path, cause)
		}
	}()
	all, err := contracts.LoadAll(path)
	if err != nil {
		return nil, err
	}
	for _, contract := range all {
		if len(contract.Terms) > 0 {
			plan, invalid := NewPlan(contract, defaults)
			loaded = append(loaded, Loaded{plan, invalid})
		}
	}
	if loaded == nil {
		return nil, fmt.Errorf("%s: the contract has nothing to check", path)
	}
	return loaded, nil
}

// CheckIDs names terms.
func CheckIDs(terms []*contracts.Term) []string {
	ids := make([]string, len(terms))
	for i, term := range terms {
		ids[i] = term.CheckID
	}
	return ids
}

// NextDue is when the run after the one at a moment is expected, by the schedule that most of
// the terms follow. A run between two slots counts for a whole interval. It is nil with no such schedule.
func (p *Plan) NextDue(moment time.Time) *time.Time {
	if len(p.Rounds) == 0 {
		return nil
	}
	main := slices.MaxFunc(p.Rounds, func(a, b *Round) int { return len(a.Terms) - len(b.Terms) })
	if len(main.Terms) < len(p.Unscheduled) {
		return nil
	}
	first := main.Calendar.Next(moment)
	second := main.Calendar.Next(first)
	interval := min(second.Sub(first), main.Calendar.Next(second).Sub(second))
	return new(moment.Add(max(first.Sub(moment), interval)).UTC())
}
