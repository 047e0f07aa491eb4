package servertest

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/warehousetest"
)

// Conform runs the conformance suite.
func (s Server) Conform(t *testing.T) {
	warehousetest.Run(t, func(t *testing.T) warehousetest.Database {
		db := s.New(t)
		other := db.Other()
		return warehousetest.Database{Warehouse: warehouse.New(db.Dialect), Exec: func(sql string) error {
			_, err := other(sql)
			return err
		}}
	})
}

// load loads a snapshot of so many items, which all have one quantity.
func (db *DB) load(count, qty int) error {
	var text strings.Builder
	text.WriteString("id,qty\n")
	for id := range count {
		fmt.Fprintf(&text, "%d,%d\n", id, qty)
	}
	source := record.Source{Name: "items.csv", Open: func(context.Context) (record.Reader, error) {
		return csv.Format.NewReader(strings.NewReader(text.String()), format.ReadOptions{})
	}}
	_, err := warehouse.New(db.Dialect).Load(db.T.Context(), warehouse.LoadOptions{Table: "items", Key: []string{"id"}, Snapshot: true}, source)
	return err
}

const totals = "SELECT count(*), sum(qty), (SELECT count(*) FROM items_history) FROM items"

func simultaneousLoads(db *DB) {
	for qty := 1; qty <= 2; qty++ {
		var loads sync.WaitGroup
		for range 3 {
			own := db.Open(db.T, db.URL)
			loads.Go(func() {
				if err := own.load(1000, qty); err != nil {
					db.T.Error(err)
				}
			})
		}
		loads.Wait()
		Equal(db.T, db.Query(totals), fmt.Sprintf("1000|%d|%[1]d", 1000*qty))
	}
}

// loadsCutOff drops the connections in the middle of the rows, of a first load and then of a second.
func loadsCutOff(db *DB) {
	t := db.T
	proxy := testserver.NewProxy(t, db.URL)
	cutOff := db.Open(t, proxy.URL)
	proxy.CutAfter(200_000)
	Fails(t, cutOff.load(10_000, 1), "connection")
	db.Do(func(warehouse.Tx) error { return nil })
	Equal(t, db.Tables())
	Must(t, cutOff.load(10_000, 1))

	proxy.CutAfter(300_000)
	Fails(t, cutOff.load(10_000, 2), "connection")
	Equal(t, db.Query(totals), "10000|10000|10000")
	Must(t, cutOff.load(10_000, 2))
	Equal(t, db.Query(totals), "10000|20000|20000")
}
