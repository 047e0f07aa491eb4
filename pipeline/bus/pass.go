package bus

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"time"

	"github.com/garner/garner/mapping/resource"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// engine applies the messages of one run.
type engine struct {
	*plan
	run    *pipeline.Run
	db     *warehouse.Warehouse
	prefix string
	// source is what the list of runs calls the messages.
	source  string
	finder  *resource.Finder
	buffers map[string]*buffer
	// received is the latest time of arrival that was given out.
	received int64
	room     record.Batch
	loadRoom *warehouse.Room
}

// tally counts what became of messages, and of their rows.
type tally struct {
	applied, repeated, ignored, rejected, waiting int64
	// empty and undated count the applied ones that had no resource, and those that lacked their time.
	empty, undated int64
	rows           warehouse.Result
	firstRun       int64
}

func (t *tally) add(more *tally) {
	t.applied += more.applied
	t.repeated += more.repeated
	t.ignored += more.ignored
	t.rejected += more.rejected
	t.waiting += more.waiting
	t.empty += more.empty
	t.undated += more.undated
	run := max(t.rows.Run, more.rows.Run)
	t.rows.Add(&more.rows)
	t.rows.Run, t.rows.Notes, t.firstRun = run, nil, cmp.Or(t.firstRun, run)
}

// pass is one try at a transaction. Rows of many messages are loaded together, so a message may prove
// bad when part of it is stored. The pass then only goes on to find others, and the next knows them from the start.
type pass struct {
	*engine
	tally
	tx  *warehouse.Run
	box *warehouse.Mailbox

	// verdicts holds what earlier passes learned, by the number of the message.
	verdicts map[int]error
	doomed   bool
	// failure is a fault that is no message's, such as a lost connection, whatever a hook made of it.
	failure error

	next    int
	current decoded
	twins   []twin
	scratch resource.Rows
	// sources holds what the row in the making comes from.
	sources []warehouse.Origin
}

var errDoomed = errors.New("the transaction must start over")

// transact runs work in passes until one commits.
func (e *engine) transact(ctx context.Context, work func(*pass) error) (*tally, error) {
	verdicts := map[int]error{}
	for {
		p := &pass{engine: e, verdicts: verdicts, scratch: resource.Rows{Reserved: e.reserved}}
		for _, b := range e.buffers {
			b.truncate(0)
		}
		err := e.db.Write(ctx, e.run.DryRun, func(tx *warehouse.Run) (err error) {
			p.tx = tx
			if p.box, err = tx.Mailbox(ctx, e.run.Name); err == nil {
				err = work(p)
			}
			if p.rejected > 0 && !e.run.DryRun {
				p.rows.Run = tx.Number()
			}
			if err == nil && p.doomed {
				return errDoomed
			}
			return err
		})
		if !errors.Is(err, errDoomed) {
			return &p.tally, err
		}
	}
}

func (p *pass) fail(err error) error {
	p.failure = cmp.Or(p.failure, err)
	return err
}

func (p *pass) condemn(number int, verdict error) {
	if p.doomed = true; p.verdicts[number] == nil {
		p.verdicts[number] = verdict
	}
}

// apply buffers a message's rows, or gives the verdict on why it cannot. An error ends the pass.
func (p *pass) apply(ctx context.Context, s *warehouse.Stored, unreadable error) (verdict, err error) {
	m := &p.current
	m.number, m.stored, p.next = p.next, false, p.next+1
	m.Stored, m.action = s, lastWord(s.RoutingKey)
	if s.Ignored = s.RoutingKey != "" && matches(p.Ignore, s.RoutingKey, m.action); s.Ignored {
		p.ignored++
		return nil, nil
	}
	if verdict = cmp.Or(unreadable, p.verdicts[m.number]); verdict != nil {
		return verdict, nil
	}
	if verdict = p.applyBody(ctx); verdict != nil {
		if p.takeBack(); m.stored {
			p.condemn(m.number, verdict)
		}
	}
	return verdict, cmp.Or(p.failure, ctx.Err())
}

// delivery is a message on its way into a pass.
type delivery struct {
	warehouse.Held
	// held says that it comes from among those that wait.
	held bool
	// undated says that it has neither id nor time, again that it is known to be a repeat all the same,
	// trailed that it joins the trail, and leads that all before it there have been acknowledged.
	undated, again, trailed, leads bool
	// fault, if not nil, is why it is bad whatever a pass would find.
	fault error
	// source and line say where it comes from.
	source string
	line   int64
}

// stamp gives a new message its time of arrival and its mark. One with neither id nor time is like no
// other, and is marked only to tell whether a commit whose answer was lost took place.
func (e *engine) stamp(d *delivery) {
	e.received = max(e.received+1, time.Now().UnixMicro())
	d.Received = e.received
	name := []byte(e.run.Name)
	if d.ID != "" {
		d.Mark = warehouse.MarkOfID(name, []byte(d.ID))
		return
	}
	var at time.Time
	if at, d.undated = e.dateOf(d.Body); d.undated {
		d.Mark = warehouse.NewMark(time.UnixMicro(d.Received), name, binary.AppendVarint(nil, d.Received), []byte(d.RoutingKey), d.Body)
	} else {
		d.Mark = warehouse.NewMark(at, name, []byte(d.RoutingKey), d.Body)
	}
}

