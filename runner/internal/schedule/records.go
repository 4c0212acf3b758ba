package schedule

import (
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/calendar"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/store"
)

// runID is a function of the slot, so that the store keeps one record of it.
func (j *job) runID(slot time.Time) string {
	return uuid.NewSHA1(uuid.NameSpaceOID, fmt.Appendf(nil, "assay %q %q %d", j.contractID, j.server, slot.Unix())).String()
}

// failedRun stands for a run that gave no results of its own.
func (j *job) failedRun(plan *calendar.Plan, slot time.Time, terms []*contracts.Term, cause string) store.Run {
	run := store.Run{Server: j.server, Status: compiler.Error, Outage: cause, NextDueAt: plan.NextDue(slot)}
	run.Describe(plan.Contract)
	return j.unmeasured(run, plan, slot, terms, func(term *contracts.Term) compiler.Result {
		return blankResult(term, compiler.Error, cause)
	})
}

// missedRuns makes missed slots visible in the series of the run that follows them.
func (j *job) missedRuns(plan *calendar.Plan, gaps []gap, following store.Run) (runs []store.Run, slots int64) {
	if len(gaps) == 0 {
		return nil, 0
	}
	measured := map[string]compiler.Result{}
	for _, result := range following.Results {
		measured[result.CheckID] = result
	}
	for _, h := range gaps {
		cause := "missed: the scheduler was not running, or was still busy with an earlier slot"
		if h.slots > 1 {
			cause = fmt.Sprintf("missed: this and the next %d slots did not run", h.slots-1)
		}
		run := store.Run{
			ContractID: j.contractID, ContractVersion: following.ContractVersion, ContractHash: following.ContractHash,
			Server: j.server, Owner: following.Owner, Status: store.Missed, Missed: h.slots,
		}
		runs = append(runs, j.unmeasured(run, plan, h.first, plan.Due(h.first), func(term *contracts.Term) compiler.Result {
			result := blankResult(term, compiler.Skipped, cause)
			if like, found := measured[term.CheckID]; found {
				result.Window, result.Dimension, result.Severity, result.Objective = like.Window, like.Dimension, like.Severity, like.Objective
			}
			return result
		}))
		slots += h.slots
	}
	return runs, slots
}

func (j *job) unmeasured(run store.Run, plan *calendar.Plan, slot time.Time, terms []*contracts.Term, result func(*contracts.Term) compiler.Result) store.Run {
	run.ID, run.AsOf, run.StartedAt, run.Trigger = j.runID(slot), slot, time.Now().UTC(), store.Schedule
	run.Partial = len(terms) < len(plan.Contract.Terms)
	for _, term := range terms {
		run.Results = append(run.Results, result(term))
	}
	return run
}

func blankResult(term *contracts.Term, status compiler.Status, cause string) compiler.Result {
	result := compiler.Result{
		CheckID: term.CheckID, Property: term.Property.Path(), Kind: term.Kind, Dimension: term.Dimension,
		Severity: term.Severity, Status: status, Message: cause, Source: term.Pos.String(), Tags: term.Tags,
	}
	if term.Object != nil {
		result.Object, result.Window = term.Object.Name, rule.WindowLabel(term.Object.Settings.Window)
	}
	return result
}
