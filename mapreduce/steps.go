package mapreduce

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"

	"github.com/garner/garner/mapreduce/internal/shuffle"
)

// Job is a partitioned set of pairs, and the steps that make it. It never changes, so several steps may build on one.
type Job[K, V any] struct {
	last    *node
	enqueue Enqueue
}

// AnyJob is a [Job] of any types.
type AnyJob interface{ step() *node }

func (j Job[K, V]) step() *node { return j.last }

// WithEnqueuer gives the job with an enqueuer for all of the steps that are added to it.
func (j Job[K, V]) WithEnqueuer(enqueue Enqueue) Job[K, V] { return Job[K, V]{j.last, enqueue} }

// Emit adds a pair to a step's output, and keeps nothing of it. It is for one goroutine at a time.
type Emit[K, V any] func(key K, value V)

// extend adds a step to a job, or starts one.
func extend[K2, V2, K, V any](from Job[K, V], n *node, options []Option) Job[K2, V2] {
	if from.last != nil {
		n.parents = append([]*node{from.last}, n.parents...)
		n.tasks, n.partitions, n.partitioner = from.last.partitions, from.last.partitions, from.last.partitioner
	}
	n.enqueue, n.binaryKeys = from.enqueue, isBinary[K2]()
	// A dump has even flat values as JSON.
	if t := reflect.TypeFor[V2](); n.mistake == nil && (!isFlat(t) || n.folder != nil) {
		n.mistake = checkFields(t, map[reflect.Type]bool{})
	}
	for _, option := range options {
		option(n)
	}
	return Job[K2, V2]{n, from.enqueue}
}

func source[K, V any](n *node, options []Option) Job[K, V] {
	n.source = true
	return extend[K, V](Job[K, V]{}, n, options)
}

// Parallelize starts a job with a pair for each key that produce emits. It runs in the
// coordinator, and needs the option [Partitions].
func Parallelize[K any](produce func(ctx context.Context, emit func(K)) error, options ...Option) Job[K, None] {
	return source[K, None](&node{name: "parallelize", tasks: 1, local: true, shuffles: true, work: func(a *attempt) error {
		emit := emitter[K, None](a.newLane())
		return produce(a.ctx, func(key K) { emit(key, None{}) })
	}}, options)
}

// Map calls fn with each pair, in no particular order.
func Map[K, V, K2, V2 any](job Job[K, V], fn func(ctx context.Context, key K, value V, emit Emit[K2, V2]) error, options ...Option) Job[K2, V2] {
	return extend[K2, V2](job, &node{name: "map", shuffles: true, work: func(a *attempt) error {
		cursors, err := a.input(job.last)
		if err != nil {
			return err
		}
		out := a.newLane()
		emit := emitter[K2, V2](out)
		return eachPair(shuffle.Concat(cursors), func(key K, value V) error {
			if err := fn(a.ctx, key, value, emit); err != nil {
				return err
			}
			return out.Err()
		})
	}}, options)
}

// MapPartitions calls fn once for each partition, with its pairs in the order of their keys.
//
// The pairs can be ranged over once, on the goroutine that calls fn. If reading them fails, the loop
// does not end as if they were complete: it panics, and that fails the attempt.
func MapPartitions[K, V, K2, V2 any](
	job Job[K, V], fn func(ctx context.Context, partition int, pairs iter.Seq2[K, V], emit Emit[K2, V2]) error, options ...Option,
) Job[K2, V2] {
	return extend[K2, V2](job, &node{name: "map partitions", shuffles: true, work: func(a *attempt) error {
		pairs, err := a.sorted(job.last)
		if err != nil {
			return err
		}
		return fn(a.ctx, a.Partition, sequence[K, V](pairs), emitter[K2, V2](a.newLane()))
	}}, options)
}

// EachPartition calls fn as [MapPartitions] does, for its side effects, and passes the pairs on.
// A retry repeats those effects; [TaskOf] tells the attempt.
func EachPartition[K, V any](job Job[K, V], fn func(ctx context.Context, partition int, pairs iter.Seq2[K, V]) error, options ...Option) Job[K, V] {
	return extend[K, V](job, &node{name: "each partition", passes: true, work: func(a *attempt) error {
		pairs, err := a.sorted(job.last)
		if err != nil {
			return err
		}
		return fn(a.ctx, a.Partition, sequence[K, V](pairs))
	}}, options)
}

// Repartition moves the pairs as the options [Partitions] and [Partitioner] say.
func Repartition[K, V any](job Job[K, V], options ...Option) Job[K, V] {
	return extend[K, V](job, &node{name: "repartition", shuffles: true, work: func(a *attempt) error {
		cursors, err := a.input(job.last)
		if err != nil {
			return err
		}
		out := a.newLane()
		return shuffle.Each(shuffle.Concat(cursors), func(key, value []byte) error {
			out.Add(key, value)
			return out.Err()
		})
	}}, options)
}

// Reduce folds the values of each key into one. fn must be associative and commutative, as the
// step before also applies it, if nothing else uses that step's pairs. It is called from many goroutines.
func Reduce[K, V any](job Job[K, V], fn func(key K, a, b V) V, options ...Option) Job[K, V] {
	n := &node{name: "reduce", reducer: func() shuffle.Combiner { return combiner(fn) }}
	n.work = func(a *attempt) error {
		pairs, err := a.sorted(job.last)
		if err != nil {
			return err
		}
		return a.keep(shuffle.Fold(pairs, n.reducer()))
	}
	return extend[K, V](job, n, options)
}

