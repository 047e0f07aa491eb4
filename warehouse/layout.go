package warehouse

import (
	"slices"

	"github.com/garner/garner/record"
)

// garner's own columns, which both tables of a layout have beside the user's.
const (
	// SeqColumn is the order of arrival. A row that another client inserts without one gets a number
	// above all that the table has ever had.
	SeqColumn = "_seq"
	// OpColumn is insert, update or delete. Where another client leaves it out it is insert or update.
	OpColumn = "_op"
	// ValidFromColumn is when the version became true, by default the time of its insertion. It is an
	// instant; where that is stored as text, it is in ValidFromLayout, so that it sorts.
	ValidFromColumn = "_valid_from"
	// RunColumn is the run that wrote the version, or null for another client.
	RunColumn = "_run"
	// HashColumn is a hash of the row's values, or null until garner has seen another client's row.
	HashColumn = "_hash"
	// KeyColumn stands in for the key of a table that has none. It is an Int among Layout.Columns,
	// and gets a random number where another client leaves it out.
	KeyColumn = "_key"
)

// ValidFromLayout spells ValidFromColumn, for time.Format. The front passes such parameters as an
// Instant in this spelling, trailing zeros and all.
const ValidFromLayout = "2006-01-02T15:04:05.000000Z"

// maxNameBytes is the longest name of a table, view or column: PostgreSQL's limit, kept everywhere.
const maxNameBytes = 63

// Layout is the SQL shape of one table: a history table indexed by key, a current table that is
// unique on the key, triggers on the first that keep the second, and a view.
//
// The current table holds each key's newest version by (_valid_from, _seq), unless that is a delete.
// The view has the history's columns and _valid_to: the _valid_from of the key's next version in that
// order, or null. It leaves out deletes, and versions whose _valid_to equals their _valid_from.
type Layout struct {
	// ID is unique in the warehouse. A dialect names its indexes, triggers and the like by it, after "_garner_".
	ID                     int64
	Current, History, View string
	// Columns does not list SeqColumn to HashColumn. A column of type Null is stored as Text.
	Columns []ColumnType
	// Key holds positions in Columns. It is never empty, and its columns are not null and compared exactly.
	Key []int
}

// ColumnType is a column as SQL sees it.
type ColumnType struct {
	Name string
	Type record.Kind
}

// ownColumns follow Layout.Columns in what Session.Find gives.
var ownColumns = []ColumnType{
	{SeqColumn, record.Int}, {OpColumn, record.Text}, {ValidFromColumn, record.Instant},
	{RunColumn, record.Int}, {HashColumn, record.Int},
}

// Stored gives Columns, then _seq, _op, _valid_from, _run and _hash. Tables may hold them in another order.
func (l *Layout) Stored() []ColumnType { return slices.Concat(l.Columns, ownColumns) }

// KeyNames gives the names of the key's columns.
func (l *Layout) KeyNames() []string {
	names := make([]string, len(l.Key))
	for i, at := range l.Key {
		names[i] = l.Columns[at].Name
	}
	return names
}

// Op is what a version did to its key.
type Op string

// The values of OpColumn.
const (
	Insert Op = "insert"
	Update Op = "update"
	Delete Op = "delete"
)

// Versions is a run of history rows.
type Versions struct {
	// Values holds the rows one after the other, each as wide as Layout.Columns. A value is Null or of its column's type.
	Values []record.Value
	// Stamps holds garner's own columns, one for each row.
	Stamps []Stamp
	// Newest promises that each row is its key's newest version, that no key occurs twice, and that
	// Stamp.Replaces is set, all but for the rows that are Past. A dialect may then write the current table itself instead of by trigger.
	Newest bool
}

// Stamp is garner's own part of a history row.
type Stamp struct {
	Seq       int64
	Op        Op
	ValidFrom int64 // microseconds since 1970
	Run       int64 // 0 is stored as null
	Hash      int64
	Replaces  int64 // the Seq of the key's current row, or 0 if it has none; see Versions.Newest
}

// Past is the Stamp.Replaces of a version that is not its key's newest, and so leaves the current table as it is.
const Past = -1

// Row gives the values of row i.
func (v *Versions) Row(i int) []record.Value {
	width := len(v.Values) / len(v.Stamps)
	return v.Values[i*width : (i+1)*width]
}
