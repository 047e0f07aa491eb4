package message_test

import (
	"fmt"
	"log"

	"github.com/garner/garner/message"
)

func ExampleAppend() {
	stored := message.Append(nil, &message.Message{ID: "1", RoutingKey: "lab.create", Body: []byte(`{"n":1}`)})
	stored = message.Append(stored, &message.Message{ID: "2", RoutingKey: "lab.delete", Body: []byte(`{"n":2}`)})

	for len(stored) > 0 {
		m, rest, err := message.Cut(stored)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(m.ID, m.RoutingKey, string(m.Body))
		stored = rest
	}
	// Output:
	// 1 lab.create {"n":1}
	// 2 lab.delete {"n":2}
}
