package warehouse

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/garner/garner/record"
)

// givenColumn says, in a table with a time column, which columns a version's own record stated.
const givenColumn = "_given"

// table is a table's entry in the catalog, stored as JSON. docs/layout.md describes it.
type table struct {
	ID      int64  `json:"-"`
	Name    string `json:"-"`
	Current string `json:"current"`
	History string `json:"history"`
	View    string `json:"view"`
	shape
	Links  []Link `json:"links,omitempty"`
	Origin string `json:"origin,omitempty"`

	DeleteWhen string `json:"delete_when,omitempty"`

	LastSeq  int64 `json:"last_seq"` // rows above it are another client's, and have yet to be adopted
	Rows     int64 `json:"rows"`
	Versions int64 `json:"versions"`
	Newest   int64 `json:"newest"` // the latest _valid_from, in microseconds
	// Revision counts the times that stored rows were erased, rewritten or repaired.
	Revision int64 `json:"revision,omitempty"`
	// Unordered is set once _valid_from may no longer ascend with _seq, and Foreign once another client has written.
	Unordered bool `json:"unordered,omitempty"`
	Foreign   bool `json:"foreign,omitempty"`
	// Deletes is set once garner has written a delete. Until then each key with a history has a current row.
	Deletes bool `json:"deletes,omitempty"`
	// EmptyText is set once garner has been given empty text for the table.
	EmptyText bool `json:"empty_text,omitempty"`
	// Resource is set if messages have fed the table.
	Resource *Resource `json:"resource,omitempty"`
	replaced bool      // by Run.Replace

	Salt      string     `json:"salt"`
	Forgotten int64      `json:"forgotten,omitempty"`
	Digest    digestInfo `json:"digest,omitzero"`
}

// shape is the part of a table that a load plans.
type shape struct {
	// Columns only ever grows at its end, as hashes name columns by position.
	Columns    []column `json:"columns"`
	Key        []int    `json:"key"`
	TimeColumn string   `json:"time_column,omitempty"`
}

type column struct {
	Name   string       `json:"name"`
	Header string       `json:"header,omitempty"`
	Source string       `json:"source,omitempty"` // the ID of the field that made the column
	Type   record.Kind  `json:"type"`
	Fixed  bool         `json:"fixed,omitempty"`
	Style  record.Style `json:"style,omitempty"`
	// Was is the type that a text column had up to version WasUntil.
	Was      record.Kind `json:"was,omitempty"`
	WasUntil int64       `json:"was_until,omitempty"`
}

// own reports whether the column is garner's. No user's column starts with an underscore.
func (c *column) own() bool { return strings.HasPrefix(c.Name, "_") }

// respell gives text as the column would have stored it before it turned to text.
func (c *column) respell(v record.Value, scratch *record.Batch) record.Value {
	if c.Was == record.Null || v.IsNull() {
		return v
	}
	former := record.Reading{Type: c.Was, Style: c.Style, Known: true, Whole: true}
	if c.Style == record.Plain || c.Style == record.Mixed {
		former.Style = record.Point
	}
	if out, ok := former.Convert(record.Value{Kind: record.Untyped, Data: v.Data}, scratch); ok && !out.IsNull() {
		return record.Value{Kind: record.Text, Data: out.Data}
	}
	return v
}

func (s *shape) clone() shape {
	return shape{Columns: slices.Clone(s.Columns), Key: slices.Clone(s.Key), TimeColumn: s.TimeColumn}
}

func (s *shape) keyless() bool { return len(s.Key) == 1 && s.Columns[s.Key[0]].Name == KeyColumn }

func (s *shape) position(name string) int {
	return slices.IndexFunc(s.Columns, func(c column) bool { return c.Name == name })
}

// lookUp finds the column that a user means by its name or its header.
func (s *shape) lookUp(name string) int {
	name = strings.TrimSpace(name)
	for _, matches := range []func(c column) bool{
		func(c column) bool { return c.Name == name },
		func(c column) bool { return c.Header == name },
		func(c column) bool { return strings.TrimSuffix(c.Name, "_") == record.SnakeCase(name) },
	} {
		if at := slices.IndexFunc(s.Columns, matches); at >= 0 && !s.Columns[at].own() {
			return at
		}
	}
	return -1
}

// userColumns gives the user's columns and their positions.
func (s *shape) userColumns() (columns []ColumnType, positions []int) {
	for i, c := range s.Columns {
		if !c.own() {
			columns, positions = append(columns, ColumnType{c.Name, c.Type}), append(positions, i)
		}
	}
	return columns, positions
}

func (s *shape) keyColumns() []ColumnType {
	columns := make([]ColumnType, len(s.Key))
	for i, at := range s.Key {
		columns[i] = ColumnType{s.Columns[at].Name, s.Columns[at].Type}
	}
	return columns
}

func (s *shape) keyNames() []string { return namesOf(s.keyColumns()) }

// keyOf appends the key's cells of a row to dst.
func (s *shape) keyOf(dst, row []record.Value) []record.Value {
	for _, at := range s.Key {
		dst = append(dst, row[at])
	}
	return dst
}

// describeKey spells a row's key for a message.
func (s *shape) describeKey(row []record.Value) string {
	parts := make([]string, len(s.Key))
	for i, at := range s.Key {
		parts[i] = fmt.Sprintf("%s=%q", s.Columns[at].Name, record.Shorten(row[at].String()))
	}
	return strings.Join(parts, ", ")
}

