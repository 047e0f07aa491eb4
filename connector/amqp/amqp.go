// Package amqp consumes a queue of RabbitMQ, or of another broker that speaks AMQP 0-9-1.
package amqp

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"sync/atomic"
	"time"

	amqp091 "github.com/rabbitmq/amqp091-go"

	"github.com/garner/garner/message"
)

const (
	consumerTag = "garner"
	// batchBytes ends a batch of large messages early.
	batchBytes = 16 << 20
	// prefetchBytes is about the most that may be on its way, where messages are large.
	prefetchBytes = 64 << 20
	// backlogAge is how old Status.Backlog may grow.
	backlogAge = 2 * time.Second
)

// Queue is a [message.Queue].
type Queue struct {
	config Config
	server string
	log    func(string)

	// link is nil while the broker is away. Tags, and so all of these, belong to it alone.
	link *link
	// deliveries is nil during a pause.
	deliveries <-chan amqp091.Delivery
	early      []amqp091.Delivery // taken from deliveries, and not yet received
	prefetch   int
	// received and acknowledged are the last tags that have been.
	received, acknowledged uint64
	// publisher takes dead letters, so that a broker which holds publishers back does not hold up acknowledgements.
	publisher *link

	asked               time.Time
	connected           atomic.Bool
	reconnects, backlog atomic.Int64
}

// Open connects, declares what is missing and starts to consume. It fails if it cannot, whereas a
// connection that is lost later is made again until that works. log, if not nil, is told of that.
func Open(ctx context.Context, config Config, log func(string)) (*Queue, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	uri, _ := amqp091.ParseURI(config.URL) // checked above
	q := &Queue{config: config.withDefaults(), log: log, server: "RabbitMQ at " + net.JoinHostPort(uri.Host, strconv.Itoa(uri.Port))}
	if q.prefetch = q.config.Prefetch; log == nil {
		q.log = func(string) {}
	}
	if err := q.connect(ctx); err != nil {
		return nil, err
	}
	return q, nil
}

func (q *Queue) connect(ctx context.Context) (err error) {
	if q.link, err = dial(ctx, &q.config); err == nil {
		err = q.link.declare(&q.config)
	}
	if err == nil {
		err = q.consume()
	}
	if err != nil {
		q.drop()
		return fmt.Errorf("%s: %w", q.server, err)
	}
	q.connected.Store(true)
	return nil
}

func (q *Queue) consume() (err error) {
	if err := q.link.channel.Qos(q.prefetch, 0, false); err != nil {
		return err
	}
	q.deliveries, err = q.link.channel.Consume(q.config.Queue, consumerTag, false, false, false, false, nil)
	return err
}

func (q *Queue) drop() {
	if q.link != nil {
		q.link.close()
	}
	q.link, q.deliveries, q.early, q.received, q.acknowledged = nil, nil, nil, 0, 0
	q.connected.Store(false)
}

func (q *Queue) reconnect(ctx context.Context) error {
	q.log("lost " + q.server + "; connecting again")
	said := ""
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
		err := q.connect(ctx)
		if err == nil {
			q.reconnects.Add(1)
			q.log("connected to " + q.server)
			return nil
		}
		if ctx.Err() == nil && err.Error() != said {
			said = err.Error()
			q.log(said + "; trying again")
		}
	}
}

// Receive implements [message.Queue].
func (q *Queue) Receive(ctx context.Context, dst []message.Message, patience time.Duration) ([]message.Message, error) {
	if q.link == nil {
		if err := q.reconnect(ctx); err != nil {
			return dst, err
		}
	}
	if q.deliveries == nil && len(q.early) == 0 && q.consume() != nil {
		q.drop()
		return dst, nil
	}
	if time.Since(q.asked) > backlogAge {
		q.ready()
	}
	timer := time.NewTimer(patience)
	defer timer.Stop()
	start, size := len(dst), 0
	for len(dst)-start < min(q.config.Batch, q.prefetch) && size < batchBytes {
		d, open, err := q.next(ctx, timer.C)
		switch {
		case err != nil:
			return dst[:start], err
		case open && d.DeliveryTag == 0:
			return dst, nil
		// The connection is gone, or the queue; or the client has dropped a delivery, which the next Ack would cover.
		case !open || d.DeliveryTag != q.received+1:
			q.drop()
			return dst[:start], nil
		case len(dst) == start:
			timer.Reset(q.config.Linger)
		}
		q.received, size, dst = d.DeliveryTag, size+len(d.Body), append(dst, messageOf(&d))
	}
	if q.fitPrefetch(size / (len(dst) - start)); q.link == nil {
		return dst[:start], nil
	}
	return dst, nil
}

