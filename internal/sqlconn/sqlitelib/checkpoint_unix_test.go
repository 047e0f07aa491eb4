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
