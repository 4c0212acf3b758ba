package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/segment"
	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/store"
)

// Subject is a contract as a run has checked it.
type Subject struct {
	Contract *contracts.Contract
	// Datasets holds, by its name, each object whose place is known.
	Datasets  map[string]driver.Dataset
	Variables *vars.Resolver
}

// Report is all that a catalog is told of a run. It can be sent without the contract or its variables.
type Report struct {
	RunID      string    `json:"run_id"`
	ContractID string    `json:"contract_id"`
	Server     string    `json:"server"`
	AsOf       time.Time `json:"as_of"`
	StartedAt  time.Time `json:"started_at"`
	EndedAt    time.Time `json:"ended_at"`
	Outage     string    `json:"outage,omitempty"`

	Datasets []driver.Dataset `json:"datasets,omitempty"`
	// Checks is empty for a retirement.
	Checks []check `json:"checks,omitempty"`
	// NotRun has the ids of the contract's other checks.
	NotRun []string `json:"not_run,omitempty"`
}

// check is one result, or those of all the segments of one check.
type check struct {
	ID string `json:"id"`
	// Datasets holds indexes into the report's. A check of the whole contract has them all.
	Datasets    []int           `json:"datasets,omitempty"`
	Column      string          `json:"column,omitempty"`
	Kind        string          `json:"kind"`
	Description string          `json:"description,omitempty"`
	OnlyWarns   bool            `json:"only_warns,omitempty"`
	Status      compiler.Status `json:"status"`
	Expected    string          `json:"expected,omitempty"`
	Actual      string          `json:"actual,omitempty"`
	Message     string          `json:"message,omitempty"`
}

func (c check) isBroken() bool { return c.Status == compiler.Fail || c.Status == compiler.Warn }

func (c check) hasVerdict() bool { return c.isBroken() || c.Status == compiler.Pass }

// NewReport describes a run. It has several subjects if files share the contract's id, and none if it is a retirement.
func NewReport(run store.Run, subjects ...Subject) *Report {
	r := &Report{
		RunID: run.ID, ContractID: run.ContractID, Server: run.Server, Outage: run.Outage, AsOf: run.AsOf.UTC(),
		StartedAt: run.StartedAt.UTC(), EndedAt: run.StartedAt.UTC().Add(time.Duration(max(run.DurationMS, 1)) * time.Millisecond),
	}
	byObject, byID := r.addDatasets(subjects), termsOf(subjects)
	results := map[string][]compiler.Result{}
	var ids []string
	for _, result := range run.Results {
		id := cmp.Or(segment.GroupOf(result.CheckID), result.CheckID)
		if results[id] = append(results[id], result); len(results[id]) == 1 {
			ids = append(ids, id)
		}
	}
	for _, id := range ids {
		first := results[id][0]
		whole, _ := segment.Split(first.CheckID)
		c := checkOf(id, results[id])
		c.Datasets, c.Column, c.Description = byObject[first.Object], byID[whole].column, byID[whole].description
		r.Checks = append(r.Checks, c)
	}
	for _, declared := range run.Declared {
		if results[declared.CheckID] == nil {
			r.NotRun = append(r.NotRun, declared.CheckID)
		}
	}
	return r
}

// addDatasets gives the indexes of each object's datasets. Those of the whole contract are under "".
func (r *Report) addDatasets(subjects []Subject) map[string][]int {
	byObject := map[string][]int{}
	for _, s := range subjects {
		for _, object := range s.Contract.Objects {
			dataset, known := s.Datasets[object.Name]
			if !known || byObject[object.Name] != nil {
				continue
			}
			if !slices.Contains(r.Datasets, dataset) {
				r.Datasets, byObject[""] = append(r.Datasets, dataset), append(byObject[""], len(r.Datasets))
			}
			byObject[object.Name] = []int{slices.Index(r.Datasets, dataset)}
		}
	}
	return byObject
}

// term is what only the contract says of a check.
type term struct{ column, description string }

func termsOf(subjects []Subject) map[string]term {
	terms := map[string]term{}
	for _, s := range slices.Backward(subjects) {
		for _, t := range s.Contract.Terms {
			column, err := s.Variables.Expand(columnOf(t.Property))
			if err != nil {
				column = ""
			}
			terms[t.CheckID] = term{column, t.Description}
		}
	}
	return terms
}

// columnOf is a property's stored name. Catalogs write a member as a.b, and have no name for an array's items.
func columnOf(p *contracts.Property) string {
	switch {
	case p == nil:
		return ""
	case p.Parent == nil:
		return cmp.Or(p.PhysicalName, p.Name)
	case p.Name == rule.Items || p.Name == rule.Keys || p.Name == rule.Values:
		return columnOf(p.Parent)
	}
	return columnOf(p.Parent) + "." + cmp.Or(p.PhysicalName, p.Name)
}

// checkOf makes one check of a group's segments, since they come and go with the data, and may be thousands.
func checkOf(id string, results []compiler.Result) check {
	slices.SortStableFunc(results, func(a, b compiler.Result) int { return standingOf(a).Compare(standingOf(b)) })
	worst := results[0]
	c := check{
		ID: id, Kind: worst.Kind, OnlyWarns: rule.OnlyWarns(worst.Severity),
		Status: worst.Status, Expected: worst.Expected, Message: worst.Message,
	}
	if worst.CheckID != id {
		c.summarizeSegments(slices.DeleteFunc(results, func(r compiler.Result) bool { return r.Ended }))
	} else if worst.Value != nil {
		c.Actual = strconv.FormatFloat(*worst.Value, 'f', -1, 64)
	}
	if c.isBroken() { // An exception, or a threshold for warnings, lowers the severity.
		c.OnlyWarns = c.Status == compiler.Warn
	}
	return c
}

func standingOf(r compiler.Result) history.Standing {
	return history.Standing{Series: history.Series{CheckID: r.CheckID}, Status: string(r.Status), Value: r.Value, Low: r.Low, High: r.High, Rows: r.RowCount}
}

// summarizeSegments takes them worst first.
func (c *check) summarizeSegments(results []compiler.Result) {
	var broken []string
	for _, result := range results {
		if _, labels := segment.Split(result.CheckID); (check{Status: result.Status}).isBroken() {
			broken = append(broken, labels)
		}
	}
	all := english.Plural(len(results), "segment", "")
	switch named, rest := history.Few(broken); {
	case len(broken) > 0:
		if c.Status == compiler.Error { // It ranks above a warning, which is a verdict all the same.
			c.Status = compiler.Warn
		}
		if len(rest) > 0 {
			named = append(named, fmt.Sprintf("and %d more", len(rest)))
		}
		c.Message = fmt.Sprintf("%d of %s broke: %s", len(broken), all, strings.Join(named, ", "))
	case compiler.Worst(results) == compiler.Pass:
		c.Status, c.Message = compiler.Pass, "none of "+all+" broke"
	default:
		return
	}
	c.Expected, c.Actual = "0 broken segments", strconv.Itoa(len(broken))
}
