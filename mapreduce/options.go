package mapreduce

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/mapreduce/internal/keys"
	"github.com/garner/garner/record"
)

// MaxPartitions is the most partitions, and so tasks, that a step may have.
const MaxPartitions = 100_000

// Option adjusts a step. A mistake in one is reported before anything runs.
type Option func(*node)

// Name gives the step the name that progress and errors show. The default is its kind.
func Name(name string) Option { return func(n *node) { n.name = name } }

// Partitions says into how many partitions the step's output goes. Later steps inherit it.
func Partitions(count int) Option {
	return func(n *node) {
		if n.partitions, n.repartitions = count, true; count < 1 || count > MaxPartitions {
			n.mistake = fmt.Errorf("Partitions is %d, but must be from 1 to %d", count, MaxPartitions)
		}
	}
}

// Partitioner has choose give the partition of each key, from 0 to below count. Later steps inherit
// it. Two jobs are taken to be partitioned alike if their partitioners have the same name.
func Partitioner[K any](name string, choose func(key K, count int) int) Option {
	return func(n *node) {
		n.repartitions = true
		n.partitioner = partitioner{"the partitioner " + name, func(count int) func([]byte) (int, error) {
			decode := keyCodec[K]().decode
			return func(data []byte) (int, error) {
				key, err := decode(data)
				if err != nil {
					return 0, fmt.Errorf("the partitioner %s cannot take the key: %w", name, err)
				}
				chosen := choose(key, count)
				if chosen < 0 || chosen >= count {
					return 0, Permanent(fmt.Errorf("the partitioner %s gave %d for the key %v, outside 0 to %d", name, chosen, key, count-1))
				}
				return chosen, nil
			}
		}}
	}
}

// Hashed goes back to the default partitioner, which is [HashPartition].
func Hashed() Option { return func(n *node) { n.partitioner, n.repartitions = partitioner{}, true } }

// Jobs is the most tasks of the step that run at once. The default is all.
func Jobs(count int) Option {
	return func(n *node) {
		if n.jobs = count; count < 1 {
			n.mistake = fmt.Errorf("Jobs is %d, but must be at least 1", count)
		}
	}
}

// Before is called before every attempt of every task of the step. Its error fails the attempt.
func Before(hook func(ctx context.Context) error) Option { return func(n *node) { n.before = hook } }

// Columns names the only fields that [From] or [FromShared] uses, so that a format need not make values of the others.
func Columns(names ...string) Option {
	return Fields(func(f record.Field) bool { return slices.Contains(names, f.Name) })
}

// Fields is [Columns] for the fields that wanted chooses. Any goroutine may call that.
func Fields(wanted func(record.Field) bool) Option { return func(n *node) { n.wanted = wanted } }

// Enqueue hands a wake-up to the application's own queue. See package queue.
type Enqueue func(ctx context.Context, wakeUp []byte) error

// Enqueuer overrides, for this step, that of the job and that of the queue.
func Enqueuer(enqueue Enqueue) Option { return func(n *node) { n.enqueue = enqueue } }

// partitioner is the hash partitioner if it is zero.
type partitioner struct {
	name  string
	start func(count int) func(key []byte) (int, error)
}

// HashPartition gives the partition that kraps gives a key: the top 20 bits of the SHA-1 of its
// JSON, as JavaScript writes that, modulo count.
func HashPartition(key any, count int) (int, error) {
	if count < 1 {
		return 0, errors.New("there must be at least one partition")
	}
	encoded, err := keyCodec[any]().encode(nil, key)
	if err != nil {
		return 0, err
	}
	return hashOf(keys.ToJavaScript(nil, encoded)) % count, nil
}

func hashOf(text []byte) int {
	sum := sha1.Sum(text)
	return int(sum[0])<<12 | int(sum[1])<<4 | int(sum[2])>>4
}

// newPartition gives what partitions the node's output, for one goroutine.
func (n *node) newPartition() func(key []byte) (int, error) {
	if n.partitioner.start != nil {
		return n.partitioner.start(n.partitions)
	}
	var text []byte
	return func(key []byte) (int, error) {
		switch {
		case n.partitions == 1:
			return 0, nil
		case n.binaryKeys:
			return int(xxh3.Hash(key) >> 32 % uint64(n.partitions)), nil
		}
		text = keys.ToJavaScript(text[:0], key)
		return hashOf(text) % n.partitions, nil
	}
}
