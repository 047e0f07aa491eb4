package mysql

import (
	"context"
	"errors"
	"io"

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
	feed   *feed.Feed
	cancel context.CancelFunc
}

// pair names the two tables of a layout as they are stored for now.
type pair struct{ history, current string }

func (t *tx) Create(ctx context.Context, l *warehouse.Layout) (warehouse.Bulk, error) {
	b := &bulk{tx: t, layout: l, pair: pair{newShadowName(), newShadowName()}}
	if err := t.buildShadows(ctx,
		t.createTable(b.pair.history, definitions(l, true), []string{warehouse.SeqColumn}),
		t.createTable(b.pair.current, definitions(l, false), l.KeyNames())); err != nil {
		return nil, err
	}
	ctx, b.cancel = context.WithCancel(ctx)
	b.feed = feed.Start(ctx,
		func(chunks feed.Next) error {
			return b.fill(ctx, b.pair.history, chunks, addVersionsIndex(l, b.pair.history))
		},
		func(chunks feed.Next) error { return b.fill(ctx, b.pair.current, chunks) })
	t.bulk = b
	return b, nil
}

func (b *bulk) fill(ctx context.Context, table string, chunks feed.Next, then ...string) error {
	conn, err := connectWriter(ctx, b.tx.db)
	if err != nil {
		return err
	}
	defer conn.Close()
	err = b.tx.loadVersions(ctx, conn, b.layout, table, chunks)
	if mysqlconn.Code(err) == mysqlconn.DuplicateKey {
		return drain(chunks, err) // writers may repeat a key, as long as the bulk is then aborted
	} else if err != nil {
		return err
	}
	return conn.Run(ctx, then...)
}

// drain gives err once chunks has ended.
func drain(chunks feed.Next, err error) error {
	for {
		if _, stopped := chunks(); errors.Is(stopped, io.EOF) {
			return err
		} else if stopped != nil {
			return stopped
		}
	}
}

func (b *bulk) NewWriter() func(*warehouse.Versions) error {
	return b.feed.NewWriter(b.tx.encoder(b.layout))
}

func (b *bulk) Finish(ctx context.Context, _ warehouse.SortedKeys) error {
	defer b.stop()
	defer context.AfterFunc(ctx, b.cancel)()
	if err := b.feed.Finish(); err != nil {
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
