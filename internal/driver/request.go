package driver

import "github.com/assay/assay/internal/sqltree"

// Request is one statement to run.
type Request struct {
	SQL  string
	Args []any // For its ? marks.
	// ReadOnly refuses anything but one query. It is set for SQL that a person wrote.
	ReadOnly bool
	// DescribeOnly allows the engine to compile the query, and give only its Columns and Types.
	DescribeOnly bool

	MaxRows  int   // Stop reading after this many rows; 0 for all.
	MaxBytes int64 // Refuse to bill more than this; 0 for no cap.
	// RunID and ContractID label the statement in the warehouse's own history.
	RunID, ContractID string
	// Stream, if set, takes the rows in place of the Reply, from an engine that never reads a row twice.
	Stream func(columns []string, row []any) error
}

// Labels is what the warehouse's history shows of the statement.
func (r Request) Labels() map[string]string {
	if r.RunID+r.ContractID == "" {
		return nil
	}
	return map[string]string{"run_id": r.RunID, "contract_id": r.ContractID}
}

// Reply is what a statement returned. ID and BytesBilled may be set beside an error.
type Reply struct {
	Columns []string
	Types   []string // As the engine's SQL spells them, if it says.
	// From a ResultsWriter, Rows holds nil, bool, int64, float64, *big.Rat, string, []byte
	// or time.Time. Dates and times of day are ISO 8601 text, and nested values are JSON text.
	Rows        [][]any
	ID          string
	BytesBilled *int64
}

// Values gives the rows as the compiler reads them.
func (r Reply) Values() [][]sqltree.Value {
	rows := make([][]sqltree.Value, len(r.Rows))
	for i, row := range r.Rows {
		rows[i] = ValuesOf(row)
	}
	return rows
}

// ValuesOf reads a row as a driver gives it.
func ValuesOf(cells []any) []sqltree.Value {
	row := make([]sqltree.Value, len(cells))
	for i, cell := range cells {
		row[i] = valueOf(cell)
	}
	return row
}
