package s3_test

import (
	"context"
	"io"
	"log"

	"github.com/garner/garner/blob/s3"
)

func ExampleOpen() {
	ctx := context.Background()
	store, err := s3.Open(ctx, "s3://reports/2024")
	if err != nil {
		log.Fatal(err)
	}
	err = store.Put(ctx, "done.txt", func(w io.Writer) error {
		_, err := io.WriteString(w, "all loaded")
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