func combiner[K, V any](fn func(key K, a, b V) V) shuffle.Combiner {
	if direct, ok := any(fn).(func(key, a, b Binary) Binary); ok {
		return func(key, a, b []byte) ([]byte, error) { return direct(key, a, b), nil }
	}
	keys, values := keyCodec[K](), valueCodec[V]()
	var room []byte
	return func(encoded, first, second []byte) ([]byte, error) {
		key, keyErr := keys.decode(encoded)
		a, aErr := values.decode(first)
		b, err := values.decode(second)
		if keyErr != nil || aErr != nil || err != nil {
			return nil, errors.Join(keyErr, aErr, err)
		}
		room, err = values.encode(room[:0], fn(key, a, b))
		return room, Permanent(err)
	}
}

// Append gives the pairs of both jobs, which must be partitioned alike. It copies nothing unless it has options.
func Append[K, V any](job, other Job[K, V], options ...Option) Job[K, V] {
	both := extend[K, V](job, &node{name: "append", passes: true, parents: []*node{other.last}}, nil)
	if len(options) == 0 {
		return both
	}
	return extend[K, V](both, &node{name: "append", work: func(a *attempt) error {
		pairs, err := a.sorted(both.last)
		if err != nil {
			return err
		}
		return a.keep(pairs)
	}}, options)
}

// Combine is a left join: it calls fn with each pair of job, and the value that other has for its
// key, if that is found. The jobs must be partitioned alike, and other must have no key twice.
func Combine[K, L, R, K2, V2 any](
	job Job[K, L], other Job[K, R], fn func(ctx context.Context, key K, left L, right R, found bool, emit Emit[K2, V2]) error, options ...Option,
) Job[K2, V2] {
	return extend[K2, V2](job, &node{name: "combine", shuffles: true, parents: []*node{other.last}, work: func(a *attempt) error {
		lefts, leftErr := a.sorted(job.last)
		rights, err := a.sorted(other.last)
		if err = errors.Join(leftErr, err); err != nil {
			return err
		}
		out := a.newLane()
		emit, decodeLeft, decodeRight := emitter[K2, V2](out), pairDecoder[K, L](), valueCodec[R]().decode
		return mergeJoin[K](lefts, rights, func(encoded, leftData, rightData []byte, found bool) error {
			var right R
			key, left, err := decodeLeft(encoded, leftData)
			if err == nil && found {
				right, err = decodeRight(rightData)
			}
			if err == nil {
				err = fn(a.ctx, key, left, right, found, emit)
			}
			return errors.Join(err, out.Err())
		})
	}}, options)
}

func mergeJoin[K any](lefts, rights shuffle.Cursor, visit func(key, left, right []byte, found bool) error) error {
	unique := shuffle.Fold(rights, func(encoded, _, _ []byte) ([]byte, error) {
		key, _ := keyCodec[K]().decode(encoded)
		return nil, Permanent(fmt.Errorf("the other job has the key %v more than once: reduce it first", key))
	})
	rightKey, right, err := unique.Next()
	if err != nil {
		return err
	}
	err = shuffle.Each(lefts, func(key, left []byte) (err error) {
		for rightKey != nil && bytes.Compare(rightKey, key) < 0 {
			if rightKey, right, err = unique.Next(); err != nil {
				return err
			}
		}
		return visit(key, left, right, bytes.Equal(rightKey, key))
	})
	if err != nil {
		return err
	}
	return shuffle.Each(unique, func(_, _ []byte) error { return nil })
}

func emitter[K, V any](out *lane) Emit[K, V] {
	if direct, ok := any(Emit[Binary, Binary](out.addBinary)).(Emit[K, V]); ok {
		return direct
	}
	keys, values := keyCodec[K](), valueCodec[V]()
	var room []byte
	return func(key K, value V) {
		var err error
		room, err = keys.encode(room[:0], key)
		split := len(room)
		if err == nil {
			room, err = values.encode(room, value)
		}
		if err != nil {
			out.Fail(Permanent(fmt.Errorf("emit the key %.60v: %w", fmt.Sprint(key), err)))
			return
		}
		out.addBinary(room[:split], room[split:])
	}
}

func pairDecoder[K, V any]() func(key, value []byte) (K, V, error) {
	if direct, ok := any(func(key, value []byte) (Binary, Binary, error) { return key, value, nil }).(func(key, value []byte) (K, V, error)); ok {
		return direct
	}
	keys, values := keyCodec[K](), valueCodec[V]()
	return func(keyData, valueData []byte) (key K, value V, err error) {
		if key, err = keys.decode(keyData); err == nil {
			value, err = values.decode(valueData)
		}
		return key, value, err
	}
}

func eachPair[K, V any](pairs shuffle.Cursor, visit func(K, V) error) error {
	decode := pairDecoder[K, V]()
	return shuffle.Each(pairs, func(keyData, valueData []byte) error {
		key, value, err := decode(keyData, valueData)
		if err != nil {
			return err
		}
		return visit(key, value)
	})
}

var errStopped = errors.New("the loop has ended")

func sequence[K, V any](pairs shuffle.Cursor) iter.Seq2[K, V] {
	used := false
	return func(yield func(K, V) bool) {
		if used {
			panic(abort{Permanent(errors.New("a partition's pairs can be ranged over only once"))})
		}
		used = true
		err := eachPair(pairs, func(key K, value V) error {
			if !yield(key, value) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			panic(abort{err})
		}
	}
}
