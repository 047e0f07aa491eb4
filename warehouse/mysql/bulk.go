package mysql

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/garner/garner/internal/sqlconn/mysqlconn"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/feed"
)

// bulk fills two shadows at once, each on a connection of its own. Those commit, which is harmless:
// only the transaction can swap the shadows in.
type bulk struct {
	tx     *tx
	layout *warehouse.Layout
	pair   pair
	ctx    context.Context
	cancel context.CancelFunc

	mu   sync.RWMutex // held alone to change the form of the keys
	keys keyForm
	feed *feed.Feed
	// duplicate is kept for Finish: writers may repeat a key, as long as the bulk is then aborted.
	duplicate atomic.Pointer[error]
}

// pair names the two tables of a layout as they are stored for now.
type pair struct{ history, current string }

func (t *tx) Create(ctx context.Context, l *warehouse.Layout) (warehouse.Bulk, error) {
	b := &bulk{tx: t, layout: l, pair: pair{newShadowName(), newShadowName()}}
	if err := t.buildShadows(ctx,
		t.createTable(b.pair.history, shape{l, shortKeys}.definitions(true), []string{warehouse.SeqColumn}),
		t.createTable(b.pair.current, shape{l, shortKeys}.definitions(false), l.KeyNames())); err != nil {
		return nil, err
	}
	b.ctx, b.cancel = context.WithCancel(ctx)
	b.start()
	t.bulk = b
	return b, nil
}

func (b *bulk) start() {
	b.feed = feed.Start(b.ctx,
		func(chunks feed.Next) error { return b.fill(b.pair.history, chunks) },
		func(chunks feed.Next) error { return b.fill(b.pair.current, chunks) })
}

func (b *bulk) fill(table string, chunks feed.Next) error {
	conn, err := connectWriter(b.ctx, b.tx.db)
	if err != nil {
		return err
	}
	defer conn.Close()
	failure := b.tx.loadVersions(b.ctx, conn, b.layout, table, chunks)
	if mysqlconn.Code(failure) != mysqlconn.DuplicateKey {
		return failure
	}
	b.duplicate.Store(&failure)
	for {
		if _, err := chunks(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (b *bulk) NewWriter() func(*warehouse.Versions) error {
	encode := b.tx.encoder(b.layout)
	return func(versions *warehouse.Versions) error {
		if needsLongKeys(b.layout, versions) {
			if err := b.lengthenKeys(); err != nil {
				return err
			}
		}
		b.mu.RLock()
		defer b.mu.RUnlock()
		return b.feed.Write(encode, versions)
	}
}

// lengthenKeys pauses the load to alter the shadows. If that fails, so does every later write.
func (b *bulk) lengthenKeys() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.keys == longKeys {
		return nil
	}
	b.keys = longKeys
	err := b.feed.Finish()
	if err == nil {
		err = b.tx.alter(b.ctx, reshape(b.pair, shape{b.layout, shortKeys}, shape{b.layout, longKeys})...)
	}
	if err != nil {
		b.feed = feed.Failed(err)
		return err
	}
	b.start()
	return nil
}

func (b *bulk) Finish(ctx context.Context, _ warehouse.SortedKeys) error {
	defer b.stop()
	defer context.AfterFunc(ctx, b.cancel)()
	if err := b.feed.Finish(); err != nil {
		return err
	}
	if duplicate := b.duplicate.Load(); duplicate != nil {
		return *duplicate
	}
	if err := b.tx.alter(ctx, "ALTER TABLE "+b.pair.history+" "+b.keys.addVersionsIndex(b.layout)); err != nil {
		return err
	}
	return b.tx.adopt(ctx, b.layout, b.pair)
}

// Abort leaves the shadows to be dropped when the transaction ends.
func (b *bulk) Abort(context.Context) error {
	b.stop()
	return nil
}

func (b *bulk) stop() {
	b.feed.Stop()
	b.cancel()
	b.tx.bulk = nil
}
