// Package sqltext writes the SQL that the dialects for database servers have in common.
// Tables are passed by their quoted names.
package sqltext

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Upkeep is the table that holds a row for each layout: what its triggers were made as, and whether
// its current table has drifted. Triggers update that row first, so other clients take turns by it.
const Upkeep = "_garner_upkeep"

// MaxKeyBytes is the longest text in a key. An index entry of PostgreSQL has 2,704 bytes, with its
// header, _valid_from and _seq, and MySQL is told to sort by this much.
const MaxKeyBytes = 2600

// KeyTooLong refuses a value past MaxKeyBytes.
func KeyTooLong(v record.Value) error {
	return fmt.Errorf("the key has %d bytes, and this database can index %d; choose a shorter --key", len(v.Data), MaxKeyBytes)
}

// ObjectName names an index, trigger or the like of a layout.
func ObjectName(l *warehouse.Layout, role string) string {
	return fmt.Sprintf("_garner_%d_%s", l.ID, role)
}

// Names gives the names of columns.
func Names(columns []warehouse.ColumnType) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// Kinds gives the types of columns.
func Kinds(columns []warehouse.ColumnType) []record.Kind {
	kinds := make([]record.Kind, len(columns))
	for i, column := range columns {
		kinds[i] = column.Type
	}
	return kinds
}

// FieldNames gives the names of a batch's fields.
func FieldNames(b *record.Batch) []string {
	names := make([]string, len(b.Schema.Fields))
	for i, field := range b.Schema.Fields {
		names[i] = field.Name
	}
	return names
}

// Each and List spare the dialects a second import.
var Each, List = sqlconn.Each, sqlconn.List

// Stored lists the stored columns of a layout, each after a prefix such as "h.".
func Stored(l *warehouse.Layout, prefix string) string {
	return Each(Names(l.Stored()), prefix+"@", ", ")
}

// NotKey gives the names of the stored columns outside the key.
func NotKey(l *warehouse.Layout) []string {
	key := l.KeyNames()
	return slices.DeleteFunc(Names(l.Stored()), func(name string) bool { return slices.Contains(key, name) })
}

// SameKey says that the rows called a and b have one key.
func SameKey(l *warehouse.Layout, a, b string) string {
	return Each(l.KeyNames(), a+".@ = "+b+".@", " AND ")
}

// NewestSeq is a query for the _seq of the newest version of the key of the row called row.
func NewestSeq(l *warehouse.Layout, history, row string) string {
	return fmt.Sprintf(`SELECT n._seq FROM %s n WHERE %s ORDER BY n._valid_from DESC, n._seq DESC LIMIT 1`,
		history, SameKey(l, "n", row))
}

// IsNewest says that the version called h is its key's newest.
func IsNewest(l *warehouse.Layout, history string) string {
	return "h._seq = (" + NewestSeq(l, history, "h") + ")"
}

// NewestOf picks, as h, those of versions that are their key's newest, once they are in the history.
func NewestOf(l *warehouse.Layout, history string, versions *warehouse.Versions) string {
	stamps := versions.Stamps
	added := fmt.Sprintf("h._seq BETWEEN %d AND %d", stamps[0].Seq, stamps[len(stamps)-1].Seq)
	if !versions.Newest {
		return added + " AND " + IsNewest(l, history)
	}
	if !slices.ContainsFunc(stamps, func(s warehouse.Stamp) bool { return s.Replaces == warehouse.Past }) {
		return added
	}
	newest := []byte(" AND h._seq IN (0") // which no version has
	for _, s := range stamps {
		if s.Replaces != warehouse.Past {
			newest = strconv.AppendInt(append(newest, ','), s.Seq, 10)
		}
	}
	return added + string(newest) + ")"
}

// ValidTo is the view's last column.
const ValidTo = "_valid_to"

// Versions is the query of a layout's view, with the given columns. key lists expressions that tell
// the keys of the versions called h apart.
func Versions(l *warehouse.Layout, history, key string, columns []string) string {
	return fmt.Sprintf(`SELECT %s FROM (
  SELECT %s, lead(h._valid_from) OVER (PARTITION BY %s ORDER BY h._valid_from, h._seq) AS _valid_to FROM %s h) v
WHERE v._op <> 'delete' AND (v._valid_to IS NULL OR v._valid_to <> v._valid_from)`,
		Each(columns, "v.@", ", "), Stored(l, "h."), key, history)
}

// ViewColumns gives the columns of a new view.
func ViewColumns(l *warehouse.Layout) []string { return append(Names(l.Stored()), ValidTo) }

// CheckColumns refuses to rebuild a table that has a column which somebody else added, as its values would be lost.
func CheckColumns(l *warehouse.Layout, table string, has []string) error {
	stored := Names(l.Stored())
	for _, name := range has {
		if !slices.Contains(stored, name) {
			return fmt.Errorf("table %q must be rebuilt, but garner did not add its column %q; move that to a table of your own", table, name)
		}
	}
	return nil
}

// IndexName names the index that Tx.Index makes.
func IndexName(l *warehouse.Layout, column int) string {
	return ObjectName(l, fmt.Sprint("by_", column))
}
