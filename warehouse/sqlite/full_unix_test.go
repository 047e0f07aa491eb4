//go:build unix

package sqlite

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/garner/garner/warehouse"
)

// limitFiles makes writes past size fail, as on a full disk, until undo is called.
func limitFiles(t *testing.T, size uint64) (undo func()) {
	var old unix.Rlimit
	check(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &old))
	check(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: old.Max}))
	return func() { check(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &old)) }
}

// The limit holds for a whole process, so the test runs itself in one of its own.
func TestAFullDiskLeavesTheLastGoodState(t *testing.T) {
	const inChild = "GARNER_TEST_FULL_DISK"
	if os.Getenv(inChild) == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	rows, second := crowd(6000), layout(2, "second", []int{0}, people().Columns...)
	steps := []func(ctx context.Context, tx warehouse.Tx) error{
		func(ctx context.Context, tx warehouse.Tx) error { return create(ctx, tx, people(), rows[:3000], 500) },
		func(ctx context.Context, tx warehouse.Tx) error {
			return tx.Append(ctx, people(), inserts(3001, rows[3000:]))
		},
		func(ctx context.Context, tx warehouse.Tx) error { return create(ctx, tx, second, rows, 500) },
	}
	d := newDatabase(t, Options{})
	state := func() string {
		if !exists(d.path) {
			return d.files()
		}
		return d.query("SELECT (SELECT count(*) FROM people), count(*) FROM sqlite_schema") + d.query("PRAGMA integrity_check")
	}
	for _, step := range steps {
		before, failures := state(), 0
		for size := uint64(40_000); ; size += 170_001 {
			undo := limitFiles(t, size)
			tx := d.begin()
			_, err := tx.Exec(t.Context(), fmt.Sprint("PRAGMA cache_size = ", 20+failures%2*5000))
			check(t, err)
			if err = step(t.Context(), tx); err == nil {
				err = tx.Commit(t.Context())
			}
			check(t, tx.Close())
			undo()
			if err == nil {
				break
			}
			failures++
			failsWith(t, err, "full")
			equal(t, state(), before)
		}
		equal(t, failures > 4, true)
		// The commit may have fitted in the log but not in the file. This one moves it there.
		d.claim(people())
	}
	check(t, d.Close())
	equal(t, d.files(), "test.db")
	d = openDatabase(t, d.path, Options{})
	equal(t, d.query("PRAGMA integrity_check"), "ok")
	holds(t, d.read(), people(), rows)
	holds(t, d.read(), second, rows)
}
