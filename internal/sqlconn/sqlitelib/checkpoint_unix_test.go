//go:build unix

package sqlitelib

import (
	"os"
	"path/filepath"
	"testing"
)

// eachDatabase visits the open Bulk databases.
func eachDatabase(visit func(*aidedFile)) {
	for _, f := range aidedFiles.Range {
		if f := f.(*aidedFile); f.window == nil {
			visit(f)
		}
	}
}

// Gathered writes go to a descriptor that refuses them, and SQLite's own to the file.
func TestAFailedGatheredWriteLosesNothing(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "test.db")
	must(os.WriteFile(path, nil, 0o600))
	c, err := Open(path, Bulk)
	must(err)
	c.SetWaiting(false)
	const insert = "INSERT INTO t VALUES (randomblob(50000))"
	must(c.ExecAll(t.Context(), "PRAGMA journal_mode = WAL", "PRAGMA synchronous = FULL", "CREATE TABLE t (x)", insert))
	var fd int
	eachDatabase(func(f *aidedFile) { fd, f.fd = f.fd, -1 })
	if err := c.Exec(t.Context(), "PRAGMA wal_checkpoint(FULL)"); err == nil {
		t.Fatal("a whole checkpoint did not report its failed write")
	}

	reader, err := Open(path, Existing)
	must(err)
	must(reader.ExecAll(t.Context(), "BEGIN", "SELECT count(*) FROM t"))
	must(c.ExecAll(t.Context(), insert, "PRAGMA wal_checkpoint(FULL)")) // partial, so nothing may be gathered
	must(reader.Close())
	eachDatabase(func(f *aidedFile) { f.fd = fd })
	must(c.Exec(t.Context(), "PRAGMA wal_checkpoint(TRUNCATE)"))
	must(c.Close())

	c, err = Open(path, Existing)
	must(err)
	state, err := c.Text(t.Context(), "SELECT sum(length(x)) || ' ' || (SELECT * FROM pragma_integrity_check) FROM t")
	if must(err); state != "100000 ok" {
		t.Fatalf("the database holds %s", state)
	}
	must(c.Close())
}

func TestPagesFetchedByAScanAreNotKeptPastAChange(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	var conns [2]*Conn
	for i := range conns {
		c, err := Open(path, Bulk)
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		conns[i] = c
	}
	scanner := conns[0]
	err := scanner.ExecAll(t.Context(), "PRAGMA journal_mode = WAL", "CREATE TABLE t (n, pad)",
		"WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 30) INSERT INTO t SELECT 2, zeroblob(3000) FROM r")
	if err != nil {
		t.Fatal(err)
	}
	for i, writer := range []*Conn{scanner, conns[1], conns[1], scanner} {
		if err := writer.ExecAll(t.Context(), "UPDATE t SET n = n + 1", "PRAGMA wal_checkpoint(TRUNCATE)"); err != nil {
			t.Fatal(err)
		}
		// The last row is asked for first, while the last scan's pages would still hold it.
		sum, err := scanner.Int(t.Context(), "SELECT (SELECT n FROM t WHERE rowid = 30) + (SELECT sum(n) FROM t)")
		if want := int64(31 * (i + 3)); err != nil || sum != want {
			t.Fatalf("after change %d the sum is %d, want %d: %v", i, sum, want, err)
		}
	}
}
