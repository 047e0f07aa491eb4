package warehouse

import (
	"fmt"
	"time"

	"github.com/garner/garner/record"
)

// LoadOptions says where records go, and settles what the data leaves open. Only Table is required.
// Where an option names a column, it may use the column's name or its header.
type LoadOptions struct {
	// Table names the table, which is created if need be.
	Table string `yaml:"table,omitempty" garner:"short"`
	// Key names the columns that identify a row. It is remembered, so later loads need not give it.
	Key []string `yaml:"key,omitempty"`
	// Snapshot says that the input is the whole table: keys that it lacks are recorded as deleted.
	Snapshot bool `yaml:"snapshot,omitempty"`
	// Append says that every row of an input with no key is new.
	Append bool `yaml:"append,omitempty"`
	// MaxDelete is the most that a snapshot may delete, as 100 or 80%. The default is half, or 10 if that is more.
	MaxDelete string `yaml:"max_delete,omitempty"`
	// Duplicates is first or last: which of several different rows with one key counts. By default they stop the load.
	Duplicates string `yaml:"duplicates,omitempty" enum:"first|last"`
	// MaxRejects is how many bad rows are set aside before they stop the load.
	MaxRejects int `yaml:"max_rejects,omitempty"`
	// Missing is keep or null: what becomes of a stored value whose column the input lacks.
	// The default is keep, but null for a snapshot and for JSON, XML and EDN.
	Missing string `yaml:"missing,omitempty" enum:"keep|null"`
	// OnNewColumn is add, fail or ignore: what to do with a column that an existing table lacks. The default is add.
	OnNewColumn string `yaml:"on_new_column,omitempty" enum:"add|fail|ignore"`
	// Types fixes the types of columns. It is remembered, and converts what is stored.
	Types map[string]record.Kind `yaml:"type,omitempty"`
	// Nulls lists words that are read as empty, such as NA.
	Nulls []string `yaml:"null,omitempty"`
	// DateOrder is dmy or mdy: how to read dates such as 01/02/2024.
	DateOrder string `yaml:"date_order,omitempty" enum:"dmy|mdy"`
	// Decimal is point or comma: the mark before the fraction of a number.
	Decimal string `yaml:"decimal,omitempty" enum:"point|comma"`
	// At is when the input was true, for dated files loaded oldest first. The default is now.
	At time.Time `yaml:"at,omitempty"`
	// TimeColumn names a column that says when each record became true; records may then arrive in
	// any order. It is remembered.
	TimeColumn string `yaml:"time_column,omitempty"`
	// DeleteWhen is COLUMN=VALUE: a record with that value says that its key was deleted. It is remembered.
	DeleteWhen string `yaml:"delete_when,omitempty"`
	// CurrentName names the current table of a new table, such as current_{table}. The default is {table}.
	CurrentName string `yaml:"current_name,omitempty"`
	// HistoryName names the history table of a new table, such as historic_{table}. The default is {table}_history.
	HistoryName string `yaml:"history_name,omitempty"`

	// Pipeline names who loads. A snapshot deletes only keys that the same pipeline wrote last.
	// All that leave it empty count as one.
	Pipeline string `yaml:"-"`
	// Inbox skips each source whose Version this pipeline has loaded, with these options and this Config.
	Inbox bool `yaml:"-"`
	// SkipRepeat skips the whole load if the last one had sources of the same names and Versions, and
	// these options, and nothing has changed the table since.
	SkipRepeat bool `yaml:"-"`
	// Reload makes an inbox, and SkipRepeat, skip nothing this time.
	Reload bool `yaml:"-"`
	// Config sums up all else that bears on what the sources give, such as format options and steps.
	Config string `yaml:"-"`
	// Cursor, if not nil, is called when the input has ended cleanly. What it gives commits with the
	// rows, and [Warehouse.Cursor] gives it back. It cannot be combined with Snapshot.
	Cursor func() string `yaml:"-"`
	// Retried lists the IDs of stored rejects that the input holds again. They are removed with the commit.
	Retried []int64 `yaml:"-"`
	// Links, if not nil, replace those that the catalog records for the table.
	Links []Link `yaml:"-"`
	// Origin is recorded in the catalog, for a loader of many tables to know each of them again.
	Origin string `yaml:"-"`
	// Declared starts each column from its field's Type, even with no values. One that does not fit still widens it.
	Declared bool `yaml:"-"`
	// MayBeEmpty lets a snapshot have no rows, where the source vouches for that. MaxDelete still holds.
	MayBeEmpty bool `yaml:"-"`
	// Supersedes, if not nil, reports whether the record at a later line replaces one with the same key
	// at an earlier line, as one on a later page of a reply does. It stands in for Duplicates.
	Supersedes func(later, earlier int64) bool `yaml:"-"`
	// Doubt, if not nil, is called when the input has ended. If it gives a reason why the input may
	// not be whole, a snapshot fails rather than delete anything, unless MaxDelete is set.
	Doubt func() string `yaml:"-"`
	// Events, if not nil, says that the input is rows from messages. It needs a TimeColumn.
	Events *Events `yaml:"-"`
	// DryRun does all of the load but the commit.
	DryRun bool `yaml:"-"`
	// OnChange, if not nil, is called before the commit with each change that the load made.
	OnChange func(Change) error `yaml:"-"`
	// OnProgress, if not nil, is told of each stage after the reading, and how many of its rows are done.
	// Calls do not overlap.
	OnProgress func(stage string, done, total int64) `yaml:"-"`

	// retried is set by [Warehouse.Retry], and has an entry for each source.
	retried []*retriedInput `yaml:"-"`
}

// Result says what a run did.
type Result struct {
	// Run is the run's number, counted from 1. It is 0 for a dry run.
	Run       int64 `json:"run"`
	Inserted  int64 `json:"inserted"`
	Updated   int64 `json:"updated"`
	Deleted   int64 `json:"deleted"`
	Unchanged int64 `json:"unchanged"`
	Rejected  int64 `json:"rejected"`

	// Table is the table as the run left it.
	Table *Table `json:"-"`
	// Created is set if the run created the table.
	Created bool `json:"-"`
	// Notes says, a line each, what was recognised, skipped, added or widened, and why a column stayed text.
	Notes []string `json:"-"`
}

// Add counts into r what another load of the same run did. Table becomes that load's.
func (r *Result) Add(more *Result) {
	r.Run, r.Table, r.Created, r.Notes = more.Run, more.Table, r.Created || more.Created, append(r.Notes, more.Notes...)
	r.Inserted += more.Inserted
	r.Updated += more.Updated
	r.Deleted += more.Deleted
	r.Unchanged += more.Unchanged
	r.Rejected += more.Rejected
}

// UsageError says that options are wrong whatever the data is.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

func usagef(format string, args ...any) error {
	return &UsageError{Message: fmt.Sprintf(format, args...)}
}

// Change is what became of one key between two points.
type Change struct {
	Table string
	// Schema describes Old and New, which hold the user's columns.
	Schema *record.Schema
	// Key holds the positions of the key's columns, and is empty if the table has no key.
	Key []int
	Op  Op
	// Old is nil for an insert, and New for a delete. They are valid only during the call that gets them.
	Old, New []record.Value
}
