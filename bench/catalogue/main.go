// Command catalogue times the linked-table steps on a seeded catalogue.
//
//	go run ./bench/catalogue -serve 127.0.0.1:8123 -rows 200000 &
//	go run ./bench/catalogue -url http://127.0.0.1:8123
//	GRUD_URL=http://127.0.0.1:8123 garner run -c bench/catalogue/garner.yaml
//
// The server is a process of its own, so that its memory and CPU time are not counted.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"time"

	"github.com/garner/garner/connector/grud"
	"github.com/garner/garner/connector/grud/grudtest"
	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/linked"
)

func main() {
	address := flag.String("serve", "", "serve the catalogue at this `address`")
	rows := flag.Int("rows", 200_000, "the size of the catalogue to serve")
	seed := flag.Uint64("seed", 1, "the seed of the catalogue to serve")
	latency := flag.Duration("latency", 20*time.Millisecond, "how long the server waits before each reply")
	url := flag.String("url", "http://127.0.0.1:8123", "the server to measure against")
	depth := flag.Int("depth", 0, "the depth to which the graphs are written")
	flag.Parse()
	if *address == "" {
		if err := measure(*url, *depth); err != nil {
			log.Fatal(err)
		}
		return
	}
	catalogue := grudtest.Catalogue(*rows, *seed)
	log.Printf("serving %d rows at http://%s", *rows, *address)
	log.Fatal(http.ListenAndServe(*address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(*latency)
		catalogue.ServeHTTP(w, r)
	})))
}

func measure(url string, depth int) error {
	client, err := grud.New(url, httppolicy.Policy{})
	if err != nil {
		return err
	}
	start := time.Now()
	lap := func(format string, args ...any) {
		fmt.Printf("%8.3f s  %s\n", time.Since(start).Seconds(), fmt.Sprintf(format, args...))
		start = time.Now()
	}
	all, err := client.Load(context.Background(), grud.Options{Tables: []string{"product"}})
	if err != nil {
		return err
	}
	lap("load %d rows", all.Len())
	var kept linked.Tables
	for _, percent := range []float64{1, 10, 50, 100, 20} {
		where := func(row linked.Row) (bool, error) { return row.Get("rating").Float() < percent, nil }
		if kept, err = all.Filter(linked.FilterOptions{Path: []string{"product"}, Where: where}); err != nil {
			return err
		}
		lap("filter to %v%% of the products: %d rows", percent, kept.Len())
	}
	translations, err := kept.Languages(linked.LanguageOptions{Fallbacks: map[string][]string{"de": nil, "en": {"de"}, "fr": {"en", "de"}, "it": {"en", "de"}}})
	if err != nil {
		return err
	}
	lap("split into four languages")
	graphs, err := translations.Reference()
	if err != nil {
		return err
	}
	lap("reference")
	written, err := graphs.Expand(linked.ExpandOptions{Depth: depth}).WriteTo(io.Discard)
	lap("work out every cell, as %d MB of JSON", written/1e6)
	return err
}
