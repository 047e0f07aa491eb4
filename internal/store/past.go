package store

import (
	"context"

	"github.com/garner/garner/record"
)

// Timeline gives the latest versions of a record, with the edits of its staff columns, newest first.
func (v *View) Timeline(ctx context.Context, t *Table, key []record.Value, limit int) ([]Version, error) {
	return nil, errUnbuilt
}

// Runs gives the runs before a number, or the latest if that is 0, newest first. limit counts numbers; a run has an entry for each table.
func (v *View) Runs(ctx context.Context, before int64, limit int) ([]Run, error) {
	return nil, errUnbuilt
}

// Changes gives some of the versions that a run wrote to a table.
func (v *View) Changes(ctx context.Context, run int64, t *Table, limit, offset int64) ([]RowChange, error) {
	return nil, errUnbuilt
}

// Rejects gives some of the records that a run set aside from a table.
func (v *View) Rejects(ctx context.Context, run int64, t *Table, limit, offset int64) ([]Reject, error) {
	return nil, errUnbuilt
}
