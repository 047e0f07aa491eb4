package amqp

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"strings"
	"time"

	amqp091 "github.com/rabbitmq/amqp091-go"

	"github.com/garner/garner/message"
)

// The headers of a dead letter. One that is moved back to the queue counts under its first routing key.
const (
	ReasonHeader     = "x-garner-reason"
	RoutingKeyHeader = "x-garner-routing-key"
)

// maxReasonBytes keeps the headers within one frame.
const maxReasonBytes = 2000

func init() {
	for _, inHeader := range []any{amqp091.Table{}, []any{}, time.Time{}, amqp091.Decimal{}} {
		gob.Register(inHeader)
	}
}

func messageOf(d *amqp091.Delivery) message.Message {
	m := message.Message{ID: d.MessageId, RoutingKey: d.RoutingKey, Body: d.Body, Sent: d.Timestamp, Redelivered: d.Redelivered}
	if key, ok := d.Headers[RoutingKeyHeader].(string); ok {
		m.RoutingKey = key
	} else if d.Exchange == "" {
		m.RoutingKey = "" // it is only the queue's name, and names no action
	}
	// An expiration would lose the dead letter, and the broker refuses another user's ID.
	kept := amqp091.Publishing{
		Headers: d.Headers, ContentType: d.ContentType, ContentEncoding: d.ContentEncoding, Priority: d.Priority,
		CorrelationId: d.CorrelationId, ReplyTo: d.ReplyTo, Timestamp: d.Timestamp, Type: d.Type, AppId: d.AppId,
	}
	m.Properties = func() []byte {
		var encoded bytes.Buffer
		if gob.NewEncoder(&encoded).Encode(kept) != nil {
			return nil
		}
		return encoded.Bytes()
	}
	return m
}

func publishingOf(letter *message.Letter) (p amqp091.Publishing) {
	if letter.Properties != nil {
		_ = gob.NewDecoder(bytes.NewReader(letter.Properties())).Decode(&p) // the body is worth sending without them
	}
	if p.Headers == nil {
		p.Headers = amqp091.Table{}
	}
	delete(p.Headers, "CC") // the broker would route copies by it
	p.Headers[ReasonHeader] = strings.ToValidUTF8(letter.Reason[:min(len(letter.Reason), maxReasonBytes)], "")
	p.Headers[RoutingKeyHeader] = letter.RoutingKey
	p.MessageId, p.Body, p.DeliveryMode = letter.ID, letter.Body, amqp091.Persistent
	return p
}

// DeadLetter implements [message.Queue].
func (q *Queue) DeadLetter(ctx context.Context, letters []message.Letter) (err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if q.publisher == nil || q.publisher.conn.IsClosed() {
		l, err := dial(ctx, &q.config)
		if err != nil {
			return fmt.Errorf("%s: %w", q.server, err)
		}
		q.publisher = l
	}
	defer context.AfterFunc(ctx, q.publisher.close)() // a broker that is short of room stops reading
	if err := q.publisher.publish(ctx, &q.config, letters); err != nil {
		q.publisher.close()
		q.publisher = nil
		return fmt.Errorf("%s: sending to the queue %q: %w", q.server, q.config.DeadLetterQueue, err)
	}
	return nil
}

func (p *link) publish(ctx context.Context, config *Config, letters []message.Letter) error {
	if err := p.ensureQueue(config.DeadLetterQueue, config.Passive); err != nil {
		return err
	}
	channel, err := p.conn.Channel()
	if err != nil {
		return err
	}
	defer channel.Close()
	returned, closed := channel.NotifyReturn(make(chan amqp091.Return, len(letters))), channel.NotifyClose(make(chan *amqp091.Error, 1))
	err = channel.Confirm(false)
	confirmations := make([]*amqp091.DeferredConfirmation, len(letters))
	for i := 0; i < len(letters) && err == nil; i++ {
		confirmations[i], err = channel.PublishWithDeferredConfirmWithContext(ctx, "", config.DeadLetterQueue, true, false, publishingOf(&letters[i]))
	}
	for i := 0; i < len(letters) && err == nil; i++ {
		var taken bool
		// A message that no queue took is confirmed too, but only after it has been returned.
		if taken, err = confirmations[i].WaitContext(ctx); err == nil && (!taken || len(returned) > 0) {
			err = errors.New("the broker did not take the message")
		}
	}
	if len(closed) > 0 {
		return <-closed
	}
	return err
}
