package bus

import (
	"context"
	"slices"
	"time"

	"github.com/garner/garner/warehouse"
)

// A message with neither id nor time is known only by its place in a row of messages. So the latest
// that were committed are kept as a trail, with how far the broker is known to have had their
// acknowledgements. The first on a connection are repeats if the broker flags them as redelivered,
// and they follow the trail to its end.
//
// The broker also flags messages that were only prefetched. So nothing is acknowledged while the next
// that it has delivered could be taken for a repeat.

// distinctive is how many messages in a row tell their place in the trail, if it has them only once.
const distinctive = 16

// trailer is what a consumer keeps in mind about its trail, for one connection.
type trailer struct {
	connection int64
	// trailing is set once a message has needed the trail.
	trailing bool
	// oldest is the hash of the first such message that has not been acknowledged, or 0.
	oldest uint64
	// withholding says that the acknowledgement waits for messages that have come already.
	withholding bool
}

// hash stands for a message in the trail. It is odd for one that has nothing else to be known by.
func (d *delivery) hash() uint64 {
	if !d.undated {
		return uint64(d.Mark.Low) &^ 1
	}
	return uint64(warehouse.NewMark(time.Time{}, []byte(d.RoutingKey), d.Body).Low+d.Sent.Unix()<<1) | 1
}

// recognise marks the messages of a batch that are repeats, and those that join the trail. It may add
// to the batch what it takes to tell, and gives none if the connection is lost meanwhile.
func (c *consumer) recognise(ctx context.Context, batch []delivery) (_ []delivery, err error) {
	if connection := c.queue.Status().Reconnects; connection != c.connection {
		c.trailer = trailer{connection: connection}
	}
	from, known := slices.IndexFunc(batch, func(d delivery) bool { return d.undated }), 0
	if from >= 0 && !c.trailing && batch[from].Redelivered {
		if batch, known, err = c.follow(ctx, batch, from); len(batch) == 0 {
			return nil, err
		}
	}
	if from >= 0 && c.oldest == 0 {
		c.trailing, c.oldest, batch[0].leads = true, batch[from].hash(), known == 0
	}
	for i := range batch {
		batch[i].again, batch[i].trailed = i < known && batch[i].undated, c.trailing && i >= known
	}
	return batch, nil
}

// follow gives how many messages of the batch the trail has, judging by those from a place on.
func (c *consumer) follow(ctx context.Context, batch []delivery, from int) (_ []delivery, known int, err error) {
	var trail warehouse.Trail
	err = c.insist(ctx, func() (err error) {
		trail, err = c.db.Trail(ctx, c.run.Name)
		return err
	})
	var again []uint64
	for paused := false; err == nil && c.queue.Status().Connected; {
		for i := from + len(again); i < len(batch) && batch[i].Redelivered; i++ {
			again = append(again, batch[i].hash())
		}
		repeats, open := locate(&trail, again)
		if repeats > 0 {
			return batch, from + repeats, nil
		} else if !open || from+len(again) < len(batch) || (paused && c.queue.Empty(ctx)) {
			return batch, 0, nil
		}
		size := len(batch)
		if batch, err = c.receiveMore(ctx, batch); len(batch) == size {
			c.queue.Pause() // after which the broker gives more than it allows one consumer to hold
		}
		paused = len(batch) == size
	}
	return nil, 0, err
}

func (c *consumer) receiveMore(ctx context.Context, batch []delivery) ([]delivery, error) {
	more, err := c.queue.Receive(ctx, nil, 100*time.Millisecond)
	return c.deliver(batch, more), err
}

// locate gives how many redelivered messages repeat the end of the trail. open says that more of them may yet do so.
func locate(trail *warehouse.Trail, again []uint64) (repeats int, open bool) {
	all := trail.Hashes
	agrees := func(at int, some []uint64) bool {
		n := min(len(some), len(all)-at)
		return n > 0 && slices.Equal(all[at:at+n], some[:n])
	}
	at := int(max(trail.Acknowledged-trail.First, 0))
	for at < len(all) && all[at]&1 == 0 {
		at++
	}
	if !agrees(at, again) {
		// A broker that has crashed also gives what it had been told was done.
		places := 0
		for i := 0; i+distinctive <= len(all); i++ {
			if agrees(i, again[:min(len(again), distinctive)]) {
				at, places = i, places+1
			}
		}
		if len(again) < distinctive || places != 1 || !agrees(at, again) {
			return 0, len(again) < distinctive && places > 0
		}
	}
	if at+len(again) < len(all) {
		return 0, true
	}
	return len(all) - at, false
}

// acknowledge tells the broker of all that has been committed, unless more must be first.
func (c *consumer) acknowledge(ctx context.Context) error {
	if c.oldest == 0 {
		c.queue.Ack()
		return nil
	}
	differs := c.nextDiffers()
	if !differs {
		c.queue.Pause()
		if _, c.withholding = c.queue.Peek(); c.withholding {
			return nil
		}
	}
	c.queue.Ack()
	// The commit of a next message that differs notes the acknowledgement soon enough.
	if c.oldest = 0; !c.queue.Acknowledged() || differs {
		return nil
	}
	return c.insist(ctx, func() error {
		_, err := c.transact(ctx, func(p *pass) error { return p.box.Acknowledge(ctx) })
		return err
	})
}

// nextDiffers reports whether the next message has come, and cannot be taken for the oldest that is unacknowledged.
func (c *consumer) nextDiffers() bool {
	var next delivery
	var has bool
	if next.Message, has = c.queue.Peek(); has {
		c.stamp(&next)
	}
	return next.undated && next.hash() != c.oldest
}
