package bus

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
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
	return e.transact(ctx, func(p *pass) error {
		seen, err := p.box.Seen(ctx, []warehouse.Mark{e.gapMark()})
		if err != nil {
			return err
		}
		if seen[e.gapMark()] && !e.run.Rebuild.Force {
			return errors.New("some messages came while the archive was turned off, and a rebuild would lose them; --force does it anyway")
		}
		r := &replay{pass: p, redeemed: map[warehouse.Mark]bool{}, spare: map[string]*buffer{}}
		return p.tx.Replace(ctx, e.run.Name, e.tableNames(), e.run.Rebuild.Force, func() error { return r.all(ctx) })
	})
}

type replay struct {
	*pass
	// redeemed holds the messages that were bad and now are good. A later copy of one is a repeat.
	redeemed map[warehouse.Mark]bool
	// parked holds those that today's mapping makes wait, and spoiled counts those that it newly rejects.
	parked  []warehouse.Stored
	spoiled int
	// rejects holds those that have yet to be stored.
	rejects []badMessage
	// spare is the buffers that are not being filled.
	spare    map[string]*buffer
	unpacker warehouse.Unpacker
}

type badMessage struct {
	warehouse.Stored
	fault record.Error
}

func (r *replay) all(ctx context.Context) error {
	if err := r.box.ClearRejects(ctx); err != nil {
		return err
	}
	err := r.archive(ctx)
	if err == nil && r.next == 0 {
		return errors.New("there are no archived messages to rebuild from")
	}
	for last := false; err == nil && len(r.parked) > 0; {
		parked := r.parked
		r.parked = nil
		if err = r.some(ctx, parked, last); err == nil {
			err = r.store(ctx)
		}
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

// archive applies all of it, some thousands of messages at a time.
func (r *replay) archive(ctx context.Context) error {
	for after := int64(0); ; {
		parts, err := r.box.Parts(ctx, after)
		if err != nil {
			return err
		}
		if len(parts) == 0 {
			return r.store(ctx)
		}
		after = parts[len(parts)-1].Number
		if err := r.loadWhile(ctx, func() error { return r.unpack(ctx, parts) }); err != nil {
			return err
		}
	}
}

// loadWhile loads the buffered rows, and has more made. It does both at once, unless making rows needs the database.
func (r *replay) loadWhile(ctx context.Context, makeRows func() error) error {
	if r.reads {
		if err := r.store(ctx); err != nil {
			return err
		}
		return makeRows()
	}
	if err := r.storeRejects(ctx); err != nil {
		return err
	}
	loader := &pass{engine: new(*r.engine), tx: r.tx, verdicts: map[int]error{}, next: math.MaxInt}
	r.buffers, r.spare = r.spare, r.buffers
	made := make(chan error, 1)
	go func() { made <- makeRows() }()
	err := loader.flushAll(ctx)
	err = cmp.Or(err, <-made)
	for number, verdict := range loader.verdicts {
		r.condemn(number, verdict)
	}
	r.add(&loader.tally)
	return err
}

func (r *replay) unpack(ctx context.Context, parts []warehouse.Part) error {
	for _, part := range parts {
		messages, err := r.unpacker.Messages(part)
		if err == nil {
			err = r.some(ctx, messages, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// some buffers the rows of messages. last says that waiting is of no more use.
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
			r.parked = append(r.parked, copyOf(s))
		case verdict != nil:
			err = r.reject(s, verdict, !s.Rejected && !waits)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyOf(s *warehouse.Stored) warehouse.Stored {
	kept := *s
	kept.Body = slices.Clone(s.Body)
	return kept
}

func (r *replay) reject(s *warehouse.Stored, verdict error, wasGood bool) error {
	fault := record.Error{Source: cmp.Or(s.RoutingKey, r.source), Reason: verdict.Error()}
	if r.rejected++; wasGood {
		if r.spoiled++; r.spoiled > r.run.Rebuild.MaxRejects {
			fault.Reason = "a message that was good is now bad: " + fault.Reason
			fault.Hint = tooMany("--max-rejects", r.run.Rebuild.MaxRejects)
			return &fault
		}
	}
	r.rejects = append(r.rejects, badMessage{copyOf(s), fault})
	return nil
}

func (r *replay) store(ctx context.Context) error {
	if err := r.storeRejects(ctx); err != nil {
		return err
	}
	return r.flushAll(ctx)
}

func (r *replay) storeRejects(ctx context.Context) error {
	for _, bad := range r.rejects {
		if err := r.box.Reject(ctx, bad.fault, bad.Stored); err != nil {
			return err
		}
	}
	r.rejects = nil
	return nil
}
