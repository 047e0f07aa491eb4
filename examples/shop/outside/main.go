// Command outside stands in for the tutorial's other systems: an order API, a rival's site and a GRUD catalogue.
// With -publish it sends a carrier's messages to RabbitMQ instead.
package main

import (
	"bytes"
	"context"
	"embed"
	"flag"
	"io/fs"
	"log"
	"net/http"

	"github.com/rabbitmq/amqp091-go"

	"github.com/garner/garner/connector/grud/grudtest"
)

var (
	//go:embed files
	files embed.FS
	//go:embed catalogue.json
	catalogue []byte
	//go:embed parcels.jsonl
	parcels []byte
)

func main() {
	listen := flag.String("listen", "127.0.0.1:8900", "the `address` to serve at")
	broker := flag.String("publish", "", "the `URL` of a broker")
	flag.Parse()
	if *broker == "" {
		log.Fatal(serve(*listen))
	}
	if err := publish(*broker); err != nil {
		log.Fatal(err)
	}
}

func serve(address string) error {
	pim, err := grudtest.Parse(catalogue)
	if err != nil {
		return err
	}
	pages, err := fs.Sub(files, "files")
	if err != nil {
		return err
	}
	http.Handle("/pim/", http.StripPrefix("/pim", pim))
	http.Handle("/", http.FileServerFS(pages))
	return http.ListenAndServe(address, nil)
}

func publish(url string) error {
	connection, err := amqp091.Dial(url)
	if err != nil {
		return err
	}
	defer connection.Close()
	channel, err := connection.Channel()
	if err != nil {
		return err
	}
	if err := channel.Confirm(false); err != nil {
		return err
	}
	for body := range bytes.Lines(parcels) {
		sent, err := channel.PublishWithDeferredConfirmWithContext(context.Background(),
			"carrier", "parcel.update", false, false, amqp091.Publishing{Body: body})
		if err != nil {
			return err
		}
		if !sent.Wait() {
			return amqp091.ErrClosed
		}
	}
	return nil
}
