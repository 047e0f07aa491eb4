package queue

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

// A stage has four keys, which the scripts below change atomically:
//
//	tasks    a stream with the entry N+1 for partition N; a pending entry is a lease, and its deliveries are attempts
//	done     a hash of receipts by partition
//	failure  why the stage has stopped
//	signal   a list on which the coordinator waits for a change
const prelude = `
local tasks, done, failure, signal = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local ttl, lease, me = ARGV[1], ARGV[2], ARGV[3]
local function touch() for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, ttl) end end
local function notify() redis.call('DEL', signal) redis.call('RPUSH', signal, 1) touch() end
local function running() return redis.call('EXISTS', tasks) == 1 and redis.call('EXISTS', failure) == 0 end
local function entry(partition) return (partition + 1) .. '-0' end
local function held(partition)
  return running() and redis.call('XPENDING', tasks, 'workers', entry(partition), entry(partition), 1, me)[1]
end
local function expired(most) return redis.call('XPENDING', tasks, 'workers', 'IDLE', lease, '-', '+', most) end
local function leased() return redis.call('XPENDING', tasks, 'workers')[1] end
touch()
`

var (
	// fillScript queues the tasks that are not done, unless they are queued, and gives how many those are.
	fillScript = redis.NewScript(prelude + `
if not running() then
  redis.call('DEL', tasks, failure)
  redis.call('XGROUP', 'CREATE', tasks, 'workers', 0, 'MKSTREAM')
  for partition = 0, ARGV[4] - 1 do
    if redis.call('HEXISTS', done, partition) == 0 then redis.call('XADD', tasks, entry(partition), 'partition', partition) end
  end
  touch()
end
return ARGV[4] - redis.call('HLEN', done)`)

	// statusScript gives whether the stage has stopped or is lost, and how many tasks are done, leased and expired.
	statusScript = redis.NewScript(prelude + `
if not running() then return {1, redis.call('HLEN', done), 0, 0} end
return {0, redis.call('HLEN', done), leased(), #expired(1000)}`)

	// claimScript gives a partition and its attempt, or nothing. Expired leases go first.
	claimScript = redis.NewScript(prelude + `
if not running() then return {} end
local dead = expired(1)[1]
if dead then
  redis.call('XCLAIM', tasks, 'workers', me, 0, dead[1])
  return {string.match(dead[1], '%d+') - 1, dead[4] + 1}
end
local read = leased() < tonumber(ARGV[4]) and redis.call('XREADGROUP', 'GROUP', 'workers', me, 'COUNT', 1, 'STREAMS', tasks, '>')
if not read then return {} end
return {string.match(read[1][2][1][1], '%d+') - 1, 1}`)

	// renewScript extends a lease and sets its attempt, and gives 0 if it is lost.
	renewScript = redis.NewScript(prelude + `
if not held(ARGV[4]) then return 0 end
redis.call('XCLAIM', tasks, 'workers', me, 0, entry(ARGV[4]), 'RETRYCOUNT', ARGV[5], 'JUSTID')
return 1`)

	// finishScript records a receipt or a failure, but only from the holder of the lease.
	finishScript = redis.NewScript(prelude + `
if not held(ARGV[4]) then return 0 end
if ARGV[5] == 'done' then redis.call('HSETNX', done, ARGV[4], ARGV[6]) else redis.call('SET', failure, ARGV[6]) end
redis.call('XACK', tasks, 'workers', entry(ARGV[4]))
notify()
return 1`)
)

// stage is one process's handle on the keys of a stage.
type stage struct {
	client                       redis.UniversalClient
	tasks, done, failure, signal string
	ttl, lease                   time.Duration
	consumer                     string
}

func (q *Queue) stage(w wakeUp, consumer string) *stage {
	// The braces keep the keys on one node of a Redis cluster.
	prefix := fmt.Sprintf("garner:{%s:%d}:", w.Task.Run.Token, w.Task.Stage)
	if q.Namespace != "" {
		prefix = q.Namespace + ":" + prefix
	}
	return &stage{q.Redis, prefix + "tasks", prefix + "done", prefix + "failure", prefix + "signal", w.TTL, w.Lease, consumer}
}

func (s *stage) keys() []string { return []string{s.tasks, s.done, s.failure, s.signal} }

func (s *stage) call(ctx context.Context, script *redis.Script, args ...any) *redis.Cmd {
	return script.Run(ctx, s.client, s.keys(), append([]any{s.ttl.Milliseconds(), s.lease.Milliseconds(), s.consumer}, args...)...)
}
