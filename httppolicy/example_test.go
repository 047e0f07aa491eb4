package httppolicy_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/garner/garner/connector/rest"
	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/record"
)

// This server wants a token, and is too busy for the first request.
func Example() {
	requests := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests++; requests == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintf(w, `[{"got": %q}]`, r.Header.Get("Authorization"))
	}))
	defer server.Close()

	policy := httppolicy.Policy{Auth: httppolicy.Auth{Bearer: "open-sesame"}, Retries: new(3), RateLimit: 10}
	api, err := rest.New(rest.Config{URL: server.URL, Policy: policy})
	if err != nil {
		log.Fatal(err)
	}
	result, err := api.Fetch(context.Background(), rest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer result.Close()
	reader, err := result.Source().Open(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	err = record.EachRow(reader, func(row []record.Value) error {
		fmt.Println(row[0])
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: Bearer open-sesame
}
