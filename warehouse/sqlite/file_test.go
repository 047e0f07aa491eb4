package sqlite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// files lists the database's folder.
func (d *database) files() string {
	entries, err := os.ReadDir(filepath.Dir(d.path))
	check(d.t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func TestNothingIsCreatedBeforeACommit(t *testing.T) {
	d := newDatabase(t, Options{})
	tx := d.begin()
	check(t, create(t.Context(), tx, people(), crowd(10), 5))
	_, err := d.Read(t.Context())
	equal(t, errors.Is(err, warehouse.ErrNoDatabase), true)
	check(t, tx.Close())
	equal(t, d.files(), "")

	tx = d.begin()
	_, err = tx.Create(t.Context(), people())
	check(t, err)
	check(t, tx.Close())
	equal(t, d.files(), "")

	d.create(people(), crowd(10)...)
	d.write(func(ctx context.Context, tx warehouse.Tx) {
		check(t, tx.Append(ctx, people(), inserts(11, crowd(20)[10:])))
	})
	check(t, d.Close())
	equal(t, d.files(), "test.db")
	equal(t, openDatabase(t, d.path, Options{}).query("SELECT count(*) FROM people"), "20")
}

func TestLeftoversAreRemoved(t *testing.T) {
	d := newDatabase(t, Options{})
	d.create(people(), person(1, "old"))
	d.write(func(ctx context.Context, tx warehouse.Tx) {
		check(t, tx.Append(ctx, people(), inserts(2, crowd(90)[1:])))
	})
	log, err := os.ReadFile(d.path + "-wal")
	check(t, err)
	check(t, os.Remove(d.path))
	for _, suffix := range []string{draftSuffix, lockSuffix} {
		check(t, os.WriteFile(d.path+suffix, log, 0o600))
	}
	d.create(people(), person(1, "new"))
	equal(t, d.query(everyone), "1 new")
	equal(t, d.query("PRAGMA integrity_check"), "ok")
	check(t, d.Close())
	equal(t, d.files(), "test.db")
}

func TestAnEmptyFileBecomesTheDatabase(t *testing.T) {
	for _, heldOpen := range []bool{false, true} {
		d := newDatabase(t, Options{})
		check(t, os.WriteFile(d.path, nil, 0o600))
		before, err := os.Stat(d.path)
		check(t, err)
		client := d.client()
		if heldOpen {
			_, err = client.Exec("SELECT * FROM sqlite_schema")
			check(t, err)
		}
		d.create(people(), crowd(100)...)
		var count int
		check(t, client.QueryRow("SELECT count(*) FROM people").Scan(&count))
		equal(t, count, 100)
		equal(t, d.query("PRAGMA journal_mode"), "wal")
		after, err := os.Stat(d.path)
		check(t, err)
		equal(t, after.Mode(), before.Mode())
	}
}

func TestADatabaseMadeMeanwhileIsKept(t *testing.T) {
	d := newDatabase(t, Options{})
	tx := d.begin()
	check(t, create(t.Context(), tx, people(), crowd(10), 5))
	d.other("CREATE TABLE mine (x)")
	failsWith(t, tx.Commit(t.Context()), "another program created")
	equal(t, d.query("SELECT name FROM sqlite_schema"), "mine")
}

func TestOddPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll("real/deep", 0o700))
	check(t, os.Symlink("real/target.db", "link.db"))
	check(t, os.Symlink("real/deep", "short"))
	for given, file := range map[string]string{
		"a b?mode=ro#c%20é.db": "a b?mode=ro#c%20é.db",
		":memory:":             ":memory:",
		"file:x.db":            "file:x.db",
		"link.db":              "real/target.db",
		"short/../up.db":       "real/up.db",
	} {
		d := openDatabase(t, given, Options{})
		d.create(people(), person(1, given))
		equal(t, d.claim(people()), false)
		equal(t, openDatabase(t, file, Options{}).query("SELECT name FROM people"), given)
	}
}

func TestBadPathsSayWhatIsWrong(t *testing.T) {
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "a.csv"), []byte("id,name\n1,Ann\n"), 0o600))
	check(t, os.WriteFile(filepath.Join(folder, "one"), []byte("\n"), 0o600))
	for name, want := range map[string]string{
		"a.csv": "is not a SQLite database", "one": "is not a SQLite database", ".": "is a folder", "no/such.db": "does not exist; create it",
	} {
		_, err := openDatabase(t, filepath.Join(folder, name), Options{}).Write(t.Context())
		failsWith(t, err, want)
	}
	d := openDatabase(t, filepath.Join(folder, "a.csv"), Options{})
	_, err := d.Read(t.Context())
	failsWith(t, err, "is not a SQLite database")
	equal(t, d.files(), "a.csv one")
}

