package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/format/xlsx"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/sqlite"
)

// This does what "garner load offers.xlsx --key id" and "garner export offers -o offers.csv" do.
func Example() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "garner")
	defer os.RemoveAll(folder)

	garner := &pipeline.Registry{
		Formats:  file.Formats{csv.Format, xlsx.Format},
		Dialects: map[string]pipeline.OpenFunc{"": sqlite.Open},
	}
	db, err := garner.Open(filepath.Join(folder, "garner.db"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	result, err := garner.Load(ctx, db, pipeline.Load{
		Paths: []string{"../examples/offers.xlsx"},
		Into:  warehouse.LoadOptions{Key: []string{"id"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Inserted, "new rows in", result.Table.Name)

	written, err := garner.Export(ctx, db, pipeline.Export{
		Table: "offers",
		To:    pipeline.Output{Path: filepath.Join(folder, "offers.csv")},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(written.Rows, "rows written")
	// Output:
	// 12 new rows in offers
	// 12 rows written
}
