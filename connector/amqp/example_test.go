package amqp_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/garner/garner/connector/amqp"
)

// This empties a queue. Each batch is acknowledged once it has been dealt with.
func Example() {
	ctx := context.Background()
	q, err := amqp.Open(ctx, amqp.Config{URL: os.Getenv("AMQP_URL"), Queue: "warehouse", Exchange: "lab"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer q.Close()
	for !q.Empty(ctx) {
		messages, err := q.Receive(ctx, nil, time.Second)
		if err != nil {
			log.Fatal(err)
		}
		for _, m := range messages {
			fmt.Println(m.RoutingKey, string(m.Body))
		}
		q.Ack()
	}
}