// dateOf gives a time that a body states, or reports that a message in it states none. It does neither for one that is bad before that.
func (e *engine) dateOf(body []byte) (at time.Time, undated bool) {
	field := ""
	if e.timePath != nil {
		field = e.timePath[0]
	}
	tops, _ := e.finder.ReadThrough(body, field)
	for _, top := range tops {
		var stated bool
		if at, stated, _ = e.timeOf(top, &e.room); !stated {
			return at, true
		}
	}
	return at, false
}

// rejectedMark says that a message is among the rejects. Its own mark stays free, so that it may come again.
func rejectedMark(m warehouse.Mark) warehouse.Mark { return warehouse.Mark{High: m.High, Low: ^m.Low} }

// gapMark says that some message was not archived.
func (e *engine) gapMark() warehouse.Mark {
	return warehouse.NewMark(time.Time{}, []byte(e.run.Name), nil, nil, nil, nil)
}

// ledger is what a batch leaves in the mailbox.
type ledger struct {
	seen    map[warehouse.Mark]bool
	notes   []warehouse.Mark
	archive []warehouse.Stored
	hold    []warehouse.Held
}

func (l *ledger) note(mark warehouse.Mark) (fresh bool) {
	if fresh = !l.seen[mark]; fresh {
		l.seen[mark], l.notes = true, append(l.notes, mark)
	}
	return fresh
}

// trailOf gives what a batch adds to the trail, which is nothing if it has been committed and only the answer was lost.
func (l *ledger) trailOf(batch []delivery) (hashes []uint64) {
	for i := range batch {
		if d := &batch[i]; d.trailed && d.undated && (l.seen[d.Mark] || l.seen[rejectedMark(d.Mark)]) {
			return nil
		} else if d.trailed {
			hashes = append(hashes, d.hash())
		}
	}
	return hashes
}

// take applies a batch, and records what became of each message. now is the time by which waits are
// measured. onReject is told of each bad message, and reports whether it goes to a dead-letter queue.
func (p *pass) take(ctx context.Context, batch []delivery, now int64, onReject func(*record.Error) (bool, error)) error {
	marks := make([]warehouse.Mark, 0, len(batch)+1)
	if !isSet(p.Archive) {
		marks = append(marks, p.gapMark())
	}
	for i := range batch {
		marks = append(marks, batch[i].Mark) // which also finds its rejectedMark
	}
	l := ledger{notes: make([]warehouse.Mark, 0, len(batch)), archive: make([]warehouse.Stored, 0, len(batch))}
	var err error
	if l.seen, err = p.box.Seen(ctx, marks); err != nil {
		return err
	}
	if err := p.box.Extend(ctx, l.trailOf(batch), len(batch) > 0 && batch[0].leads); err != nil {
		return err
	}
	for i := range batch {
		if err := p.takeOne(ctx, &l, &batch[i], now, onReject); err != nil {
			return err
		}
	}
	if !isSet(p.Archive) && len(l.archive) > 0 {
		l.archive = nil
		l.note(p.gapMark())
	}
	return p.box.Archive(ctx, l.archive, func() error {
		if err := p.flushAll(ctx); err != nil {
			return err
		}
		if err := p.box.Note(ctx, l.notes); err != nil {
			return err
		}
		return p.box.Hold(ctx, l.hold)
	})
}

// takeOne archives a message only when it is settled, so that a replay meets it after what it waited for.
func (p *pass) takeOne(ctx context.Context, l *ledger, d *delivery, now int64, onReject func(*record.Error) (bool, error)) error {
	skip := d.again || l.seen[d.Mark]
	if d.held {
		still, err := p.box.Release(ctx, &d.Held)
		if skip = !still; err != nil {
			return err
		}
	} else if skip {
		p.repeated++
	}
	if skip {
		p.next++ // a message keeps its number from pass to pass
		return nil
	}
	verdict, err := p.apply(ctx, &d.Stored, d.fault)
	if err != nil {
		return err
	}
	deadline := d.Received + p.Wait.Microseconds()
	switch {
	case verdict == nil:
		l.note(d.Mark)
		l.archive = append(l.archive, d.Stored)
		return nil
	case errors.Is(verdict, ErrRetry) && (now < deadline || !d.held):
		// Each pause is as long as the wait so far, so the tries stay few.
		pause := min(max(now-d.Received, firstPause.Microseconds()), longestPause.Microseconds())
		l.note(d.Mark)
		l.hold = append(l.hold, warehouse.Held{Stored: d.Stored, Due: min(now+pause, max(deadline, now))})
		p.waiting++
		return nil
	case d.held:
		if err := p.box.Unnote(ctx, d.Mark); err != nil {
			return err
		}
	}
	fault := record.Error{Source: cmp.Or(d.source, d.RoutingKey, p.source), Line: d.line, Reason: verdict.Error()}
	if errors.Is(verdict, ErrRetry) {
		fault.Reason += "; gave up after " + p.Wait.String()
	}
	p.rejected++
	if dead, err := onReject(&fault); err != nil {
		return err
	} else if dead {
		l.hold = append(l.hold, warehouse.Held{Stored: d.Stored, Reason: fault.Reason})
	}
	if !l.note(rejectedMark(d.Mark)) {
		return nil
	}
	l.archive = append(l.archive, d.Stored)
	l.archive[len(l.archive)-1].Rejected = true
	return p.box.Reject(ctx, fault, d.Stored)
}

// The bounds of the pause between two tries of a message that waits.
const firstPause, longestPause = 100 * time.Millisecond, 30 * time.Second