// fitPrefetch bounds the memory that messages of a size take, as the broker limits only their number.
func (q *Queue) fitPrefetch(size int) {
	if fit := min(max(prefetchBytes/max(size, 1), 2), q.config.Prefetch); fit <= q.prefetch/2 || fit >= 2*q.prefetch {
		q.prefetch = fit
		q.Pause() // only a new consumer has the new limit
	}
}

// Pause implements [message.Queue].
func (q *Queue) Pause() {
	if q.deliveries == nil {
		return
	}
	if q.link.channel.Cancel(consumerTag, false) != nil {
		q.drop()
		return
	}
	for d := range q.deliveries {
		q.early = append(q.early, d)
	}
	q.deliveries = nil
}

// Peek implements [message.Queue].
func (q *Queue) Peek() (message.Message, bool) {
	if len(q.early) == 0 {
		select {
		case d, open := <-q.deliveries:
			if open {
				q.early = append(q.early, d)
			}
		default:
		}
	}
	if len(q.early) == 0 {
		return message.Message{}, false
	}
	return messageOf(&q.early[0]), true
}

// next gives an empty delivery when the time is up, or a pause has nothing more.
func (q *Queue) next(ctx context.Context, timeUp <-chan time.Time) (d amqp091.Delivery, open bool, err error) {
	if len(q.early) > 0 {
		d, q.early[0], q.early = q.early[0], d, q.early[1:]
		return d, true, nil
	}
	if q.deliveries == nil {
		return d, true, nil
	}
	select {
	case d, open = <-q.deliveries:
		return d, open, nil
	case <-timeUp:
		return d, true, nil
	case <-ctx.Done():
		return d, true, ctx.Err()
	}
}

// Ack implements [message.Queue].
func (q *Queue) Ack() {
	if q.received > q.acknowledged && q.link.channel.Ack(q.received, true) != nil {
		q.drop()
	}
	q.acknowledged = q.received
}

// Acknowledged implements [message.Queue]. An acknowledgement has no answer, but the broker takes a channel's requests in order.
func (q *Queue) Acknowledged() bool {
	if q.link != nil {
		if _, err := q.link.inspect(q.config.Queue); err != nil {
			q.drop()
		}
	}
	return q.link != nil
}

// ready reports whether the broker has messages to give, or may have.
func (q *Queue) ready() bool {
	state, err := q.link.inspect(q.config.Queue)
	if q.asked = time.Now(); err == nil {
		q.backlog.Store(int64(state.Messages))
	}
	return err != nil || state.Messages > 0
}

// Empty implements [message.Queue]. The broker's count leaves out messages that are on their way,
// and only a pause is sure to flush those out.
func (q *Queue) Empty(context.Context) bool {
	if q.link == nil || len(q.early) > 0 || q.ready() {
		return false
	}
	q.Pause()
	return q.link != nil && len(q.early) == 0 && !q.ready()
}

// Status implements [message.Queue].
func (q *Queue) Status() message.Status {
	return message.Status{Connected: q.connected.Load(), Reconnects: q.reconnects.Load(), Backlog: q.backlog.Load()}
}

// Close disconnects. The broker takes back what has not been acknowledged.
func (q *Queue) Close() error {
	if q.link != nil {
		_ = q.link.channel.Close() // this waits until the broker has had the acknowledgements
	}
	if q.drop(); q.publisher != nil {
		q.publisher.close()
	}
	return nil
}
