package grudtest_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/garner/garner/connector/grud"
	"github.com/garner/garner/connector/grud/grudtest"
	"github.com/garner/garner/httppolicy"
)

func Example() {
	catalogue, err := grudtest.Parse([]byte(`{"tables": [{"id": 1, "name": "colours",
		"columns": [{"id": 1, "name": "name", "kind": "text"}],
		"rows": [{"id": 1, "values": ["red"]}, {"id": 2, "values": ["teal"]}]}]}`))
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(catalogue)
	defer server.Close()

	client, err := grud.New(server.URL, httppolicy.Policy{})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	tables, err := client.Load(context.Background(), grud.Options{Tables: []string{"colours"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tables[0].Name, tables[0].Len())
	// Output: colours 2
}
