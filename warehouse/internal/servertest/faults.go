package servertest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Tables lists the tables and views, as another client sees them.
func (db *DB) Tables() []string {
	return slices.Sorted(slices.Values(db.Other().Must(db.T, db.ListTables)))
}

func snapshots(db *DB) {
	t, l := db.T, Items()
	db.Create(l, "1|10")
	session, err := db.Read(t.Context())
	Must(t, err)
	defer session.Close()
	db.Do(func(tx warehouse.Tx) error {
		_, err := tx.Claim(t.Context(), l)
		Must(t, errors.Join(err, tx.Append(t.Context(), l, Versions(l, 2, "1|11"))))
		Equal(t, db.Query(currentRows), "1|10")
		return nil
	})
	// A rewrite must not empty the table under a reader that has yet to touch it.
	rewritten := make(chan error)
	go func() {
		l := Layout(Column("id", record.Int), Column("qty", record.Text))
		rewritten <- db.Try(func(tx warehouse.Tx) error { return Rewrite(t.Context(), tx, Items(), l, "1|ten") })
	}()
	time.Sleep(300 * time.Millisecond)
	rows, err := Lines(session.Query(t.Context(), currentRows, nil))
	Must(t, errors.Join(err, session.Close(), <-rewritten))
	Equal(t, rows, "1|10")
	Equal(t, db.Query(currentRows), "1|ten")
}

