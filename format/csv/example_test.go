package csv_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/record"
)

func Example() {
	file := strings.NewReader("Stock in March\n\nitem;price\nbolt;0,15\n\"nut; brass\";0,40\n")
	r, err := csv.Format.NewReader(file, format.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	err = record.EachRow(r, func(row []record.Value) error {
		fmt.Println(row[0], "costs", row[1])
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// bolt costs 0,15
	// nut; brass costs 0,40
}
