package sqlitelib_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/record"
)

func Example() {
	// An empty file is an empty database.
	file, err := os.CreateTemp("", "example*.db")
	if err != nil {
		log.Fatal(err)
	}
	file.Close()
	defer os.Remove(file.Name())

	conn, err := sqlitelib.Open(file.Name(), sqlitelib.Existing)
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	fmt.Println(conn.Text(context.Background(), "SELECT upper(?)", record.TextValue("garner")))
	// Output: GARNER <nil>
}
