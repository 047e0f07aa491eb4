package store

import (
	"context"
	"time"

	"github.com/garner/garner/record"
)

// Edit changes one staff cell from the value that the editor saw. Either may be null.
type Edit struct {
	Column    *Column
	Seen, New record.Value
}

// Conflict is the error of an edit whose cell somebody else has changed since it was seen.
type Conflict struct {
	Column *Column
	Now    record.Value
	By     string
	At     time.Time
}

func (c *Conflict) Error() string {
	return c.By + " has changed " + c.Column.Name + " meanwhile; look at it, and edit again"
}

// Edit changes staff cells of a record, all or none. Its error may be a *Conflict.
func (v *View) Edit(ctx context.Context, t *Table, key []record.Value, edits ...Edit) error {
	return errUnbuilt
}
