package mysql_test

import (
	"fmt"

	"github.com/garner/garner/warehouse/mysql"
)

// Open only reads the URL. The first load or query connects.
func ExampleOpen() {
	w, err := mysql.Open("mysql://loader:p%40ss@127.0.0.1/shop")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(w.Close())
	// Output: <nil>
}
