// Package message says what a message is, and what a queue of them owes its consumer.
package message

import (
	"context"
	"encoding/binary"
	"errors"
	"time"
)

// Message is one delivery.
type Message struct {
	// ID is the publisher's own, and may be empty. Messages with one ID are one message.
	ID string
	// RoutingKey is empty for a message that was sent straight to its queue.
	RoutingKey string
	Body       []byte
	// Sent is when the publisher says that it sent the message, or zero.
	Sent time.Time
	// Redelivered says that the queue may have given the message before.
	Redelivered bool
	// Properties, if not nil, gives all else that the queue wants back with a dead letter.
	Properties func() []byte
}

// Queue gives messages, for one goroutine. It mends its own connection, and then gives again all
// that was not acknowledged.
type Queue interface {
	// Receive waits for messages and appends a batch of them to dst. It appends none once patience
	// has run out. An error is final.
	Receive(ctx context.Context, dst []Message, patience time.Duration) ([]Message, error)
	// Peek gives the message that Receive will give next, if it has come.
	Peek() (Message, bool)
	// Pause has the broker deliver no more. Receive gives what was on its way, and only a later call asks for more.
	Pause()
	// Ack acknowledges all that has been received. If that fails, the messages come again.
	Ack()
	// Acknowledged waits until the broker has had the last Ack, and reports whether it has. If not, the connection counts as lost.
	Acknowledged() bool
	// Empty reports whether nothing is left to receive.
	Empty(ctx context.Context) bool
	// DeadLetter sets messages aside, and gives nil only when the broker has them all safe.
	DeadLetter(ctx context.Context, letters []Letter) error
	// Status may be called from any goroutine.
	Status() Status
}

// Letter is a message that cannot be used.
type Letter struct {
	Message
	Reason string
}

// Status is how a queue is doing.
type Status struct {
	Connected  bool
	Reconnects int64
	// Backlog is how many messages the broker held ready when it was last asked.
	Backlog int64
}

// Append appends the stored form of a message: its ID, routing key, body and properties, each after its length.
func Append(dst []byte, m *Message) []byte {
	dst = appendSized(appendSized(appendSized(dst, m.ID), m.RoutingKey), m.Body)
	if m.Properties == nil {
		return append(dst, 0)
	}
	return appendSized(dst, m.Properties())
}

func appendSized[T string | []byte](dst []byte, data T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}

// ErrDamaged is the error for bytes that [Append] did not write.
var ErrDamaged = errors.New("a stored message is damaged")

// Cut reads a message from the start of data, and points into it.
func Cut(data []byte) (m Message, rest []byte, err error) {
	var parts [4][]byte
	for i := range parts {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return m, nil, ErrDamaged
		}
		parts[i], data = data[n:][:size:size], data[n:][size:]
	}
	m = Message{ID: string(parts[0]), RoutingKey: string(parts[1]), Body: parts[2]}
	if properties := parts[3]; len(properties) > 0 {
		m.Properties = func() []byte { return properties }
	}
	return m, data, nil
}
