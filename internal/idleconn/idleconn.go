// Package idleconn dials connections that fail when the other side falls silent.
package idleconn

import (
	"context"
	"net"
	"time"
)

// Dialer gives a dial function. Dialling may take as long as limit, and so may each wait for the
// other side, but a transfer that keeps moving may take any time.
func Dialer(limit time.Duration) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		c, err := (&net.Dialer{Timeout: limit}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &conn{Conn: c, limit: limit}, nil
	}
}

// conn moves both deadlines on every call, since a read may rightly wait for as long as writes go on.
type conn struct {
	net.Conn
	limit time.Duration
}

func (c *conn) Read(p []byte) (int, error) {
	_ = c.Conn.SetDeadline(time.Now().Add(c.limit)) // Read reports a closed connection
	return c.Conn.Read(p)
}

func (c *conn) Write(p []byte) (int, error) {
	_ = c.Conn.SetDeadline(time.Now().Add(c.limit)) // as does Write
	return c.Conn.Write(p)
}

// Deadlines from above are ignored: a library that clears one would leave a waiting read with none.

func (c *conn) SetDeadline(time.Time) error      { return nil }
func (c *conn) SetReadDeadline(time.Time) error  { return nil }
func (c *conn) SetWriteDeadline(time.Time) error { return nil }
