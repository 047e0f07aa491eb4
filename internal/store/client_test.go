package store_test

import (
	"strings"
	"testing"

	"github.com/garner/garner/internal/sqlconn/mysqlconn"
	"github.com/garner/garner/internal/sqlconn/postgresconn"
	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/internal/store/storetest"
)

// asOtherClient runs statements on a connection that is not garner's.
func asOtherClient(t *testing.T, w *storetest.Warehouse, statements ...string) {
	t.Helper()
	switch {
	case strings.HasPrefix(w.Address, "postgres"):
		db, err := postgresconn.Open(w.Address)
		succeed(t, err)
		defer db.Close()
		conn, err := db.Connect(t.Context())
		succeed(t, err)
		defer conn.Close()
		succeed(t, conn.Run(t.Context(), statements...))
	case strings.HasPrefix(w.Address, "mysql"):
		db, err := mysqlconn.Open(w.Address)
		succeed(t, err)
		defer db.Close()
		conn, err := db.Connect(t.Context())
		succeed(t, err)
		defer conn.Close()
		succeed(t, conn.Run(t.Context(), statements...))
	default:
		conn, err := sqlitelib.Open(w.Address, sqlitelib.Existing)
		succeed(t, err)
		defer conn.Close()
		succeed(t, conn.ExecAll(t.Context(), statements...))
	}
}
