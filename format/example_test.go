package format_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/record"
)

// The writer of one format takes the batches of another's reader. Typing in between makes numbers of the digits.
func Example() {
	ctx := context.Background()
	source := record.Source{Name: "stock", Open: func(context.Context) (record.Reader, error) {
		return csv.Format.NewReader(strings.NewReader("sku;price\n007;0,15\n012;2,40\n"), format.ReadOptions{})
	}}
	typed, err := record.Type(ctx, record.Typing{}, source)
	if err != nil {
		log.Fatal(err)
	}
	writer, err := json.Lines.NewWriter(os.Stdout, typed.Schema, format.WriteOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for batch, err := range typed.Batches(ctx) {
		if err == nil {
			err = writer.Write(batch)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"sku":"007","price":0.15}
	// {"sku":"012","price":2.4}
}
