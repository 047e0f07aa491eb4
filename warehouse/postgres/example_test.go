package postgres_test

import (
	"fmt"

	"github.com/garner/garner/warehouse/postgres"
)

// Open only reads the URL. The first load or query connects.
func ExampleOpen() {
	w, err := postgres.Open("postgres://loader:p%40ss@127.0.0.1/shop")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(w.Close())
	// Output: <nil>
}
