package store

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
)

// Options is what garner.yaml says. The zero value serves every table, read-only, to those who have logged in.
type Options struct {
	Config pipeline.ServeConfig
	// Pipelines holds those of the forms by name, and Registry runs them.
	Pipelines map[string]*pipeline.Pipeline
	Registry  *pipeline.Registry
	// Warn, if set, is told where the settings no longer fit the catalog after Open. What they concern is then not served.
	Warn func(error)
	// Patience is how long a submission or an edit waits for the write lock. The default is 5 seconds.
	Patience time.Duration
}

// Store serves one warehouse. It is safe for concurrent use.
type Store struct {
	db      *warehouse.Warehouse
	options Options

	live   warehouse.Live
	syntax *warehouse.Syntax
	// refreshing is held while the catalog is read.
	refreshing chan struct{}
	latest     atomic.Pointer[sighting]
	// viewed is when the last view was given.
	viewed  atomic.Pointer[time.Time]
	indexes *indexes
	streams chan struct{}

	writer *writer
	shares shares
}

// sighting is the catalog as it was seen at a time.
type sighting struct {
	at       time.Time
	contents *warehouse.Contents
	models   *models
}

// models holds a Model for each role, without and with an organisation.
type models [Admin + 1][2]*Model

// A view looks at the catalog again if none was asked for within quietAfter, and on a busy server after pollEvery.
// There, until waitAfter, it does not wait for another that is looking.
const (
	quietAfter = 2 * time.Millisecond
	pollEvery  = 100 * time.Millisecond
	waitAfter  = time.Second
)

// Open reads the catalog. It fails where the settings name a column that a table lacks. A warehouse that does not exist yet has no tables.
func Open(ctx context.Context, db *warehouse.Warehouse, options Options) (*Store, error) {
	live, err := db.Live()
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, options: options, live: live, syntax: live.Syntax(), refreshing: make(chan struct{}, 1), writer: newWriter()}
	seen := &sighting{at: time.Now()}
	if seen.contents, err = db.Contents(ctx, nil); err != nil {
		return nil, err
	}
	if seen.models, err = s.buildModels(seen.contents); err != nil {
		return nil, &warehouse.UsageError{Message: err.Error()}
	}
	s.latest.Store(seen)
	s.viewed.Store(&time.Time{})
	s.indexes, s.streams = newIndexes(), make(chan struct{}, maxStreams)
	return s, nil
}

// Close frees what the store holds, but not the warehouse.
func (s *Store) Close() error {
	s.indexes.close()
	return nil
}

// Refresh reads the catalog now. Views otherwise follow it within a moment, so call it before refusing an unknown name.
func (s *Store) Refresh(ctx context.Context) error { return s.refresh(ctx, time.Now(), false) }

// refresh makes sure that the catalog has been seen since a time. Only a thorough look notices a table that was dropped by SQL.
func (s *Store) refresh(ctx context.Context, since time.Time, thorough bool) error {
	select {
	case s.refreshing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-s.refreshing }()
	last := s.latest.Load()
	if last.at.After(since) && !thorough {
		return nil
	}
	known, at := last.contents, time.Now()
	if thorough {
		known = nil
	}
	contents, err := s.db.Contents(ctx, known)
	if err != nil {
		return err
	}
	seen := &sighting{at, contents, last.models}
	if !slices.EqualFunc(contents.Tables, last.contents.Tables, func(a, b *warehouse.Source) bool { return a.Shape == b.Shape }) {
		if seen.models, err = s.buildModels(contents); err != nil && s.options.Warn != nil {
			s.options.Warn(err)
		}
		s.indexes.keepOnly(contents)
	}
	s.latest.Store(seen)
	return nil
}

// View is what one user can do, for the time of a request. Rows are always read as they are now.
// A value given to a visit function is valid only during the call, which must not use the view.
type View struct {
	User User
	*Model
	store *Store
	// pinned marks a view whose model is none of the store's, so that no newer one can stand in for it.
	pinned bool
}

// View gives the view of the user of ctx. It is cheap.
func (s *Store) View(ctx context.Context) (*View, error) {
	now := time.Now()
	var err error
	if age := now.Sub(s.latest.Load().at); now.Sub(*s.viewed.Swap(&now)) > quietAfter {
		err = s.refresh(ctx, now, false)
	} else if age > waitAfter || age > pollEvery && len(s.refreshing) == 0 {
		err = s.refresh(ctx, now.Add(-pollEvery), false)
	}
	if err != nil {
		return nil, err
	}
	return s.viewOf(UserOf(ctx)), nil
}

func (s *Store) viewOf(user User) *View {
	return &View{User: user, Model: s.latest.Load().models[user.Role][min(len(user.Organisation), 1)], store: s}
}

// read runs work on a query that has been checked against the view. If that fails before it has given anything,
// a load may have changed the tables or a connection may have died, so it tries again by the catalog as it is then.
func (v *View) read(ctx context.Context, q Query, work func(*reading) error) error {
	const mostTries, mostUnexplained = 50, 2
	for tries, unexplained := 1, 0; ; tries++ {
		r, err := v.newReading(ctx, q)
		if err != nil {
			return err
		}
		err = work(r)
		if _, refused := errors.AsType[*Refusal](err); err == nil || refused || r.gave || tries == mostTries || v.pinned || ctx.Err() != nil {
			return err
		}
		if v.store.refresh(ctx, time.Now(), true) != nil {
			return err
		}
		next := v.store.viewOf(v.User)
		if next.Model == v.Model && !errors.Is(err, warehouse.ErrReshaped) {
			if unexplained++; unexplained > mostUnexplained {
				return err
			}
		}
		v = next
	}
}
