package bus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/garner/garner/job"
	"github.com/garner/garner/message"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

const (
	// heldAtOnce is how many held messages are taken up together.
	heldAtOnce = 500
	// grace is how long the batch in hand may take once the consumer is told to stop.
	grace = 4 * time.Second
	never = math.MaxInt64
)

// consumer takes a queue's messages. What must survive a crash:
//
//   - A message is acknowledged only after the commit that holds its rows and its mark, or holds it.
//   - A dead letter is held from that commit until the broker has confirmed it.
type consumer struct {
	*engine
	queue message.Queue
	gauge gauge
	trailer
	// batch is reused from one to the next.
	batch []delivery
	// retryAt is when the first waiting message is due, and sendAt when to send dead letters, in microseconds.
	retryAt, sendAt int64
	unsent          error
}

func (c *consumer) consume(stop context.Context) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(stop))
	defer cancel()
	defer context.AfterFunc(stop, func() { time.AfterFunc(grace, cancel) })()
	var messages []message.Message
	var err error
	for done := false; !done && err == nil && (stop.Err() == nil || c.withholding); {
		if err = c.tend(ctx); err != nil {
			break
		}
		patience := min(time.Until(time.UnixMicro(min(c.retryAt, c.sendAt, time.Now().Add(time.Second).UnixMicro()))), time.Second)
		if c.run.UntilEmpty {
			patience = min(patience, 20*time.Millisecond)
		}
		c.withholding = false
		messages, err = c.queue.Receive(stop, messages[:0], max(patience, time.Millisecond))
		if len(messages) > 0 {
			err = c.take(ctx, messages)
		} else if err == nil && c.run.UntilEmpty && c.queue.Empty(ctx) {
			done, err = true, c.drain(ctx)
		}
	}
	if stop.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func (c *consumer) deliver(batch []delivery, messages []message.Message) []delivery {
	for i := range messages {
		batch = append(batch, delivery{})
		batch[len(batch)-1].Message = messages[i]
		c.stamp(&batch[len(batch)-1])
	}
	return batch
}

func (c *consumer) take(ctx context.Context, messages []message.Message) error {
	batch, err := c.recognise(ctx, c.deliver(c.batch[:0], messages))
	if err != nil || len(batch) == 0 {
		return err
	}
	defer func() { clear(batch); clear(messages); c.batch = batch }()
	if err := c.commit(ctx, batch); err != nil {
		return err
	}
	if err := c.acknowledge(ctx); err != nil {
		return err
	}
	c.gauge.committed(&batch[0].Stored)
	total := c.gauge.total()
	c.run.Task.Report(job.Progress{Message: "consuming", Done: total.applied + total.repeated + total.ignored + total.rejected, Unit: "messages"})
	return nil
}

// commit settles each message of a batch. Where a load is refused without a row being named, halves are tried until one message is left.
func (c *consumer) commit(ctx context.Context, batch []delivery) error {
	err := c.insist(ctx, func() error {
		now := time.Now().UnixMicro()
		counts, err := c.transact(ctx, func(p *pass) error {
			return p.take(ctx, batch, now, func(*record.Error) (bool, error) { return true, nil })
		})
		// After a lost connection, the commit may have taken place.
		if err != nil || counts.rejected > 0 {
			c.sendAt = 0
		}
		if err != nil || counts.waiting > 0 {
			c.retryAt = min(c.retryAt, now+firstPause.Microseconds())
		}
		if err == nil {
			c.gauge.add(counts)
		}
		return err
	})
	switch half := len(batch) / 2; {
	case !warehouse.Refused(err) || (half == 0 && batch[0].fault != nil):
		return err
	case half == 0:
		batch[0].fault = err
		return c.commit(ctx, batch)
	default:
		if err := c.commit(ctx, batch[:half]); err != nil {
			return err
		}
		return c.commit(ctx, batch[half:])
	}
}

// insist repeats work for as long as the database is away. Any other failure that is not the rows' own gets a few tries.
func (c *consumer) insist(ctx context.Context, work func() error) error {
	const tries = 5
	said, failures := "", 0
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		err := work()
		if !warehouse.Away(err) {
			failures++
		}
		if err == nil || warehouse.Refused(err) || failures == tries || ctx.Err() != nil {
			if c.gauge.stalled.Store(false); said != "" && err == nil {
				c.run.Notice("the database works again")
			}
			if err != nil {
				return cmp.Or(ctx.Err(), err)
			}
			return nil
		}
		if c.gauge.stalled.Store(true); warehouse.Away(err) && err.Error() != said {
			said = err.Error()
			c.run.Notice("waiting for the database: " + said)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (c *consumer) held(ctx context.Context, from int64, limit int) (held []warehouse.Held, err error) {
	err = c.insist(ctx, func() (err error) {
		held, err = c.db.Held(ctx, c.run.Name, from, limit)
		return err
	})
	return held, err
}

// tend takes up the held messages that are due.
func (c *consumer) tend(ctx context.Context) error {
	if now := time.Now().UnixMicro(); now >= c.retryAt {
		held, err := c.held(ctx, 1, heldAtOnce)
		if err != nil {
			return err
		}
		var batch []delivery
		if c.retryAt = never; len(held) == heldAtOnce {
			c.retryAt = now
		}
		for _, h := range held {
			if h.Due > now {
				c.retryAt = h.Due
				break
			}
			batch = append(batch, delivery{Held: h, held: true})
		}
		if len(batch) > 0 {
			if err := c.commit(ctx, batch); err != nil {
				return err
			}
		}
	}
	if time.Now().UnixMicro() < c.sendAt {
		return nil
	}
	return c.sendDead(ctx)
}

// sendDead leaves what the broker does not take for later, and so never holds up the good messages for long.
func (c *consumer) sendDead(ctx context.Context) error {
	for {
		held, err := c.held(ctx, 0, heldAtOnce)
		var letters []message.Letter
		for _, h := range held {
			if h.Due == 0 {
				letters = append(letters, message.Letter{Message: h.Message, Reason: h.Reason})
			}
		}
		if c.sendAt, c.unsent = never, nil; len(letters) == 0 {
			return err
		}
		if c.unsent = c.queue.DeadLetter(ctx, letters); c.unsent != nil {
			c.run.Notice(c.unsent.Error() + "; the dead letters stay in the warehouse until that works")
			c.sendAt = time.Now().Add(5 * time.Second).UnixMicro()
			return nil
		}
		err = c.insist(ctx, func() error {
			_, err := c.transact(ctx, func(p *pass) (err error) {
				for i := 0; i < len(letters) && err == nil; i++ {
					_, err = p.box.Release(ctx, &held[i])
				}
				return err
			})
			return err
		})
		if err != nil {
			return err
		}
	}
}

// drain gives every waiting message a last try, and again for as long as that lets one through.
func (c *consumer) drain(ctx context.Context) error {
	for progress := true; progress; {
		held, err := c.held(ctx, 1, math.MaxInt32)
		before := c.gauge.total().applied
		for part := range slices.Chunk(deliveriesOf(held), heldAtOnce) {
			if err == nil {
				err = c.commit(ctx, part)
			}
		}
		if err != nil {
			return err
		}
		progress = c.gauge.total().applied > before
	}
	if err := c.sendDead(ctx); err != nil || c.unsent == nil {
		return err
	}
	return fmt.Errorf("the queue is empty, but dead letters are left for the next run: %w", c.unsent)
}
