package warehouse

import (
	"context"
	"errors"

	"github.com/garner/garner/record"
)

// Dialect is one kind of database, as the warehouse needs it. It holds SQL and no rules: the front
// decides what is stored, and writes what SQL it can itself.
//
// That SQL is the common subset of SQLite, PostgreSQL and MySQL 8 or MariaDB 10.6. Names stand in
// "double quotes" and parameters are question marks; a name may hold any character but a quote or a
// question mark. Values go both ways in canonical spelling.
//
// Every call ends soon after its context does. No error shows a password.
type Dialect interface {
	// Read starts a read-only view of one moment. It neither waits for a writer nor holds one up
	// for long. It creates nothing: where there is no database it gives ErrNoDatabase.
	Read(ctx context.Context) (Session, error)
	// Write waits for as long as ctx lets it until no other garner writes to this warehouse, and starts a transaction.
	Write(ctx context.Context) (Tx, error)
	// Close frees what the dialect holds.
	Close() error
}

// ErrNoDatabase is wrapped in the error of reading a database that does not exist.
var ErrNoDatabase = errors.New("no such database")

// Session is a transaction, for one goroutine at a time. Each reader is closed before the next call.
type Session interface {
	// Query runs a statement that gives rows. Its reader gives at least one batch, for the schema.
	// If types is not nil it holds the type of each result column: the values come as those kinds,
	// spelled canonically, but one that another client stored and that does not fit comes as Text.
	// Otherwise the statement is a user's: it runs as written, alone, with no way to write, and
	// each value takes the kind that the database gives it.
	Query(ctx context.Context, sql string, types []record.Kind, args ...record.Value) (record.Reader, error)
	// Exists reports whether anything that a table's name can clash with has this name.
	Exists(ctx context.Context, name string) (bool, error)
	// Name gives the quoted name by which this session's SQL reaches a table.
	Name(table string) string
	// Find gives the rows of a table's current or history table whose columns by equal those of a
	// row of wanted, in any order, with the columns of Layout.Stored. by is the key, or "_seq" alone.
	// Rows of wanted are distinct and sorted, and may be some thousands.
	Find(ctx context.Context, l *Layout, table string, by []string, wanted *record.Batch) (record.Reader, error)
	// Close ends the session, and undoes all that was not committed. It works after ctx has ended, and twice.
	Close() error
}

// Tx is a session that writes. All that it does, to schema and rows alike, takes effect at Commit
// or not at all, whenever the process or the connection dies; it sees its own changes at once.
// Methods keep no batch or Versions after they return.
type Tx interface {
	Session
	// Exec runs a statement that changes rows, and gives how many it met. Triggers need not fire.
	Exec(ctx context.Context, sql string, args ...record.Value) (int64, error)
	// CreatePlain creates one of garner's own tables. Text and Bytes may be of any length; key columns are Int.
	// The key is a primary key, and may be empty.
	CreatePlain(ctx context.Context, table string, columns []ColumnType, key []string) error
	// Insert adds rows to a table made by CreatePlain, into the columns that their schema names.
	Insert(ctx context.Context, table string, rows *record.Batch) error

	// Create creates the two tables of l, to be filled in bulk. Until the bulk is finished or
	// aborted, nothing else is called. The front has checked that no name of l is taken.
	Create(ctx context.Context, l *Layout) (Bulk, error)
	// Claim is called before anything else is done with an existing table. It keeps other clients
	// from writing to the table until the transaction ends, and waits for those that are writing.
	// If triggers, indexes or the view are missing or outdated it makes them anew. It reports
	// whether the current table may have drifted from the history: because a trigger was missing or
	// outdated, or because another client wrote to the current table itself since the last Claim.
	Claim(ctx context.Context, l *Layout) (drifted bool, err error)
	// Refresh makes the current table, from the history, what the triggers would have made it.
	Refresh(ctx context.Context, l *Layout) error
	// Extend adds the columns of l after the first had, all null, and fits triggers and view to them.
	Extend(ctx context.Context, l *Layout, had int) error
	// Rewrite replaces the history of old by the versions that next gives, in order of Seq, until
	// it gives nil, and refreshes the current table. l has old's names and starts with old's
	// columns, some with other types. If old's key is KeyColumn l may have another, and that column
	// then holds nulls. next does not use the transaction. Users' own views, indexes
	// and grants on the tables survive, or the error names the one in the way.
	Rewrite(ctx context.Context, old, l *Layout, next func() (*Versions, error)) error
	// Append adds versions to the history, and leaves the current table as the triggers would.
	// Their Seq ascend from above any that the table has had.
	Append(ctx context.Context, l *Layout, versions *Versions) error
	// Retire frees the names of a claimed layout for another, with a new ID, which Create makes before
	// the Commit. Other sessions go on reading the old tables until then. Users' own views, indexes and
	// grants pass to the new tables, or the error of Retire or Commit names the one in the way.
	Retire(ctx context.Context, l *Layout) error
	// Index makes sure that rows of the current table can be found by a column without reading them all.
	Index(ctx context.Context, l *Layout, column int) error

	// Storable says why this database cannot hold a value, or gives nil. It is asked only about
	// Text and JSON, from any goroutine at any time, and for each such cell of a load. The front puts
	// the column's name into advice that says "--type COLUMN=".
	Storable(v record.Value, inKey bool) error
	// Scrub asks that, as far as the database can, no byte of what this transaction deletes, nor of any
	// earlier copy of it, is left in its files when Commit returns.
	Scrub(ctx context.Context) error
	// Commit makes the transaction durable. Close is still called.
	Commit(ctx context.Context) error
}

// Bulk fills a new table. Every version is an insert of a different key, so both tables get the same rows.
type Bulk interface {
	// NewWriter gives a writer for the goroutine that calls it. Writers run at once. The Seq of each Versions
	// are consecutive, and together they count from 1 without a gap, but arrive only roughly in order.
	// Keys may repeat, in which case the bulk will be aborted.
	NewWriter() func(*Versions) error
	// Finish is called when all writers have returned. It adds the indexes, triggers and view.
	Finish(ctx context.Context, keys SortedKeys) error
	// Abort leaves the transaction as it was before Create.
	Abort(ctx context.Context) error
}

// SortedKeys lists the keys of a bulk in ascending order, for a dialect that builds its own
// indexes. Numbers go by value and all else by its bytes. Several goroutines may read at once.
type SortedKeys interface {
	Len() int
	// At fills parts, one for each key column, with key i and gives its version's Seq.
	// It may reuse the memory of the Data that it finds in parts.
	At(i int, parts []KeyPart) (seq int64)
}

// KeyPart is one column of a key: Int for Bool and Int, Float for Decimal and Float, the raw bytes
// in Data for Bytes, and the canonical spelling in Data for the rest.
type KeyPart struct {
	Int   int64
	Float float64
	Data  []byte
}

// Widener is a Tx that may have a quicker way than Rewrite to widen columns.
type Widener interface {
	// Widen gives old's columns the types that they have in l, or reports that it has done nothing.
	// None is in the key, every stored value is canonical, and each keeps its spelling: the change
	// is from Null, from Int to Decimal, or to Text.
	Widen(ctx context.Context, old, l *Layout) (done bool, err error)
}

// NameReserver is a Dialect whose database does not let a column have certain names, even in quotes.
type NameReserver interface {
	Reserves(column string) bool
}
