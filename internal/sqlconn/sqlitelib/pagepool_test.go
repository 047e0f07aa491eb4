package sqlitelib

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestAWideCacheIsGivenBack(t *testing.T) {
	open := func(name string) *Conn {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := Open(path, Existing)
		if err != nil {
			t.Fatal(err)
		}
		if err := c.ExecAll(t.Context(), fmt.Sprint("PRAGMA page_size = ", PageSize), "CREATE TABLE t (x)"); err != nil {
			t.Fatal(err)
		}
		return c
	}
	// Strings of about a page's size take slots too, and outgrow them.
	fill := func(c *Conn) {
		err := c.Exec(t.Context(), `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
			INSERT INTO t SELECT replace(printf('%.*c', 2000 + i % 500, 'x'), 'x', 'ab') FROM n`)
		if check, _ := c.Text(t.Context(), "PRAGMA integrity_check"); err != nil || check != "ok" {
			t.Fatal(check, err)
		}
		if n, err := c.Int(t.Context(), "SELECT count(*) FROM t WHERE replace(x, 'ab', '') <> ''"); err != nil || n != 0 {
			t.Fatalf("%d values are damaged: %v", n, err)
		}
	}
	wide, other := open("wide.db"), open("other.db")
	for _, c := range []*Conn{wide, other} {
		if err := c.WidenCache(t.Context()); err != nil {
			t.Fatal(err)
		}
		fill(c)
	}
	if !wide.wide || other.wide || pool.handed < 3000 {
		t.Fatalf("wide: %t and %t, with %d slots handed out", wide.wide, other.wide, pool.handed)
	}
	wide.NarrowCache()
	fill(other) // it still holds slots
	if err := other.Close(); err != nil {
		t.Fatal(err)
	}
	fill(wide)
	if err := wide.Close(); err != nil || pool.base.Load() != 0 {
		t.Fatalf("the pool was kept: %v", err)
	}
}