func TestAReaderGoesOnDuringAWrite(t *testing.T) {
	const count = "SELECT count(*) FROM people"
	d := newDatabase(t, Options{})
	d.create(people(), crowd(10)...)
	early := d.read()
	d.write(func(ctx context.Context, tx warehouse.Tx) {
		_, err := tx.Exec(ctx, "PRAGMA cache_size = 20") // so that pages reach the log before the commit
		check(t, err)
		check(t, tx.Append(ctx, people(), inserts(11, crowd(9000)[10:])))
		equal(t, d.query(count), "10")
	})
	equal(t, query(t, early, count), "10")
	equal(t, d.query(count), "9000")
	equal(t, d.query("PRAGMA integrity_check"), "ok")
}

func TestWritersTakeTurns(t *testing.T) {
	const writers, rounds = 4, 10
	d := newDatabase(t, Options{})
	var group errgroup.Group
	for range writers {
		own := openDatabase(t, d.path, Options{})
		group.Go(func() (err error) {
			for round := 0; round < rounds && err == nil; round++ {
				err = countOne(t.Context(), own, round%2 == 0)
			}
			return err
		})
	}
	check(t, group.Wait())
	equal(t, d.query("SELECT count(*) FROM counter"), fmt.Sprint(writers*rounds/2))
	equal(t, d.query("PRAGMA integrity_check"), "ok")
}

// countOne adds a row to a table that it creates if need be.
func countOne(ctx context.Context, d warehouse.Dialect, commit bool) error {
	tx, err := d.Write(ctx)
	if err != nil {
		return err
	}
	defer tx.Close()
	there, err := tx.Exists(ctx, "counter")
	if err == nil && !there {
		err = tx.CreatePlain(ctx, "counter", people().Columns, []string{"id"})
	}
	// The row is larger than the cache, so even one that is given up has reached the log.
	for _, sql := range []string{"PRAGMA cache_size = 20", "INSERT INTO counter SELECT count(*), randomblob(300000) FROM counter"} {
		if err == nil {
			_, err = tx.Exec(ctx, sql)
		}
	}
	if err != nil || !commit {
		return err
	}
	return tx.Commit(ctx)
}

func TestAWaitingWriterEndsWithItsContext(t *testing.T) {
	d := newDatabase(t, Options{})
	for range 2 { // behind a draft, then in the database
		tx := d.begin()
		_, err := openDatabase(t, d.path, Options{}).Write(soonOver(t))
		equal(t, errors.Is(err, context.DeadlineExceeded), true)
		check(t, tx.Commit(t.Context()))
	}
}

func TestScrubLeavesNoCopy(t *testing.T) {
	const secret = "s3cret"
	d, l := newDatabase(t, Options{}), layout(1, "people", []int{1}, people().Columns...)
	var rows [][]record.Value
	for i := range int64(600) {
		rows = append(rows, person(i, fmt.Sprint("kept", i)), person(i, secret+strings.Repeat("x", int(i))))
	}
	d.create(l, rows...)
	d.other("INSERT INTO people_history (id, name) SELECT id + 1, name FROM people_history; ANALYZE")
	erase := func() error {
		tx := d.begin()
		check(t, tx.Scrub(t.Context()))
		for _, table := range []string{l.Current, l.History} {
			_, err := tx.Exec(t.Context(), "DELETE FROM "+table+" WHERE name GLOB 's3*'")
			check(t, err)
		}
		return errors.Join(tx.Commit(t.Context()), tx.Close())
	}

	defer func(old time.Duration) { scrubPatience = old }(scrubPatience)
	scrubPatience = 20 * time.Millisecond
	reader := d.read()
	failsWith(t, erase(), "another program is reading")
	check(t, reader.Close())
	check(t, erase())
	for name := range strings.FieldsSeq(d.files()) {
		data, err := os.ReadFile(filepath.Join(filepath.Dir(d.path), name))
		check(t, err)
		equal(t, bytes.Contains(data, []byte(secret)), false)
	}
	equal(t, d.query("SELECT count(*), min(_seq) FROM people"), "600 1201")
	equal(t, d.claim(l), false)
}

func TestAReadWithoutLocksNoticesAWriter(t *testing.T) {
	d := openDatabase(t, filepath.Join(t.TempDir(), "a #1 100%.db"), Options{})
	d.create(people(), person(1, "Ann"))
	inner := d.Dialect.(*dialect)
	file, err := inner.stat()
	check(t, err)
	s, err := inner.readFrozen(t.Context(), file)
	check(t, err)
	defer s.Close()
	equal(t, query(t, s, everyone), "1 Ann")
	equal(t, inner.atRest(), true)

	d.write(func(ctx context.Context, tx warehouse.Tx) {
		check(t, tx.Append(ctx, people(), inserts(2, crowd(99)[1:])))
	})
	r, err := s.Query(t.Context(), everyone, nil)
	check(t, err)
	failsWith(t, r.Read(&record.Batch{}), "changed while it was read")
}
