// Command load loads files by the key id through the Go API, linking only what that needs.
//
//	load DB TABLE PATTERN [snapshot]
package main

import (
	"context"
	"errors"
	"log"
	"os"

	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/sqlite"
)

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: load DB TABLE PATTERN [snapshot]")
	}
	db, err := sqlite.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	registry := &pipeline.Registry{Formats: file.Formats{csv.Format, json.Lines}}
	_, err = registry.Load(context.Background(), db, pipeline.Load{
		Paths: os.Args[3:4],
		Into:  warehouse.LoadOptions{Table: os.Args[2], Key: []string{"id"}, Snapshot: len(os.Args) > 4},
	})
	if err := errors.Join(err, db.Close()); err != nil {
		log.Fatal(err)
	}
}
