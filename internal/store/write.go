package store

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/garner/garner/internal/ratelimit"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// The limits of what people write. docs/forms.md states them.
const (
	// MaxValueBytes is the length of a field or a staff cell.
	MaxValueBytes  = 16 << 10
	maxRecordBytes = 256 << 10

	defaultPatience = 5 * time.Second
)

// writer lets submissions and edits take turns.
type writer struct {
	// turn keeps all but one of them from holding a connection while they wait for the lock, which readers would lack.
	turn            chan struct{}
	public, editors *ratelimit.Limiter
}

func newWriter() *writer {
	return &writer{turn: make(chan struct{}, 1), public: ratelimit.New(15*time.Second, 20), editors: ratelimit.New(50*time.Millisecond, 1000)}
}

// admit counts a submission. Those that fail count too, as they tell which keys are taken.
func (w *writer) admit(user User) error {
	limiter := w.public
	if user.Role >= Editor {
		limiter = w.editors
	}
	if !limiter.Allow(user.Client) {
		return refuse(TooOften, "too many submissions have come from you; wait a minute, and send it again")
	}
	return nil
}

// errNothing ends a write that has found nothing to do, so that it leaves no run.
var errNothing = errors.New("nothing to write")

// write calls change under the warehouse's lock, and commits unless it fails. Only the wait for the lock is limited.
func (s *Store) write(ctx context.Context, change func(context.Context, *warehouse.Run) error) error {
	busy := refuse(Busy, "an import is running, so nothing was saved; try again in a moment")
	waiting, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	patience := time.AfterFunc(cmp.Or(s.options.Patience, defaultPatience), func() { giveUp(busy) })
	defer patience.Stop()
	select {
	case s.writer.turn <- struct{}{}:
	case <-waiting.Done():
		return context.Cause(waiting)
	}
	err := func() error {
		defer func() { <-s.writer.turn }()
		return s.db.Write(waiting, false, func(run *warehouse.Run) error {
			if !patience.Stop() {
				return busy
			}
			return change(waiting, run)
		})
	}()
	switch {
	case err == nil:
		_ = s.Refresh(ctx) // the write stands, and views follow it by themselves within a moment
	case errors.Is(err, errNothing):
		return nil
	case errors.Is(context.Cause(waiting), busy):
		return busy
	}
	return err
}

// checkText refuses what is too long, or what not every database can hold.
func checkText(name, text string) error {
	switch {
	case len(text) > MaxValueBytes:
		return refuse(Invalid, "%s is longer than %d bytes", name, MaxValueBytes)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return refuse(Invalid, "%s holds bytes that are not text", name)
	}
	return nil
}

// keyFilter picks the row with a key, and its versions.
func keyFilter(t *Table, key []record.Value) (And, error) {
	if len(key) != len(t.Key) {
		return nil, refuse(Invalid, "the key of %s has %d values, not %d", t.Name, len(t.Key), len(key))
	}
	var where And
	for i, c := range t.Key {
		value, err := c.checkValue(key[i])
		if err != nil {
			return nil, noSuchRecord(t)
		}
		where = append(where, Compare{Column: c, Values: []record.Value{value}})
	}
	return where, nil
}

func noSuchRecord(t *Table) error { return refuse(NotFound, "%s has no such record", t.Name) }

// row gives some cells of the record with a key, if the user may see it.
func (v *View) row(ctx context.Context, t *Table, key []record.Value, columns []*Column) (cells []record.Value, err error) {
	where, err := keyFilter(t, key)
	if err != nil {
		return nil, err
	}
	err = v.Rows(ctx, Query{Table: t, Columns: columns, Where: where, Limit: 1}, func(row []record.Value) error {
		cells = cloneRow(row)
		return nil
	})
	if err == nil && cells == nil {
		err = noSuchRecord(t)
	}
	return cells, err
}
