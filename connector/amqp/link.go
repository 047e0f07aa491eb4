package amqp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	amqp091 "github.com/rabbitmq/amqp091-go"
)

// patience is how long the broker may take over a handshake or a confirmation.
const patience = 20 * time.Second

// link is one connection with its channel.
type link struct {
	conn    *amqp091.Connection
	channel *amqp091.Channel
}

func dial(ctx context.Context, config *Config) (*link, error) {
	secure, err := config.tls()
	if err != nil {
		return nil, err
	}
	stop := func() bool { return false }
	defer func() { stop() }()
	conn, err := amqp091.DialConfig(config.URL, amqp091.Config{
		TLSClientConfig: secure, Locale: "en_US", Properties: amqp091.Table{"connection_name": "garner " + config.Queue},
		Dial: func(network, address string) (net.Conn, error) {
			conn, err := (&net.Dialer{Timeout: patience}).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			stop = context.AfterFunc(ctx, func() { _ = conn.Close() })
			return conn, conn.SetDeadline(time.Now().Add(patience)) // the client lifts it after the handshake
		},
	})
	if err != nil {
		return nil, err
	}
	l := &link{conn: conn}
	if l.channel, err = conn.Channel(); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *link) close() {
	_ = l.conn.CloseDeadline(time.Now().Add(5 * time.Second)) // the broker takes back what is unacknowledged either way
}

// ensure checks that something exists, and otherwise declares it. What exists is left as it is, whatever its arguments.
func (l *link) ensure(what string, passive bool, check, declare func() error) error {
	err := check()
	if fault, ok := errors.AsType[*amqp091.Error](err); !ok || fault.Code != amqp091.NotFound {
		return err
	}
	if passive {
		return fmt.Errorf("the %s does not exist; have it created, or leave out passive", what)
	}
	if l.channel, err = l.conn.Channel(); err != nil { // the failed check has closed it
		return err
	}
	return explainRefusal("declare the "+what, declare())
}

func explainRefusal(action string, err error) error {
	if fault, ok := errors.AsType[*amqp091.Error](err); ok && fault.Code == amqp091.AccessRefused {
		return fmt.Errorf("the user may not %s (%s); have that done by another, and set passive: true", action, fault.Reason)
	}
	return err
}

func (l *link) inspect(queue string) (amqp091.Queue, error) {
	return l.channel.QueueDeclarePassive(queue, true, false, false, false, nil)
}

func (l *link) ensureQueue(name string, passive bool) error {
	return l.ensure(fmt.Sprintf("queue %q", name), passive,
		func() error { _, err := l.inspect(name); return err },
		func() error { _, err := l.channel.QueueDeclare(name, true, false, false, false, nil); return err })
}

func (l *link) declare(c *Config) error {
	for _, queue := range []string{c.Queue, c.DeadLetterQueue} {
		if err := l.ensureQueue(queue, c.Passive); err != nil {
			return err
		}
	}
	if c.Exchange == "" {
		return nil
	}
	err := l.ensure(fmt.Sprintf("exchange %q", c.Exchange), c.Passive,
		func() error {
			return l.channel.ExchangeDeclarePassive(c.Exchange, "topic", true, false, false, false, nil)
		},
		func() error { return l.channel.ExchangeDeclare(c.Exchange, "topic", true, false, false, false, nil) })
	for _, pattern := range c.Bindings {
		if err == nil && !c.Passive {
			err = explainRefusal("bind the queue", l.channel.QueueBind(c.Queue, pattern, c.Exchange, false, nil))
		}
	}
	return err
}
