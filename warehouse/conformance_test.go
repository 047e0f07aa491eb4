package warehouse_test

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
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
		t.Cleanup(func() {
			checkIntegrity(t, w)
			_ = w.Close()
		})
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

func checkIntegrity(t *testing.T, w *warehouse.Warehouse) {
	t.Helper()
	reader, err := w.Query(context.WithoutCancel(t.Context()), "PRAGMA integrity_check")
	if err == nil {
		err = record.EachRow(reader, func(row []record.Value) error {
			if row[0].String() != "ok" {
				return errors.New(row[0].String())
			}
			return nil
		})
	}
	// One scenario leaves a format that cannot be opened.
	if err != nil && !strings.Contains(err.Error(), "newer garner") {
		t.Error(err)
	}
}
