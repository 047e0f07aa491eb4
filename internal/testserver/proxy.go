package testserver

import (
	"io"
	"math"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy stands between a client and a server, to cut their connections.
type Proxy struct {
	// URL reaches the server through the proxy.
	URL string

	allowance atomic.Int64 // how many more bytes clients may send
	mu        sync.Mutex
	conns     []net.Conn
}

// NewProxy starts a proxy to the server that a URL names. It ends with the test.
func NewProxy(t testing.TB, serverURL string) *Proxy {
	t.Helper()
	address, err := url.Parse(serverURL)
	must(t, err)
	listener, err := listen()
	must(t, err)
	target := address.Host
	address.Host = listener.Addr().String()
	p := &Proxy{URL: address.String()}
	p.CutAfter(math.MaxInt64)

	var accepting, copying sync.WaitGroup
	accepting.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := new(net.Dialer).DialContext(t.Context(), "tcp", target)
			if err != nil {
				_ = client.Close()
				continue
			}
			p.mu.Lock()
			p.conns = append(p.conns, client, server)
			p.mu.Unlock()
			copying.Go(func() { relay(client, server) })
			copying.Go(func() { relay(meteredConn{server, p}, client) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		accepting.Wait()
		p.Cut()
		copying.Wait()
	})
	return p
}

// Cut drops every open connection. New ones get through.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		_ = conn.Close()
	}
	p.conns = nil
}

// CutAfter has the proxy call Cut, once, when clients try to send more than n further bytes.
func (p *Proxy) CutAfter(n int64) { p.allowance.Store(n) }

func relay(to, from net.Conn) {
	_, _ = io.Copy(to, from) // either side's end is the end of both
	_ = to.Close()
	_ = from.Close()
}

type meteredConn struct {
	net.Conn
	proxy *Proxy
}

func (c meteredConn) Write(data []byte) (int, error) {
	if c.proxy.allowance.Add(-int64(len(data))) < 0 {
		c.proxy.CutAfter(math.MaxInt64)
		c.proxy.Cut()
	}
	return c.Conn.Write(data)
}
