package store

import (
	"context"

	"github.com/garner/garner/record"
)

// Form is how a record is added to a table.
type Form struct {
	Title  string
	Fields []*Field
}

// Field is one thing that a form asks for.
type Field struct {
	// Name is that of the column which the field fills, where it fills just one. Label is what to call it.
	Name, Label string
	Type        record.Kind
	Required    bool
	// Choices, if there are any, are all the values that the field takes.
	Choices []string
}

// Faults is the error of a record that cannot be taken.
type Faults []Fault

// Fault is something wrong with a field, or with the whole record if Field is empty.
type Fault struct {
	Field string
	Kind  FaultKind
	// Message is in English, but for the words of a check.
	Message string
}

// FaultKind lets a page say the common faults in its own language.
type FaultKind uint8

const (
	OtherFault FaultKind = iota
	Missing              // a required field is empty
	Misfit               // the value is not of the field's type
	Taken                // a record has this key
)

func (f Faults) Error() string { return f[0].Message }

// Submit adds a record through the table's pipeline. values holds, by field, what was typed, with numbers, dates and booleans in canonical
// or ISO spelling. It never overwrites a record. It gives the new record's key, but nil to someone who may not read that record.
// Its error may be Faults.
func (v *View) Submit(ctx context.Context, t *Table, values map[string]string) (key []record.Value, err error) {
	return nil, errUnbuilt
}
