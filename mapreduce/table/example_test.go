package table_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/mapreduce/table"
	"github.com/garner/garner/record"
)

func ExampleAggregate() {
	sales := record.Source{Name: "sales", Open: func(context.Context) (record.Reader, error) {
		return csv.Format.NewReader(strings.NewReader("city,price\nOslo,0.1\nBern,2\nOslo,0.2\n"), format.ReadOptions{})
	}}
	step := table.Aggregate{By: []string{"city"}, Values: []table.Measure{{Name: "total", Of: "sum(price)"}}}
	out, err := step.Apply(context.Background(), table.Options{}, table.Input{Sources: []record.Source{sales}})
	if err != nil {
		log.Fatal(err)
	}
	defer out.Close()
	for b, err := range out.Batches(context.Background()) {
		if err != nil {
			log.Fatal(err)
		}
		for i := range b.Len() {
			fmt.Println(b.Row(i))
		}
	}
	// Output:
	// [Bern 2]
	// [Oslo 0.3]
}
