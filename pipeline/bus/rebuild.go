package bus

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// rebuild replays the archive into new tables, in one transaction.
func (e *engine) rebuild(ctx context.Context) (*tally, error) {
	// Looking first keeps a mistyped path from creating a database.
	if _, err := e.db.Tables(ctx); err != nil {
		return nil, err
	}
	e.source = "archive"
	var tables []string
	for _, name := range slices.Sorted(maps.Keys(e.tables)) {
		tables = append(tables, e.prefix+name)
	}
	return e.transact(ctx, func(p *pass) error {
		seen, err := p.box.Seen(ctx, []warehouse.Mark{e.gapMark()})
		if err != nil {
			return err
		}
		if seen[e.gapMark()] && !e.run.Rebuild.Force {
			return errors.New("some messages came while the archive was turned off, and a rebuild would lose them; --force does it anyway")
		}
		r := &replay{pass: p, redeemed: map[warehouse.Mark]bool{}}
		return p.tx.Replace(ctx, e.run.Name, tables, e.run.Rebuild.Force, func() error { return r.all(ctx) })
	})
}

type replay struct {
	*pass
	// redeemed holds the messages that were bad and now are good. A later copy of one is a repeat.
	redeemed map[warehouse.Mark]bool
	// parked holds those that today's mapping makes wait, and spoiled counts those that it newly rejects.
	parked  []warehouse.Stored
	spoiled int
}

func (r *replay) all(ctx context.Context) error {
	if err := r.box.ClearRejects(ctx); err != nil {
		return err
	}
	err := r.box.Replay(ctx, func(messages []warehouse.Stored) error { return r.some(ctx, messages, false) })
	if err == nil && r.next == 0 {
		return errors.New("there are no archived messages to rebuild from")
	}
	for last := false; err == nil && len(r.parked) > 0; {
		parked := r.parked
		r.parked = nil
		err = r.some(ctx, parked, last)
		last = len(r.parked) == len(parked)
	}
	if err != nil {
		return err
	}
	marks := slices.Collect(maps.Keys(r.redeemed))
	seen, err := r.box.Seen(ctx, marks)
	if err != nil {
		return err
	}
	return r.box.Note(ctx, slices.DeleteFunc(marks, func(m warehouse.Mark) bool { return seen[m] }))
}

// some applies messages. last says that waiting is of no more use.
func (r *replay) some(ctx context.Context, messages []warehouse.Stored, last bool) error {
	for i := range messages {
		s := &messages[i]
		if r.redeemed[s.Mark] {
			r.next++
			continue
		}
		verdict, err := r.apply(ctx, s, nil)
		switch waits := errors.Is(verdict, ErrRetry); {
		case err != nil:
		case verdict == nil && s.Rejected:
			r.redeemed[s.Mark] = true
		case waits && !s.Rejected && !last:
			r.parked = append(r.parked, *s)
		case verdict != nil:
			err = r.reject(ctx, s, verdict, !s.Rejected && !waits)
		}
		if err != nil {
			return err
		}
	}
	return r.flushAll(ctx)
}

func (r *replay) reject(ctx context.Context, s *warehouse.Stored, verdict error, wasGood bool) error {
	fault := record.Error{Source: cmp.Or(s.RoutingKey, r.source), Reason: verdict.Error()}
	if r.rejected++; wasGood {
		if r.spoiled++; r.spoiled > r.run.Rebuild.MaxRejects {
			fault.Reason = "a message that was good is now bad: " + fault.Reason
			fault.Hint = tooMany("--max-rejects", r.run.Rebuild.MaxRejects)
			return &fault
		}
	}
	return r.box.Reject(ctx, fault, s.Body)
}
