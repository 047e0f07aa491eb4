package mapping_test

import (
	"context"
	"fmt"
	"log"

	"github.com/garner/garner/mapping"
	"github.com/garner/garner/record"
)

func Example() {
	chain, err := mapping.Compile(mapping.Env{},
		mapping.Map{
			{As: "email", From: "E-Mail", Clean: []string{"trim", "lower"}},
			{As: "beds", Expr: "adults + children"},
		},
		mapping.Filter{Where: "beds != 0"},
		mapping.Fingerprint{As: "person", Of: mapping.Pairs{{Name: "email", Column: "email"}}},
	)
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	sources, err := chain.Apply(ctx, source("E-Mail,Adults,Children\nAnn@Example.org,2,1\nbo@example.org,0,0\n"))
	if err != nil {
		log.Fatal(err)
	}
	reader, err := sources[0].Open(ctx)
	if err != nil {
		log.Fatal(err)
	}
	err = record.EachRow(reader, func(row []record.Value) error {
		fmt.Println(row)
		return nil
	})
	fmt.Println(chain.Counts(), err)
	// Output:
	// [ann@example.org 3 5ad481aa001ab6e2edca0ad54a06619a]
	// {2 1} <nil>
}
