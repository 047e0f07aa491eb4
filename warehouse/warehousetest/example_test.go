package warehousetest_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/garner/garner/warehouse/sqlite"
	"github.com/garner/garner/warehouse/warehousetest"
)

func ExampleRun() {
	// The test of a dialect is one such function.
	_ = func(t *testing.T) {
		warehousetest.Run(t, func(t *testing.T) warehousetest.Database {
			path := filepath.Join(t.TempDir(), "test.db")
			w, err := sqlite.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { w.Close() })
			return warehousetest.Database{Warehouse: w, Exec: func(statement string) error {
				return exec.Command("sqlite3", path, statement).Run()
			}}
		})
	}
}
