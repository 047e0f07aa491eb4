package warehouse_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/sqlite"
)

func Example() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "garner")
	defer os.RemoveAll(folder)
	db, err := sqlite.Open(filepath.Join(folder, "garner.db"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	for _, text := range []string{"sku,price\nA7,2.5\nB2,3\n", "sku;price\nA7;2,50\nB2;3,20\n"} {
		source := record.Source{Name: "prices", Open: func(context.Context) (record.Reader, error) {
			return csv.Format.NewReader(strings.NewReader(text), format.ReadOptions{})
		}}
		if _, err := db.Load(ctx, warehouse.LoadOptions{Table: "prices", Key: []string{"sku"}}, source); err != nil {
			log.Fatal(err)
		}
	}

	err = db.Diff(ctx, "prices", warehouse.Point{}, warehouse.Point{}, func(c warehouse.Change) error {
		fmt.Println(c.Op, c.Old, c.New)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: update [B2 3] [B2 3.2]
}