func (t *table) layout() *Layout { return t.layoutOf(&t.shape) }

func (t *table) layoutOf(s *shape) *Layout {
	l := &Layout{ID: t.ID, Current: t.Current, History: t.History, View: t.View, Key: s.Key}
	for _, c := range s.Columns {
		l.Columns = append(l.Columns, ColumnType{c.Name, c.Type})
	}
	return l
}

// newTable names a table that does not exist yet.
func newTable(options *LoadOptions) (*table, error) {
	name := options.Table
	t := &table{
		Name:    name,
		Current: strings.ReplaceAll(cmp.Or(options.CurrentName, "{table}"), "{table}", name),
		History: strings.ReplaceAll(cmp.Or(options.HistoryName, "{table}_history"), "{table}", name),
		View:    name + "_versions",
		Salt:    rand.Text(),
	}
	for _, name := range []string{t.Name, t.Current, t.History, t.View} {
		if err := checkTableName(name); err != nil {
			return nil, err
		}
	}
	if strings.EqualFold(t.Current, t.History) || strings.EqualFold(t.Current, t.View) || strings.EqualFold(t.History, t.View) {
		return nil, usagef("the current table, the history table and the view %s need different names", t.View)
	}
	return t, nil
}

func checkTableName(name string) error {
	lower := strings.ToLower(name)
	switch {
	case strings.TrimSpace(name) == "":
		return usagef("the table needs a name; give one with --table")
	case len(name) > maxNameBytes:
		return usagef("the name %q is longer than %d bytes; give a shorter one with --table", name, maxNameBytes)
	case strings.HasPrefix(lower, "_garner_") || strings.HasPrefix(lower, "sqlite_"):
		return usagef("the name %q is reserved; give another with --table", name)
	case strings.ContainsAny(name, "\"`?") || strings.ContainsFunc(name, unicode.IsControl) ||
		!utf8.ValidString(name) || name != strings.TrimSpace(name):
		return usagef("%q cannot name a table; try --table %s", name, cmp.Or(record.SnakeCase(name), "data"))
	}
	return nil
}

// Table is what the catalog knows of a table.
type Table struct {
	// Name is what garner calls the table. The others are its names in SQL.
	Name, CurrentName, HistoryName, ViewName string
	// Columns holds the user's columns.
	Columns []Column
	// Key is empty if the table has none.
	Key        []string
	TimeColumn string
	// Rows counts the current table, and Versions the history.
	Rows, Versions int64
	// Links and Origin are as the last load that gave them said.
	Links  []Link
	Origin string
}

// Column is one of the user's columns.
type Column struct {
	// Header is what the input that brought the column called it.
	Name, Header string
	Type         record.Kind
	// Fixed is set if the user named the type.
	Fixed bool
	// Was is the type that a text column had before a value widened it, or Null.
	Was record.Kind
}

// Lists gives the names and headers of the JSON columns, which a document reader should keep whole.
func (t *Table) Lists() []string {
	return t.namesOf(func(kind record.Kind) bool { return kind == record.JSON })
}

// Singles gives the names and headers of the columns that have had values other than JSON.
func (t *Table) Singles() []string {
	return t.namesOf(func(kind record.Kind) bool { return kind != record.JSON && kind != record.Null })
}

func (t *Table) namesOf(wanted func(record.Kind) bool) (names []string) {
	for _, c := range t.Columns {
		if wanted(c.Type) {
			names = append(names, c.Name, c.Header)
		}
	}
	return slices.Compact(names)
}

func (t *table) public() *Table {
	out := &Table{
		Name: t.Name, CurrentName: t.Current, HistoryName: t.History, ViewName: t.View,
		TimeColumn: t.TimeColumn, Rows: t.Rows, Versions: t.Versions, Links: slices.Clone(t.Links), Origin: t.Origin,
	}
	if !t.keyless() {
		out.Key = t.keyNames()
	}
	for _, c := range t.Columns {
		if !c.own() {
			out.Columns = append(out.Columns, Column{Name: c.Name, Header: c.Header, Type: c.Type, Fixed: c.Fixed, Was: c.Was})
		}
	}
	return out
}

// Tables lists the tables by name.
func (w *Warehouse) Tables(ctx context.Context) (tables []*Table, err error) {
	err = w.read(ctx, func(v *view) error {
		for _, t := range v.catalog.tables {
			if _, err := v.table(ctx, t.Name); err == nil {
				tables = append(tables, t.public())
			} else if !errors.Is(err, ErrNoTable) {
				return err
			}
		}
		return nil
	})
	slices.SortFunc(tables, func(a, b *Table) int { return strings.Compare(a.Name, b.Name) })
	return tables, err
}

// Table describes one table, or gives an error that wraps ErrNoTable or ErrNoDatabase.
func (w *Warehouse) Table(ctx context.Context, name string) (table *Table, err error) {
	err = w.read(ctx, func(v *view) error {
		t, err := v.table(ctx, name)
		if err == nil {
			table = t.public()
		}
		return err
	})
	return table, err
}

// table gives a table with other clients' rows taken into account.
func (v *view) table(ctx context.Context, name string) (*table, error) {
	t, err := v.catalog.require(ctx, v, name)
	if err == nil {
		_, err = t.catchUp(ctx, v)
	}
	return t, err
}
