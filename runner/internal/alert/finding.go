package alert

import (
	"cmp"
	"math"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/internal/rule"
)

// Finding is what an alert repeats of a result. It holds no SQL and no rows.
type Finding struct {
	CheckID  string          `json:"check_id"`
	Window   string          `json:"window,omitempty"`
	Status   compiler.Status `json:"status"`
	Severity string          `json:"severity,omitempty"`
	Value    *float64        `json:"value"`
	Unit     string          `json:"unit,omitempty"`
	Expected string          `json:"expected,omitempty"`
	Message  string          `json:"message"`
	Source   string          `json:"source,omitempty"`
	// Exception is the reason of the one that covers it.
	Exception string `json:"exception,omitempty"`
	// OffendingRows is set if the value counts them, or is their share.
	OffendingRows *float64 `json:"offending_rows,omitempty"`
	// EmptyObject names the object, if the check found no rows in it, in its window or in its segment.
	EmptyObject string `json:"empty_object,omitempty"`
	// These are kept for a segment, which is ranked by them.
	Low      *float64 `json:"expected_low,omitempty"`
	High     *float64 `json:"expected_high,omitempty"`
	RowCount *int64   `json:"row_count,omitempty"`
}

func (f Finding) series() history.Series { return history.Series{CheckID: f.CheckID, Window: f.Window} }

func (f Finding) rows() float64 { return *cmp.Or(f.OffendingRows, new(0.0)) }

func (f Finding) standing() history.Standing {
	return history.Standing{Series: f.series(), Status: string(f.Status), Value: f.Value, Low: f.Low, High: f.High, Rows: f.RowCount}
}

// finite is nil for a number that JSON cannot hold.
func finite(number *float64) *float64 {
	if number == nil || math.IsNaN(*number) || math.IsInf(*number, 0) {
		return nil
	}
	return number
}

// findingOf takes a nil term for a check that the contract only implies.
func findingOf(r compiler.Result, term *contracts.Term) Finding {
	f := Finding{
		CheckID: r.CheckID, Window: r.Window, Status: r.Status, Severity: r.Severity, Unit: r.Unit, Expected: r.Expected,
		Message: r.Message, Source: r.Source, Exception: r.Exception,
	}
	if r.Segment != nil {
		f.Low, f.High, f.RowCount = finite(r.Low), finite(r.High), r.RowCount
	}
	if f.Value = finite(r.Value); f.Value == nil || !history.IsBroken(r.Status) {
		return f
	}
	if term == nil || term.Rule == nil {
		term = &contracts.Term{Rule: rule.Unmeasurable{}}
	}
	_, countsRows := term.Rule.(rule.RowCount)
	_, isQuery := term.Rule.(rule.Query)
	switch offenders := term.Rule.Traits().CountsOffenders; {
	case *r.Value == 0 && (r.Kind == "window" || countsRows && term.Where == ""):
		f.EmptyObject = r.Object
	case offenders && r.Unit == "percent" && r.RowCount != nil:
		f.OffendingRows = new(math.Round(*r.Value * float64(*r.RowCount) / 100))
	case offenders && r.Unit == "rows", isQuery && r.Unit != "percent" && r.High != nil && (*r.High == 0 || r.Unit == "rows") && *r.Value >= *r.High:
		f.OffendingRows = r.Value
	}
	return f
}
