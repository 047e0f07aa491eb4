package sqlconn

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/garner/garner/record"
)

// PoolSize is how many connections a [Pool] has at most.
const PoolSize = 16

// maxIdleTime stays below the time after which firewalls forget a silent connection.
const maxIdleTime = time.Minute

// Asker is a connection that answers queries, each in a transaction of its own.
type Asker interface {
	// Ask visits the rows of a query, as values of the given types. After an error only Close is called.
	Ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error
	// Close also stops a query that has not ended.
	Close()
}

// Pool shares Askers out. It is safe for concurrent use.
type Pool struct {
	open  func(context.Context) (Asker, error)
	turns chan struct{}

	mutex    sync.Mutex
	idle     []idle
	closed   bool
	retiring sync.WaitGroup
}

type idle struct {
	conn  Asker
	since time.Time
}

// NewPool gives an empty pool.
func NewPool(open func(context.Context) (Asker, error)) *Pool {
	return &Pool{open: open, turns: make(chan struct{}, PoolSize)}
}

// Ask waits for a connection, and asks it. If the database fails, the idle connections are
// closed too: a restart or a change of schema has spoiled them all.
func (p *Pool) Ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case p.turns <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	conn, err := p.take(ctx)
	if err != nil {
		<-p.turns
		return err
	}
	sound := false
	defer func() { p.give(conn, sound) }()
	var stopped error
	err = conn.Ask(ctx, sql, types, args, func(row []record.Value) error {
		stopped = visit(row)
		return stopped
	})
	if sound = err == nil; !sound && stopped == nil && ctx.Err() == nil {
		p.drain()
	}
	return err
}

func (p *Pool) take(ctx context.Context) (conn Asker, err error) {
	p.mutex.Lock()
	for len(p.idle) > 0 && time.Since(p.idle[0].since) > maxIdleTime {
		stale := p.idle[0].conn
		p.idle = p.idle[1:]
		p.retiring.Go(stale.Close)
	}
	closed, last := p.closed, len(p.idle)-1
	if last >= 0 {
		conn, p.idle = p.idle[last].conn, p.idle[:last]
	}
	p.mutex.Unlock()
	switch {
	case closed:
		return conn, errors.New("the database has been closed")
	case last < 0:
		return p.open(ctx)
	}
	return conn, nil
}

func (p *Pool) give(conn Asker, sound bool) {
	retire := func() {
		conn.Close()
		<-p.turns
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch {
	case p.closed:
		retire()
	case sound:
		p.idle = append(p.idle, idle{conn, time.Now()})
		<-p.turns
	default: // stopping a statement can take a while
		p.retiring.Go(retire)
	}
}

func (p *Pool) drain() {
	p.mutex.Lock()
	all := p.idle
	p.idle = nil
	p.mutex.Unlock()
	for _, i := range all {
		i.conn.Close()
	}
}

// Close closes the idle connections, and the others as they come back.
func (p *Pool) Close() {
	p.mutex.Lock()
	p.closed = true
	p.mutex.Unlock()
	p.drain()
	p.retiring.Wait()
}

// A connection keeps up to KeptStatements prepared, each of up to KeptStatementBytes. Longer ones hold lists, and seldom recur.
const (
	KeptStatements     = 128
	KeptStatementBytes = 4096
)
