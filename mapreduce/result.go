package mapreduce

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/garner/garner/mapreduce/internal/shuffle"
	"github.com/garner/garner/record"
)

// Result holds the pairs of a pipeline's jobs.
type Result struct {
	run *run

	mu      sync.Mutex
	fetched map[int][]shuffle.Sorted
}

// Close deletes the run's temporary data.
func (r *Result) Close() error { return r.run.remove(context.Background()) }

func (r *Result) segments(ctx context.Context, job int) (segments []shuffle.Sorted, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if job < 0 || job >= len(r.run.outputs) {
		return nil, fmt.Errorf("there is no job %d: the pipeline has %d, counted from 0", job, len(r.run.outputs))
	}
	if segments, known := r.fetched[job]; known {
		return segments, nil
	}
	n, settings := r.run.outputs[job], &r.run.engine.settings
	err = (&Execution{Attempts: settings.Retries + 1, RetryDelay: settings.RetryDelay}).persist(ctx, func(int) (err error) {
		segments, err = r.run.fetch(ctx, &r.run.scratch, n, 0, n.partitions-1)
		return err
	})
	if err == nil {
		r.fetched[job] = segments
	}
	return segments, err
}

// Pairs reads the pairs of one job, in the order of their keys.
type Pairs[K, V any] struct {
	cursor      shuffle.Cursor
	done, total int64
	decode      func(key, value []byte) (K, V, error)
}

// Read gives the pairs of a job, which is counted from 0 and must have the types K and V. It may be called many times.
func Read[K, V any](ctx context.Context, r *Result, job int) (*Pairs[K, V], error) {
	segments, err := r.segments(ctx, job)
	if err != nil {
		return nil, err
	}
	if _, ok := r.run.jobs[job].(Job[K, V]); !ok {
		return nil, fmt.Errorf("job %d is a %T, not a %T", job, r.run.jobs[job], Job[K, V]{})
	}
	cursor, err := shuffle.Merge(ctx, &r.run.scratch, r.run.engine.settings.MaxOpenFiles, open(ctx, segments))
	pairs := &Pairs[K, V]{cursor: cursor, decode: pairDecoder[K, V]()}
	for _, s := range segments {
		pairs.total += s.Size()
	}
	return pairs, err
}

// Progress says about how many bytes of the pairs have been read, and how many there are.
func (p *Pairs[K, V]) Progress() (done, total int64) { return p.done, p.total }

// Next gives the next pair, or io.EOF.
func (p *Pairs[K, V]) Next() (key K, value V, err error) {
	keyData, valueData, err := p.cursor.Next()
	if keyData != nil {
		p.done += int64(2 + len(keyData) + len(valueData))
		return p.decode(keyData, valueData)
	}
	if err == nil {
		err = io.EOF
	}
	return key, value, err
}

// Records gives a job's pairs as a source for a load or any other sink. fill sets the cells of the
// row that a pair becomes, and may keep their bytes in b.
func Records[K, V any](r *Result, job int, name string, schema *record.Schema, fill func(key K, value V, row []record.Value, b *record.Batch)) record.Source {
	return record.Source{Name: name, Open: func(ctx context.Context) (record.Reader, error) {
		pairs, err := Read[K, V](ctx, r, job)
		if err != nil {
			return nil, err
		}
		return &pairReader[K, V]{pairs: pairs, schema: schema, fill: fill}, nil
	}}
}

type pairReader[K, V any] struct {
	pairs  *Pairs[K, V]
	schema *record.Schema
	fill   func(K, V, []record.Value, *record.Batch)
	count  int64
	ended  bool
}

func (r *pairReader[K, V]) Read(b *record.Batch) error {
	if b.Reset(r.schema); r.ended {
		return io.EOF
	}
	for !b.Full() {
		key, value, err := r.pairs.Next()
		if r.ended = errors.Is(err, io.EOF); r.ended {
			break
		}
		if err != nil {
			return err
		}
		r.count++
		r.fill(key, value, b.AddRow(r.count), b)
	}
	return nil
}

func (r *pairReader[K, V]) Close() error { return nil }
