// Package mapping reshapes records on their way from a source to a sink: it maps columns to a model,
// checks and filters rows, and adds fingerprints.
//
// Each step is a plain value, built in Go or decoded from YAML. [Compile] checks a list of them, and
// [Chain.Apply] puts them behind sources. A row that cannot be mapped becomes a [record.Reject].
package mapping

import (
	"context"
	"fmt"
	"strings"

	"github.com/garner/garner/record"
)

// Step reshapes records. [Func] makes one of a function of a row.
type Step interface {
	// Apply gives a source with the records of in, reshaped. It is called once for each source, before
	// the sink takes any lock. The result may be opened several times, and must give the same records each time.
	Apply(ctx context.Context, env Env, in record.Source) (record.Source, error)
}

// Env is what steps may use beside the records. The zero value will do for most.
type Env struct {
	// Functions holds the user's own functions for expressions, by name.
	Functions map[string]Function
	// Tables is what [Lookup] reads. [Compile] does not need it.
	Tables Tables
	// Find, if not nil, takes the place of Tables, for an input that is small and quick to read again.
	// Lookups then read only the rows that it asks for.
	Find FindRows
	// Nulls, Decimal (point or comma) and DateOrder (dmy or mdy) are the load's options of those names,
	// so that steps read cells as the load does.
	Nulls              []string
	Decimal, DateOrder string
	// Hide, if not nil, takes secrets out of an expression before a reject's reason quotes it.
	Hide func(string) string
}

// shown gives an expression as a reject's reason has it.
func (e *Env) shown(expression string) string {
	if e.Hide != nil {
		expression = e.Hide(expression)
	}
	return record.Shorten(expression)
}

// Function is a function for expressions. It gets and gives nil, bool, int64, float64, string, time.Time,
// time.Duration, []any and map[string]any. An error rejects the row. It is called from several goroutines at once.
type Function = func(args ...any) (any, error)

// FindRows gives the rows of a table in which each named column has one of the given values, or for a nil
// where only its schema. growing says that the table may yet get columns, which count as null until then.
type FindRows = func(ctx context.Context, table string, where map[string][]record.Value) (rows *record.Batch, growing bool, err error)

// Tables gives the current rows of a warehouse table, with canonical values and typed fields.
type Tables interface {
	ReadTable(ctx context.Context, name string) (record.Reader, error)
}

// Counts says what became of the records of the sources, each counted once however often it was read.
type Counts struct {
	// Read counts the records that the sources gave, bad ones too.
	Read int64
	// Filtered counts the rows that a filter, distinct or function left out.
	Filtered int64
}

// Mistake is a fault in the steps themselves, whatever the input holds.
type Mistake struct {
	// Step is the step's position in the chain, counted from 0.
	Step int
	// Line is where the fault stands in the YAML file, or 0 if that is not known.
	Line    int
	Message string
}

// Mistakes is the error that [Compile] gives.
type Mistakes []Mistake

// Error gives a line for each mistake.
func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, mistake := range m {
		if lines[i] = fmt.Sprintf("line %d: %s", mistake.Line, mistake.Message); mistake.Line == 0 {
			lines[i] = fmt.Sprintf("step %d: %s", mistake.Step+1, mistake.Message)
		}
	}
	return strings.Join(lines, "\n")
}
