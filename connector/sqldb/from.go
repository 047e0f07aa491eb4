package sqldb

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/connector/sqldb/internal/statement"
	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/suggest"
	"github.com/garner/garner/record"
)

// From says what to read. It needs one of Table and Query.
type From struct {
	// Table names a table or view.
	Table string `yaml:"table"`
	// Query is a SELECT, in the database's own SQL.
	Query string `yaml:"query"`
	// Since names a column that grows, such as updated_at. Each run then reads only the rows that earlier ones have not.
	Since string `yaml:"since"`
}

// Validate reports what is wrong whatever the database holds.
func (f From) Validate() error {
	if (f.Table == "") == (strings.TrimSpace(f.Query) == "") {
		return errors.New("give one of table and query")
	}
	return nil
}

// Input is a table or query as it is at one moment. One reader at a time may be open.
type Input struct {
	// Missed counts the rows that have come in below the key after which it reads, for [Feed].
	Missed int64

	from    From
	db      Database
	conn    Conn
	columns []Column // nil for a query
	key     []int    // positions of the primary key's columns
	start   cursor
	sql     string
	args    []record.Value
	latest  *reader
}

// cursor is where an input goes on.
type cursor struct {
	// After is the key of the last row that was read, and Rows how many that were.
	After []record.Value `json:"after,omitempty"`
	Rows  int64          `json:"rows,omitempty"`
	// Since is the greatest value of that column. Rows that have it, or null, are read again, since more
	// may have come; Seen holds the hashes of those that were given already.
	Since *record.Value `json:"since,omitempty"`
	Seen  []uint64      `json:"seen,omitempty"`
}

func (c cursor) String() string {
	text, _ := json.Marshal(c) // it holds nothing that could fail
	return string(text)
}

// Open starts to read after a cursor that [Input.Cursor] or [Input.Checkpoint] gave, or from the beginning.
func (f From) Open(ctx context.Context, db Database, after string) (_ *Input, err error) {
	in := &Input{from: f, db: db}
	if err := cmp.Or(f.Validate(), json.Unmarshal([]byte(cmp.Or(after, "{}")), &in.start)); err != nil {
		return nil, err
	}
	if in.conn, err = db.Connect(ctx, false); err != nil {
		return nil, err
	}
	if err := in.plan(ctx); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return in, nil
}

func (in *Input) plan(ctx context.Context) (err error) {
	if in.from.Table == "" {
		if in.sql = in.from.Query; in.from.Since != "" {
			in.sql = "SELECT * FROM (\n" + strings.TrimRight(in.sql, "; \t\r\n") + "\n) AS q"
			in.planSince(in.from.Since)
		}
		return nil
	}
	if in.columns, err = in.conn.Describe(ctx, in.from.Table); err != nil {
		return err
	}
	if len(in.columns) == 0 {
		return fmt.Errorf("there is no table %q to read", in.from.Table)
	}
	names, key := Names(in.columns), Names(primaryKey(in.columns))
	var list []string
	for _, c := range in.columns {
		list = append(list, cmp.Or(c.Select, sqlconn.Quote(c.Name)))
	}
	in.sql = "SELECT " + strings.Join(list, ", ") + " FROM " + in.db.Dialect().Name(in.from.Table)
	if in.from.Since != "" {
		at := findName(names, in.from.Since)
		if at < 0 {
			return fmt.Errorf("the table %s has no column %q for since%s", in.from.Table, in.from.Since, suggest.DidYouMean(in.from.Since, names))
		}
		in.planSince(names[at], key...)
		return nil
	}
	return in.planKeyset(ctx, key)
}

func (in *Input) planSince(since string, key ...string) {
	if in.start.Since != nil {
		in.sql += sqlconn.Each([]string{since}, " WHERE @ >= ? OR @ IS NULL", "")
		in.args = []record.Value{*in.start.Since}
	}
	in.sql += " ORDER BY " + sqlconn.List(append([]string{since}, key...))
}

func (in *Input) planKeyset(ctx context.Context, key []string) error {
	if len(key) == 0 {
		return nil
	}
	if ok, err := in.canSeek(ctx); err != nil {
		return err
	} else if ok {
		for _, name := range key {
			in.key = append(in.key, slices.Index(Names(in.columns), name))
		}
	}
	if in.args = in.start.After; in.args != nil {
		if len(in.args) != len(in.key) {
			return fmt.Errorf("%w: the table %s can no longer be read on from its key; --restart starts over", ErrChanged, in.from.Table)
		}
		row, values := "("+sqlconn.List(key)+")", statement.Parameters(1, len(key))
		in.sql += " WHERE " + row + " > " + values
		count, err := firstRow(ctx, in.conn, "SELECT count(*) FROM "+in.db.Dialect().Name(in.from.Table)+" WHERE "+row+" <= "+values, in.args...)
		if err != nil {
			return err
		}
		in.Missed = max(count[0].Int()-in.start.Rows, 0)
	}
	in.sql += " ORDER BY " + sqlconn.List(key)
	return nil
}

// canSeek reports whether "greater than a row's key" gives just the rows after it. A float does not always
// come back as it is stored, an enum sorts in one way and compares in another, and SQLite lets a key hold null.
func (in *Input) canSeek(ctx context.Context) (bool, error) {
	for _, c := range primaryKey(in.columns) {
		if c.Kind == record.Float || strings.HasPrefix(c.Declared, "enum(") {
			return false, nil
		}
		if in.db.Dialect().Flexible {
			row, err := firstRow(ctx, in.conn, "SELECT 1 FROM "+in.db.Dialect().Name(in.from.Table)+" WHERE "+sqlconn.Quote(c.Name)+" IS NULL LIMIT 1")
			if err != nil || row != nil {
				return false, err
			}
		}
	}
	return true, nil
}

// Source gives the records.
func (in *Input) Source() record.Source {
	name := "sql table " + in.from.Table
	if in.from.Table == "" {
		name = "sql query"
	}
	return record.Source{Name: name, Open: func(ctx context.Context) (record.Reader, error) {
		rows, err := in.conn.Query(ctx, in.sql, in.args...)
		if err != nil {
			return nil, err
		}
		in.latest = newReader(in, rows)
		return in.latest, nil
	}}
}

// Database gives the database that is read.
func (in *Input) Database() Database { return in.db }

// Cursor gives, once all has been read, where the next run starts under Since.
func (in *Input) Cursor() string {
	if in.latest == nil {
		return in.start.String()
	}
	return cursor{Since: in.latest.since, Seen: slices.Concat(in.latest.atSince, in.latest.atNull)}.String()
}

// HasCheckpoints reports whether the rows come in the order of a key, after which a run can go on.
func (in *Input) HasCheckpoints() bool { return in.key != nil }

// Checkpoint gives the cursor after the row at a line of the latest batches.
func (in *Input) Checkpoint(line int64) (string, bool) {
	key := in.latest.keyAt(line)
	if key == nil {
		return "", false
	}
	return cursor{After: key, Rows: in.start.Rows + line}.String(), true
}

// Close ends the connection. It may be called twice.
func (in *Input) Close() (err error) {
	if in.conn != nil {
		err, in.conn = in.conn.Close(), nil
	}
	return err
}
