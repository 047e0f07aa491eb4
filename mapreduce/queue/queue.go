// Package queue runs map/reduce jobs on the background queue that an application already has.
//
// The coordinator puts each step's tasks in Redis, and hands wake-ups to an enqueuer. The
// application's queue delivers them to [Queue.Work], which does tasks until none is free. Wake-ups
// may be late, lost or repeated. It needs Redis 6.2 or later.
package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/garner/garner/mapreduce"
)

// Queue is a [mapreduce.Runner]. Workers need the same Redis and Namespace as the coordinator, and take the rest from it.
type Queue struct {
	Redis redis.UniversalClient
	// Enqueue delivers the wake-ups of steps that have no enqueuer of their own.
	Enqueue mapreduce.Enqueue
	// Namespace, if not empty, goes before the name of each key.
	Namespace string
	// TTL is how long the keys outlive their last use. The default is four days.
	TTL time.Duration
	// Lease is how long a worker may be silent before its task goes to another. The default is a minute.
	Lease time.Duration
}

// wakeUp tells a worker which stage has tasks.
type wakeUp struct {
	Task       mapreduce.Task `json:"task"`
	Jobs       int            `json:"jobs"`
	Attempts   int            `json:"attempts"`
	RetryDelay time.Duration  `json:"retry_delay"`
	Lease      time.Duration  `json:"lease"`
	TTL        time.Duration  `json:"ttl"`
}

func (q *Queue) wakeUp(x *mapreduce.Execution, s mapreduce.Stage) wakeUp {
	return wakeUp{x.Task(s, 0), s.Jobs, x.Attempts, x.RetryDelay, cmp.Or(q.Lease, time.Minute), cmp.Or(q.TTL, 4*24*time.Hour)}
}

// Run implements [mapreduce.Runner].
func (q *Queue) Run(ctx context.Context, x *mapreduce.Execution) error {
	for _, s := range x.Stages {
		if w := q.wakeUp(x, s); q.Redis == nil || w.Lease < time.Millisecond || w.TTL < w.Lease {
			return errors.New("the queue needs a Redis client, and a TTL that is no shorter than its lease")
		}
		if s.Enqueue == nil && q.Enqueue == nil {
			return fmt.Errorf("step %s has no enqueuer, nor has the queue", s.Name)
		}
	}
	err := x.EachStage(ctx, func(ctx context.Context, s mapreduce.Stage) ([]mapreduce.Receipt, error) {
		c := &coordinator{stage: q.stage(q.wakeUp(x, s), ""), execution: x, step: s, enqueue: q.Enqueue}
		if c.message, _ = json.Marshal(q.wakeUp(x, s)); s.Enqueue != nil {
			c.enqueue = s.Enqueue
		}
		if err := c.await(ctx); err != nil {
			c.stop(ctx)
			return nil, err
		}
		return c.receipts(ctx)
	})
	for i := 0; i < len(x.Stages) && err == nil; i++ {
		q.Redis.Del(ctx, q.stage(q.wakeUp(x, x.Stages[i]), "").keys()...) // else they expire
	}
	return err
}

// coordinator sees one stage through.
type coordinator struct {
	*stage
	execution *mapreduce.Execution
	step      mapreduce.Stage
	enqueue   mapreduce.Enqueue
	message   []byte
	lastWake  time.Time
}

func (c *coordinator) wake(ctx context.Context, count int) error {
	for range min(count, c.step.Jobs) {
		if err := c.enqueue(ctx, c.message); err != nil {
			return fmt.Errorf("enqueue a wake-up for step %s: %w", c.step.Name, err)
		}
	}
	c.lastWake = time.Now()
	return nil
}

func (c *coordinator) fill(ctx context.Context) error {
	left, err := c.call(ctx, fillScript, c.step.Tasks).Int()
	if err != nil {
		return fmt.Errorf("queue the tasks of step %s in Redis: %w", c.step.Name, err)
	}
	return c.wake(ctx, left)
}

// await returns when every task has a receipt. It bears with Redis being away for as long as a lease.
func (c *coordinator) await(ctx context.Context) error {
	err := c.fill(ctx)
	for away := (time.Time{}); err == nil; err = cmp.Or(err, ctx.Err()) {
		status, redisErr := c.call(ctx, statusScript).Int64Slice()
		if redisErr != nil {
			if away = cmp.Or(away, time.Now()); time.Since(away) > c.lease {
				return fmt.Errorf("follow step %s in Redis: %w", c.step.Name, redisErr)
			}
			pause(ctx, 200*time.Millisecond)
			continue
		}
		away = time.Time{}
		stopped, done, leased, expired := status[0] == 1, int(status[1]), status[2], int(status[3])
		c.execution.Report(c.step, done)
		switch {
		case done == c.step.Tasks:
			return nil
		case stopped:
			err = c.explainOrRefill(ctx)
		case (expired > 0 || leased == 0) && time.Since(c.lastWake) > c.lease:
			err = c.wake(ctx, max(expired, 1))
		default:
			c.client.BLPop(ctx, time.Second, c.signal) // the next status tells what has happened
		}
	}
	return err
}

// explainOrRefill gives the stage's failure. If it has none, Redis has lost its tasks.
func (c *coordinator) explainOrRefill(ctx context.Context) error {
	encoded, err := c.client.Get(ctx, c.failure).Bytes()
	if errors.Is(err, redis.Nil) {
		c.execution.Warn(fmt.Sprintf("Redis has lost the tasks of step %s, so they are queued again", c.step.Name))
		return c.fill(ctx)
	}
	failure := &mapreduce.TaskError{}
	if err == nil {
		err = json.Unmarshal(encoded, failure)
	}
	return cmp.Or[error](err, failure)
}

// stop has the workers give up. If Redis cannot be told, they do tasks that nobody waits for.
func (c *coordinator) stop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	encoded, _ := json.Marshal(mapreduce.TaskError{Step: c.step.Name, Cause: "the coordinator has stopped the run"})
	c.client.SetNX(ctx, c.failure, encoded, c.ttl)
}

func (c *coordinator) receipts(ctx context.Context) ([]mapreduce.Receipt, error) {
	done, err := c.client.HGetAll(ctx, c.done).Result()
	receipts := make([]mapreduce.Receipt, c.step.Tasks)
	for i := 0; i < len(receipts) && err == nil; i++ {
		err = json.Unmarshal([]byte(done[strconv.Itoa(i)]), &receipts[i])
	}
	if err != nil {
		return nil, fmt.Errorf("read the receipts of step %s from Redis: %w", c.step.Name, err)
	}
	return receipts, nil
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
