package mysql_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/garner/garner/connector/sqldb"
	"github.com/garner/garner/connector/sqldb/mysql"
	"github.com/garner/garner/record"
)

func Example() {
	ctx := context.Background()
	input, err := sqldb.From{Table: "orders"}.Open(ctx, mysql.URL(os.Getenv("SHOP_URL")), "")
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
}
