package compiler

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/compiler/internal/forecast"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

func init() { registerTableless((*check).anomaly) }

func (k *check) anomaly(r rule.Anomaly) (judge, error) {
	i := slices.IndexFunc(k.contract.Terms, func(t *contracts.Term) bool { return t.CheckID == r.CheckID })
	if i < 0 {
		return nil, fmt.Errorf("the contract has no check %s to watch", r.CheckID)
	}
	if _, isAnomaly := k.contract.Terms[i].Rule.(rule.Anomaly); isAnomaly {
		return nil, fmt.Errorf("%s is itself an anomaly rule", r.CheckID)
	}
	watched := k.sibling(k.contract.Terms[i])
	if watched.problem != nil {
		return nil, fmt.Errorf("%s cannot be measured: %w", r.CheckID, watched.problem)
	}
	if h := k.Inputs.History; h != nil && h.Unread != nil {
		_, err := k.history()
		return nil, err
	}
	k.measures, k.unit = watched.measures, watched.unit
	return func(v values) verdict {
		now := watched.verdict(v)
		value := float(now.value)
		if value == nil {
			return verdictf(Skipped, "%s has no value to judge: %s", r.CheckID, now.message)
		}
		judged := k.againstHistory(watched, v, *value)
		judged.value, judged.rows = now.value, now.rows
		return judged
	}, nil
}

func (k *check) againstHistory(watched *check, at values, value float64) verdict {
	checkID := watched.term.CheckID
	var past []forecast.Point
	if k.Inputs.History != nil {
		for _, point := range k.Inputs.History.Values[k.seriesAt(watched.term, at)] {
			past = append(past, forecast.Point{At: point.AsOf, Value: point.Value})
		}
	}
	zone, err := k.zone(watched.settings().Timezone)
	if err != nil {
		zone = time.UTC
	}
	low, high, lacking := forecast.Range(past, k.AsOf.In(zone))
	if lacking > 0 {
		return verdictf(Skipped, "%s needs %s of history before it can be judged", checkID, counted(big.NewRat(int64(lacking), 1), "more day"))
	}
	v := verdict{status: passIf(low <= value && value <= high), low: new(big.Rat).SetFloat64(low), high: new(big.Rat).SetFloat64(high)}
	v.expected = ">= " + strconv.FormatFloat(low, 'f', -1, 64) + " and <= " + strconv.FormatFloat(high, 'f', -1, 64)
	v.message = fmt.Sprintf("%s is %s, and the expected range from its history is %s to %s",
		checkID, figure(new(big.Rat).SetFloat64(value)), figure(v.low), figure(v.high))
	return v
}
