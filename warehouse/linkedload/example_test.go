package linkedload_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/garner/garner/linked"
	"github.com/garner/garner/warehouse/linkedload"
	"github.com/garner/garner/warehouse/sqlite"
)

func ExampleTables() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "garner")
	defer os.RemoveAll(folder)
	db, err := sqlite.Open(filepath.Join(folder, "garner.db"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	catalogue, err := linked.Parse([]byte(`{"1": {"id": 1, "name": "stops",
		"columns": [{"name": "name", "kind": "text"}, {"name": "next", "kind": "link", "toTable": 1}],
		"rows": {"1": {"id": 1, "values": ["Pier", [{"id": 2}]]}, "2": {"id": 2, "values": ["Mill", []]}}}}`))
	if err != nil {
		log.Fatal(err)
	}
	if _, err := linkedload.Tables(ctx, db, catalogue.(linked.Tables), linkedload.Options{Prefix: "bus_"}); err != nil {
		log.Fatal(err)
	}
	tables, err := db.Tables(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, table := range tables {
		fmt.Println(table.Name, table.Rows)
	}
	// Output:
	// bus_stops 2
	// bus_stops_next 1
}
