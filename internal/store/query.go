package store

import (
	"strings"
	"time"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Query picks rows of a table. Only Table is required.
type Query struct {
	Table *Table
	// Columns are those to give.
	Columns []*Column
	// Where may be nil.
	Where Filter
	// Search is words, each of which must start a word in some column, whatever the case and accents. Any text is safe.
	Search string
	// Near is the point from which Distance counts.
	Near *Place
	// AsOf reads the table as it was, and History every version up to then.
	AsOf    warehouse.Point
	History bool
	// Order ends with the key, or for History and a Keyless table with Seq, whether it names that or not. Text sorts by its bytes.
	Order []Order
	// Limit is the most rows to give, or 0 for all.
	Limit, Offset int64
	// Indexed has the rows found by the table's index, as they are for a Search. That is quickest after [View.Facets].
	Indexed bool
}

// Place is a point on the earth, in degrees.
type Place struct{ Latitude, Longitude float64 }

// Order sorts by one column. Nulls come last unless NullsFirst is set.
type Order struct {
	Column                 *Column
	Descending, NullsFirst bool
}

// Filter is an And, Or, Not, Compare or Exists. Nulls behave as in SQL.
type Filter interface{ filter() }

type (
	// And holds if it is empty, and Or does not.
	And []Filter
	Or  []Filter
	Not struct{ Filter Filter }
	// Exists holds if a linked row meets Where, which may be nil.
	Exists struct {
		Link  *Link
		Where Filter
	}
	// Compare tests a column.
	Compare struct {
		Column   *Column
		Operator Operator
		// Values holds none for IsNull, any number for In, and else one. They are of the column's type, as
		// [Column.Parse] gives them, but Text for the operators that take a pattern.
		Values []record.Value
	}
)

func (And) filter()     {}
func (Or) filter()      {}
func (Not) filter()     {}
func (Exists) filter()  {}
func (Compare) filter() {}

// Operator is how a [Compare] tests. Each gives the same answer on every database.
type Operator uint8

const (
	Equal Operator = iota
	NotEqual
	Greater
	GreaterOrEqual
	Less
	LessOrEqual
	In
	IsNull
	// Like and ILike take SQL's patterns, for Text columns: % and _ and, to escape them, a backslash. ILike ignores case, of all letters.
	Like
	ILike
)

// Parse reads text as a value of the column's type, in canonical or ISO spelling. Its error is a *Refusal.
func (c *Column) Parse(text string) (record.Value, error) {
	if c.Type == record.Text {
		return record.TextValue(text), nil
	}
	reading := record.Reading{Type: c.Type, Asked: true, Whole: true}
	if isNumber(c.Type) && !strings.Contains(text, ",") { // 1,234 could be either of two numbers
		reading.Style = record.Point
	}
	if value, ok := reading.Convert(record.TextValue(text), &record.Batch{}); ok {
		return value, nil
	}
	return record.Value{}, refuse(Invalid, "%q does not fit %s, which is of type %s", record.Shorten(text), c.Name, c.Type)
}

// Aggregate is one figure over the rows of a query.
type Aggregate struct {
	Function Function
	// Column is nil only for Count, which then counts rows.
	Column *Column
}

// Function is what an [Aggregate] works out. The counts are Int. Min and Max are of the column's type. Sum is exact, an Int or
// Decimal of any length, but Float for a Float column. Mean is a Float. All but the counts are null where there is no value.
type Function uint8

const (
	Count Function = iota
	CountDistinct
	Sum
	Mean
	Min
	Max
)

// Facet counts the rows of a query by the values of a column that has few of them.
type Facet struct {
	Column *Column
	// Counts has the commonest values first, and may hold null. It leaves out of account those filters of the
	// query's top And that are In, Equal or IsNull on this column, or an Or of such, so that a second value can be picked.
	Counts []FacetCount
}

// FacetCount is how many rows have a value.
type FacetCount struct {
	Value record.Value
	Rows  int64
}

// Area is a rectangle on the map. East may be past 180, or West below -180.
type Area struct{ South, West, North, East float64 }

// Cluster is the rows in one cell of a grid.
type Cluster struct {
	// Place is their mean, and Area holds them all.
	Place
	Area Area
	Rows int64
	// Key is that of the row, if there is just one.
	Key []record.Value
}

// Version is one step in the life of a record: by a load, a form or an editor.
type Version struct {
	At time.Time
	// Op is insert, update or delete.
	Op string
	// Staff marks an edit of staff cells, whose Op is update.
	Staff bool
	// Run is 0 for such an edit, and for another SQL client. By names the editor or submitter, or else the run's pipeline or
	// source. It is empty where the user may not know.
	Run     int64
	By      string
	Changes []CellChange
}

// CellChange is what became of one cell.
type CellChange struct {
	Column   *Column
	Old, New record.Value
}

// Run is what one run did to one table, as far as the user may see. Its counts are of the rows that they may see.
type Run struct {
	Number                               int64
	Table                                *Table
	Started                              time.Time
	Pipeline, Source                     string
	Inserted, Updated, Deleted, Rejected int64
}

// RowChange is a version that a run wrote.
type RowChange struct {
	Key     []record.Value
	Op      string
	Changes []CellChange
}

// Reject is a record that a run set aside.
type Reject struct {
	Source      string
	Line        int64
	Reason, Raw string
}
