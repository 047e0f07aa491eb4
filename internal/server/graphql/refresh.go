package graphql

import (
	"context"
	"time"

	"github.com/garner/garner/internal/store"
)

// refreshGap is the least time between two readings of the catalog that requests cause.
const refreshGap = 10 * time.Millisecond

// refresher has the store read the catalog. A request within the gap waits for the next reading and shares it:
// were it let off instead, it could miss a load that ended just before it came.
type refresher struct {
	store *store.Store
	// turn holds when the last good reading began. Whoever has taken that out has the turn.
	turn chan time.Time
}

func newRefresher(s *store.Store) refresher {
	r := refresher{s, make(chan time.Time, 1)}
	r.turn <- time.Time{}
	return r
}

// refresh returns once the store knows all that was in the catalog when it was called.
func (r refresher) refresh(ctx context.Context) error {
	called := time.Now()
	var last time.Time
	select {
	case last = <-r.turn:
		defer func() { r.turn <- last }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if last.After(called) {
		return nil
	}
	time.Sleep(refreshGap - time.Since(last))
	began := time.Now()
	err := r.store.Refresh(ctx)
	if err == nil {
		last = began
	}
	return err
}
