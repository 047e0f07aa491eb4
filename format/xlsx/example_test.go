package xlsx_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/xlsx"
	"github.com/garner/garner/record"
)

func Example() {
	b := record.Batch{Schema: &record.Schema{Fields: []record.Field{{Name: "code"}, {Name: "stock"}}}}
	copy(b.AddRow(1), []record.Value{record.TextValue("007"), record.IntValue(12)})

	var file bytes.Buffer
	w, err := xlsx.Format.NewWriter(&file, b.Schema, format.WriteOptions{Name: "Stock"})
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(w.Write(&b), w.Close()); err != nil {
		log.Fatal(err)
	}

	r, err := xlsx.Format.NewReader(&file, format.ReadOptions{Sheet: "Stock"})
	if err != nil {
		log.Fatal(err)
	}
	err = record.EachRow(r, func(row []record.Value) error {
		fmt.Println(row[0].Kind, row[0], row[1].Kind, row[1])
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: text 007 number 12
}
