package mail_test

import (
	"context"
	"fmt"
	"log"

	"github.com/garner/garner/connector/mail"
	"github.com/garner/garner/record"
)

func Example() {
	ctx := context.Background()
	box, err := mail.Open(ctx, mail.Config{
		Path: "testdata/offers.mbox", Read: mail.Body,
		Labels: []mail.Column{{Name: "name", From: "Your name"}, {Name: "beds", From: "Number of beds"}},
	}, mail.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer box.Close()
	reader, err := box.Sources[0].Open(ctx)
	if err != nil {
		log.Fatal(err)
	}
	err = record.EachRow(reader, func(row []record.Value) error {
		fmt.Println(row[len(row)-2:])
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [Ann 2]
}
