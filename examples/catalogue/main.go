// Command catalogue sums the duration of the songs on well-rated albums: those of the GRUD server
// whose URL it is given, or else those of music.json.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/garner/garner/connector/grud"
	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/linked"
)

//go:embed music.json
var music []byte

func main() {
	tables, err := load(os.Args[1:])
	if err == nil {
		err = report(tables)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func load(args []string) (linked.Tables, error) {
	if len(args) == 0 {
		document, err := linked.Parse(slices.Clone(music))
		tables, _ := document.(linked.Tables)
		return tables, err
	}
	client, err := grud.New(args[0], httppolicy.Policy{Auth: httppolicy.Auth{Bearer: os.Getenv("GRUD_TOKEN")}})
	if err != nil {
		return nil, err
	}
	defer client.Close()
	return client.Load(context.Background(), grud.Options{Tables: []string{"songs"}})
}

func report(tables linked.Tables) error {
	best, err := tables.Filter(linked.FilterOptions{
		Path:            []string{"songs", "album"},
		Where:           func(album linked.Row) (bool, error) { return album.Get("rating").Float() > 4, nil },
		FilterBacklinks: true,
	})
	if err != nil {
		return err
	}
	translations, err := best.Languages(linked.LanguageOptions{Fallbacks: map[string][]string{"de": {"en"}}})
	if err != nil {
		return err
	}
	graph, err := translations.Get("de").Reference()
	if err != nil {
		return err
	}
	var total time.Duration
	for song := range graph.Entities("songs") {
		seconds, _ := song.Get("duration").Int()
		total += time.Duration(seconds) * time.Second
		fmt.Printf("%s (%s)\n", song.Get("title").Text(), song.Links("album")[0].Get("name").Text())
	}
	fmt.Println("together", total)
	return nil
}
