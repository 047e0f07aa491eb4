package warehouse

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/garner/garner/record"
)

// FormatVersion is the version of the stored layout that this garner writes, and the newest that it opens.
const FormatVersion = 1

// ErrNoTable is wrapped in the error of naming a table that the warehouse does not have.
var ErrNoTable = errors.New("no such table")

// ownTable is one of garner's own tables.
type ownTable struct {
	name    string
	key     []string
	columns []ColumnType
}

var (
	formatTable = ownTable{"_garner_format", []string{"version"}, []ColumnType{{"version", record.Int}}}
	tablesTable = ownTable{"_garner_tables", []string{"id"}, []ColumnType{
		{"id", record.Int}, {"name", record.Text}, {"definition", record.Text},
	}}
	// ownTables ends with the one whose presence says that all are there.
	ownTables = []ownTable{tablesTable, runsTable, rejectsTable, cursorsTable, digestTable, forgottenTable, formatTable}
)

// insert adds rows, each with a value for every column.
func (o *ownTable) insert(ctx context.Context, tx Tx, rows ...[]record.Value) error {
	if len(rows) == 0 {
		return nil
	}
	var b record.Batch
	b.Reset(schemaOf(o.columns))
	for i, row := range rows {
		copy(b.AddRow(int64(i+1)), row)
	}
	return tx.Insert(ctx, o.name, &b)
}

// remove deletes the rows that meet a condition.
func (o *ownTable) remove(ctx context.Context, tx Tx, where string, args ...record.Value) (int64, error) {
	return tx.Exec(ctx, "DELETE FROM "+tx.Name(o.name)+" WHERE "+where, args...)
}

type catalog struct {
	// exists is false in a database that garner has never written to.
	exists bool
	tables []*table
}

func readCatalog(ctx context.Context, s Session) (*catalog, error) {
	exists, err := s.Exists(ctx, formatTable.name)
	if err != nil || !exists {
		return &catalog{}, err
	}
	version, err := queryInt(ctx, s, `SELECT max("version") FROM `+s.Name(formatTable.name))
	if err != nil {
		return nil, err
	}
	if version > FormatVersion {
		return nil, fmt.Errorf("this warehouse has format version %d, and this garner knows only up to %d; use a newer garner",
			version, FormatVersion)
	}
	c := &catalog{exists: true}
	sql := `SELECT "id", "name", "definition" FROM ` + s.Name(tablesTable.name) + ` ORDER BY "id"`
	return c, eachRow(ctx, s, sql, typesOf(tablesTable.columns), nil, func(row []record.Value) error {
		t := &table{ID: row[0].Int(), Name: row[1].String()}
		c.tables = append(c.tables, t)
		if err := json.Unmarshal(row[2].Data, t); err != nil {
			return fmt.Errorf("the entry of table %s in %s is damaged: %w", t.Name, tablesTable.name, err)
		}
		return nil
	})
}

func (c *catalog) create(ctx context.Context, tx Tx) error {
	for _, o := range ownTables {
		if err := tx.CreatePlain(ctx, o.name, o.columns, o.key); err != nil {
			return err
		}
	}
	c.exists = true
	return formatTable.insert(ctx, tx, ints(FormatVersion))
}

// named ignores letter case, as SQLite does.
func (c *catalog) named(name string) *table {
	at := slices.IndexFunc(c.tables, func(t *table) bool { return strings.EqualFold(t.Name, name) })
	if at < 0 {
		return nil
	}
	return c.tables[at]
}

// find gives nil for a table that was never loaded, or whose history a user has dropped.
func (c *catalog) find(ctx context.Context, s Session, name string) (*table, error) {
	t := c.named(name)
	if t == nil {
		return nil, nil
	}
	if exists, err := s.Exists(ctx, t.History); err != nil || !exists {
		return nil, err
	}
	return t, nil
}

func (c *catalog) require(ctx context.Context, s Session, name string) (*table, error) {
	if t, err := c.find(ctx, s, name); t != nil || err != nil {
		return t, err
	}
	if t := c.named(name); t != nil {
		return nil, fmt.Errorf("%w: %s; %s has been dropped", ErrNoTable, name, t.History)
	}
	if len(c.tables) == 0 {
		return nil, fmt.Errorf("%w: %s; nothing has been loaded yet", ErrNoTable, name)
	}
	names := make([]string, len(c.tables))
	for i, t := range c.tables {
		names[i] = t.Name
	}
	return nil, fmt.Errorf("%w: %s; the tables are %s", ErrNoTable, name, listSome(names))
}

// reserve gives a new table its ID, if none of its names is taken.
func (r *Run) reserve(ctx context.Context, t *table) error {
	dropped := r.catalog.named(t.Name)
	if dropped != nil && dropped.replaced {
		t.Current, t.History, t.View = dropped.Current, dropped.History, dropped.View
	}
	for _, name := range []string{t.Current, t.History, t.View} {
		switch taken, err := r.tx.Exists(ctx, name); {
		case err != nil:
			return err
		case taken && dropped != nil:
			return fmt.Errorf("%s has been dropped, but %s is still there; drop that too, and %s starts anew", dropped.History, name, t.Name)
		case taken:
			return fmt.Errorf("the database already has a table named %s, which garner did not create for %s and will not alter; "+
				"give another name with --table", name, t.Name)
		}
	}
	t.ID = 1
	if tables := r.catalog.tables; len(tables) > 0 {
		t.ID = tables[len(tables)-1].ID + 1
	}
	if dropped == nil {
		return nil
	}
	return r.succeed(ctx, dropped, t)
}

// succeed removes what is left of a dropped table, but for its runs. Its forgotten keys stay forgotten.
func (r *Run) succeed(ctx context.Context, dropped, t *table) error {
	t.Salt, t.Forgotten = dropped.Salt, dropped.Forgotten
	sql := "UPDATE " + r.tx.Name(forgottenTable.name) + ` SET "table_id" = ? WHERE "table_id" = ?`
	if _, err := r.tx.Exec(ctx, sql, ints(t.ID, dropped.ID)...); err != nil {
		return err
	}
	for _, o := range []ownTable{rejectsTable, cursorsTable, digestTable} {
		if _, err := o.remove(ctx, r.tx, `"table_id" = ?`, record.IntValue(dropped.ID)); err != nil {
			return err
		}
	}
	r.catalog.tables = slices.DeleteFunc(r.catalog.tables, func(other *table) bool { return other == dropped })
	_, err := tablesTable.remove(ctx, r.tx, `"id" = ?`, record.IntValue(dropped.ID))
	return err
}

func (c *catalog) save(ctx context.Context, tx Tx, t *table) error {
	definition, err := json.Marshal(t)
	if err != nil {
		return err
	}
	text := record.Value{Kind: record.Text, Data: definition}
	if slices.Contains(c.tables, t) {
		_, err = tx.Exec(ctx, "UPDATE "+tx.Name(tablesTable.name)+` SET "definition" = ? WHERE "id" = ?`, text, record.IntValue(t.ID))
		return err
	}
	c.tables = append(c.tables, t)
	return tablesTable.insert(ctx, tx, []record.Value{record.IntValue(t.ID), record.TextValue(t.Name), text})
}

// listSome joins the first few items, and counts the others.
func listSome(items []string) string {
	const most = 12
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// plural gives "1 row" or "2 rows".
func plural[N int | int64](n N, noun string) string { return english.Plural(int(n), noun, noun+"s") }
