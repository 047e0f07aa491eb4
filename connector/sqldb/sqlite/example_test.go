package sqlite_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/garner/garner/connector/sqldb"
	"github.com/garner/garner/connector/sqldb/sqlite"
	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/record"
)

// This writes a plain table, and queries it.
func Example() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "garner")
	defer os.RemoveAll(folder)
	db := sqlite.File(filepath.Join(folder, "shop.db"))

	output, err := sqldb.Into{Table: "orders"}.Open(ctx, db, sqldb.Job{Name: "import"})
	if err != nil {
		log.Fatal(err)
	}
	defer output.Close()
	orders := record.Source{Name: "orders", Open: func(context.Context) (record.Reader, error) {
		return csv.Format.NewReader(strings.NewReader("id,total\n1,10\n2,32\n"), format.ReadOptions{})
	}}
	if err := output.Write(ctx, sqldb.Feed{Sources: []record.Source{orders}}); err != nil {
		log.Fatal(err)
	}

	input, err := sqldb.From{Query: "SELECT count(*), sum(total) FROM orders"}.Open(ctx, db, "")
	if err != nil {
		log.Fatal(err)
	}
	defer input.Close()
	reader, err := input.Source().Open(ctx)
	if err != nil {
		log.Fatal(err)
	}
	err = record.EachRow(reader, func(row []record.Value) error {
		fmt.Println(row)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [2 42]
}
