package bus

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/garner/garner/warehouse"
)

// A message with neither id nor time is known only by its place in a row of messages. So the latest
// that were committed are kept as a trail, with how far the broker is known to have had their
// acknowledgements. Messages that the broker flags as redelivered are repeats if they follow the trail
// to its end. Applying such a run again could only lead to the state that the tables are in.

// distinctive is how many messages in a row tell their place in the trail, if it has them only once.
const distinctive = 16

// trailer is what a consumer keeps in mind about its trail.
type trailer struct {
	// trailing is set once a message has needed the trail.
	trailing bool
	// settled says that the trail is known to hold no such message that counts as unacknowledged.
	settled bool
	// resume is the number in the trail at which a redelivery goes on, or 0.
	resume int64
}

// hash stands for a message in the trail. It is odd for one that has nothing else to be known by.
func (d *delivery) hash() uint64 {
	if !d.undated {
		return uint64(d.Mark.Low) &^ 1
	}
	return uint64(warehouse.NewMark(time.Time{}, []byte(d.RoutingKey), d.Body).Low+d.Sent.Unix()<<1) | 1
}

// recognise marks the messages of a batch that are repeats, and those that join the trail. It may add
// to the batch what it takes to tell. It reports whether the batch, once acknowledged, settles the trail.
func (c *consumer) recognise(ctx context.Context, batch []delivery) (_ []delivery, settles bool, err error) {
	from := slices.IndexFunc(batch, func(d delivery) bool { return d.Redelivered && (d.undated || c.resume > 0) })
	known := 0
	if from >= 0 {
		if batch, known, err = c.follow(ctx, batch, from); err != nil {
			return nil, false, err
		}
	} else if c.resume = 0; !slices.ContainsFunc(batch, func(d delivery) bool { return !d.Redelivered }) {
		return batch, false, nil // those that need the trail may be yet to come again
	}
	if slices.ContainsFunc(batch, func(d delivery) bool { return d.undated }) {
		c.trailing, c.settled = true, false
	}
	for i := range batch {
		batch[i].again, batch[i].trailed = i >= from && i < known && batch[i].undated, c.trailing && i >= known
	}
	return batch, !c.settled, nil
}

// follow gives how many messages of the batch the trail has, judging by those from a place on.
func (c *consumer) follow(ctx context.Context, batch []delivery, from int) (_ []delivery, known int, err error) {
	var trail warehouse.Trail
	err = c.insist(ctx, func() (err error) {
		trail, err = c.db.Trail(ctx, c.run.Name)
		return err
	})
	for err == nil {
		var again []uint64
		for i := from; i < len(batch) && batch[i].Redelivered; i++ {
			again = append(again, batch[i].hash())
		}
		at, found, open := locate(&trail, again, c.resume)
		if c.resume = 0; found {
			if at+len(again) < len(trail.Hashes) {
				c.resume = trail.First + int64(at+len(again))
			}
			return batch, from + min(len(again), len(trail.Hashes)-at), nil
		}
		if !open || from+len(again) < len(batch) {
			break
		}
		more, err := c.queue.Receive(ctx, nil, time.Second)
		if len(more) == 0 {
			return batch, 0, err
		}
		batch = c.deliver(batch, more)
	}
	return batch, 0, err
}

// locate finds redelivered messages in the trail. open says that more of them may yet do so.
func locate(trail *warehouse.Trail, again []uint64, resume int64) (at int, found, open bool) {
	all := trail.Hashes
	agrees := func(at int) bool {
		n := min(len(again), len(all)-at)
		return at >= 0 && n > 0 && slices.Equal(all[at:at+n], again[:n])
	}
	if at = int(resume - trail.First); resume > 0 && agrees(at) {
		return at, true, false
	}
	for at = int(max(trail.Acknowledged-trail.First, 0)); at < len(all) && all[at]&1 == 0; {
		at++
	}
	if open = agrees(at); open && at+len(again) >= len(all) {
		return at, true, false
	}
	// A broker that has crashed also gives what it had been told was done.
	places := 0
	for i := 0; len(again) >= distinctive && i+distinctive <= len(all); i++ {
		if slices.Equal(all[i:i+distinctive], again[:distinctive]) {
			at, places = i, places+1
		}
	}
	return at, places == 1 && agrees(at), open
}

// settle records at once that the broker has had the acknowledgement. Until then, new messages that
// are just like the last batch could be taken for it.
func (c *consumer) settle(ctx context.Context) error {
	if !c.queue.Acknowledged() {
		c.resume = 0
		return nil
	}
	c.settled = c.resume == 0
	return c.insist(ctx, func() error {
		_, err := c.transact(ctx, func(p *pass) error { return p.box.Acknowledge(ctx, cmp.Or(c.resume, math.MaxInt64)) })
		return err
	})
}
