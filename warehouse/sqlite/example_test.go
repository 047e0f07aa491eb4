package sqlite_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/sqlite"
)

func ExampleNewDialect() {
	dialect, err := sqlite.NewDialect("not-there-yet.db", sqlite.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer dialect.Close()

	// Reading creates nothing.
	_, err = dialect.Read(context.Background())
	fmt.Println(errors.Is(err, warehouse.ErrNoDatabase))
	// Output: true
}