// changeAll makes every kind of change to a database that holds Items.
func changeAll(ctx context.Context, tx warehouse.Tx) error {
	l := Layout(Column("id", record.Int), Column("qty", record.Text))
	wider := Layout(append(l.Columns[:2:2], Column("note", record.Text))...)
	second := &warehouse.Layout{ID: 2, Current: "more", History: "more_history", View: "more_versions", Columns: l.Columns, Key: l.Key}
	for _, step := range []func() error{
		func() error { return tx.CreatePlain(ctx, "_garner_notes", l.Columns, []string{"id"}) },
		func() error { return Create(ctx, tx, second, "1|one") },
		func() error { return Rewrite(ctx, tx, Items(), l, "1|ten") },
		func() error { return tx.Extend(ctx, wider, 2) },
		func() error { return tx.Append(ctx, wider, Versions(wider, 2, "2|two|new")) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

var (
	tablesBefore = []string{"_garner_upkeep", "items", "items_history", "items_versions"}
	tablesAfter  = []string{"_garner_notes", "_garner_upkeep", "items", "items_history", "items_versions", "more", "more_history", "more_versions"}
)

func rollbacks(db *DB) {
	t := db.T
	errDryRun := errors.New("dry run")
	Fails(t, db.Try(func(tx warehouse.Tx) error {
		Must(t, Create(t.Context(), tx, Items(), "1|10"))
		return errDryRun
	}))
	Equal(t, db.Tables())

	db.Create(Items(), "1|10")
	Fails(t, db.Try(func(tx warehouse.Tx) error {
		Must(t, changeAll(t.Context(), tx))
		rows, err := Lines(tx.Query(t.Context(), "SELECT qty, note FROM "+tx.Name("items_versions")+" ORDER BY id", nil))
		Must(t, err)
		Equal(t, rows, "ten|"+Null, "two|new")
		return errDryRun
	}))
	Equal(t, db.Tables(), tablesBefore...)
	Equal(t, db.Query(currentRows), "1|10")
	Equal(t, db.Query("SELECT count(*) FROM information_schema.columns WHERE column_name = 'note' AND '"+db.Name()+"' IN (table_catalog, table_schema)"), "0")
}

func manyRows(count int) []string {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprint(i, "|", i)
	}
	return rows
}

func abortedBulk(db *DB) {
	t, l := db.T, Items()
	db.Do(func(tx warehouse.Tx) error {
		bulk, err := tx.Create(t.Context(), l)
		Must(t, err)
		write := bulk.NewWriter()
		for seq := range int64(100) {
			Must(t, write(Versions(l, 2*seq+1, "1|1", "1|2")))
		}
		Must(t, bulk.Abort(t.Context()))
		if exists, err := tx.Exists(t.Context(), l.History); exists || err != nil {
			t.Errorf("after the abort, Exists gives %v, %v", exists, err)
		}
		Must(t, Create(t.Context(), tx, l, manyRows(3000)...))
		var seqs []record.Value
		for seq := range int64(2000) {
			seqs = append(seqs, record.IntValue(seq+1501))
		}
		if found := find(db, tx, l, l.History, []string{"_seq"}, seqs); len(found) != 1500 {
			t.Errorf("found %d rows", len(found))
		}
		return nil
	})
	Equal(t, db.Tables(), tablesBefore...)
}

// droppedConnections cuts a transaction off at later and later points, until one gets through.
func droppedConnections(db *DB) {
	t := db.T
	db.Create(Items(), "1|10")
	proxy := testserver.NewProxy(t, db.URL)
	cutOff := db.Open(t, proxy.URL)
	try := func(beforeWork, beforeCommit int64) (committed bool) {
		proxy.CutAfter(beforeWork)
		err := cutOff.Try(func(tx warehouse.Tx) error {
			if err := changeAll(t.Context(), tx); err != nil {
				return err
			}
			proxy.CutAfter(beforeCommit)
			return nil
		})
		rows := db.Query(currentRows)
		db.Do(func(warehouse.Tx) error { return nil })
		if slices.Equal(rows, []string{"1|10"}) {
			Fails(t, err, "connection")
			Equal(t, db.Tables(), tablesBefore...)
			return false
		}
		Equal(t, rows, "1|ten", "2|two")
		Equal(t, db.Tables(), tablesAfter...)
		return true
	}
	for allowance := int64(1500); allowance < 30_000; allowance *= 2 {
		try(allowance, 0)
	}
	for allowance := int64(0); !try(1<<30, allowance); {
		allowance += 600
	}
	db.Other().Must(t, "INSERT INTO items_history (id, note) VALUES (1, 'other')")
	Equal(t, db.Query("SELECT note FROM items ORDER BY id"), "other", "new")
}

func (s Server) killedServer(t *testing.T) {
	server := s.Private(t)
	db := s.Open(t, server.Fresh(t))
	db.Create(Items(), "1|10")
	Equal(t, db.Query(currentRows), "1|10")
	Fails(t, db.Try(func(tx warehouse.Tx) error {
		Must(t, changeAll(t.Context(), tx))
		server.Kill()
		return nil
	}), "connection was lost")
	_, err := db.Write(t.Context())
	Fails(t, err, "connection refused", server.Addr())

	server.Restart(t)
	Equal(t, db.Query(currentRows), "1|10")
	db.Do(func(tx warehouse.Tx) error { return changeAll(t.Context(), tx) })
	Equal(t, db.Tables(), tablesAfter...)
}

// As gives the database's URL for another account.
func (db *DB) As(user, password string) string {
	address, err := url.Parse(db.URL)
	Must(db.T, err)
	address.User = url.UserPassword(user, password)
	return address.String()
}

// Name gives the database's name, which no other test has.
func (db *DB) Name() string {
	address, err := url.Parse(db.URL)
	Must(db.T, err)
	return address.Path[1:]
}

func causes(db *DB) {
	t := db.T
	_, err := db.Open(t, db.As(testserver.User, testserver.Password+"/#?")).Write(t.Context())
	Fails(t, err, "password", testserver.User)

	_, err = db.Open(t, strings.Replace(db.URL, "/"+db.Name(), "/absent", 1)).Read(t.Context())
	Fails(t, err, `"absent" does not exist`)
	if !errors.Is(err, warehouse.ErrNoDatabase) {
		t.Errorf("%v is not ErrNoDatabase", err)
	}

	for _, password := range []string{"%zz%s", "1/%s", "%s/x", "1?%s", "1?%s=1", "1#%s", "a@b/%s"} {
		password = strings.Replace(password, "%s", testserver.Password, 1)
		_, err := db.NewDialect(strings.Replace(db.URL, testserver.Password, password, 1))
		Fails(t, err, "%2F")
	}
}

func cancelledWait(db *DB) {
	t := db.T
	first, err := db.Write(t.Context())
	Must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := db.Write(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second writer got %v", err)
	}
	Must(t, errors.Join(first.Close(), first.Close()))
	db.Create(Items())
}
