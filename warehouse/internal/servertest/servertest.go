// Package servertest tests what the dialects for database servers owe beyond the conformance suite:
// other clients, crashes, and servers that are set up otherwise.
package servertest

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Server is a kind of database server.
type Server struct {
	NewDialect func(url string) (warehouse.Dialect, error)
	// Fresh gives the URL of an empty database, and Private a server to kill.
	Fresh   func(testing.TB) string
	Private func(t testing.TB, args ...string) *testserver.Server
	// Client connects as another program would.
	Client func(t testing.TB, url string) Client
	// ListTables is a query for the names of all tables and views.
	ListTables string
	// DropTrigger is a query for statements that each drop one trigger.
	DropTrigger string
}

// Client runs a statement on a connection of its own, and gives the first column of its rows.
type Client func(sql string) ([]string, error)

// Must is the client for statements that are to succeed.
func (c Client) Must(t testing.TB, statements ...string) (rows []string) {
	t.Helper()
	for _, sql := range statements {
		var err error
		if rows, err = c(sql); err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
	}
	return rows
}

// DB is a database under test.
type DB struct {
	Server
	warehouse.Dialect
	T   *testing.T
	URL string
}

// Open opens the database at url until the test ends.
func (s Server) Open(t *testing.T, url string) *DB {
	t.Helper()
	dialect, err := s.NewDialect(url)
	Must(t, err)
	t.Cleanup(func() { Must(t, dialect.Close()) })
	return &DB{Server: s, Dialect: dialect, T: t, URL: url}
}

// New opens a fresh database.
func (s Server) New(t *testing.T) *DB { return s.Open(t, s.Fresh(t)) }

// Other connects another client.
func (db *DB) Other() Client { return db.Client(db.T, db.URL) }

// Try runs work in a transaction, which it commits unless work fails.
func (db *DB) Try(work func(warehouse.Tx) error) error {
	tx, err := db.Write(db.T.Context())
	if err != nil {
		return err
	}
	defer tx.Close()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit(db.T.Context())
}

// Do is Try for work that is to succeed.
func (db *DB) Do(work func(warehouse.Tx) error) {
	db.T.Helper()
	Must(db.T, db.Try(work))
}

// Layout gives the table "items", whose first column is its key.
func Layout(columns ...warehouse.ColumnType) *warehouse.Layout {
	return &warehouse.Layout{ID: 1, Current: "items", History: "items_history", View: "items_versions", Columns: columns, Key: []int{0}}
}

// Column is short for its result.
func Column(name string, kind record.Kind) warehouse.ColumnType {
	return warehouse.ColumnType{Name: name, Type: kind}
}

// Items gives a layout with the integers id and qty.
func Items() *warehouse.Layout { return Layout(Column("id", record.Int), Column("qty", record.Int)) }

// Null stands for null in rows that are given as text.
const Null = "<null>"

// Versions gives rows, whose cells are separated by "|", as inserts from a Seq on.
func Versions(l *warehouse.Layout, seq int64, rows ...string) *warehouse.Versions {
	versions := new(warehouse.Versions)
	for i, row := range rows {
		for column, cell := range strings.Split(row, "|") {
			v := record.Value{Kind: l.Columns[column].Type, Data: []byte(cell)}
			if cell == Null {
				v = record.Value{}
			}
			versions.Values = append(versions.Values, v)
		}
		at := seq + int64(i)
		versions.Stamps = append(versions.Stamps, warehouse.Stamp{Seq: at, Op: warehouse.Insert, ValidFrom: at, Run: 1, Hash: -at})
	}
	return versions
}

// Create creates a table with some rows.
func Create(ctx context.Context, tx warehouse.Tx, l *warehouse.Layout, rows ...string) error {
	bulk, err := tx.Create(ctx, l)
	if err != nil {
		return err
	}
	write := bulk.NewWriter()
	seq := int64(1)
	for part := range slices.Chunk(rows, 500) {
		if err := write(Versions(l, seq, part...)); err != nil {
			return err
		}
		seq += int64(len(part))
	}
	return bulk.Finish(ctx, nil)
}

// Create commits a table with some rows.
func (db *DB) Create(l *warehouse.Layout, rows ...string) {
	db.T.Helper()
	db.Do(func(tx warehouse.Tx) error { return Create(db.T.Context(), tx, l, rows...) })
}

// Rewrite claims a table, and replaces its history by rows.
func Rewrite(ctx context.Context, tx warehouse.Tx, old, l *warehouse.Layout, rows ...string) error {
	if _, err := tx.Claim(ctx, old); err != nil {
		return err
	}
	versions := Versions(l, 1, rows...)
	return tx.Rewrite(ctx, old, l, func() (next *warehouse.Versions, _ error) {
		next, versions = versions, nil
		return next, nil
	})
}

// Lines gives a reader's rows with "|" between their cells.
func Lines(reader record.Reader, err error) (lines []string, _ error) {
	if err != nil {
		return nil, err
	}
	err = record.EachRow(reader, func(row []record.Value) error {
		cells := make([]string, len(row))
		for i, v := range row {
			if cells[i] = v.String(); v.IsNull() {
				cells[i] = Null
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
		return nil
	})
	return lines, err
}

// Query runs a query in a session of its own. Without types it counts as a user's.
func (db *DB) Query(sql string, types ...record.Kind) []string {
	db.T.Helper()
	session, err := db.Read(db.T.Context())
	Must(db.T, err)
	defer session.Close()
	lines, err := Lines(session.Query(db.T.Context(), sql, types))
	Must(db.T, err)
	return lines
}

// Drifted claims a table, refreshes it if it has drifted, and reports whether it had.
func (db *DB) Drifted(l *warehouse.Layout) (drifted bool) {
	db.T.Helper()
	db.Do(func(tx warehouse.Tx) (err error) {
		if drifted, err = tx.Claim(db.T.Context(), l); err != nil || !drifted {
			return err
		}
		return tx.Refresh(db.T.Context(), l)
	})
	return drifted
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal checks rows.
func Equal(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got  %.2000q\nwant %.2000q", got, want)
	}
}

// Fails checks that err is one line that holds the given words, and not the password.
func Fails(t testing.TB, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one about %q", words)
	}
	text := err.Error()
	if strings.Contains(text, "\n") || strings.Contains(text, testserver.Password) {
		t.Errorf("the error has several lines, or the password: %q", text)
	}
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("the error lacks %q: %s", word, text)
		}
	}
}

// Run runs all tests that are the same for every server.
func (s Server) Run(t *testing.T) {
	for name, test := range map[string]func(*DB){
		"values come back exactly":          Values,
		"keys are exact":                    Keys,
		"long keys":                         longKeys,
		"loads at once take turns":          simultaneousLoads,
		"a load that is cut off is undone":  loadsCutOff,
		"wide tables":                       wideTables,
		"users' queries only read":          usersQueries,
		"readers see one moment":            snapshots,
		"schema changes roll back":          rollbacks,
		"an aborted bulk leaves nothing":    abortedBulk,
		"other clients insert":              otherClients,
		"other clients take turns":          concurrentClients,
		"drift is noticed":                  drift,
		"a rewrite keeps what users built":  rewrite,
		"a dropped connection does no harm": droppedConnections,
		"failures have one-line causes":     causes,
		"a wait can be cancelled":           cancelledWait,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(s.New(t))
		})
	}
	t.Run("a killed server loses nothing", func(t *testing.T) {
		t.Parallel()
		s.killedServer(t)
	})
}
