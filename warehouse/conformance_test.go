package warehouse_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/garner/garner/warehouse/sqlite"
	"github.com/garner/garner/warehouse/warehousetest"
)

func TestOnSQLite(t *testing.T) {
	warehousetest.Run(t, func(t *testing.T) warehousetest.Database {
		path := filepath.Join(t.TempDir(), "garner.db")
		w, err := sqlite.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = w.Close() })
		return warehousetest.Database{Warehouse: w, Exec: func(statement string) error {
			client, err := sql.Open("sqlite", path)
			if err != nil {
				return err
			}
			defer func() { _ = client.Close() }()
			_, err = client.ExecContext(t.Context(), statement)
			return err
		}}
	})
}
